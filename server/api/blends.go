package api

// NewBlend asks for a run that blends others.
type NewBlend struct {
	Name   string  `json:"name,omitempty"`
	Method string  `json:"method,omitempty" enum:"mean,rank_mean,hill_climbing,nelder_mead,stacking" doc:"The default is hill_climbing."`
	Runs   []int64 `json:"runs" doc:"Two or more finished runs on one fold scheme."`
}

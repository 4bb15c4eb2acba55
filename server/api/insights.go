package api

import "podium/trainer/insight"

// OnDevice is the part of a request that says where a task runs.
type OnDevice struct {
	Device string `json:"device,omitempty" doc:"cpu, gpu, gpu:N or auto, which is the default. The result is the same on each."`
}

// An Insight is what a task found, and how long that took.
type Insight[Found any] struct {
	insight.Timing
	Found *Found `json:"found"`
}

// NewClusters asks for a run's error by cluster.
type NewClusters struct {
	OnDevice
	Clusters int      `json:"clusters,omitempty" minimum:"2" maximum:"50" default:"8"`
	Columns  []string `json:"columns,omitempty" uniqueItems:"true" doc:"The columns to cluster on. The default is all features."`
}

// NewContrast asks where a run and another beat each other.
type NewContrast struct {
	OnDevice
	Against int64 `json:"against" doc:"The second run."`
}

// NewRowMap asks for a map of rows.
type NewRowMap struct {
	NewClusters
	Rows int   `json:"rows,omitempty" minimum:"10" maximum:"10000" default:"1500" doc:"The most rows to map. A quarter come from test."`
	Run  int64 `json:"run,omitempty" doc:"A run whose loss to give for each row of train."`
}

// NewDuplicates asks for the rows of test that are in train.
type NewDuplicates struct {
	OnDevice
	All bool `json:"all,omitempty" doc:"Search every row of test for near-duplicates, however long that takes."`
}

// NewPredictionMap asks for a map of the best runs.
type NewPredictionMap struct {
	OnDevice
	On string `json:"on,omitempty" enum:"oof,test" default:"oof" doc:"The predictions to compare. Only test has those of submissions without a run."`
}

// A PredictionMap places runs and submissions so that their distances on it are how much their predictions differ.
type PredictionMap struct {
	Measure   string             `json:"measure" doc:"What a distance is, in words."`
	Stress    float64            `json:"stress" doc:"How far the lengths on the map are from the distances: 0 is a perfect map."`
	LeftOut   int                `json:"left_out" doc:"How many more there were than a map takes."`
	Points    []MappedPrediction `json:"points"`
	Distances [][]float32        `json:"distances" doc:"Between the points, in their order."`
}

// A MappedPrediction is a run, or a submission without one.
type MappedPrediction struct {
	Run        int64   `json:"run,omitempty"`
	Submission int64   `json:"submission,omitempty"`
	X          float64 `json:"x"`
	Y          float64 `json:"y"`
}

// An Inquiry is what a worker needs for an insight. Each kind of task reads only some of it.
type Inquiry struct {
	Entrants       []Entrant
	Columns        []string
	Clusters, Rows int
	All, OnTest    bool
	// Map has a point for each entrant, still without a place.
	Map PredictionMap
}

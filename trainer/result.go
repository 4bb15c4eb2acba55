package trainer

import (
	"podium/trainer/metric"
	"podium/trainer/model"
	"podium/trainer/params"
)

// A Fit is a trained model and what was measured on the way.
type Fit struct {
	Model *model.Model `json:"-"`
	// Params has every automatic value filled in.
	Params params.Params `json:"-"`
	// Valid holds the model's predictions for the validation rows, in their order.
	Valid metric.Predictions `json:"-"`
	// Score is the dataset's metric on the validation rows, or NaN when there are none.
	Score float64 `json:"-"`
	// TargetScores holds each target's, of which Score is the mean.
	TargetScores []float64 `json:"-"`
	// Trees counts the boosting rounds that were kept, as a mean over seeds and targets. TargetTrees has each target's.
	Trees       int   `json:"trees"`
	TargetTrees []int `json:"-"`
	// Curve is that of the first target and seed.
	Curve       Curve           `json:"curve"`
	Features    []FeatureReport `json:"features"`
	Seconds     Seconds         `json:"seconds"`
	DeviceBytes int64           `json:"device_bytes"`
	Notices     []string        `json:"notices"`
}

// A Curve holds a value for every round grown, those after the best one included.
type Curve struct {
	// Name is what Valid measures: eval_metric, or else the loss. Train always measures the loss.
	Name  string    `json:"name"`
	Train []float64 `json:"train"`
	Valid []float64 `json:"valid"`
}

// A FeatureReport describes one of the binned columns that the trees could split on.
type FeatureReport struct {
	Name    string    `json:"name"`
	Kind    string    `json:"kind"`
	Bins    int       `json:"bins"`
	Borders []float64 `json:"borders,omitempty"`
	// Importance is the feature's share of the gain of all splits, from 0 to 1.
	Importance float64 `json:"importance"`
}

// Seconds is wall time by phase. Read and Start are left for the caller that reads and starts.
type Seconds struct {
	Read     float64 `json:"read"`
	Start    float64 `json:"start"`
	Bin      float64 `json:"bin"`
	Transfer float64 `json:"transfer"`
	Boost    float64 `json:"boost"`
	Predict  float64 `json:"predict"`
	Total    float64 `json:"total"`
}

// Progress is how far a fit has come.
type Progress struct {
	// Trees and MaxTrees count rounds over all seeds and targets.
	Trees, MaxTrees int
	// Train and Valid are the current seed's whole curves so far.
	Train, Valid []float64
}

// OutOfFold gathers the folds' predictions for the rows that they did not train on.
type OutOfFold struct {
	// Rows lists the validated rows in ascending order, and Predictions follows it.
	Rows        []int32
	Predictions metric.Predictions
	// Thresholds turn predictions into labels, when the metric wants labels.
	Thresholds []float64
	// Score is the metric over all of Rows, and Spread the standard deviation of FoldScores.
	Score, Spread float64
	FoldScores    []float64
	// TargetScores holds each target's score over all of Rows.
	TargetScores []float64
}

// Add adds a share of another fit's seconds.
func (s *Seconds) Add(other Seconds, share float64) {
	s.Read += share * other.Read
	s.Start += share * other.Start
	s.Bin += share * other.Bin
	s.Transfer += share * other.Transfer
	s.Boost += share * other.Boost
	s.Predict += share * other.Predict
	s.Total += share * other.Total
}

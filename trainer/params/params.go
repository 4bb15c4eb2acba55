// Package params defines the training parameters once, for flags, the API, the dashboard's form and
// the manual, and reads them as CatBoost, LightGBM and XGBoost spell them.
package params

import (
	"encoding/json"
	"reflect"
	"slices"
)

// Auto stands for a value that the trainer chooses from the data.
const Auto = "auto"

// Params holds a value for every row of Table, which says what each one means.
// A parameter left on Auto holds its zero value until the trainer fills it in.
type Params struct {
	Trainer string

	Iterations          int
	LearningRate        float64
	EarlyStoppingRounds int
	EvalMetric          string
	RandomSeed          int
	SeedCount           int
	Refit               bool
	BoostingType        string
	DropRate            float64
	SkipDrop            float64
	MaxDrop             int

	LossFunction         string
	QuantileAlpha        float64
	HuberDelta           float64
	TweedieVariancePower float64
	TargetTransform      string
	BoostFromAverage     bool
	WeightColumn         string
	BaselineColumn       string
	ClassWeights         Assignment
	AutoClassWeights     string
	ScalePosWeight       float64

	GrowPolicy               string
	Depth                    int
	MaxLeaves                int
	MultiStrategy            string
	L2LeafReg                float64
	L1LeafReg                float64
	MinSplitGain             float64
	MinDataInLeaf            int
	MinChildWeight           float64
	MaxDeltaStep             float64
	LeafEstimationIterations int
	RandomStrength           float64
	MonotoneConstraints      Assignment
	InteractionConstraints   [][]string

	BootstrapType      string
	Subsample          float64
	BaggingTemperature float64
	ColsampleBytree    float64
	Rsm                float64
	ColsampleBynode    float64

	BorderCount      int
	NanMode          string
	IgnoredFeatures  []string
	OneHotMaxSize    int
	MaxCtrComplexity int
	ModelSizeReg     float64
	CtrPriors        []float64
	CtrFrequency     bool
	TextMaxTokens    int
	TextBigrams      bool
	TextNaiveBayes   bool
	CalendarFeatures bool
	LinearFeatures   bool

	Recipe                string
	FeatureRuns           []float64
	BaselineRun           int
	ExtraWeight           float64
	PseudoLabelWeight     float64
	PseudoLabelConfidence float64

	KNNNeighbors int
	KNNWeights   string
	KNNScaling   string

	// given is never written after Parse, so copies of a Params can share it.
	given    map[string]bool
	resolved bool
	notices  []string
}

// The values of the parameters that offer a choice.
const (
	Boosting = "boosting"
	KNN      = "knn"

	Plain = "Plain"
	DART  = "DART"

	RMSE       = "RMSE"
	MAE        = "MAE"
	Quantile   = "Quantile"
	Huber      = "Huber"
	Poisson    = "Poisson"
	Tweedie    = "Tweedie"
	Logloss    = "Logloss"
	MultiClass = "MultiClass"

	NoTransform = "none"
	Log1p       = "log1p"

	NoClassWeights = "None"
	Balanced       = "Balanced"
	SqrtBalanced   = "SqrtBalanced"

	SymmetricTree = "SymmetricTree"
	Depthwise     = "Depthwise"
	Lossguide     = "Lossguide"

	MultiOutputTree  = "multi_output_tree"
	OneOutputPerTree = "one_output_per_tree"

	NoBootstrap = "No"
	Bernoulli   = "Bernoulli"
	Bayesian    = "Bayesian"
	MVS         = "MVS"

	NanLearn = "Learn"
	NanMin   = "Min"
	NanMax   = "Max"
)

// Default returns the parameters of a run that sets none.
func Default() Params {
	var p Params
	for _, d := range table {
		p.field(d).Set(reflect.ValueOf(d.initial))
	}
	p.CtrPriors = slices.Clone(p.CtrPriors)
	return p
}

// IsSet says whether a parameter has a value of its own: Parse was given one, or its field has been changed.
func (p Params) IsSet(name string) bool {
	return p.resolved || p.given[name] || p.changed(name)
}

// applies says whether a parameter is for the chosen trainer.
func (p Params) applies(d *Definition) bool { return d.Trainer == "" || d.Trainer == p.Trainer }

// Resolved marks every value as final, so that a zero no longer stands for Auto.
func (p Params) Resolved() Params {
	p.resolved = true
	return p
}

// Notices tells the user where Parse did not take their settings literally.
func (p Params) Notices() []string { return slices.Clone(p.notices) }

// Map returns every parameter of the chosen trainer under its own name, in the form that Parse reads.
func (p Params) Map() map[string]any {
	values := make(map[string]any, len(table))
	for _, d := range table {
		switch {
		case !p.applies(d):
		case d.isAuto() && !p.IsSet(d.Name):
			values[d.Name] = Auto
		default:
			values[d.Name] = plain(p.field(d).Interface())
		}
	}
	return values
}

// MarshalJSON writes Map.
func (p Params) MarshalJSON() ([]byte, error) { return json.Marshal(p.Map()) }

// UnmarshalJSON reads an object as Parse does.
func (p *Params) UnmarshalJSON(data []byte) error {
	var values map[string]any
	if err := json.Unmarshal(data, &values); err != nil {
		return err
	}
	parsed, err := Parse(values)
	if err == nil {
		*p = parsed
	}
	return err
}

func (p *Params) field(d *Definition) reflect.Value {
	return reflect.ValueOf(p).Elem().Field(d.field)
}

// changed says whether a parameter differs from its default.
func (p Params) changed(name string) bool {
	d := byName[name]
	return !reflect.DeepEqual(plain(p.field(d).Interface()), plain(d.initial))
}

// plain turns a field into a JSON value that shares no memory with it; an empty list is never null.
func plain(value any) any {
	switch v := value.(type) {
	case Assignment:
		return v.plain()
	case []string:
		return append([]string{}, v...)
	case []float64:
		return append([]float64{}, v...)
	case [][]string:
		groups := [][]string{}
		for _, group := range v {
			groups = append(groups, slices.Clone(group))
		}
		return groups
	}
	return value
}

package kernels

// MaxBins is the most bins that a column can have.
const MaxBins = 1 << 16

// A Column is one feature's bin for every row. Narrow is set when Bins <= 256, otherwise Wide.
type Column struct {
	Narrow []uint8
	Wide   []uint16
	Bins   int

	// Missing says that bin 0 holds the missing values and the ordered bins start at 1.
	Missing bool
	// OneHot says that the bins have no order: a split takes one bin against the rest.
	OneHot bool
	// Monotone is +1 or -1 when the prediction must not fall, or not rise, with the bin.
	Monotone int
	// Groups has a bit for each interaction group that holds the column. Zero means all of them.
	Groups uint64
	// Penalty, in [0, 1), is the share by which the column's splits are marked down against others.
	Penalty float32
}

// Bin returns the bin of a row.
func (c *Column) Bin(row int) int {
	if c.Narrow != nil {
		return int(c.Narrow[row])
	}
	return int(c.Wide[row])
}

// A Problem is everything that a device needs for one fit. Rows below TrainRows are fitted;
// the others only have their loss measured.
type Problem struct {
	Columns   []Column
	Rows      int
	TrainRows int

	// Outputs is the number of scores a row has: the classes for MultiClass, otherwise 1.
	Outputs int
	// Target holds the class index, or a value scaled to about 1.
	Target []float32
	// Weight is about 1 in a typical training row.
	Weight []float32
	// Scores holds the starting scores, output by output. The device may overwrite it.
	Scores []float32
	// FirstRound is the number of rounds that Scores already holds.
	FirstRound int

	Settings
}

// Policy says which leaves of a tree are split in each step.
type Policy int32

// The policies.
const (
	// Symmetric picks one split a level, and applies it to every leaf that gains from it.
	Symmetric Policy = iota
	// Depthwise gives every leaf of the last level its own best split.
	Depthwise
	// Lossguide splits the one leaf that gains most.
	Lossguide
)

// Bootstrap says how rows are drawn for the split search. Leaf values use every row.
type Bootstrap int32

// The bootstraps.
const (
	NoBootstrap Bootstrap = iota
	Bernoulli
	Bayesian
	MVS
)

// MissingSide says where a split may send missing values.
type MissingSide int32

// The sides.
const (
	MissingLearned MissingSide = iota
	MissingLow
	MissingHigh
)

// Settings are the numbers that steer the kernels, in the units of Problem.Target.
type Settings struct {
	Loss Loss
	// LossParameter is Quantile's alpha, Huber's delta or Tweedie's power.
	LossParameter float32
	// HessianFactor multiplies the MultiClass hessian.
	HessianFactor float32

	Policy    Policy
	MaxDepth  int
	MaxLeaves int
	// TreeOutputs is the number of values in a leaf: Outputs, or 1 for a tree per class.
	TreeOutputs int
	Missing     MissingSide

	LearningRate float64
	L1, L2       float64
	MinGain      float64
	MinHessian   float64
	// MaxStep bounds each Newton step of a leaf.
	MaxStep float64
	MinRows int

	Seed           uint32
	RandomStrength float64
	Bootstrap      Bootstrap
	Subsample      float32
	Temperature    float32
	// TreeShare, LevelShare and NodeShare are the shares of columns that each may split on.
	TreeShare, LevelShare, NodeShare float32

	// HistogramBytes bounds the histograms that a device holds at once. It never changes the model.
	HistogramBytes int64
}

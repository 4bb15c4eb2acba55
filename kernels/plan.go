package kernels

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Limits that the packing of candidates and of leaf numbers sets.
const (
	MaxColumns = 1 << 16
	MaxLeaves  = 1 << 16
	MaxRows    = 1 << 29
)

const (
	// GroupLanes is the number of columns whose bins a GPU stores side by side for each row.
	GroupLanes = 32
	// measuredTrainRows bounds the rows behind the training curve, which steers nothing.
	measuredTrainRows = 2048
	longestBlock      = 32
	blockBytes        = 64 << 20
)

// A Plan is a problem with everything that follows from it and is the same on every device.
type Plan struct {
	*Problem
	// Groups lists up to GroupLanes columns each, of one storage width and with the most bins first.
	Groups [][]int32
	// Planes is the number of cells in a bin: one per tree output, then the row count if MinRows needs it.
	Planes int
	// Steps is the number of times a tree searches and splits.
	Steps int
	// Slots is the number of leaves whose histograms fit the budget together.
	Slots int
	// Block is the most rounds between two calls of Collect.
	Block int
	// Limit and LossLimit bound one row's derivatives and loss, so that no sum overflows.
	Limit, LossLimit float32
	// TreeColumns, LevelColumns and NodeColumns are how many columns each may split on.
	TreeColumns, LevelColumns, NodeColumns int
}

// NewPlan checks a problem's size and plans its fit. It lowers MaxLeaves to what a tree can reach.
func NewPlan(problem *Problem) (*Plan, error) {
	if len(problem.Columns) > MaxColumns || problem.Rows > MaxRows {
		return nil, fmt.Errorf("%d rows and %d features are past the limits of %d rows and %d features",
			problem.Rows, len(problem.Columns), MaxRows, MaxColumns)
	}
	p := &Plan{Problem: problem, Groups: groupColumns(problem.Columns), Planes: problem.TreeOutputs}
	if p.MinRows > 1 {
		p.Planes++
	}
	p.MaxLeaves = min(p.MaxLeaves, MaxLeaves, 1<<min(p.MaxDepth, 16), max(p.TrainRows/max(p.MinRows, 1), 1))
	switch {
	case len(p.Columns) == 0 || p.MaxLeaves == 1:
		p.MaxLeaves = 1
	case p.Policy == Lossguide:
		p.Steps = p.MaxLeaves - 1
	default:
		p.Steps = p.MaxDepth
	}

	leafBytes := int64(1)
	for _, group := range p.Groups {
		leafBytes += int64(p.Columns[group[0]].Bins+1) * GroupLanes * int64(p.Planes) * 8
	}
	p.Slots = int(min(max(p.HistogramBytes/leafBytes, 1), int64(p.Leaves(max(p.Steps-1, 0)))))
	roundBytes := p.MaxLeaves * (8*p.Outputs + 40*p.TreesPerRound())
	p.Block = min(max(blockBytes/roundBytes, 1), longestBlock)

	p.Limit = float32(min(1<<31, (1<<42)/int64(p.Rows)))
	p.LossLimit = float32((1 << 54) / int64(p.Rows))
	p.TreeColumns = share(len(p.Columns), p.TreeShare)
	p.LevelColumns = share(p.TreeColumns, p.LevelShare)
	p.NodeColumns = share(p.LevelColumns, p.NodeShare)
	return p, nil
}

func share(n int, part float32) int {
	return min(max(int(math.Round(float64(n)*float64(part))), 1), n)
}

func groupColumns(columns []Column) [][]int32 {
	order := make([]int32, len(columns))
	wide := 0
	for i := range order {
		order[i] = int32(i)
		if columns[i].Wide != nil {
			wide++
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(columns[b].Bins, columns[a].Bins) })
	groups := slices.Collect(slices.Chunk(order[:wide], GroupLanes))
	return slices.AppendSeq(groups, slices.Chunk(order[wide:], GroupLanes))
}

// TreesPerRound returns the number of trees that cover all outputs once.
func (p *Plan) TreesPerRound() int { return p.Outputs / p.TreeOutputs }

// Leaves returns the most leaves that a tree can have when a step begins.
func (p *Plan) Leaves(step int) int {
	if p.Policy == Lossguide {
		return min(step+1, p.MaxLeaves)
	}
	return min(1<<step, p.MaxLeaves)
}

// Subtracts reports whether every leaf keeps its histogram during a step. Then only the smaller
// of two siblings is summed from its rows, and the other is what remains of their parent.
func (p *Plan) Subtracts(step int) bool { return p.Leaves(step) <= p.Slots }

// Searched returns the most leaves that a step searches.
func (p *Plan) Searched(step int) int {
	if p.Policy == Lossguide {
		return min(step+1, 2)
	}
	return p.Leaves(step)
}

// Tiles returns the number of parts in which a step searches its leaves.
func (p *Plan) Tiles(step int) int { return (p.Searched(step) + p.Slots - 1) / p.Slots }

// MeasureStride returns the distance between the training rows whose loss is measured.
func (p *Problem) MeasureStride() int { return (p.TrainRows-1)/measuredTrainRows + 1 }

// MeasuredTrainRows returns the number of training rows whose loss is measured.
func (p *Problem) MeasuredTrainRows() int { return (p.TrainRows-1)/p.MeasureStride() + 1 }

// Tries reports whether a column has candidates with a given Low: 0, or 1 to leave out its missing values.
func (p *Plan) Tries(column *Column, low int) bool {
	if !column.Missing || column.OneHot {
		return low == 0
	}
	return p.Missing == MissingLearned || (p.Missing == MissingHigh) == (low == 1)
}

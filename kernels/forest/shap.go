package forest

import (
	"podium/kernels"
	"podium/kernels/parallel"
)

// An Explanation gathers exact path-dependent SHAP values, with training rows as the nodes' weights.
type Explanation struct {
	Rows, Outputs int
	// Accounts is the number of things that columns can be credited to.
	Accounts int
	// Values holds Outputs values for each account, for each row.
	Values []float64
	// Expected holds each output's mean over the training rows.
	Expected []float64
}

// NewExplanation returns an explanation of no trees.
func NewExplanation(rows, accounts, outputs int) *Explanation {
	return &Explanation{
		Rows: rows, Outputs: outputs, Accounts: accounts,
		Values: make([]float64, rows*accounts*outputs), Expected: make([]float64, outputs),
	}
}

const (
	// explainedRows rows share the cost of preparing a tree, and the values of each pattern.
	explainedRows = 4096
	// maxRememberedBits is the most conditions that a tree can have for its rows to share patterns.
	maxRememberedBits = 12
)

// Add adds the trees' SHAP values, times scale. A column's value is split evenly among accounts[column].
func (e *Explanation) Add(trees []kernels.Tree, columns []kernels.Column, accounts [][]int, scale float64, threads int) {
	for i := range trees {
		for lane, mean := range meanValues(&trees[i]) {
			e.Expected[trees[i].Output+lane] += scale * mean
		}
	}
	threads = parallel.Threads(threads)
	size := max(1, min(explainedRows, (e.Rows+threads-1)/threads))
	parallel.For(threads, (e.Rows+size-1)/size, func(part int) {
		first, last := part*size, min((part+1)*size, e.Rows)
		var x explainer
		for i := range trees {
			if len(trees[i].Splits) > 0 {
				x.prepare(&trees[i], scale)
				e.addTree(&x, columns, accounts, first, last)
			}
		}
	})
}

// A credit moves a share of one of a tree's values to its place in a row of the explanation.
type credit struct {
	from, to int
	share    float64
}

func (e *Explanation) addTree(x *explainer, columns []kernels.Column, accounts [][]int, first, last int) {
	var credits []credit
	for player, column := range x.players {
		for _, account := range accounts[column] {
			for lane := range x.width {
				credits = append(credits, credit{player*x.width + lane, account*e.Outputs + x.tree.Output + lane, 1 / float64(len(accounts[column]))})
			}
		}
	}
	conditions, _, few := distinctConditions(x.tree, maxRememberedBits)
	patterns := patternsOf(conditions, columns, first, last)
	remembered := make([][]float64, 1<<len(conditions))
	for row := first; row < last; row++ {
		values := &remembered[patterns[row-first]]
		if *values == nil {
			*values = make([]float64, len(x.players)*x.width)
			x.explain(columns, row, *values)
		} else if !few {
			x.explain(columns, row, *values)
		}
		from, into := *values, e.Values[row*e.Accounts*e.Outputs:]
		for _, c := range credits {
			into[c.to] += c.share * from[c.from]
		}
	}
}

func patternsOf(conditions []condition, columns []kernels.Column, first, last int) []uint16 {
	patterns := make([]uint16, last-first)
	for _, c := range conditions {
		for i := range patterns {
			patterns[i] += patterns[i] + uint16(c.side(columns, first+i))
		}
	}
	return patterns
}

// side is the child that a row goes to.
func (c condition) side(columns []kernels.Column, row int) int {
	if split := (kernels.Split{Low: c.low, High: c.high}); split.Holds(columns[c.column].Bin(row)) {
		return 0
	}
	return 1
}

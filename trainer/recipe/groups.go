package recipe

import (
	"math"
	"slices"

	"podium/kernels"
	"podium/trainer/formula"
	"podium/trainer/group"
	"podium/trainer/table"
)

var groupSteps = []step{
	{Signature: formula.Signature{Name: "count", Family: "Groups", Least: 1, Most: formula.Many, Example: "count(a, b)",
		Help: "How many rows have the same values as this one."}, method: grouped{counting{}}},
	groupStep("mean", "The mean in the row's group.", measured{meanOf}, true),
	groupStep("std", "The sample standard deviation in the row's group.", measured{spreadOf}, true),
	groupStep("median", "The median in the row's group.", ranked{}, true),
	{Signature: formula.Signature{Name: "quantile", Family: "Groups", Least: 2, Most: 2, Options: []string{"by", "smooth"},
		Example: "quantile(x, 0.9, by=a)", Help: "A quantile in the row's group, between the two nearest values."},
		takesOutcome: true, method: grouped{ranked{}}},
	groupStep("min", "The least value in the row's group.", measured{leastOf}, true),
	groupStep("max", "The greatest value in the row's group.", measured{mostOf}, true),
	groupStep("sum", "The sum in the row's group.", measured{sumOf}, false),
	groupStep("distinct", "How many different values the row's group has.", varied{}, false),
}

// A statistic that grows with the rows takes no outcome, since training rows get theirs from fewer rows than others do.
func groupStep(name, help string, s statistic, takesOutcome bool) step {
	signature := formula.Signature{Name: name, Family: "Groups", Least: 1, Most: 1, Options: []string{"by"}, Example: name + "(x, by=[a, b])", Help: help}
	if takesOutcome {
		signature.Options = append(signature.Options, "smooth")
	}
	return step{Signature: signature, takesOutcome: takesOutcome, method: grouped{s}}
}

// grouped gives each row a statistic of its group.
type grouped struct{ statistic }

func (g grouped) keys(e *evaluation, call *formula.Node) ([]*table.Column, error) {
	if _, counts := g.statistic.(counting); counts {
		return e.keys(call.Args)
	}
	return e.keys(call.Option("by").Items())
}

func (g grouped) learn(e *evaluation, call *formula.Node) (*table.Column, *state, error) {
	by, err := g.keys(e, call)
	if err != nil {
		return nil, nil, err
	}
	groups := group.ByWithMissing(by...)
	learned := &state{InFold: e.inFold(call), Keys: keysOf(by, groups)}
	of, err := g.read(e, call, learned.InFold)
	if err != nil {
		return nil, nil, err
	}
	smooth := call.Option("smooth")
	if !learned.InFold {
		if smooth != nil {
			return nil, nil, smooth.Errorf("smooth is for statistics of the target")
		}
		learned.Tally = g.tally(groups, of)
		return formula.Numbers(group.Gather(learned.Tally.Values, groups.Of)), learned, nil
	}
	weight, err := smooth.Whole(usualSmoothing, 0, math.MaxInt32)
	if err != nil {
		return nil, nil, err
	}
	var values []float64
	values, learned.Tally = g.crossFit(groups, of, e.train, float64(weight))
	return formula.Numbers(values), learned, nil
}

const (
	innerFolds     = 5
	usualSmoothing = 10
)

// crossFit gives a training row the statistic of the other inner folds, and any other row that of all training rows.
func (g grouped) crossFit(groups *group.Groups, of sample, train []int32, smooth float64) ([]float64, *tally) {
	everyone := group.By(formula.Numbers(make([]float64, len(groups.Of))))
	learn := func(rows []int32) *tally {
		seen := sample{formula.Numbers(only(of.values.Float64, rows)), of.share}
		t := &tally{Values: g.tally(groups, seen).Values, Unseen: math.NaN()}
		if smooth == 0 || len(rows) == 0 {
			return t
		}
		t.Unseen = g.tally(everyone, seen).Values[0]
		counts := make([]float64, groups.Count)
		for _, row := range rows {
			if x := of.values.Float64[row]; x-x == 0 {
				counts[groups.Of[row]]++
			}
		}
		for i, count := range counts {
			if math.IsNaN(t.Values[i]) {
				t.Values[i] = t.Unseen
			} else {
				t.Values[i] = (float64(count*t.Values[i]) + float64(smooth*t.Unseen)) / (count + smooth)
			}
		}
		return t
	}
	whole := learn(train)
	values := group.Gather(whole.Values, groups.Of)
	for fold := range uint64(innerFolds) {
		inside := func(row int32) bool { return kernels.Hash(uint64(row))%innerFolds == fold }
		others := learn(slices.DeleteFunc(slices.Clone(train), inside))
		for _, row := range train {
			if inside(row) {
				values[row] = others.Values[groups.Of[row]]
			}
		}
	}
	return values, whole
}

// apply counts a row in with its group's training rows, as those counted themselves. A group that training lacked
// is made of the table's own rows. A statistic of an outcome is only looked up.
func (g grouped) apply(e *evaluation, call *formula.Node, learned *state) (*table.Column, error) {
	by, err := g.keys(e, call)
	if err != nil {
		return nil, err
	}
	if learned.Tally == nil {
		return nil, errDamaged
	}
	found, err := learned.Keys.find(by, len(learned.Tally.Values))
	if err != nil {
		return nil, err
	}
	values := group.Gather(learned.Tally.Values, found)
	unseen := slices.Repeat([]float64{learned.Tally.Unseen}, len(found))
	if !learned.InFold {
		of, err := g.read(e, call, false)
		if err != nil {
			return nil, err
		}
		if err := g.join(learned.Tally, found, of, values); err != nil {
			return nil, err
		}
		if slices.Contains(found, -1) {
			own := group.ByWithMissing(by...)
			unseen = group.Gather(g.tally(own, of).Values, own.Of)
		}
	}
	for row, place := range found {
		if place < 0 {
			values[row] = unseen[row]
		}
	}
	return formula.Numbers(values), nil
}

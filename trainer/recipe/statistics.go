package recipe

import (
	"math"
	"slices"

	"podium/trainer/formula"
	"podium/trainer/group"
	"podium/trainer/table"
)

// A sample is what a statistic is taken of. A quantile also has its share.
type sample struct {
	values *table.Column
	share  float64
}

// A tally holds each group's statistic, and what it takes to count one more row in.
type tally struct {
	Values []float64
	// Unseen is an outcome's statistic for any other group.
	Unseen  float64   `cbor:",omitempty"`
	Moments []moments `cbor:",omitempty"`
	Windows []around  `cbor:",omitempty"`
	// Pairs has the distinct pairs of a group's number and a value.
	Pairs keys `cbor:",omitempty"`
}

type statistic interface {
	read(e *evaluation, call *formula.Node, isOutcome bool) (sample, error)
	tally(*group.Groups, sample) *tally
	// join changes each row's result to what it would be if the row were in its group, where one was found.
	join(t *tally, found []int32, of sample, results []float64) error
}

// counting is the number of rows.
type counting struct{}

func (counting) read(*evaluation, *formula.Node, bool) (sample, error) { return sample{}, nil }

func (counting) tally(groups *group.Groups, _ sample) *tally { return &tally{Values: groups.Sizes()} }

func (counting) join(_ *tally, _ []int32, _ sample, results []float64) error {
	for row := range results {
		results[row]++
	}
	return nil
}

// measured is a statistic of moments.
type measured struct{ measure }

func (measured) read(e *evaluation, call *formula.Node, isOutcome bool) (sample, error) {
	values, err := e.numbers(call.Args[0], isOutcome)
	return sample{values: formula.Numbers(values)}, err
}

func (s measured) tally(groups *group.Groups, of sample) *tally {
	t := &tally{Values: make([]float64, groups.Count), Moments: make([]moments, groups.Count)}
	for row, x := range of.values.Float64 {
		t.Moments[groups.Of[row]] = t.Moments[groups.Of[row]].with(x)
	}
	for i, m := range t.Moments {
		t.Values[i] = s.measure(m)
	}
	return t
}

func (s measured) join(t *tally, found []int32, of sample, results []float64) error {
	if len(t.Moments) != len(t.Values) {
		return errDamaged
	}
	for row, place := range found {
		if place >= 0 {
			results[row] = s.measure(t.Moments[place].with(of.values.Float64[row]))
		}
	}
	return nil
}

// ranked is a quantile.
type ranked struct{}

// around holds the three sorted values between which a group's quantile lies once it has one more.
type around struct {
	_                       struct{} `cbor:",toarray"`
	Count, Below, At, Above float64
}

func (ranked) read(e *evaluation, call *formula.Node, isOutcome bool) (sample, error) {
	of, err := measured{}.read(e, call, isOutcome)
	if of.share = 0.5; call.Arg(1) != nil {
		share := call.Arg(1)
		if of.share = share.Number; share.Form != formula.Number || of.share < 0 || of.share > 1 {
			return of, share.Errorf("expected a share from 0 to 1")
		}
	}
	return of, err
}

// place returns the rank at or below a quantile of so many values, and how far it lies towards the next.
func (s sample) place(count float64) (rank int, rest float64) {
	exact := float64(s.share * (count - 1))
	return int(exact), exact - math.Floor(exact)
}

func between(low, high, rest float64) float64 {
	if rest == 0 {
		return low
	}
	return low + float64((high-low)*rest)
}

func (ranked) tally(groups *group.Groups, of sample) *tally {
	t := &tally{Values: make([]float64, groups.Count), Windows: make([]around, groups.Count)}
	members, padded := groups.Members(nil), []float64{}
	for i := range groups.Count {
		padded = append(padded[:0], math.Inf(-1))
		for _, row := range members.Rows(i) {
			if x := of.values.Float64[row]; x-x == 0 {
				padded = append(padded, x)
			}
		}
		slices.Sort(padded)
		count := float64(len(padded) - 1)
		padded = append(padded, math.Inf(1), math.Inf(1))
		if t.Values[i] = math.NaN(); count > 0 {
			rank, rest := of.place(count)
			t.Values[i] = between(padded[rank+1], padded[rank+2], rest)
		}
		rank, _ := of.place(count + 1)
		t.Windows[i] = around{Count: count, Below: padded[rank], At: padded[rank+1], Above: padded[rank+2]}
	}
	return t
}

func (ranked) join(t *tally, found []int32, of sample, results []float64) error {
	if len(t.Windows) != len(t.Values) {
		return errDamaged
	}
	for row, place := range found {
		if x := of.values.Float64[row]; place >= 0 && x-x == 0 {
			w := t.Windows[place]
			_, rest := of.place(w.Count + 1)
			results[row] = between(min(max(x, w.Below), w.At), min(max(x, w.At), w.Above), rest)
		}
	}
	return nil
}

// varied is the number of distinct values.
type varied struct{}

func (varied) read(e *evaluation, call *formula.Node, _ bool) (sample, error) {
	values, err := e.column(call.Args[0])
	return sample{values: values}, err
}

func numbered(groups []int32) *table.Column {
	numbers := make([]float64, len(groups))
	for row, number := range groups {
		numbers[row] = float64(number)
	}
	return formula.Numbers(numbers)
}

func (varied) tally(groups *group.Groups, of sample) *tally {
	columns := []*table.Column{numbered(groups.Of), of.values}
	pairs := group.By(columns...)
	t := &tally{Values: make([]float64, groups.Count), Pairs: keysOf(columns, pairs)}
	for _, row := range pairs.Firsts {
		t.Values[groups.Of[row]]++
	}
	return t
}

func (varied) join(t *tally, found []int32, of sample, results []float64) error {
	if len(t.Pairs) == 0 {
		return errDamaged
	}
	pairs, err := t.Pairs.find([]*table.Column{numbered(found), of.values}, len(t.Pairs[0].Numbers))
	for row, pair := range pairs {
		if pair < 0 && !of.values.Missing(row) {
			results[row]++
		}
	}
	return err
}

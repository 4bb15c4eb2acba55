package recipe

import (
	"math"
	"slices"

	"podium/trainer/formula"
	"podium/trainer/group"
	"podium/trainer/table"
)

var windowSteps = []step{
	shiftStep("lag", "The value so many rows earlier in the row's group.", 1),
	shiftStep("lead", "The value so many rows later in the row's group.", -1),
	rollingStep("mean", "The mean", meanOf),
	rollingStep("std", "The sample standard deviation", spreadOf),
	rollingStep("min", "The least", leastOf),
	rollingStep("max", "The greatest", mostOf),
	rollingStep("sum", "The sum", needing(1, sumOf)),
}

func shiftStep(name, help string, direction int) step {
	return step{
		Signature: formula.Signature{Name: name, Family: "Time", Least: 1, Most: 2, Options: []string{"by", "time"},
			Example: name + "(x, 7, by=store, time=date)", Help: help},
		needs: []string{"time"}, takesOutcome: direction > 0, method: windowed{direction: direction},
	}
}

func rollingStep(name, help string, of measure) step {
	return step{
		Signature: formula.Signature{Name: "rolling_" + name, Family: "Time", Least: 1, Most: 2, Options: []string{"by", "time", "skip"},
			Example: "rolling_" + name + "(x, 28, by=store, time=date, skip=1)",
			Help:    help + " of so many rows in the group, or of all, ending skip rows before this one."},
		needs: []string{"time"}, takesOutcome: true, method: windowed{rolling: of},
	}
}

// windowed reads a group's rows in time order: one row in a direction, or a rolling measure of many.
type windowed struct {
	direction int
	rolling   measure
}

// A history is the training table's rows, among which the rows to predict take their places in time.
type history struct {
	Count  int
	Groups []int32
	Times  cells
	Values cells
}

// A timeline is rows with a group, a time and a value each.
type timeline struct {
	groups        []int32
	times, values *table.Column
}

// read returns the table's keys, times and values. The rows to predict have no outcomes.
func (w windowed) read(e *evaluation, call *formula.Node, inFold bool) (by []*table.Column, line timeline, err error) {
	if by, err = e.keys(call.Option("by").Items()); err != nil {
		return nil, line, err
	}
	when := call.Option("time")
	if when.Form == formula.List {
		return nil, line, when.Errorf("time takes one column or formula, as in time=year * 12 + month")
	}
	if line.times, err = e.column(when); err != nil {
		return nil, line, err
	}
	switch {
	case line.times.Codes != nil:
		err = when.Errorf("%s holds categories, and time needs dates or numbers", when)
	case inFold && e.plan == nil:
		line.values = formula.Numbers(slices.Repeat([]float64{math.NaN()}, e.table.Rows))
	case w.rolling == nil:
		line.values, err = e.column(call.Args[0])
	default:
		var numbers []float64
		numbers, err = e.numbers(call.Args[0], inFold)
		line.values = formula.Numbers(numbers)
	}
	return by, line, err
}

func (w windowed) learn(e *evaluation, call *formula.Node) (*table.Column, *state, error) {
	inFold := e.inFold(call)
	by, line, err := w.read(e, call, inFold)
	if err != nil {
		return nil, nil, err
	}
	groups, all := group.ByWithMissing(by...), rowsBelow(e.table.Rows)
	remembered := line.values
	if line.groups = groups.Of; inFold {
		// To validation rows, each other's outcomes are as unknown as those of the rows to predict will be.
		known := slices.Repeat([]int32{-1}, len(all))
		for _, row := range e.train {
			known[row] = row
		}
		if line.values = formula.Pick(line.values, known); e.Blind {
			remembered = line.values
		}
	}
	values, err := w.along(line, call, inFold)
	past := &history{groups.Count, groups.Of, cellsOf(line.times, all), cellsOf(remembered, all)}
	return values, &state{InFold: inFold, Keys: keysOf(by, groups), History: past}, err
}

func rowsBelow(count int) []int32 {
	rows := make([]int32, count)
	for row := range rows {
		rows[row] = int32(row)
	}
	return rows
}

func (w windowed) apply(e *evaluation, call *formula.Node, learned *state) (*table.Column, error) {
	by, line, err := w.read(e, call, learned.InFold)
	if err != nil {
		return nil, err
	}
	h := learned.History
	if h == nil || !within(h.Groups, 0, h.Count) {
		return nil, errDamaged
	}
	past := timeline{h.Groups, h.Times.column(len(h.Groups)), h.Values.column(len(h.Groups))}
	if line.groups, err = learned.Keys.find(by, h.Count); err != nil || past.times == nil || past.values == nil {
		return nil, errDamaged
	}
	own := group.ByWithMissing(by...)
	for row, found := range line.groups {
		if found < 0 {
			line.groups[row] = int32(h.Count) + own.Of[row]
		}
	}
	whole, places := past.joinedBy(line, learned.InFold)
	values, err := w.along(whole, call, learned.InFold)
	if err != nil {
		return nil, err
	}
	return formula.Pick(values, places), nil
}

// joinedBy adds new rows to a timeline, and returns their places in it. If a group and a time identify the old rows,
// a new row with an old one's is that row again, and brings its own value unless that is an outcome.
func (t timeline) joinedBy(added timeline, keepValues bool) (whole timeline, places []int32) {
	whole = timeline{slices.Concat(t.groups, added.groups), formula.Stack(t.times, added.times), formula.Stack(t.values, added.values)}
	old := int32(len(t.groups))
	places = rowsBelow(len(whole.groups))[old:]
	moments := group.By(numbered(t.groups), t.times)
	if moments.Count == 0 || slices.Max(moments.Sizes()) > 1 {
		return whole, places
	}
	sources := rowsBelow(len(whole.groups))
	for row, moment := range moments.Find(numbered(added.groups), added.times) {
		if moment < 0 {
			continue
		}
		same := moments.Firsts[moment]
		if !keepValues {
			sources[same] = places[row]
		}
		whole.times.Float64[places[row]], places[row] = math.NaN(), same
	}
	whole.values = formula.Pick(whole.values, sources)
	return whole, places
}

// along returns the step's value for each of a timeline's rows. A row without a time takes no part.
func (w windowed) along(line timeline, call *formula.Node, inFold bool) (*table.Column, error) {
	usual := 1
	if w.rolling != nil {
		usual = math.MaxInt32
	}
	size, err := call.Arg(1).Whole(usual, 1, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	skip, err := call.Option("skip").Whole(1, 0, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	if inFold && skip == 0 {
		return nil, call.Option("skip").Errorf("skip=0 would show a row its own target")
	}
	groups := group.By(numbered(line.groups))
	members := groups.Members(line.times)
	timed := func(i int) []int32 {
		rows := members.Rows(i)
		for len(rows) > 0 && line.times.Missing(int(rows[len(rows)-1])) {
			rows = rows[:len(rows)-1]
		}
		return rows
	}
	if w.rolling != nil {
		results, tails := slices.Repeat([]float64{math.NaN()}, len(line.groups)), []moments{}
		for i := range groups.Count {
			tails = w.roll(timed(i), line.values.Float64, size, skip, results, tails)
		}
		return formula.Numbers(results), nil
	}
	sources := slices.Repeat([]int32{-1}, len(line.groups))
	for i := range groups.Count {
		rows := timed(i)
		for j, row := range rows {
			if other := j - w.direction*size; other >= 0 && other < len(rows) {
				sources[row] = rows[other]
			}
		}
	}
	return formula.Pick(line.values, sources), nil
}

// roll cuts a group's rows into blocks of the window's size, so that any window is one block's tail and the next one's
// head. The time does not grow with the size, and nothing is subtracted. tails is memory to use, and is handed back.
func (w windowed) roll(rows []int32, values []float64, size, skip int, results []float64, tails []moments) []moments {
	var head moments
	for end := 0; end+skip < len(rows); end++ {
		if end%size == 0 && end > 0 {
			head, tails = moments{}, slices.Grow(tails[:0], size+1)[:size+1]
			tails[size] = moments{}
			for i := size - 1; i > 0; i-- {
				tails[i] = tails[i+1].with(values[rows[end-size+i]])
			}
		}
		head = head.with(values[rows[end]])
		window := head
		if end >= size {
			window = tails[end%size+1].merge(head)
		}
		results[rows[end+skip]] = w.rolling(window)
	}
	return tails
}

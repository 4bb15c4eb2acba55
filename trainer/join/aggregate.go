package join

import (
	"slices"
	"sort"

	"podium/kernels/parallel"
	"podium/trainer/group"
	"podium/trainer/table"
)

// wholeWindows gives a window to each group that is wanted, and each row its window or -1.
func (j *Joiner) wholeWindows(groupOf []int32) (windows []group.Window, windowOf []int32) {
	windowOfGroup := make([]int32, j.groups.Count)
	for _, own := range groupOf {
		if own >= 0 {
			windowOfGroup[own] = 1
		}
	}
	for own, wanted := range windowOfGroup {
		if wanted > 0 {
			windowOfGroup[own] = int32(len(windows))
			windows = append(windows, group.Window{Group: int32(own), Rows: int32(len(j.members.Rows(own)))})
		}
	}
	return windows, group.Follow(windowOfGroup, groupOf)
}

// earlierWindows is wholeWindows for the side rows that are strictly earlier than each row's limit.
func (j *Joiner) earlierWindows(groupOf []int32, limit *table.Column) (windows []group.Window, windowOf []int32) {
	// A window is packed as its group and then its length, so that sorting puts them in the order that Summarize needs.
	packed := make([]uint64, len(groupOf))
	parallel.Spans(0, len(packed), func(first, end int) {
		for row := first; row < end; row++ {
			if groupOf[row] < 0 {
				continue
			}
			members, time := j.members.Rows(int(groupOf[row])), limit.Number(row)
			// Written so that a missing time, on either side, is not earlier.
			if earlier := sort.Search(len(members), func(i int) bool { return !(j.order.Number(int(members[i])) < time) }); earlier > 0 {
				packed[row] = uint64(groupOf[row])<<32 | uint64(earlier)
			}
		}
	})
	distinct := slices.DeleteFunc(slices.Clone(packed), func(window uint64) bool { return window == 0 })
	slices.Sort(distinct)
	distinct = slices.Compact(distinct)
	for _, window := range distinct {
		windows = append(windows, group.Window{Group: int32(window >> 32), Rows: int32(uint32(window))})
	}
	windowOf = make([]int32, len(packed))
	parallel.Spans(0, len(packed), func(first, end int) {
		for row := first; row < end; row++ {
			position, found := slices.BinarySearch(distinct, packed[row])
			if windowOf[row] = int32(position); !found {
				windowOf[row] = -1
			}
		}
	})
	return windows, windowOf
}

func (j *Joiner) aggregate(windows []group.Window, windowOf []int32) Joined {
	sizes := make([]float64, len(windows))
	for i, window := range windows {
		sizes[i] = float64(window.Rows)
	}
	joined := Joined{Matched: Found(windowOf), Columns: []*table.Column{counts(j.step.Count, sizes, windowOf)}}
	for _, source := range j.sources {
		joined.Columns = append(joined.Columns, statistics(source, j.members.Summarize(source, windows), windowOf)...)
	}
	return joined
}

func (j *Joiner) since(limit *table.Column, windows []group.Window, windowOf []int32) *table.Column {
	latest, unit := make([]float64, len(windows)), 1.0
	for i, window := range windows {
		latest[i] = j.order.Number(int(j.members.Rows(int(window.Group))[window.Rows-1]))
	}
	if limit.Kind == table.Date {
		unit = table.SecondsPerDay
	}
	column := &table.Column{Name: j.step.Since, Kind: table.Numeric, Float64: group.Gather(latest, windowOf)}
	for row, time := range column.Float64 {
		column.Float64[row] = (limit.Number(row) - time) / unit
	}
	return column
}

// Statistics lists what an aggregate makes of a column of some kind, as the endings of the new columns' names.
func Statistics(kind table.Kind) []string {
	switch kind {
	case table.Numeric:
		return []string{"_count", "_mean", "_spread", "_min", "_max", "_first", "_last", "_distinct"}
	case table.Date:
		return []string{"_min", "_max", "_distinct"}
	}
	return []string{"_first", "_last", "_distinct"}
}

func statistics(source *table.Column, s group.Summary, windowOf []int32) (columns []*table.Column) {
	values := map[string][]float64{"_mean": s.Mean, "_spread": s.Spread, "_min": s.Min, "_max": s.Max}
	tallies := map[string][]float64{"_count": s.Count, "_distinct": s.Distinct}
	rows := map[string][]int32{"_first": s.First, "_last": s.Last}
	for _, ending := range Statistics(source.Kind) {
		name := source.Name + ending
		if tally, found := tallies[ending]; found {
			columns = append(columns, counts(name, tally, windowOf))
		} else if row, found := rows[ending]; found {
			columns = append(columns, Renamed(group.Take(group.Take(source, row), windowOf), name))
		} else {
			columns = append(columns, &table.Column{Name: name, Kind: source.Kind, Float64: group.Gather(values[ending], windowOf)})
		}
	}
	return columns
}

// counts are 0 for a row without a window.
func counts(name string, values []float64, windowOf []int32) *table.Column {
	column := &table.Column{Name: name, Kind: table.Numeric, Float64: group.Gather(values, windowOf)}
	for row, window := range windowOf {
		if window < 0 {
			column.Float64[row] = 0
		}
	}
	return column
}

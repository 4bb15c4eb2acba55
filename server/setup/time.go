package setup

import (
	"cmp"
	"math"
	"slices"

	"podium/trainer/group"
	"podium/trainer/join"
	"podium/trainer/table"
)

func isTime(c *table.Column) bool {
	return c.Kind == table.Date || c.Kind == table.Numeric && namedLikeTime(c.Name)
}

// span returns a column's least and greatest number, and whether every row has one.
func span(c *table.Column) (low, high float64, complete bool) {
	low, high, complete = math.Inf(1), math.Inf(-1), true
	for row := range c.Len() {
		if value := c.Number(row); math.IsNaN(value) || math.IsInf(value, 0) {
			complete = false
		} else {
			low, high = min(low, value), max(high, value)
		}
	}
	return low, high, complete
}

// finest returns the column with the most different values, dates before numbers, or nil if there is none.
func finest(columns []*table.Column) (best *table.Column) {
	if dates := keep(columns, func(c *table.Column) bool { return c.Kind == table.Date }); len(dates) > 0 {
		columns = dates
	}
	most := 0
	for _, column := range columns {
		if count := group.By(column).Count; count > most {
			best, most = column, count
		}
	}
	return best
}

// inferTime returns the column in which test begins where train ends, or "" if the competition is no forecast.
func (r *reading) inferTime() string {
	time := finest(keep(r.train.Columns, func(c *table.Column) bool {
		later := r.test.Column(c.Name)
		if !isTime(c) || later == nil || slices.Contains(r.Data.Targets, c.Name) {
			return false
		}
		start, end, complete := span(c)
		first, last, _ := span(later)
		return complete && start < end && first >= end && last > end
	}))
	if time == nil {
		return ""
	}
	return time.Name
}

// inferOrder returns the column that orders a history, or "" for the file's order.
func (f *frame) inferOrder(s *side, keys []join.Key) string {
	_, sideKeys := join.Sides(keys)
	times := keep(s.train.Columns, func(c *table.Column) bool {
		if slices.Contains(sideKeys, c.Name) {
			return false
		}
		if all := words(c.Name); c.Kind == table.Numeric && len(all) > 1 && (all[0] == "days" || all[0] == "months") {
			_, latest, _ := span(c)
			return latest <= 0 // counted back from the row that it belongs to
		}
		return isTime(c)
	})
	if len(times) == 0 {
		return ""
	}
	if date := slices.IndexFunc(times, func(c *table.Column) bool { return c.Kind == table.Date }); date >= 0 {
		return times[date].Name
	}
	// One part of a calendar date would not order rows across the others.
	if len(keep(times, func(c *table.Column) bool { return endsInWord(c.Name, "year", "month", "week", "day") })) > 1 {
		return ""
	}
	return times[0].Name
}

// inferBefore returns the frame's column for the moment of prediction, past which a history would leak, or "".
func (f *frame) inferBefore(s *side, step join.Step, forecastTime string) string {
	order := s.train.Column(step.Order)
	if order == nil || !f.isMain() {
		return ""
	}
	var limits []*table.Column
	for _, name := range f.keyColumns() {
		c := f.train.Column(name)
		isStart := hasWord(name, "birth", "dob", "signup", "sign", "join", "joined", "open", "opened", "created", "registered", "registration", "start", "first", "since")
		if c.Kind == order.Kind && f.origins[name] == "" && (plain(name) == plain(order.Name) || c.Kind == table.Date && (!isStart || name == forecastTime)) {
			limits = append(limits, c)
		}
	}
	if len(limits) == 0 {
		return ""
	}
	rank := func(c *table.Column) int {
		return 2*one(c.Name == forecastTime) + one(plain(c.Name) == plain(order.Name))
	}
	limit := slices.MaxFunc(limits, func(a, b *table.Column) int {
		_, endOfA, _ := span(a)
		_, endOfB, _ := span(b)
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(endOfA, endOfB))
	})
	// A date that nearly all of the history follows is when it began, and not when the prediction is made.
	const fewestEarlier = 0.1
	step.Columns, step.Before = nil, limit.Name
	joiner, err := step.Index(s.train)
	if err != nil {
		return ""
	}
	joined, err := joiner.Join(f.train)
	if err != nil || float64(joined.Matched) < fewestEarlier*f.match(s, step.Keys...).covered*float64(f.train.Rows) {
		return ""
	}
	return limit.Name
}

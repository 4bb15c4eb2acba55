package setup

import (
	"slices"
	"strings"

	"podium/trainer/group"
	"podium/trainer/join"
	"podium/trainer/submission"
	"podium/trainer/table"
)

// composeID gives test an id, if it has none and the sample's ids are made of its columns, as 12_7_2024-03-01 is.
// Without one, the sample's rows are taken to be test's, in order.
func (r *reading) composeID() {
	if r.sample == nil || r.test.Column(r.Data.ID) != nil || r.train.Column(r.Data.ID) != nil || r.sample.Rows != r.test.Rows {
		return
	}
	const mostParts, mostTries = 4, 50
	wanted, tries := r.sample.Columns[0], 0
	if r.train.Column(wanted.Name) != nil || r.test.Column(wanted.Name) != nil {
		return
	}
	holders := map[string][]string{}
	holding := func(part string) []string {
		if _, known := holders[part]; !known {
			cell := &table.Column{Kind: table.Categorical, Levels: []string{part}, Codes: []int32{0}}
			holders[part] = keep(r.test.Names(), func(name string) bool {
				return canBeKey(r.test.Column(name)) && group.By(r.test.Column(name)).Find(cell)[0] >= 0
			})
		}
		return holders[part]
	}
	// explain tries each way to read the rest of an id as values of further columns.
	var explain func(made join.Composition, rest []string) bool
	explain = func(made join.Composition, rest []string) bool {
		if len(rest) == 0 {
			tries++
			ids, err := made.Make(r.test)
			if err == nil {
				_, err = submission.MatchRows(wanted, ids, "", "")
			}
			if err == nil {
				r.test.Columns, r.plan.MadeID, r.Data.ID, r.altered = append(r.test.Columns, ids), &made, made.Name, true
			}
			return err == nil
		}
		for end := 1; end <= len(rest) && len(made.Columns) < mostParts; end++ {
			for _, name := range holding(strings.Join(rest[:end], made.Separator)) {
				longer := made
				longer.Columns = append(slices.Clip(made.Columns), name)
				if tries < mostTries && !slices.Contains(made.Columns, name) && explain(longer, rest[end:]) {
					return true
				}
			}
		}
		return false
	}
	for _, separator := range []string{"_", "-", "|", ":"} {
		parts := strings.Split(wanted.String(wanted.Len()-1), separator)
		if len(parts) > 1 && len(parts) <= 2*mostParts && explain(join.Composition{Name: wanted.Name, Separator: separator}, parts) {
			r.notice("Test has no id, so %q is made of %s, as in the sample submission.", wanted.Name, listed(r.plan.MadeID.Columns))
			return
		}
	}
}

package setup

import (
	"fmt"
	"slices"
	"strings"

	"podium/store"
	"podium/trainer/group"
	"podium/trainer/join"
	"podium/trainer/table"
)

// labelKeys lists the columns that the labels share with train, or none if only their order ties them.
func (r *reading) labelKeys() (keys []join.Key) {
	labels := r.File(store.Labels)
	if chosen := r.Choices.Joins[labels.Name].Keys; len(chosen) > 0 {
		return chosen
	}
	header, train := r.header(labels), namesOf(r.train.Names())
	for _, name := range header[:len(header)-1] {
		if own := train.find(name); own != "" {
			keys = append(keys, join.Key{Main: own, Side: name})
		}
	}
	if last := header[len(header)-1]; keys == nil && train.find(last) != "" && len(header) > 1 {
		return []join.Key{{Main: train.find(last), Side: last}}
	}
	if first := r.train.Columns[0].Name; keys == nil && len(header) > 1 && namedLikeKey(header[0]) && namedLikeKey(first) {
		return []join.Key{{Main: first, Side: header[0]}}
	}
	// The id is enough, and a row index beside it may have been renumbered.
	if id := keep(keys, func(key join.Key) bool { return key.Main == r.Data.ID }); len(id) > 0 && group.By(r.train.Column(r.Data.ID)).Count == r.train.Rows {
		return id
	}
	return keys
}

// isHistoryOfLabels says whether the file taken for train has many rows for each label, while one prediction is wanted for them all.
func (r *reading) isHistoryOfLabels() bool {
	if r.File(store.Labels) == nil || !r.File(store.Train).Inferred {
		return false
	}
	keys := r.labelKeys()
	if len(keys) != 1 || r.train.Column(keys[0].Main) == nil || r.sample != nil && r.sample.Column(keys[0].Main) == nil {
		return false
	}
	const fewestRowsEach = 1.2 // fewer is a table with some slips
	return float64(r.train.Rows) >= fewestRowsEach*float64(group.By(r.train.Column(keys[0].Main)).Count)
}

// demoteToHistory makes the labels the train table, and leaves train and test to be joined to it.
func (r *reading) demoteToHistory() {
	labels := r.File(store.Labels)
	for _, f := range r.filesWhere(func(f *file) bool { return f.Role == store.Train || f.Role == store.Test }) {
		f.Role, f.Inferred = store.Unused, true
	}
	labels.Role = store.Train
}

// joinLabels adds the labels' columns to train, and drops the rows that they do not cover.
func (r *reading) joinLabels() error {
	f := r.File(store.Labels)
	if f == nil {
		return nil
	}
	keys := r.labelKeys()
	mainKeys, sideKeys := join.Sides(keys)
	labels, err := table.Read(r.path(f), table.Options{Name: f.Name, Kinds: r.Choices.Kinds, Verbatim: keep(sideKeys, func(name string) bool {
		return name == table.UnnamedColumn(0) || strings.EqualFold(name, r.Data.ID)
	})})
	if err != nil {
		return err
	}
	r.Survey.Notices = append(r.Survey.Notices, labels.Notices...)
	f.Survey = store.FileSurvey{Rows: labels.Rows, Columns: labels.Names(), Join: &store.Link{Keys: keys}}
	added := keep(labels.Columns, func(c *table.Column) bool { return !slices.Contains(sideKeys, c.Name) && r.train.Column(c.Name) == nil })
	if len(added) == 0 {
		return fmt.Errorf("the labels in %s have no column that train lacks", f.Name)
	}
	r.Data.TrainOrigin, r.altered = fmt.Sprint(r.Data.Train, " ", f.Hash, " ", mainKeys), true
	r.noteOrigin(f, added)
	if len(keys) == 0 {
		if f.Survey.Note = "Matched with train row by row, as they share no column."; labels.Rows != r.train.Rows {
			return fmt.Errorf("%s shares no column with train, and has %d rows for train's %d; say which columns are the key", f.Name, labels.Rows, r.train.Rows)
		}
		r.train.Columns = append(r.train.Columns, added...)
		return nil
	}
	f.Survey.Note = "Matched with train by " + listed(mainKeys) + "."
	rows, err := r.matchLabels(f, labels, keys, added)
	if err != nil {
		return err
	}
	r.train.Columns = keep(r.train.Columns, func(c *table.Column) bool {
		return c.Name != table.UnnamedColumn(0) || c.Name == r.Data.ID || !slices.Contains(mainKeys, c.Name)
	})
	for _, column := range added {
		r.train.Columns = append(r.train.Columns, group.Take(column, rows))
	}
	if labelled := rowsWhere(len(rows), func(row int) bool { return rows[row] >= 0 }); len(labelled) < r.train.Rows {
		r.notice("%d of train's %d rows have no label in %s, and are dropped.", r.train.Rows-len(labelled), r.train.Rows, f.Name)
		r.train = r.train.Take(labelled)
	}
	return nil
}

// matchLabels returns the labels' row for each of train's, or -1.
func (r *reading) matchLabels(f *file, labels *table.Table, keys []join.Key, added []*table.Column) ([]int32, error) {
	mainKeys, sideKeys := join.Sides(keys)
	own, err := join.Pick(r.train, "train", mainKeys...)
	if err != nil {
		return nil, err
	}
	theirs, err := join.Pick(labels, f.Name, sideKeys...)
	if err != nil {
		return nil, err
	}
	groups := group.ByWithMissing(theirs...)
	found := groups.Find(own...)
	if slices.Equal(found, groups.Of) {
		return rowsWhere(labels.Rows, func(int) bool { return true }), nil
	}
	if row := join.Conflict(groups, added); row >= 0 {
		return nil, fmt.Errorf("%s has different labels for %s (rows %d and %d), so joining it would multiply train's rows",
			f.Name, join.Describe(theirs, row), groups.Firsts[groups.Of[row]]+1, row+1)
	}
	matched, used := join.Found(found), countDistinct(found, groups.Count)
	if matched == 0 {
		return nil, fmt.Errorf("no row of train has a label in %s: train begins with %s, and the labels with %s", f.Name, join.Describe(own, 0), join.Describe(theirs, 0))
	}
	if used < groups.Count {
		r.notice("%d labels in %s belong to no row of train.", groups.Count-used, f.Name)
	}
	if used < matched && len(own) == 1 {
		r.labelKey = own[0].Name
	}
	return group.Follow(groups.Firsts, found), nil
}

func rowsWhere(count int, passes func(row int) bool) (rows []int32) {
	for row := range count {
		if passes(row) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// countDistinct counts the different positions below a bound, leaving out -1.
func countDistinct(positions []int32, bound int) (count int) {
	seen := make([]bool, bound)
	for _, position := range positions {
		if position >= 0 && !seen[position] {
			seen[position] = true
			count++
		}
	}
	return count
}

package setup

import (
	"fmt"
	"slices"

	"podium/store"
	"podium/trainer/group"
	"podium/trainer/join"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// readExtraRows reads the file of extra rows, or finds one: it has the targets and nearly all features, and other rows than train.
func (r *reading) readExtraRows() (err error) {
	if f := r.File(store.ExtraRows); f != nil {
		r.extra, err = r.otherRows(f)
		return err
	}
	// In a forecast, nothing says that such rows are older than those validated.
	if r.Data.Time != "" {
		return nil
	}
	features := keep(r.keyColumns(), func(name string) bool { return name != r.id })
	for _, f := range r.undecided(store.ExtraRows, "") {
		if shared := namesOf(r.header(f)).count(features); shared == 0 || float64(shared) < 0.8*float64(len(features)) {
			continue
		}
		if rows, err := r.otherRows(f); err == nil && 2*(f.Survey.Rows-rows.Rows) < min(f.Survey.Rows, r.train.Rows) {
			r.extra, f.Role = rows, store.ExtraRows
			break
		}
	}
	return nil
}

// otherRows reads a file under train's names and kinds. It drops the rows that train has too, which would be trained on while they are validated.
func (r *reading) otherRows(f *file) (*table.Table, error) {
	theirs, kinds := namesOf(r.header(f)), map[string]table.Kind{}
	for name, kind := range r.train.Kinds() {
		kinds[theirs.find(name)] = kind
	}
	delete(kinds, "")
	read, err := table.Read(r.path(f), table.Options{Name: f.Name, Kinds: kinds})
	if err != nil {
		return nil, err
	}
	extra := &table.Table{Rows: read.Rows, Notices: read.Notices}
	var own []*table.Column
	for _, name := range slices.Concat(r.targets, r.keyColumns()) {
		if column := read.Column(theirs.find(name)); column != nil && name != r.id {
			own, extra.Columns = append(own, r.train.Column(name)), append(extra.Columns, join.Renamed(column, name))
		} else if slices.Contains(r.targets, name) {
			return nil, fmt.Errorf("the extra rows in %s lack the target %q", f.Name, name)
		}
	}
	if len(own) == len(r.targets) {
		return nil, fmt.Errorf("the extra rows in %s have none of train's features", f.Name)
	}
	twins := group.ByWithMissing(own...).Find(extra.Columns...)
	others := extra.Take(rowsWhere(extra.Rows, func(row int) bool { return twins[row] < 0 }))
	f.Survey.Rows, others.Notices = read.Rows, read.Notices
	if others.Rows == 0 {
		return nil, fmt.Errorf("all the extra rows in %s are rows of train", f.Name)
	}
	return others, nil
}

// joinToExtraRows gives extra rows a side table's columns, if they have its key. Their ids are not train's.
func (r *reading) joinToExtraRows(a attachment, joiner *join.Joiner) {
	if r.extra == nil || a.side.twin != nil {
		return
	}
	if joined, err := joiner.Join(r.extra); err == nil {
		r.extra.Columns = append(r.extra.Columns, joined.Columns...)
	}
}

// storeExtraRows saves the extra rows whose targets could be train's, with all of train's features.
func (r *reading) storeExtraRows() (err error) {
	if r.extra == nil {
		return nil
	}
	f, fits := r.File(store.ExtraRows), slices.Repeat([]bool{true}, r.extra.Rows)
	for _, name := range r.Data.Targets {
		column := r.extra.Column(name)
		known := group.By(r.train.Column(name)).Find(column)
		for row := range fits {
			finite := column.Number(row)-column.Number(row) == 0
			fits[row] = fits[row] && (known[row] >= 0 || r.Data.Task == metric.Regression && finite)
		}
	}
	rows := rowsWhere(len(fits), func(row int) bool { return fits[row] })
	if len(rows) == 0 && !f.Inferred {
		return refuse("no extra row in %s has a value of the target like train's; correct the file, or make its role unused", f.Name)
	} else if len(rows) == 0 {
		f.Role, f.Survey.Note = store.Unused, "It has train's columns, but no value of the target like train's."
		return nil
	}
	whole, none := &table.Table{Rows: len(rows)}, slices.Repeat([]int32{-1}, len(rows))
	for _, column := range r.train.Columns {
		if own := r.extra.Column(column.Name); own != nil {
			whole.Columns = append(whole.Columns, own.Take(rows))
		} else if column.Name != r.Data.ID {
			whole.Columns = append(whole.Columns, group.Take(column, none))
		}
	}
	f.Survey.Note = fmt.Sprintf("Adds %s to every training fold, never to be scored.", counted(len(rows), "row"))
	if copies := f.Survey.Rows - r.extra.Rows; copies > 0 {
		f.Survey.Note += fmt.Sprintf(" Dropped as copies of train's: %s.", counted(copies, "row"))
	}
	if unfit := r.extra.Rows - len(rows); unfit > 0 {
		f.Survey.Note += fmt.Sprintf(" Dropped for a missing or unknown target: %s.", counted(unfit, "row"))
	}
	r.Survey.Notices = append(r.Survey.Notices, r.extra.Notices...)
	r.notice("%s: %s", f.Name, f.Survey.Note)
	r.Data.Extra, err = r.storeTable(whole)
	return err
}

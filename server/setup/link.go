package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"podium/store"
	"podium/trainer/group"
	"podium/trainer/join"
	"podium/trainer/table"
)

var (
	errNoKey      = errors.New("no column of it matches one that both train and test have")
	errNothingNew = errors.New("it has no column that train lacks")
)

// A lackingKey is a chosen key that the frame does not have, or not yet.
type lackingKey string

func (name lackingKey) Error() string {
	return fmt.Sprintf("its key %q must be a column of both train and test, and not a target", string(name))
}

// An attachment is a side table, the frame that it joins, and how. Its step has no columns yet.
type attachment struct {
	frame *frame
	side  *side
	step  join.Step
	// into names the history that the frame is, if it is one.
	into string
	// repeats counts the rows beyond the first of each key.
	repeats int
}

// link decides how a side table joins a frame: by which keys, and whether it is looked up or aggregated.
func (r *reading) link(f *frame, s *side) (attachment, error) {
	a := attachment{frame: f, side: s, step: join.Step{File: s.file.Name, Keys: slices.Clone(s.link.Keys)}}
	step := &a.step
	for i, key := range step.Keys {
		if step.Keys[i].Main = namesOf(f.keyColumns()).find(key.Main); step.Keys[i].Main == "" {
			return a, lackingKey(key.Main)
		}
		if step.Keys[i].Side = namesOf(s.train.Names()).find(key.Side); step.Keys[i].Side == "" {
			return a, fmt.Errorf("it has no column %q", key.Side)
		}
	}
	if len(step.Keys) == 0 {
		if step.Keys = f.inferKeys(s); step.Keys == nil {
			return a, errNoKey
		}
	}
	if err := f.checkIDsDiffer(s, step.Keys); err != nil {
		return a, err
	}
	multiplies := false
	for _, t := range keep([]*table.Table{s.train, s.test}, func(t *table.Table) bool { return t != nil }) {
		var keys []*table.Column
		for _, key := range step.Keys {
			column := t.Column(namesOf(t.Names()).find(cmp.Or(s.inTwin[key.Side], key.Side)))
			if column = cmp.Or(t.Column(key.Side), column); column == nil {
				return a, fmt.Errorf("%s has no column %q", s.twin.Name, key.Side)
			}
			if keys = append(keys, column); t == s.test {
				s.inTwin[key.Side] = column.Name
			}
		}
		groups := group.By(keys...)
		a.repeats += join.Found(groups.Of) - groups.Count
		multiplies = multiplies || join.Conflict(groups, t.Columns) >= 0
	}
	if step.Aggregate = s.role == store.History || s.role == "" && multiplies; !step.Aggregate {
		return a, nil
	}
	// Such a file is more rows like train's, and not their history.
	if s.role == "" && step.Keys[0].Main != f.id && namesOf(f.train.Names()).count(s.train.Names()) == len(s.train.Columns) {
		return a, errNothingNew
	}
	if step.Order = f.inferOrder(s, step.Keys); s.link.Order != nil {
		step.Order = *s.link.Order
	}
	if s.link.Before != nil {
		step.Before = *s.link.Before
	} else {
		step.Before = f.inferBefore(s, *step, r.Data.Time)
	}
	return a, nil
}

// checkIDsDiffer refuses one file for both train and test where they number their rows alike, as it cannot tell whose row is meant.
func (f *frame) checkIDsDiffer(s *side, keys []join.Key) error {
	if s.twin != nil || f.test == nil || len(keys) > 1 || keys[0].Main != f.id || s.role == store.History {
		return nil
	}
	ids := group.By(f.train.Column(f.id))
	if shared := join.Found(ids.Find(f.test.Column(f.id))); shared > 0 && ids.Count == f.train.Rows {
		return fmt.Errorf("train and test use %d of the same ids, so it needs a file for each, named like train_more.csv and test_more.csv", shared)
	}
	return nil
}

// chooseColumns fills an attachment's step with the side table's useful columns, and returns those that give a target away.
func (r *reading) chooseColumns(a *attachment) (leaks []string) {
	f, s, step := a.frame, a.side, &a.step
	mainKeys, sideKeys := join.Sides(step.Keys)
	// Each row of the frame is compared with the first side row of its key.
	theirs, _ := join.Pick(s.train, "", sideKeys...)
	own, _ := join.Pick(f.train, "", mainKeys...)
	groups := group.By(theirs...)
	rows := group.Follow(groups.Firsts, groups.Find(own...))
	targets := namesOf(r.Data.Targets)
	for _, column := range s.train.Columns {
		copies := func(name string) bool { return sameCells(f.train.Column(name), column, rows) }
		switch {
		case slices.Contains(sideKeys, column.Name):
		case targets.find(column.Name) != "" && !a.endsBeforeTrain() || slices.ContainsFunc(f.targets, copies):
			leaks = append(leaks, column.Name)
		case !step.Aggregate && f.train.Column(column.Name) != nil && copies(column.Name):
		case step.Aggregate && column.Name != step.Order && namedLikeKey(column.Name) && group.By(column).Count == s.train.Rows:
		default:
			step.Columns = append(step.Columns, join.Source{Name: column.Name})
		}
	}
	a.nameColumns()
	return leaks
}

// endsBeforeTrain says whether a history is over before train begins, so that its outcomes are not those to be predicted.
func (a *attachment) endsBeforeTrain() bool {
	order, limit := a.side.train.Column(a.step.Order), a.frame.train.Column(a.step.Before)
	if order == nil || limit == nil {
		return false
	}
	_, end, _ := span(order)
	start, _, _ := span(limit)
	return end < start
}

// sameCells says whether a column agrees with another's cells at some rows, wherever that has one.
func sameCells(own, other *table.Column, rows []int32) bool {
	compared := 0
	for row, at := range rows {
		if at < 0 || other.Missing(int(at)) {
			continue
		}
		if compared++; own.Number(row) != other.Number(int(at)) && own.String(row) != other.String(int(at)) {
			return false
		}
	}
	return compared > 0
}

// nameColumns keeps a lookup's names where they are free. All others begin with the file's subject.
func (a *attachment) nameColumns() {
	step, taken := &a.step, map[string]bool{}
	for _, name := range slices.Concat(a.frame.train.Names(), cmp.Or(a.frame.test, a.frame.train).Names()) {
		taken[plain(name)] = true
	}
	free := func(wanted string, endings ...string) string {
		name := wanted
		for number := 2; slices.ContainsFunc(endings, func(ending string) bool { return taken[plain(name+ending)] }); number++ {
			name = fmt.Sprintf("%s_%d", wanted, number)
		}
		for _, ending := range endings {
			taken[plain(name+ending)] = true
		}
		return name
	}
	prefix := subject(a.side.file.Name)
	if prefix == "" || prefix == "data" {
		prefix = string(a.role())
	}
	if step.Aggregate {
		step.Count = free(prefix+"_count", "")
	}
	if step.Before != "" {
		step.Since = free(prefix+"_since_last", "")
	}
	for i, source := range step.Columns {
		switch {
		case step.Aggregate:
			step.Columns[i].As = free(prefix+"_"+source.Name, join.Statistics(a.side.train.Column(source.Name).Kind)...)
		case taken[plain(source.Name)]:
			step.Columns[i].As = free(prefix+"_"+source.Name, "")
		default:
			step.Columns[i].As = free(source.Name, "")
		}
	}
}

func (a *attachment) role() store.FileRole {
	switch {
	case a.side.role != "":
		return a.side.role
	case a.step.Aggregate:
		return store.History
	case len(a.step.Keys) == 1 && a.step.Keys[0].Main == a.frame.id:
		return store.Features
	}
	return store.Lookup
}

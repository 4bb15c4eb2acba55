package setup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"podium/store"
	"podium/trainer/join"
	"podium/trainer/table"
)

// attach joins a side table to its frame, and reports what came of it.
func (r *reading) attach(a attachment) error {
	f, s := a.frame, a.side
	leaks := r.chooseColumns(&a)
	if len(a.step.Columns) == 0 && (!a.step.Aggregate || len(leaks) > 0 && s.role == "") {
		if len(leaks) > 0 {
			return s.giveUp(fmt.Errorf("all that it adds is the target, as %s", listed(leaks)))
		}
		return s.giveUp(errNothingNew)
	}
	testStep := a.testStep()
	onTrain, onTest, err := r.joinBoth(a, testStep)
	switch {
	case err != nil:
		return s.giveUp(err)
	case onTrain.Matched == 0:
		return s.giveUp(fmt.Errorf("by %s, it has nothing for any row of train", keysInWords(a.step.Keys)))
	case f.test != nil && onTest.Matched == 0:
		return s.giveUp(fmt.Errorf("by %s, it has nothing for any row of test, so a model could not use what it learnt from it", keysInWords(a.step.Keys)))
	}
	if f.test != nil {
		if f.isMain() {
			onTest.Columns = withoutOutcomes(onTest.Columns, testStep, cmp.Or(s.test, s.train))
		}
		f.test.Columns = append(f.test.Columns, onTest.Columns...)
	}
	f.train.Columns, f.steps, r.altered = append(f.train.Columns, onTrain.Columns...), append(f.steps, testStep), true
	f.noteOrigin(s.file, onTrain.Columns)
	r.report(a, onTrain, onTest, leaks)
	return nil
}

// withoutOutcomes drops what a step made of columns that have no value for test, so that it is left out of training.
func withoutOutcomes(made []*table.Column, step join.Step, side *table.Table) []*table.Column {
	byName, dropped := map[string]*table.Column{}, map[string]bool{}
	for _, column := range made {
		byName[column.Name] = column
	}
	for _, source := range step.Columns {
		endings := []string{""}
		if step.Aggregate {
			endings = join.Statistics(side.Column(source.Name).Kind)
		}
		// Counts are never missing.
		isKnown := slices.ContainsFunc(endings, func(ending string) bool {
			return ending != "_count" && ending != "_distinct" && hasValue(byName[source.As+ending])
		})
		for _, ending := range endings {
			dropped[source.As+ending] = !isKnown
		}
	}
	return keep(made, func(c *table.Column) bool { return !dropped[c.Name] })
}

func hasValue(c *table.Column) bool {
	for row := range c.Len() {
		if !c.Missing(row) {
			return true
		}
	}
	return false
}

// testStep is the attachment's step as it applies to test: on the twin, if there is one, and in its spelling.
func (a *attachment) testStep() join.Step {
	s, step := a.side, a.step
	step.Steps, step.Kinds = s.steps, cmp.Or(s.test, s.train).Kinds()
	for name := range s.origins {
		delete(step.Kinds, name)
	}
	if s.twin == nil {
		return step
	}
	spell := func(name string) string { return cmp.Or(s.inTwin[name], name) }
	step.File, step.Order, step.Keys, step.Columns = s.twin.Name, spell(step.Order), nil, nil
	for _, key := range a.step.Keys {
		step.Keys = append(step.Keys, join.Key{Main: key.Main, Side: spell(key.Side)})
	}
	for _, source := range a.step.Columns {
		if source.Name = spell(source.Name); s.test.Column(source.Name) != nil {
			step.Columns = append(step.Columns, source)
		}
	}
	return step
}

func (r *reading) joinBoth(a attachment, testStep join.Step) (onTrain, onTest join.Joined, err error) {
	columns := len(a.frame.train.Columns) + len(a.step.Columns)*max(1, one(a.step.Aggregate)*len(join.Statistics(table.Numeric)))
	if columns > table.MaxColumns || columns*a.frame.train.Rows > table.MaxCells {
		return onTrain, onTest, fmt.Errorf("it would make about %d columns of %d rows, beyond the limits of %d columns and %d cells",
			columns, a.frame.train.Rows, table.MaxColumns, table.MaxCells)
	}
	joiner, err := a.step.Index(a.side.train)
	if err != nil {
		return onTrain, onTest, err
	}
	if onTrain, err = joiner.Join(a.frame.train); err != nil {
		return onTrain, onTest, err
	}
	if a.frame.isMain() {
		r.joinToExtraRows(a, joiner)
	}
	if a.frame.test == nil {
		return onTrain, onTest, nil
	}
	if a.side.twin != nil {
		if joiner, err = testStep.Index(a.side.test); err != nil {
			return onTrain, onTest, err
		}
	}
	onTest, err = joiner.Join(a.frame.test)
	return onTrain, onTest, err
}

// report gives the files their role and note. What a plain join would have got wrong is also a notice.
func (r *reading) report(a attachment, onTrain, onTest join.Joined, leaks []string) {
	f, s, step := a.frame, a.side, a.step
	note := "Looked up by " + keysInWords(step.Keys)
	if step.Aggregate {
		note = "Aggregated by " + keysInWords(step.Keys)
	}
	if step.Order != "" {
		note += fmt.Sprintf(", in order of %q", step.Order)
	}
	if step.Before != "" {
		note += fmt.Sprintf(", from the rows before each %q", step.Before)
	}
	note += fmt.Sprintf(", adding %s to %s.", counted(len(onTrain.Columns), "column"), cmp.Or(a.into, "train"))

	var remarks []string
	if step.Aggregate && s.role == "" {
		remarks = append(remarks, fmt.Sprintf("It repeats its keys in %s, so a plain join would multiply rows.", counted(a.repeats, "row")))
	} else if !step.Aggregate && a.repeats > 0 {
		remarks = append(remarks, fmt.Sprintf("Skipped as exact repeats: %s.", counted(a.repeats, "row")))
	}
	var unmatched []string
	if count := f.train.Rows - onTrain.Matched; count > 0 {
		unmatched = append(unmatched, counted(count, "row")+" of "+cmp.Or(a.into, "train"))
	}
	if f.test != nil && onTest.Matched < f.test.Rows {
		unmatched = append(unmatched, counted(f.test.Rows-onTest.Matched, "row")+" of test")
	}
	if unmatched != nil {
		remarks = append(remarks, fmt.Sprintf("It has no match for %s: no row is dropped, and they get missing values.", strings.Join(unmatched, " and ")))
	}
	if leaks != nil {
		remarks = append(remarks, fmt.Sprintf("Left out for holding the target: %s.", listed(leaks)))
	}
	if note = strings.Join(slices.Insert(remarks, 0, note), " "); remarks != nil {
		r.notice("%s: %s", s.file.Name, note)
	}
	for _, t := range []*table.Table{s.train, s.test} {
		if t != nil {
			// Advice on the kind of a key alone is of no use, as keys match whatever their kinds.
			useful := keep(t.Notices, func(notice string) bool { return !strings.HasSuffix(notice, ": "+step.Keys[0].Side) })
			r.Survey.Notices, t.Notices = append(r.Survey.Notices, useful...), nil
		}
	}
	link := &store.Link{Keys: step.Keys}
	if step.Aggregate {
		link.Order, link.Before = &step.Order, &step.Before
	}
	s.file.Role, s.file.Survey.Note, s.file.Survey.Join = a.role(), note, link
	if s.twin != nil {
		s.twin.Role, s.twin.Survey.Note = a.role(), fmt.Sprintf("Joined to test as %s is to train.", s.file.Name)
	}
}

func keysInWords(keys []join.Key) string {
	var names []string
	for _, key := range keys {
		if names = append(names, fmt.Sprintf("%q", key.Main)); key.Side != key.Main {
			names[len(names)-1] += fmt.Sprintf(" (its %q)", key.Side)
		}
	}
	return strings.Join(names, " and ")
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

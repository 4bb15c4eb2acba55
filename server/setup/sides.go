package setup

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"podium/store"
	"podium/trainer/join"
	"podium/trainer/table"
)

// A frame is a table that side tables are joined to: train with test, or a history.
type frame struct {
	// test is nil if there is none, or if one file serves both.
	train, test *table.Table
	// steps add to test what has been added to train.
	steps []join.Step
	// id and targets are those of the main frame, and empty for a history.
	id      string
	targets []string
	// origins has the file of each column that was added.
	origins map[string]string
}

func (f *frame) isMain() bool { return f.targets != nil }

// keyColumns lists the columns that a join may use: those that will be known for test.
func (f *frame) keyColumns() []string {
	inTest := namesOf(cmp.Or(f.test, f.train).Names())
	return keep(f.train.Names(), func(name string) bool {
		return !slices.Contains(f.targets, name) && inTest.find(name) != "" && (f.test == nil || f.test.Column(name) != nil)
	})
}

func (f *frame) noteOrigin(source *file, columns []*table.Column) {
	if f.origins == nil {
		f.origins = map[string]string{}
	}
	for _, column := range columns {
		f.origins[column.Name] = source.Name
	}
}

// A side is a side table, or a pair of them such as train_identity and test_identity.
type side struct {
	frame
	// twin is the file for test, or nil.
	file, twin *file
	// role is the one that the user chose, if any, and link what they said of the join.
	role store.FileRole
	link store.Link
	// inTwin gives the twin's spelling of the columns that it has.
	inTwin map[string]string
}

func (s *side) files() []*file {
	return keep([]*file{s.file, s.twin}, func(f *file) bool { return f != nil })
}

// giveUp leaves a side table unused, or fails if the user asked for it.
func (s *side) giveUp(cause error) error {
	if s.role != "" || len(s.link.Keys) > 0 || s.link.Order != nil || s.link.Before != nil {
		return fmt.Errorf("%s cannot be joined: %w", s.file.Name, cause)
	}
	for _, f := range s.files() {
		f.Survey.Note = "Not joined: " + cause.Error() + "."
	}
	return nil
}

// joinSideTables joins every side table that it can. Lookups go first, since they may bring the keys of others.
// What is left may belong to a history, and is joined to that before it is aggregated.
func (r *reading) joinSideTables() error {
	r.id, r.targets = r.Data.ID, r.Data.Targets
	if err := r.readExtraRows(); err != nil {
		return err
	}
	waiting, err := r.readSides()
	if err != nil {
		return err
	}
	var histories []attachment
	for columns := 0; columns < len(r.train.Columns); {
		columns = len(r.train.Columns)
		if histories, waiting, err = r.lookUpAll(histories, waiting); err != nil {
			return err
		}
	}
	for _, s := range waiting {
		if err := r.joinToHistories(s, histories); err != nil {
			return err
		}
	}
	for _, a := range histories {
		if err := r.attach(a); err != nil {
			return err
		}
		a.side.train, a.side.test = nil, nil // a history may be most of the memory in use
	}
	return nil
}

// lookUpAll joins the lookups among some side tables, and sorts the rest into histories and those without a key.
// What was taken for a history before may have a finer key by now.
func (r *reading) lookUpAll(earlier []attachment, waiting []*side) (histories []attachment, unlinked []*side, err error) {
	for _, a := range earlier {
		if a.step.Keys[0].Main == r.id {
			histories = append(histories, a)
		} else {
			waiting = append(waiting, a.side)
		}
	}
	for _, s := range waiting {
		a, err := r.link(&r.frame, s)
		switch {
		case errors.Is(err, errNoKey) || errors.As(err, new(lackingKey)):
			unlinked, err = append(unlinked, s), nil
		case err != nil:
			err = s.giveUp(err)
		case a.step.Aggregate:
			histories = append(histories, a)
		default:
			err = r.attach(a)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return histories, unlinked, nil
}

func (r *reading) joinToHistories(s *side, histories []attachment) error {
	_, cause := r.link(&r.frame, s)
	for _, history := range histories {
		if s.twin != nil && history.side.twin == nil {
			continue
		}
		if a, err := r.link(&history.side.frame, s); err == nil {
			a.into, cause = history.side.file.Name, nil
			if err := r.attach(a); err != nil {
				return err
			}
		}
	}
	if cause != nil {
		return s.giveUp(cause)
	}
	return nil
}

// readSides reads the files that have a side table's role, or might.
func (r *reading) readSides() (sides []*side, err error) {
	undecided := r.undecided("", store.Train, store.Test, store.Labels, store.ExtraRows, store.Lookup)
	files := r.filesWhere(func(f *file) bool { return slices.Contains(sideRoles, f.Role) || slices.Contains(undecided, f) })
	taken := map[string]string{}
	for _, f := range r.filesWhere(func(f *file) bool { return slices.Contains(mainRoles, f.Role) }) {
		taken[stem(f.Name)] = f.Name
	}
	files = keep(files, func(f *file) bool {
		if other, found := taken[stem(f.Name)]; found && f.Inferred {
			f.Survey.Note = "Not joined: it seems to be " + other + " once more."
			return false
		}
		taken[stem(f.Name)] = f.Name
		return true
	})
	for _, f := range files {
		if slices.ContainsFunc(files, func(other *file) bool { return twinOf(other, files) == f }) {
			continue
		}
		s := &side{file: f, twin: twinOf(f, files)}
		for _, part := range slices.Backward(s.files()) {
			if link, chosen := r.Choices.Joins[part.Name]; chosen {
				s.link = link
			}
			if !part.Inferred {
				s.role = part.Role
			}
		}
		if err := r.readSide(s); err == nil {
			sides = append(sides, s)
		} else if err := s.giveUp(err); err != nil {
			return nil, err
		}
	}
	return sides, nil
}

func (r *reading) readSide(s *side) (err error) {
	kinds := map[string]table.Kind{}
	// A key that is a date must be read with train's order of day and month, which the side table may be too short to show.
	for _, column := range r.train.Columns {
		if column.ReadAs() != column.Kind {
			kinds[column.Name] = column.ReadAs()
		}
	}
	maps.Copy(kinds, r.Choices.Kinds)
	if s.train, err = table.Read(r.path(s.file), table.Options{Name: s.file.Name, Kinds: kinds}); err != nil {
		return err
	}
	if s.file.Survey.Rows, s.file.Survey.Columns = s.train.Rows, s.train.Names(); s.twin == nil {
		return nil
	}
	header := r.header(s.twin)
	renamed := r.withRenames(header)
	s.inTwin, kinds = map[string]string{}, map[string]table.Kind{}
	for name, kind := range s.train.Kinds() {
		if i := table.Find(renamed, name); i >= 0 {
			s.inTwin[name], kinds[header[i]] = header[i], kind
		}
	}
	if s.test, err = table.Read(r.path(s.twin), table.Options{Name: s.twin.Name, Kinds: kinds}); err != nil {
		return err
	}
	s.twin.Survey.Rows, s.twin.Survey.Columns = s.test.Rows, s.test.Names()
	r.Survey.NearMatches = append(r.Survey.NearMatches, nearMatches(s.train.Names(), renamed)...)
	return nil
}

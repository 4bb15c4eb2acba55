package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"
)

// The tags that mean something to Podium.
const (
	parentTag     = "mlflow.parentRunId"
	noteTag       = "mlflow.note.content"
	FoldSchemeTag = "podium.fold_scheme"
	// estimatorTag comes from autologging, whose runs have no other name.
	estimatorTag = "estimator_name"
)

const (
	// heardPrecision spares most logged points a second page to write.
	heardPrecision = 5 * time.Second
	// maxPairs bounds a run's parameters, and its tags. Adding one rewrites them all.
	maxPairs = 10_000
)

// A Logbook is what a logged run has beyond other runs. Its parameters are the run's, as strings.
type Logbook struct {
	RunID    int64 `gorm:"primaryKey"`
	Salt     string
	ParentID int64
	Author   string
	HeardAt  time.Time
	// Unscored counts the changes that scoring has yet to look at.
	Unscored int
	// ScoringKey names the files and settings that were last scored, and Misfit says what was wrong with them.
	ScoringKey, Misfit string
	Tags               map[string]string `gorm:"serializer:json"`
	Lineage            Lineage           `gorm:"serializer:json"`
	Series             []Series          `gorm:"-"`
}

// Key returns the run's key.
func (l *Logbook) Key() Key { return Key{Salt: l.Salt, ID: l.RunID} }

// A Pair is a parameter or a tag.
type Pair struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Lineage lists the data sets and models that a run has used, and the models that it has made.
type Lineage struct {
	Datasets []DatasetUse `json:"datasets,omitempty"`
	Used     []ModelLink  `json:"used,omitempty"`
	Made     []ModelLink  `json:"made,omitempty"`
}

// A DatasetUse is a data set as a client describes it. Its source is only ever shown.
type DatasetUse struct {
	Tags    []Pair `json:"tags,omitempty"`
	Dataset struct {
		Name       string `json:"name"`
		Digest     string `json:"digest"`
		SourceType string `json:"source_type"`
		Source     string `json:"source"`
		Schema     string `json:"schema,omitempty"`
		Profile    string `json:"profile,omitempty"`
	} `json:"dataset"`
}

// Context says what the data set was used for, such as train or eval.
func (d DatasetUse) Context() string {
	if i := slices.IndexFunc(d.Tags, func(tag Pair) bool { return tag.Key == "mlflow.data.context" }); i >= 0 {
		return d.Tags[i].Value
	}
	return ""
}

// A ModelLink names a logged model.
type ModelLink struct {
	ModelID string `json:"model_id"`
	Step    int64  `json:"step,omitempty"`
}

// An Entry is one call's additions to a logged run. Zero fields change nothing.
type Entry struct {
	Name    string
	State   State
	EndedAt *time.Time
	Params  []Pair
	Tags    []Pair
	DropTag string
	Lineage Lineage
	Points  []LoggedPoint
}

func newSalt() string {
	salt := make([]byte, len(NoSalt)/2)
	rand.Read(salt)
	return hex.EncodeToString(salt)
}

// StartRun saves a new logged run with its first entry.
func (t *Tracker) StartRun(competition int64, author string, start time.Time, first Entry) (key Key, err error) {
	err = t.together(func(tx *transaction) error {
		if _, err := find[Competition](tx.Select("id"), "competition", competition); err != nil {
			return err
		}
		run := &Run{CompetitionID: competition, Kind: LoggedRun, Name: first.Name, State: Running, Params: map[string]any{}, StartedAt: &start}
		if err := tx.Omit("FoldScheme", "FoldSchemeID", "Marks").Create(run).Error; err != nil {
			return err
		}
		logbook := &Logbook{RunID: run.ID, Salt: newSalt(), Author: author, HeardAt: now(), Tags: map[string]string{}}
		key = logbook.Key()
		return errors.Join(tx.applyTags(logbook, first), tx.Create(logbook).Error)
	})
	return key, err
}

// Record adds all of an entry to a logged run, or none of it.
func (t *Tracker) Record(key Key, entry Entry) error {
	err := t.together(func(tx *transaction) error {
		if err := tx.hear(key); err != nil {
			return err
		}
		return errors.Join(tx.addParams(key.ID, entry.Params), tx.changeLogbook(key.ID, entry), tx.changeLoggedRun(key.ID, entry),
			tx.addPoints(key, entry.Points))
	})
	if entry.State != "" || entry.DropTag == FoldSchemeTag || slices.ContainsFunc(entry.Tags, func(tag Pair) bool { return tag.Key == FoldSchemeTag }) {
		t.store.changes.Raise()
	}
	return err
}

// FinishLoggedRun ends a run for its client, at the time when that was last heard.
func (s *Store) FinishLoggedRun(ctx context.Context, id int64) error {
	logbook, err := s.Logbook(ctx, id)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *transaction) error {
		ended := tx.Model(&Run{ID: id}).Where("state IN ?", activeStates).Updates(&Run{State: Finished, FinishedAt: &logbook.HeardAt})
		if ended.Error == nil && ended.RowsAffected == 0 {
			return Conflict(fmt.Sprintf("run %d has already ended", id))
		}
		return errors.Join(ended.Error, tx.log(id, "Marked as finished."))
	})
}

// hear notes that a run's client is alive, and refuses a run that cannot be logged to.
func (tx *transaction) hear(key Key) error {
	var heard sql.NullTime
	var trashed bool
	err := tx.Raw(`SELECT l.heard_at, r.trash_id IS NOT NULL FROM runs r LEFT JOIN logbooks l ON l.run_id = r.id
		WHERE r.id = ? AND coalesce(l.salt, ?) = ?`, key.ID, NoSalt, key.Salt).Row().Scan(&heard, &trashed)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		err = fmt.Errorf("the run %w", ErrNotFound)
	case err == nil && trashed:
		err = Conflict(fmt.Sprintf("run %d is in the trash; restore it to log to it", key.ID))
	case err == nil && !heard.Valid:
		err = Conflict(fmt.Sprintf("run %d is one of Podium's own, which a client can read and delete but not log to", key.ID))
	}
	if err != nil || time.Since(heard.Time).Abs() < heardPrecision {
		return err
	}
	return tx.Model(&Logbook{RunID: key.ID}).Update("heard_at", now()).Error
}

func (tx *transaction) addParams(id int64, params []Pair) error {
	if len(params) == 0 {
		return nil
	}
	run, err := find[Run](tx.Select("id", "params"), "run", id)
	if err != nil {
		return err
	}
	for _, param := range params {
		if old, known := run.Params[param.Key]; known && old != param.Value {
			return Conflict(fmt.Sprintf("a parameter cannot change: %q was logged as %.100q, and now as %.100q", param.Key, old, param.Value))
		}
		run.Params[param.Key] = param.Value
	}
	if len(run.Params) > maxPairs {
		return Conflict(fmt.Sprintf("a run can have at most %d parameters", maxPairs))
	}
	return tx.Model(run).Select("params").Updates(run).Error
}

func (tx *transaction) changeLoggedRun(id int64, entry Entry) error {
	if entry.Name == "" && entry.State == "" && entry.EndedAt == nil {
		return nil
	}
	return tx.Model(&Run{ID: id}).Updates(&Run{Name: entry.Name, State: entry.State, FinishedAt: entry.EndedAt}).Error
}

func (tx *transaction) changeLogbook(id int64, entry Entry) error {
	added := entry.Lineage
	if len(entry.Tags)+len(entry.DropTag)+len(added.Datasets)+len(added.Used)+len(added.Made) == 0 {
		return nil
	}
	logbook, err := find[Logbook](tx.DB, "run", id)
	if err != nil {
		return err
	}
	if err := tx.applyTags(logbook, entry); err != nil {
		return err
	}
	lineage := &logbook.Lineage
	lineage.Datasets = withNew(lineage.Datasets, added.Datasets, func(use DatasetUse) [2]string { return [2]string{use.Dataset.Name, use.Dataset.Digest} })
	itself := func(link ModelLink) ModelLink { return link }
	lineage.Used, lineage.Made = withNew(lineage.Used, added.Used, itself), withNew(lineage.Made, added.Made, itself)
	return tx.Save(logbook).Error
}

// withNew appends the items that are not there yet, so that a request that is sent again adds nothing.
func withNew[Item any, Identity comparable](items, added []Item, identity func(Item) Identity) []Item {
	known := map[Identity]bool{}
	return slices.DeleteFunc(append(items, added...), func(item Item) bool {
		repeated := known[identity(item)]
		known[identity(item)] = true
		return repeated
	})
}

// applyTags changes a logbook that the caller then saves.
func (tx *transaction) applyTags(logbook *Logbook, entry Entry) error {
	before := maps.Clone(logbook.Tags)
	if err := changeTags(logbook.Tags, entry.Tags, entry.DropTag); err != nil {
		return err
	}
	logbook.ParentID = ParseKey(logbook.Tags[parentTag]).ID
	if logbook.Tags[FoldSchemeTag] != before[FoldSchemeTag] && (logbook.ScoringKey != "" || logbook.Unscored > 0) {
		logbook.Unscored++
	}
	if name := logbook.Tags[estimatorTag]; name != before[estimatorTag] {
		if err := tx.Model(&Run{ID: logbook.RunID}).Where("name = ''").Update("name", name).Error; err != nil {
			return err
		}
	}
	if logbook.Tags[noteTag] == before[noteTag] {
		return nil
	}
	run, err := find[Run](tx.Select("id").Preload("Marks"), "run", logbook.RunID)
	run.Marks.Note = logbook.Tags[noteTag]
	return cmp.Or(err, tx.saveMarks(run))
}

// changeTags sets some tags, and drops one unless its key is empty.
func changeTags(tags map[string]string, set []Pair, drop string) error {
	for _, tag := range set {
		tags[tag.Key] = tag.Value
	}
	if _, known := tags[drop]; drop != "" && !known {
		return fmt.Errorf("the tag %q %w", drop, ErrNotFound)
	}
	if delete(tags, drop); len(tags) > maxPairs {
		return Conflict(fmt.Sprintf("there can be at most %d tags", maxPairs))
	}
	return nil
}

// addLogbooks gives the logged ones among some runs their logbooks, without tags and lineage.
func addLogbooks(db *gorm.DB, runs ...*Run) error {
	var ids []int64
	logged := map[int64]*Run{}
	for _, run := range runs {
		if run.Kind == LoggedRun {
			ids, logged[run.ID] = append(ids, run.ID), run
		}
	}
	if len(ids) == 0 {
		return nil
	}
	var logbooks []*Logbook
	if err := db.Omit("tags", "lineage").Where(among("run_id", ids)).Find(&logbooks).Error; err != nil {
		return err
	}
	series, err := seriesOf(db, ids, nil, true)
	for _, logbook := range logbooks {
		logbook.Series, logged[logbook.RunID].Logbook = series[logbook.RunID], logbook
	}
	return err
}

// Logbook returns a logged run's whole logbook, but for its series.
func (s *Store) Logbook(ctx context.Context, run int64) (*Logbook, error) {
	return find[Logbook](s.read(ctx).Where("EXISTS (SELECT 1 FROM runs WHERE id = run_id AND trash_id IS NULL)"), "logged run", run)
}

// Relatives lists a logged run's parent, if it has one, and its children. They have only an id, a name and a state.
func (s *Store) Relatives(ctx context.Context, logbook *Logbook) (runs []*Run, err error) {
	err = s.read(ctx).Select("id", "competition_id", "name", "state").Order("id").
		Where("id IN (SELECT run_id FROM logbooks WHERE run_id = ? OR parent_id = ?)", logbook.ParentID, logbook.RunID).Find(&runs).Error
	return runs, err
}

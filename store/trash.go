package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/schema"
)

// A TrashKind is a kind of record that can be deleted and restored.
type TrashKind string

// The kinds.
const (
	TrashedCompetition TrashKind = "competition"
	TrashedFoldScheme  TrashKind = "fold_scheme"
	TrashedRun         TrashKind = "run"
	TrashedSubmission  TrashKind = "submission"
	TrashedSweep       TrashKind = "sweep"
	TrashedModel       TrashKind = "logged_model"
)

// partsOfCompetition go to the trash with their competition.
var partsOfCompetition = []TrashKind{TrashedFoldScheme, TrashedRun, TrashedSubmission, TrashedSweep, TrashedModel}

func (k TrashKind) table() string { return string(k) + "s" }

func (k TrashKind) noun() string { return strings.ReplaceAll(string(k), "_", " ") }

// hasUniqueName says whether such a record must give up its name while it is in the trash.
func (k TrashKind) hasUniqueName() bool { return k == TrashedCompetition || k == TrashedFoldScheme }

// Trashable is embedded in a record to make gorm's queries skip it while it is in the trash.
type Trashable struct {
	TrashID TrashID `json:"-" gorm:"->"`
}

// A TrashID names the entry of the trash that a record lies in, if any.
type TrashID struct{ sql.NullInt64 }

// QueryClauses is gorm's hook for soft deletion.
func (TrashID) QueryClauses(field *schema.Field) []clause.Interface {
	return gorm.DeletedAt{}.QueryClauses(field)
}

// A TrashEntry is one deleted record, and stands for all that went with it.
type TrashEntry struct {
	ID              int64     `json:"-"`
	Kind            TrashKind `json:"kind" enum:"competition,fold_scheme,run,submission,sweep,logged_model"`
	RecordID        int64     `json:"id"`
	Name            string    `json:"name"`
	CompetitionID   int64     `json:"competition_id"`
	CompetitionName string    `json:"competition_name" gorm:"->"`
	DeletedAt       time.Time `json:"deleted_at"`
	// Target tells what the competition predicted then. Folds and scores hold for nothing else.
	Target string `json:"-"`
}

// TableName tells gorm where entries lie.
func (TrashEntry) TableName() string { return "trash" }

// Trash lists what can be restored, the latest first. A deleted competition stands for its own earlier entries too.
func (s *Store) Trash(ctx context.Context) (entries []TrashEntry, err error) {
	err = s.read(ctx).Select("trash.*, CASE WHEN c.trash_id IS NULL THEN c.name ELSE trash.name END AS competition_name").
		Joins("JOIN competitions c ON c.id = trash.competition_id").
		Where("c.trash_id IS NULL OR c.trash_id = trash.id").Order("trash.id DESC").Find(&entries).Error
	return entries, err
}

// discard moves a record to the trash, and stops its work.
func (s *Store) discard(ctx context.Context, kind TrashKind, id int64) error {
	return s.write(ctx, func(tx *transaction) error { return tx.discard(kind, id) })
}

func (tx *transaction) discard(kind TrashKind, id int64) error {
	entry, owner := TrashEntry{Kind: kind, RecordID: id, DeletedAt: now()}, "competition_id"
	if kind == TrashedCompetition {
		owner = "id"
	}
	err := tx.Table(kind.table()).Select(owner, "name").Where("id = ? AND trash_id IS NULL", id).Row().Scan(&entry.CompetitionID, &entry.Name)
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("%s %d %w", kind.noun(), id, ErrNotFound)
	}
	if err == nil {
		entry.Target, err = tx.targetOf(entry.CompetitionID)
	}
	if err = errors.Join(err, tx.stopWork(kind, id), tx.Create(&entry).Error); err != nil {
		return err
	}
	hide := func(kind TrashKind, column string) error {
		return tx.Table(kind.table()).Where(column+" = ? AND trash_id IS NULL", id).Update("trash_id", entry.ID).Error
	}
	err = hide(kind, "id")
	if kind.hasUniqueName() {
		// No user's name has a line break.
		err = errors.Join(err, tx.rename(entry, fmt.Sprintf("\n%d", entry.ID)))
	}
	switch kind {
	case TrashedCompetition:
		for _, part := range partsOfCompetition {
			err = errors.Join(err, hide(part, "competition_id"))
		}
	case TrashedRun:
		err = errors.Join(err, hide(TrashedModel, "run_id"), tx.moveLinks(id, "run_id", "trashed_run_id"))
	}
	return err
}

func (tx *transaction) targetOf(competition int64) (string, error) {
	c, err := find[Competition](tx.Select("id", "data"), "competition", competition)
	return fmt.Sprintf("%s %s %q %q", cmp.Or(c.Data.TrainOrigin, c.Data.Train), c.Data.Task, c.Data.Targets, c.Data.Classes), err
}

func (tx *transaction) rename(entry TrashEntry, name string) error {
	return tx.Table(entry.Kind.table()).Where("id = ?", entry.RecordID).Update("name", name).Error
}

// moveLinks moves a run's id between two columns of the records that point to it.
func (tx *transaction) moveLinks(run int64, from, to string) error {
	move := func(table string) error {
		return tx.Table(table).Where(from+" = ?", run).Updates(map[string]any{from: nil, to: run}).Error
	}
	return errors.Join(move("submissions"), move("trials"))
}

// stopWork cancels what a record that is about to be deleted has queued or running.
func (tx *transaction) stopWork(kind TrashKind, id int64) error {
	switch kind {
	case TrashedRun:
		return tx.stopRuns("id", id)
	case TrashedSweep:
		return tx.stopSweeps("id", id)
	case TrashedCompetition:
		return errors.Join(tx.stopSweeps("competition_id", id), tx.stopRuns("competition_id", id), tx.stopTasks(id))
	}
	return nil
}

func (tx *transaction) stopSweeps(column string, id int64) error {
	var running []int64
	err := tx.Model(&Sweep{}).Where(column+" = ? AND state = ?", id, Running).Pluck("id", &running).Error
	for _, sweep := range running {
		err = errors.Join(err, tx.endSweep(sweep, Cancelled, ""))
	}
	return err
}

// stopRuns leaves logged runs as they are, since their work is not Podium's.
func (tx *transaction) stopRuns(column string, id int64) error {
	var active []int64
	err := tx.Model(&Run{}).Where(column+" = ? AND state IN ? AND kind <> ?", id, activeStates, LoggedRun).Pluck("id", &active).Error
	for _, run := range active {
		err = errors.Join(err, tx.stopRun(run, Cancelled, ""), tx.log(run, "Cancelled, since it was deleted."))
	}
	// What is left explains a finished run, and is queued again when it is next asked for.
	left := tx.Model(&Job{}).Select("id").Where("state IN ? AND run_id IN (SELECT id FROM runs WHERE "+column+" = ?)", activeStates, id)
	return errors.Join(err, tx.dequeue(left), tx.Exec("DELETE FROM jobs WHERE id IN (?)", left).Error)
}

func (tx *transaction) stopTasks(competition int64) error {
	active := func() *gorm.DB {
		return tx.Model(&Job{}).Where("state IN ? AND task_id IN (SELECT id FROM tasks WHERE competition_id = ?)", activeStates, competition)
	}
	return errors.Join(tx.dequeue(active().Select("id")), active().Update("state", Cancelled).Error)
}

func (tx *transaction) trashEntry(kind TrashKind, id int64) (entry TrashEntry, err error) {
	err = tx.Where("kind = ? AND record_id = ?", kind, id).Take(&entry).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = errNotTrashed(kind, id)
	}
	return entry, err
}

func errNotTrashed(kind TrashKind, id int64) error {
	return fmt.Errorf("%s %d %w in the trash", kind.noun(), id, ErrNotFound)
}

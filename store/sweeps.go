package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"podium/trainer/tune"
)

// The kinds of sweep.
const (
	SearchSweep    = "search"
	AutopilotSweep = "autopilot"
)

// A Sweep queues runs one after another, choosing each from the results so far.
type Sweep struct {
	ID            int64
	CompetitionID int64
	Kind          string
	Name          string
	State         State
	Error         string
	Metric        string
	// Spent counts the seconds for which a server has been running the sweep.
	Spent     float64
	CreatedAt time.Time
	Settings  SweepSettings `gorm:"serializer:json"`
	Trials    []*Trial
	Trashable
}

// SweepSettings say what a sweep searches, and for how long. Autopilot has only minutes, a device and a fold scheme.
type SweepSettings struct {
	Method     tune.Method    `json:"method,omitempty" enum:"grid,random,tpe" doc:"The default is tpe."`
	Space      tune.Space     `json:"space,omitempty" doc:"The parameters to vary."`
	Params     map[string]any `json:"params,omitempty" doc:"The parameters that all trials share."`
	Trials     int            `json:"trials,omitempty" minimum:"1" maximum:"1000" doc:"The most trials. Only a grid needs neither this nor minutes."`
	Minutes    float64        `json:"minutes,omitempty" exclusiveMinimum:"0" maximum:"10080" doc:"The most time."`
	Seed       uint32         `json:"seed,omitempty" maximum:"4294967295" doc:"The seed of the search. The trials' own is random_seed."`
	Window     int            `json:"window,omitempty" minimum:"1" maximum:"100" doc:"Trial i learns only from the trials up to i - window, so that this many can run at once. The default is 4."`
	KeepPoor   bool           `json:"keep_poor,omitempty" doc:"Finish every trial, rather than stop the poor ones after their first folds."`
	Devices    []string       `json:"devices,omitempty" doc:"The default is every usable device."`
	FoldScheme string         `json:"fold_scheme,omitempty" doc:"A fold scheme's name. The default is the competition's first."`
}

// A Trial ties a step of a sweep to its run.
type Trial struct {
	ID      int64
	SweepID int64
	// RunID is nil if the trial's parameters were refused, or its run has been deleted.
	RunID  *int64
	Device string
	Facts  tune.Trial `gorm:"serializer:json"`
}

// History returns the trials as a search reads them.
func (s *Sweep) History() []tune.Trial {
	history := make([]tune.Trial, len(s.Trials))
	for i, trial := range s.Trials {
		history[i] = trial.Facts
	}
	return history
}

// CreateSweep saves a sweep as running.
func (s *Store) CreateSweep(ctx context.Context, sweep *Sweep) error {
	sweep.State = Running
	return s.write(ctx, func(tx *transaction) error { return tx.Create(sweep).Error })
}

func withTrials(db *gorm.DB) *gorm.DB {
	return db.Preload("Trials", func(db *gorm.DB) *gorm.DB { return db.Order("id") })
}

// FindSweep returns a sweep with its trials.
func (s *Store) FindSweep(ctx context.Context, id int64) (*Sweep, error) {
	return find[Sweep](withTrials(s.read(ctx)), "sweep", id)
}

// Sweeps lists a competition's sweeps with their trials, newest first.
func (s *Store) Sweeps(ctx context.Context, competition int64) (sweeps []*Sweep, err error) {
	if _, err := find[Competition](s.read(ctx).Select("id"), "competition", competition); err != nil {
		return nil, err
	}
	err = withTrials(s.read(ctx)).Where("competition_id = ?", competition).Order("id DESC").Find(&sweeps).Error
	return sweeps, err
}

// RunningSweeps lists the ids of the sweeps that have not ended.
func (s *Store) RunningSweeps(ctx context.Context) (ids []int64, err error) {
	err = s.read(ctx).Model(&Sweep{}).Where("state = ?", Running).Order("id").Pluck("id", &ids).Error
	return ids, err
}

// changeSweep runs a change to a sweep that has not ended.
func (s *Store) changeSweep(ctx context.Context, id int64, change func(*transaction) error) error {
	return s.write(ctx, func(tx *transaction) error {
		sweep, err := find[Sweep](tx.Select("id", "state"), "sweep", id)
		if err != nil {
			return err
		}
		if sweep.State != Running {
			return Conflict(fmt.Sprintf("sweep %d has already ended", id))
		}
		return change(tx)
	})
}

// SaveSpent records how long a sweep has been running.
func (s *Store) SaveSpent(ctx context.Context, id int64, seconds float64) error {
	return s.changeSweep(ctx, id, func(tx *transaction) error { return tx.Model(&Sweep{ID: id}).Update("spent", seconds).Error })
}

// AddTrial saves a trial and queues the first folds of its run, if that is not nil, as one change.
// So a restart neither loses nor repeats it.
func (s *Store) AddTrial(ctx context.Context, trial *Trial, run *Run, folds int) error {
	return s.changeSweep(ctx, trial.SweepID, func(tx *transaction) error {
		if run != nil {
			if err := tx.createRun(run, folds); err != nil {
				return err
			}
			trial.RunID = &run.ID
		}
		return tx.Create(trial).Error
	})
}

// QueueLaterFolds lets a trial's run go on to its end, unless it has been stopped or deleted.
func (s *Store) QueueLaterFolds(ctx context.Context, run *Run) error {
	return s.write(ctx, func(tx *transaction) error {
		if going, err := tx.isGoing(&run.ID); err != nil || !going {
			return err
		}
		return tx.queueFolds(run, run.FoldScheme.Count)
	})
}

func (tx *transaction) isGoing(run *int64) (bool, error) {
	var count int64
	err := tx.Model(&Run{}).Where("id = ? AND state IN ?", run, activeStates).Count(&count).Error
	return count > 0, err
}

// EndTrial saves what came of a trial, and stops its run or task if that is still going.
func (s *Store) EndTrial(ctx context.Context, trial *Trial) error {
	return s.changeSweep(ctx, trial.SweepID, func(tx *transaction) error { return tx.endTrial(trial) })
}

func (tx *transaction) endTrial(trial *Trial) error {
	if task := trial.Facts.Task; task != nil {
		const going = "task_id = ? AND state IN ?"
		if err := errors.Join(
			tx.dequeue(gorm.Expr("SELECT id FROM jobs WHERE "+going, task.ID, activeStates)),
			tx.Model(&Job{}).Where(going, task.ID, activeStates).Update("state", Cancelled).Error,
		); err != nil {
			return err
		}
	}
	going, err := tx.isGoing(trial.RunID)
	if err = errors.Join(err, tx.Model(trial).Select("facts").Updates(trial).Error); err != nil || !going {
		return err
	}
	return errors.Join(tx.stopRun(*trial.RunID, Cancelled, ""), tx.log(*trial.RunID, "Stopped by its sweep: "+trial.Facts.Note+"."))
}

// EndSweep ends a sweep in a state, with a cause if it failed, and stops its running trials.
func (s *Store) EndSweep(ctx context.Context, id int64, state State, cause string) error {
	return s.changeSweep(ctx, id, func(tx *transaction) error { return tx.endSweep(id, state, cause) })
}

func (tx *transaction) endSweep(id int64, state State, cause string) error {
	sweep, err := find[Sweep](withTrials(tx.DB), "sweep", id)
	if err != nil {
		return err
	}
	for _, trial := range sweep.Trials {
		if trial.Facts.State == tune.Running {
			trial.Facts.State, trial.Facts.Note = tune.Stopped, "the sweep ended first"
			err = errors.Join(err, tx.endTrial(trial))
		}
	}
	return errors.Join(err, tx.Model(&Sweep{ID: id}).Updates(map[string]any{"state": state, "error": cause}).Error)
}

// DeleteSweep stops a sweep and moves it to the trash. Its runs stay.
func (s *Store) DeleteSweep(ctx context.Context, id int64) error {
	return s.discard(ctx, TrashedSweep, id)
}

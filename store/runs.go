package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"podium/kernels"
	"podium/trainer"
)

// A State is how far a run or a job has come.
type State string

// The states.
const (
	Queued    State = "queued"
	Running   State = "running"
	Finished  State = "finished"
	Failed    State = "failed"
	Cancelled State = "cancelled"
)

var activeStates = []State{Queued, Running}

// Active says whether work is still to come.
func (s State) Active() bool { return s == Queued || s == Running }

// The kinds of run: fitted by Podium's trainer, blended from other runs, uploaded as files, or logged by an MLflow client.
const (
	TrainedRun  = "trained"
	BlendRun    = "blend"
	UploadedRun = "uploaded"
	LoggedRun   = "logged"
)

// A Run is a model's predictions on a scheme's folds. Most come from one set of parameters on one device.
type Run struct {
	ID            int64
	CompetitionID int64
	FoldSchemeID  int64
	FoldScheme    FoldScheme
	Kind          string
	Name          string
	State         State
	Error         string
	Device        kernels.Info `gorm:"serializer:json"`
	Version       string
	Metric        string
	// Params holds the parameters that were asked for, under Podium's names.
	Params map[string]any `gorm:"serializer:json"`
	Refit  bool
	Outcome
	CreatedAt             time.Time
	StartedAt, FinishedAt *time.Time
	Data                  Data   `gorm:"serializer:json"`
	Report                Report `gorm:"serializer:json"`
	Files                 []RunFile
	Marks                 Marks
	// Logbook is nil unless the run is logged.
	Logbook *Logbook `gorm:"-"`
	Trashable
}

// An Outcome is the part of a finished run's results that lists show.
type Outcome struct {
	Score       *float64        `json:"score" doc:"The metric over all out-of-fold predictions."`
	Spread      *float64        `json:"spread" doc:"The standard deviation of the folds' scores."`
	Fingerprint string          `json:"fingerprint"`
	BorderCount int             `json:"border_count"`
	Bins        int             `json:"bins" doc:"Bins of one fold's features, added up."`
	Trees       int             `json:"trees" doc:"Boosting rounds kept, as a mean over folds."`
	Seconds     trainer.Seconds `json:"seconds" gorm:"serializer:json" doc:"The worker's time. Folds that ran side by side share it."`
}

// A Report is the rest of a finished run's results.
type Report struct {
	ResolvedParams    map[string]any `json:"resolved_params" doc:"Every parameter, with automatic values as the first fold chose them."`
	FoldScores        []*float64     `json:"fold_scores"`
	Thresholds        []float64      `json:"thresholds" doc:"What turns predictions into labels, when the metric wants labels."`
	Notices           []string       `json:"notices"`
	PeakMemoryBytes   int64          `json:"peak_memory_bytes" doc:"The most that the worker process held during the run."`
	DeviceMemoryBytes int64          `json:"device_memory_bytes" doc:"The most that one fit held on the device."`
	Blend             *Blend         `json:"blend,omitempty"`
	TargetScores      []TargetScore  `json:"target_scores,omitempty" doc:"Present if the competition has several targets."`
}

// A TargetScore is the metric on one of several targets.
type TargetScore struct {
	Target string   `json:"target"`
	Score  *float64 `json:"score"`
}

// The roles of a run's files.
const (
	SubmissionFile = "submission"
	OutOfFoldFile  = "oof"
	TestFile       = "test"
	ModelFile      = "model"
	FeaturesFile   = "features"
	SHAPFile       = "shap"
)

// A RunFile is one of a run's results.
type RunFile struct {
	RunID int64  `gorm:"primaryKey"`
	Role  string `gorm:"primaryKey"`
	Hash  string
}

// File returns the hash of the run's file in a role, or an empty string.
func (r *Run) File(role string) string {
	for _, file := range r.Files {
		if file.Role == role {
			return file.Hash
		}
	}
	return ""
}

// ErrUnfinished refuses a request for what only a finished run has.
func (r *Run) ErrUnfinished() error {
	return Conflict(fmt.Sprintf("only a finished run has results, and the state of run %d is %s", r.ID, r.State))
}

// CheckPredicted refuses a run that has not finished with out-of-fold predictions.
func (r *Run) CheckPredicted() error {
	switch {
	case r.State != Finished:
		return r.ErrUnfinished()
	case r.File(OutOfFoldFile) == "":
		return Conflict(fmt.Sprintf("run %d has no scored out-of-fold predictions; its page says why", r.ID))
	}
	return nil
}

// ErrUntrained refuses a request for something that only comes from training in Podium.
func (r *Run) ErrUntrained(thing string) error {
	return Conflict(fmt.Sprintf("run %d has no %s, since it is not one that Podium trained (its kind is %s)", r.ID, thing, r.Kind))
}

// A LogLine is one event in a run's life.
type LogLine struct {
	ID      int64     `json:"-"`
	RunID   int64     `json:"-"`
	Time    time.Time `json:"time"`
	Message string    `json:"message"`
}

// CreateRuns queues all the runs or none.
func (s *Store) CreateRuns(ctx context.Context, runs []*Run) error {
	return s.write(ctx, func(tx *transaction) error {
		for _, run := range runs {
			if err := tx.createRun(run, run.FoldScheme.Count); err != nil {
				return err
			}
		}
		return nil
	})
}

// AddFinishedRuns saves runs that come with their results and files.
func (s *Store) AddFinishedRuns(ctx context.Context, line string, runs ...*Run) error {
	return s.write(ctx, func(tx *transaction) error {
		for _, run := range runs {
			run.FinishedAt = new(now())
			if err := tx.insertRun(run, Finished, line); err != nil {
				return err
			}
		}
		return nil
	})
}

// createRun queues a blend, or a run's first folds. If those are not all, the run then waits for queueFolds or stopRun.
func (tx *transaction) createRun(run *Run, folds int) error {
	if run.Kind == BlendRun {
		return tx.createBlend(run)
	}
	if err := tx.holdInputs(run); err != nil {
		return err
	}
	if err := tx.insertRun(run, Queued, fmt.Sprintf("Queued for %s, on the folds %q.", run.Device.ID, run.FoldScheme.Name)); err != nil {
		return err
	}
	return tx.queueFolds(run, folds)
}

// queueFolds queues those of an unfinished run's first folds that have no job yet.
func (tx *transaction) queueFolds(run *Run, folds int) error {
	var queued int64
	if err := tx.Model(&Job{}).Where("run_id = ? AND kind = ?", run.ID, FoldJob).Count(&queued).Error; err != nil {
		return err
	}
	for fold := int(queued); fold < folds; fold++ {
		if err := tx.enqueue(&Job{RunID: run.ID, Kind: FoldJob, Fold: fold, Device: run.Device.ID}); err != nil {
			return err
		}
	}
	return nil
}

// insertRun saves a new run, and starts its log with a line and its notices.
func (tx *transaction) insertRun(run *Run, state State, line string) error {
	run.State, run.FoldSchemeID = state, run.FoldScheme.ID
	if run.Params == nil {
		run.Params = map[string]any{}
	}
	err := tx.Omit("FoldScheme", "Marks").Create(run).Error
	if errors.Is(err, gorm.ErrForeignKeyViolated) {
		return Conflict("the run's competition or fold scheme has just been deleted")
	} else if err != nil {
		return err
	}
	if len(run.Marks.Tags) > 0 {
		if err := tx.saveMarks(run); err != nil {
			return err
		}
	}
	return tx.log(run.ID, append([]string{line}, run.Report.Notices...)...)
}

// Run returns the whole of a run.
func (s *Store) Run(ctx context.Context, id int64) (run *Run, err error) {
	// One snapshot, so that a finished run always comes with its files.
	err = s.read(ctx).Transaction(func(db *gorm.DB) error {
		run, err = find[Run](db.Preload("FoldScheme").Preload("Files").Preload("Marks"), "run", id)
		if err != nil {
			return err
		}
		return addLogbooks(db, run)
	})
	return run, err
}

// Runs lists a competition's runs, newest first, without their data, reports and files.
func (s *Store) Runs(ctx context.Context, competition int64) ([]*Run, error) {
	if _, err := find[Competition](s.read(ctx).Select("id"), "competition", competition); err != nil {
		return nil, err
	}
	var runs []*Run
	err := s.read(ctx).Preload("FoldScheme").Omit("data", "report").
		Where("competition_id = ?", competition).Order("id DESC").Find(&runs).Error
	if err != nil {
		return nil, err
	}
	return runs, errors.Join(s.addMarks(ctx, competition, runs), addLogbooks(s.read(ctx), runs...))
}

// CountRuns counts a competition's runs by state.
func (s *Store) CountRuns(ctx context.Context, competition int64) (map[State]int, error) {
	var rows []struct {
		State State
		Runs  int
	}
	err := s.read(ctx).Model(&Run{}).Select("state, count(*) AS runs").
		Where("competition_id = ?", competition).Group("state").Scan(&rows).Error
	counts := map[State]int{}
	for _, row := range rows {
		counts[row.State] = row.Runs
	}
	return counts, err
}

// HasFixedRuns says whether a competition has runs that hold only for its present train file and target.
// Logged runs are scored again when those change.
func (s *Store) HasFixedRuns(ctx context.Context, competition int64) (bool, error) {
	var runs int64
	err := s.read(ctx).Model(&Run{}).Where("competition_id = ? AND kind <> ?", competition, LoggedRun).Count(&runs).Error
	return runs > 0, err
}

// A Best is a competition's best score so far.
type Best struct {
	RunID  int64    `json:"run_id"`
	Score  float64  `json:"score"`
	Spread *float64 `json:"spread"`
}

// BestRun returns the best run on a metric, or nil while none has a score.
func (s *Store) BestRun(ctx context.Context, competition int64, metric string, higherIsBetter bool) (*Best, error) {
	order := "score, id"
	if higherIsBetter {
		order = "score DESC, id"
	}
	var best []Best
	err := s.read(ctx).Model(&Run{}).Select("id AS run_id, score, spread").
		Where("competition_id = ? AND state = ? AND metric = ? AND score IS NOT NULL", competition, Finished, metric).
		Order(order).Limit(1).Scan(&best).Error
	if len(best) == 0 {
		return nil, err
	}
	return &best[0], err
}

// Log returns a run's log, oldest line first.
func (s *Store) Log(ctx context.Context, run int64) ([]LogLine, error) {
	if _, err := find[Run](s.read(ctx).Select("id"), "run", run); err != nil {
		return nil, err
	}
	var lines []LogLine
	err := s.read(ctx).Where("run_id = ?", run).Order("id").Find(&lines).Error
	return lines, err
}

// log adds lines to a run's log. A task's job has no run, and so no log.
func (tx *transaction) log(run int64, messages ...string) error {
	if run == 0 {
		return nil
	}
	for _, message := range messages {
		if err := tx.Create(&LogLine{RunID: run, Time: now(), Message: message}).Error; err != nil {
			return err
		}
	}
	return nil
}

// CancelRun stops a run that is queued or running.
func (s *Store) CancelRun(ctx context.Context, id int64) error {
	return s.write(ctx, func(tx *transaction) error {
		run, err := find[Run](tx.Select("id", "state"), "run", id)
		switch {
		case err != nil || run.State == Cancelled:
			return err
		case !run.State.Active():
			return Conflict(fmt.Sprintf("run %d has already %s", id, run.State))
		}
		return errors.Join(tx.stopRun(id, Cancelled, ""), tx.log(id, "Cancelled."))
	})
}

// stopRun ends a run early. A failed one keeps the work that it had done, for RetryRun.
func (tx *transaction) stopRun(id int64, state State, cause string) error {
	unfinished := func() *gorm.DB { return tx.Model(&Job{}).Where("run_id = ? AND state IN ?", id, activeStates) }
	err := errors.Join(
		tx.dequeue(unfinished().Select("id")),
		unfinished().Update("state", Cancelled).Error,
		tx.Model(&Run{ID: id}).Updates(map[string]any{"state": state, "error": cause, "finished_at": now()}).Error,
	)
	if err != nil || state == Failed {
		return err
	}
	return errors.Join(tx.dropOutputs(id, 0), tx.dropMemberFiles(id))
}

// DeleteRun moves a run in any state to the trash.
func (s *Store) DeleteRun(ctx context.Context, id int64) error { return s.discard(ctx, TrashedRun, id) }

// deleteRuns deletes runs for good. It takes an id or a query for ids.
func (tx *transaction) deleteRuns(runs any) error {
	models := tx.Table("logged_models").Select("id").Where("run_id IN (?)", runs)
	return errors.Join(
		tx.release("SELECT hash FROM run_files WHERE run_id IN (?) UNION SELECT output FROM jobs WHERE run_id IN (?)", runs, runs),
		tx.release("SELECT hash FROM artifacts WHERE run_id IN (?) UNION SELECT checkpoint_hash FROM jobs WHERE run_id IN (?)", runs, runs),
		tx.releaseModels(models),
		tx.dropEntries(TrashedModel, models),
		tx.dropEntries(TrashedRun, runs),
		tx.dequeue(tx.Model(&Job{}).Select("id").Where("run_id IN (?)", runs)),
		tx.Exec("DELETE FROM runs WHERE id IN (?)", runs).Error,
	)
}

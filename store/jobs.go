package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"podium/kernels"
	"podium/trainer"
)

// ErrStale refuses a ticket whose job has ended, been deleted or been given to a later attempt.
const ErrStale = Conflict("this attempt at the job is no longer wanted")

// A JobKind is a step of a run.
type JobKind string

// A run is a job for each fold, then a refit if it asks for one, then its assembly. Explaining comes on request.
const (
	FoldJob     JobKind = "fold"
	RefitJob    JobKind = "refit"
	AssembleJob JobKind = "assemble"
	ExplainJob  JobKind = "explain"
)

// A blend, a task and the measurement of a device are one job each.
const (
	BlendJob   JobKind = "blend"
	TaskJob    JobKind = "task"
	MeasureJob JobKind = "measure"
)

// Trains says whether such a job fits a model.
func (k JobKind) Trains() bool { return k == FoldJob || k == RefitJob }

// A Job is one step of a run, or a task, for one worker.
type Job struct {
	ID int64
	// One of RunID and TaskID is 0, and both for a measurement.
	RunID  int64 `gorm:"<-:create;default:null"`
	TaskID int64 `gorm:"<-:create;default:null"`
	Kind   JobKind
	// Fold counts from 0.
	Fold int
	// Device is the name that the job asks for, which several workers may answer to. Worker names the one that began it last.
	Device, Worker string
	State          State
	Error          string
	Attempt        int
	// Deaths counts the workers that died or froze while on this job.
	Deaths  int
	RiverID int64
	// Held says that a pause keeps the job without a ticket.
	Held       bool
	Checkpoint Checkpoint `gorm:"embedded;embeddedPrefix:checkpoint_"`
	// Output is the hash of the file that a fit leaves for later steps, or of a task's result.
	Output string
	Result *FitResult `gorm:"serializer:json"`
	Curve  Curve      `gorm:"serializer:gob"`

	// interrupted puts the next ticket ahead of those of runs that have not begun.
	interrupted bool
}

// A FitResult is what one fit measured.
type FitResult struct {
	Score       *float64 `json:"score"`
	Fingerprint string   `json:"fingerprint"`
	// Trees counts the rounds that were kept, and Grown all of them.
	Trees             int             `json:"trees"`
	Grown             int             `json:"grown"`
	Seconds           trainer.Seconds `json:"seconds"`
	PeakMemoryBytes   int64           `json:"peak_memory_bytes"`
	DeviceMemoryBytes int64           `json:"device_memory_bytes"`
}

// A Curve holds a fit's losses by round, precisely enough to draw.
type Curve struct {
	Name  string    `json:"name"`
	Train []float32 `json:"train"`
	Valid []float32 `json:"valid"`
}

// A Delivery is what a worker hands in for a job.
type Delivery struct {
	Log []string `json:"log"`
	// A fit sets Result and Curve.
	Result *FitResult `json:"result"`
	Curve  Curve      `json:"curve"`
	// An assembly sets Outcome and Report.
	Outcome Outcome `json:"outcome"`
	Report  Report  `json:"report"`
	// Files holds hashes by role.
	Files map[string]string `json:"-"`
	// A worker that sets Assembles is handed the run's assembly if this fit was the last, since it has the tables loaded.
	// FinishJob then sets Next, and that ticket passes the queue by.
	Assembles bool    `json:"assembles"`
	Next      *Ticket `json:"-"`
}

// OutputFile is the role of the one file that a fit or a task delivers.
const OutputFile = "output"

// Ticket returns the ticket of the job's latest attempt.
func (j *Job) Ticket() Ticket { return Ticket{Job: j.ID, Attempt: j.Attempt} }

// Title names the job in a log.
func (j *Job) Title() string {
	if j.Kind == FoldJob {
		return fmt.Sprintf("Fold %d", j.Fold+1)
	}
	return map[JobKind]string{
		RefitJob: "The refit", AssembleJob: "The assembly", ExplainJob: "The SHAP summary", BlendJob: "The blend",
		TaskJob: "A task", MeasureJob: "A measurement",
	}[j.Kind]
}

// Jobs lists a run's jobs without their curves: the folds in order, then the later steps.
func (s *Store) Jobs(ctx context.Context, run int64) ([]*Job, error) {
	return findJobs(s.read(ctx).Omit("curve").Where("run_id = ?", run))
}

// Folds lists a run's folds in order, with the curves of those that have finished.
func (s *Store) Folds(ctx context.Context, run int64) ([]*Job, error) {
	if _, err := find[Run](s.read(ctx).Select("id"), "run", run); err != nil {
		return nil, err
	}
	return findJobs(s.read(ctx).Where("run_id = ? AND kind = ?", run, FoldJob))
}

func findJobs(db *gorm.DB) ([]*Job, error) {
	var jobs []*Job
	err := db.Order("id").Find(&jobs).Error
	return jobs, err
}

// Job returns the job that a ticket is good for, or ErrStale.
func (s *Store) Job(ctx context.Context, ticket Ticket) (*Job, error) {
	return redeem(s.read(ctx), ticket)
}

func redeem(db *gorm.DB, ticket Ticket) (*Job, error) {
	var job Job
	err := db.Where("attempt = ? AND state IN ?", ticket.Attempt, activeStates).Take(&job, ticket.Job).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = ErrStale
	}
	return &job, err
}

// changeJob runs a change to a job if the ticket is still good.
func (s *Store) changeJob(ctx context.Context, ticket Ticket, change func(*transaction, *Job) error) error {
	attempt := func(tx *transaction) error {
		job, err := redeem(tx.DB, ticket)
		if err != nil {
			return err
		}
		return change(tx, job)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	err := s.jobChanges.together(attempt)
	if DiskFull(err) {
		// The reserve has just been given up.
		err = s.jobChanges.together(attempt)
	}
	if err == nil {
		s.changes.Raise()
	}
	return err
}

// StartJob records that work on a job begins, on a device whose ID is its worker's name. That starts a queued run too.
func (s *Store) StartJob(ctx context.Context, ticket Ticket, device kernels.Info, version string) error {
	return s.changeJob(ctx, ticket, func(tx *transaction, job *Job) error {
		if job.State == Running {
			return nil
		}
		worker := device.ID
		device.ID = job.Device
		started := tx.Model(&Run{}).Where("id = ? AND state = ?", job.RunID, Queued).Updates(&Run{State: Running, Device: device, Version: version})
		err := errors.Join(started.Error, tx.Model(job).Updates(map[string]any{"state": Running, "worker": worker}).Error)
		if err == nil && started.RowsAffected > 0 {
			err = errors.Join(
				tx.Model(&Run{}).Where("id = ? AND started_at IS NULL", job.RunID).Update("started_at", now()).Error,
				tx.log(job.RunID, fmt.Sprintf("Started on %s (%s), with Podium %s.", worker, device.Name, version)),
			)
		}
		if checkpoint := job.CheckpointFor(version); err == nil && checkpoint != "" {
			err = tx.log(job.RunID, fmt.Sprintf("%s goes on from its checkpoint at %d trees.", job.Title(), job.Checkpoint.Trees))
		}
		return err
	})
}

// CheckpointFor returns the hash of the job's checkpoint if a version of Podium can read it, or an empty string.
func (j *Job) CheckpointFor(version string) string {
	if j.Checkpoint.Version != version {
		return ""
	}
	return j.Checkpoint.Hash
}

// FinishJob saves a job's results and queues the run's next step, as one change.
func (s *Store) FinishJob(ctx context.Context, ticket Ticket, delivery *Delivery) error {
	return s.changeJob(ctx, ticket, func(tx *transaction, job *Job) (err error) {
		job.State, job.Result, job.Curve, job.Output = Finished, delivery.Result, delivery.Curve, delivery.Files[OutputFile]
		tx.setCheckpoint(job, Checkpoint{})
		if err := errors.Join(tx.Save(job).Error, tx.log(job.RunID, delivery.Log...)); err != nil || job.RunID == 0 {
			return err
		}
		if job.Kind.Trains() {
			delivery.Next, err = tx.queueNextStep(job, delivery.Assembles)
			return err
		}
		for role, hash := range delivery.Files {
			if err := tx.Create(&RunFile{RunID: job.RunID, Role: role, Hash: hash}).Error; err != nil {
				return err
			}
		}
		if job.Kind == ExplainJob {
			return tx.dropOutputs(job.RunID, 0)
		}
		return tx.finishRun(job.RunID, delivery)
	})
}

// queueNextStep queues the refit or the assembly if a run's fits so far have all finished.
// An assembly that is handed over gets no place in the queue, and its ticket is returned.
func (tx *transaction) queueNextStep(finished *Job, handOver bool) (*Ticket, error) {
	jobs, err := findJobs(tx.Select("state").Where("run_id = ?", finished.RunID))
	if err != nil || slices.ContainsFunc(jobs, func(job *Job) bool { return job.State != Finished }) {
		return nil, err
	}
	run, err := find[Run](tx.Select("id", "refit", "fold_scheme_id").Preload("FoldScheme"), "run", finished.RunID)
	if err != nil || len(jobs) < run.FoldScheme.Count {
		return nil, err
	}
	next := &Job{RunID: finished.RunID, Kind: AssembleJob, Device: finished.Device}
	if run.Refit && finished.Kind == FoldJob {
		next.Kind = RefitJob
	} else if handOver {
		next.State, next.Attempt = Queued, 1
		err := tx.Create(next).Error
		return new(next.Ticket()), err
	}
	return nil, tx.enqueue(next)
}

func (tx *transaction) finishRun(id int64, delivery *Delivery) error {
	// The last fold's output stays until the run is explained.
	var lastFold int64
	err := tx.Model(&Job{}).Select("coalesce(max(id), 0)").Where("run_id = ? AND kind = ?", id, FoldJob).Scan(&lastFold).Error
	return errors.Join(err, tx.dropOutputs(id, lastFold), tx.dropMemberFiles(id), tx.Model(&Run{ID: id}).
		Updates(&Run{State: Finished, FinishedAt: new(now()), Outcome: delivery.Outcome, Report: delivery.Report}).Error)
}

// dropOutputs lets go of the outputs and checkpoints of a run's jobs, but for one job's.
func (tx *transaction) dropOutputs(run, keptJob int64) error {
	return errors.Join(
		tx.release("SELECT output FROM jobs WHERE run_id = ? UNION SELECT checkpoint_hash FROM jobs WHERE run_id = ?", run, run),
		tx.Model(&Job{}).Where("run_id = ? AND id <> ?", run, keptJob).
			Updates(map[string]any{"output": "", "checkpoint_hash": "", "checkpoint_version": "", "checkpoint_trees": 0}).Error,
	)
}

// FailJob ends a job with a cause, and its run too if that is unfinished.
func (s *Store) FailJob(ctx context.Context, ticket Ticket, cause string) error {
	return s.changeJob(ctx, ticket, func(tx *transaction, job *Job) error { return tx.fail(job, cause) })
}

func (tx *transaction) fail(job *Job, cause string) error {
	cause = storable(cause)
	job.State, job.Error = Failed, cause
	err := errors.Join(tx.dequeue(job.ID), tx.Save(job).Error, tx.log(job.RunID, job.Title()+" failed: "+cause))
	if err != nil || job.Kind == ExplainJob || job.RunID == 0 {
		return err
	}
	return tx.stopRun(job.RunID, Failed, cause)
}

// storable makes a process's last words text that PostgreSQL takes.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "?")
}

// Explain returns the job for a finished run's SHAP summary, which the first call queues on a device.
func (s *Store) Explain(ctx context.Context, id int64, device string) (*Job, error) {
	var job Job
	look := func(db *gorm.DB) error {
		return db.Where("run_id = ? AND kind = ?", id, ExplainJob).Limit(1).Find(&job).Error
	}
	if err := look(s.read(ctx)); err != nil || job.ID != 0 {
		return &job, err
	}
	return &job, s.write(ctx, func(tx *transaction) error {
		run, err := find[Run](tx.Select("id", "kind", "state"), "run", id)
		if err != nil {
			return err
		}
		if run.Kind != TrainedRun {
			return run.ErrUntrained("SHAP summary")
		}
		if run.State != Finished {
			return run.ErrUnfinished()
		}
		if err := look(tx.DB); err != nil || job.ID != 0 {
			return err
		}
		job = Job{RunID: id, Kind: ExplainJob, Device: device}
		return tx.enqueue(&job)
	})
}

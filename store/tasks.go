package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"
)

// A Task is long work that makes no run, such as a study of some submissions. Its job's output is its result.
type Task struct {
	ID            int64
	CompetitionID int64
	// Kind tells a worker what to do, and Request is the JSON that such work takes.
	Kind    string
	Request json.RawMessage `gorm:"serializer:json"`
	// Data and Folds, the hash of a fold scheme, are for work that reads the competition's tables.
	Data  Data `gorm:"serializer:json"`
	Folds string
	// Device is where StartTask queues the task, by default the CPU. Afterwards it is the job's.
	Device string `gorm:"-"`
	// Digest is the same for tasks that must give the same result, but for a suffix that names a GPU.
	Digest    string
	CreatedAt time.Time
	Job       Job
}

// StartTask queues a task. If the same has been asked before and did not fail or get cancelled, that one is returned.
func (s *Store) StartTask(ctx context.Context, task Task) (*Task, error) {
	asked, err := json.Marshal([]any{task.Kind, task.Request, task.Data, task.Folds})
	if err != nil {
		return nil, err
	}
	task.Digest = fmt.Sprintf("%x", sha256.Sum256(asked))
	if task.Device = cmp.Or(task.Device, "cpu"); task.Device != "cpu" {
		task.Digest += "@" + task.Device
	}
	return &task, s.write(ctx, func(tx *transaction) error {
		err := tx.Preload("Job").Where("competition_id = ? AND digest = ?", task.CompetitionID, task.Digest).Take(&task).Error
		if errors.Is(err, gorm.ErrRecordNotFound) {
			err = tx.Omit("Job").Create(&task).Error
			task.Job = Job{TaskID: task.ID, Kind: TaskJob, Device: task.Device}
		}
		if err != nil || task.Job.State == Finished || task.Job.State.Active() {
			return err
		}
		task.Job.Error, task.Job.Deaths = "", 0
		return tx.enqueue(&task.Job)
	})
}

// Task returns a task with its job, unless its competition is in the trash.
func (s *Store) Task(ctx context.Context, id int64) (*Task, error) {
	const live = "NOT EXISTS (SELECT 1 FROM competitions WHERE id = tasks.competition_id AND trash_id IS NOT NULL)"
	return find[Task](s.read(ctx).Preload("Job").Where(live), "task", id)
}

// TaskOnEachDevice returns a task and those that differ from it only in their device, oldest first.
func (s *Store) TaskOnEachDevice(ctx context.Context, id int64) (tasks []*Task, _ error) {
	task, err := s.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	digest, _, _ := strings.Cut(task.Digest, "@")
	err = s.read(ctx).Preload("Job").Where("competition_id = ? AND digest LIKE ?", task.CompetitionID, digest+"%").Order("id").Find(&tasks).Error
	return tasks, err
}

// CancelTask stops a task that is queued or running.
func (s *Store) CancelTask(ctx context.Context, id int64) error {
	return s.write(ctx, func(tx *transaction) error {
		task, err := find[Task](tx.Preload("Job"), "task", id)
		switch {
		case err != nil || task.Job.State == Cancelled:
			return err
		case !task.Job.State.Active():
			return Conflict(fmt.Sprintf("task %d has already %s", id, task.Job.State))
		}
		return errors.Join(tx.dequeue(task.Job.ID), tx.Model(&task.Job).Update("state", Cancelled).Error)
	})
}

// deleteTasks deletes a competition's tasks and their results.
func (tx *transaction) deleteTasks(competition int64) error {
	const jobs = "FROM jobs WHERE task_id IN (SELECT id FROM tasks WHERE competition_id = ?)"
	return errors.Join(
		tx.release("SELECT output "+jobs, competition),
		tx.dequeue(gorm.Expr("SELECT id "+jobs, competition)),
		tx.Exec("DELETE FROM tasks WHERE competition_id = ?", competition).Error,
	)
}

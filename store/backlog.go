package store

import (
	"context"
	"time"

	"gorm.io/gorm"
)

// A Backlog is the state of the whole queue.
type Backlog struct {
	Paused bool
	// Entries holds what is running, then what waits in the order of its turn, then what is paused.
	Entries []BacklogEntry
	// Stopped holds the runs that failed or were cancelled last.
	Stopped []BacklogEntry
}

// A BacklogEntry is a run or a task in the queue.
type BacklogEntry struct {
	RunID           int64     `json:"run_id,omitempty"`
	TaskID          int64     `json:"task_id,omitempty"`
	CompetitionID   int64     `json:"competition_id"`
	CompetitionName string    `json:"competition_name"`
	Kind            string    `json:"kind" doc:"The run's kind, or the task's."`
	Name            string    `json:"name"`
	Device          string    `json:"device"`
	State           State     `json:"state" enum:"queued,running,failed,cancelled"`
	Error           string    `json:"error"`
	Priority        Priority  `json:"priority" enum:"high,normal,low"`
	Paused          bool      `json:"paused"`
	Jobs            int       `json:"jobs" doc:"Its jobs so far. A run's refit and assembly are added after its folds."`
	FinishedJobs    int       `json:"finished_jobs"`
	CreatedAt       time.Time `json:"created_at"`
}

const stoppedEntries = 20

// Backlog lists the queue.
func (s *Store) Backlog(ctx context.Context) (*Backlog, error) {
	var backlog Backlog
	return &backlog, s.read(ctx).Transaction(func(db *gorm.DB) (err error) {
		if backlog.Paused, err = isQueuePaused(db); err != nil {
			return err
		}
		runs := func() *gorm.DB {
			return db.Table("runs r").
				Select(`r.id AS run_id, r.competition_id, c.name AS competition_name, r.kind, r.name, r.state, r.error, r.created_at,
					coalesce(s.priority, 'normal') AS priority, coalesce(s.paused, FALSE) AS paused, min(j.device) AS device,
					count(*) AS jobs, count(CASE WHEN j.state = 'finished' THEN 1 END) AS finished_jobs`).
				Joins("JOIN jobs j ON j.run_id = r.id JOIN competitions c ON c.id = r.competition_id LEFT JOIN schedules s ON s.run_id = r.id").
				Group("r.id, c.id, s.run_id")
		}
		var tasks []BacklogEntry
		err = db.Table("jobs j").
			Select("j.task_id, t.competition_id, c.name AS competition_name, t.kind, j.device, j.state, 'normal' AS priority, 1 AS jobs, t.created_at").
			Joins("JOIN tasks t ON t.id = j.task_id LEFT JOIN competitions c ON c.id = t.competition_id").
			Where("j.state IN ?", activeStates).Order("j.id").Scan(&tasks).Error
		if err != nil {
			return err
		}
		err = runs().Joins("LEFT JOIN river_job t ON t.id = j.river_id AND j.state = 'queued'").Where("r.state IN ?", activeStates).
			Order("r.state DESC, coalesce(s.paused, FALSE), CASE s.priority WHEN 'high' THEN 1 WHEN 'low' THEN 3 ELSE 2 END").
			Order("min(t.priority) NULLS LAST, min(t.id), r.id").Scan(&backlog.Entries).Error
		if err != nil {
			return err
		}
		backlog.Entries = append(tasks, backlog.Entries...)
		latest := db.Model(&Run{}).Select("id").Where("state IN ? AND kind <> ?", []State{Failed, Cancelled}, LoggedRun).
			Where("NOT EXISTS (SELECT 1 FROM trials WHERE run_id = runs.id AND runs.state = ?)", Cancelled).
			Order("finished_at DESC").Limit(stoppedEntries)
		return runs().Where("r.id IN (?)", latest).Order("r.finished_at DESC").Scan(&backlog.Stopped).Error
	})
}

package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// FinalPicks is how many of a competition's submissions can be marked as final.
const FinalPicks = 2

// A Submission is a file of predictions for test, or only the scores that Kaggle gave one.
type Submission struct {
	ID            int64
	CompetitionID int64
	RunID         *int64
	// Name is the file's name, by which imported scores find it.
	Name, Description string
	// Hash names the file, and Digest what it predicts. Both are empty without a file.
	Hash, Digest string
	Notices      []string `gorm:"serializer:json"`
	// CVScore is the run's score by CVMetric, kept here so that it outlives the run.
	CVScore  *float64 `gorm:"column:cv_score"`
	CVMetric string   `gorm:"column:cv_metric"`
	// Reported holds the scores that were typed or imported.
	Reported  Scores  `gorm:"embedded;embeddedPrefix:reported_"`
	Marking   Marking `gorm:"embedded;embeddedPrefix:marking_"`
	Final     bool
	CreatedAt time.Time
	// SubmittedAt is Kaggle's date, which with Name tells that a row was imported before.
	SubmittedAt *time.Time
	Trashable
}

// Scores are a submission's on the two parts of test. Either may be unknown.
type Scores struct{ Public, Private *float64 }

// A Marking is the outcome of scoring a submission against a solution file.
type Marking struct {
	// Key names the solution and the metric. A marking with another key than the competition's is out of date.
	Key string
	Scores
	Problem string
}

// A Leaderboard holds the teams' scores on one part of test.
type Leaderboard struct {
	CompetitionID int64  `gorm:"primaryKey"`
	Part          string `gorm:"primaryKey"`
	Name          string
	// Partial says that only the top of the leaderboard is known.
	Partial bool
	Scores  []float64 `gorm:"serializer:json"`
}

// Submission returns one submission.
func (s *Store) Submission(ctx context.Context, id int64) (*Submission, error) {
	return find[Submission](s.read(ctx), "submission", id)
}

// Submissions lists a competition's submissions, oldest first.
func (s *Store) Submissions(ctx context.Context, competition int64) ([]*Submission, error) {
	return submissionsOf(s.read(ctx), competition)
}

func submissionsOf(db *gorm.DB, competition int64) (submissions []*Submission, err error) {
	err = db.Where("competition_id = ?", competition).Order("id").Find(&submissions).Error
	return submissions, err
}

// EditSubmissions hands edit all of a competition's submissions, and saves those that it returns, new or changed, in one transaction.
func (s *Store) EditSubmissions(ctx context.Context, competition int64, edit func(all []*Submission) ([]*Submission, error)) error {
	return s.write(ctx, func(tx *transaction) error {
		all, err := submissionsOf(tx.DB, competition)
		if err != nil {
			return err
		}
		edited, err := edit(all)
		if err != nil {
			return err
		}
		for _, submission := range edited {
			submission.CompetitionID = competition
			if err := tx.Save(submission).Error; errors.Is(err, gorm.ErrForeignKeyViolated) {
				return Conflict("the submission's run or competition has just been deleted")
			} else if err != nil {
				return err
			}
		}
		var final int64
		if err := tx.Model(&Submission{}).Where("competition_id = ? AND final", competition).Count(&final).Error; err != nil || final <= FinalPicks {
			return err
		}
		return Conflict(fmt.Sprintf("there can be only %d final picks; unmark one first", FinalPicks))
	})
}

// DeleteSubmission moves a submission to the trash, and leaves its run.
func (s *Store) DeleteSubmission(ctx context.Context, id int64) error {
	return s.discard(ctx, TrashedSubmission, id)
}

// Leaderboards lists a competition's leaderboards, the public one first.
func (s *Store) Leaderboards(ctx context.Context, competition int64) (leaderboards []Leaderboard, err error) {
	err = s.read(ctx).Where("competition_id = ?", competition).Order("part DESC").Find(&leaderboards).Error
	return leaderboards, err
}

// SaveLeaderboard replaces the leaderboard of one part.
func (s *Store) SaveLeaderboard(ctx context.Context, leaderboard *Leaderboard) error {
	return s.write(ctx, func(tx *transaction) error {
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(leaderboard).Error
	})
}

// DeleteLeaderboard forgets the leaderboard of one part, if there is one.
func (s *Store) DeleteLeaderboard(ctx context.Context, competition int64, part string) error {
	return s.write(ctx, func(tx *transaction) error {
		return tx.Where("competition_id = ? AND part = ?", competition, part).Delete(&Leaderboard{}).Error
	})
}

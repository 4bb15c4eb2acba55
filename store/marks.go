package store

import (
	"context"
	"errors"

	"gorm.io/gorm/clause"
)

// Marks are what a user has noted about a run.
type Marks struct {
	RunID   int64    `json:"-" gorm:"primaryKey"`
	Starred bool     `json:"starred"`
	Tags    []string `json:"tags" gorm:"serializer:json"`
	Note    string   `json:"note"`
}

// TableName tells gorm where marks lie.
func (Marks) TableName() string { return "run_marks" }

// MarkRuns changes the names and marks of all of some runs, or of none.
func (s *Store) MarkRuns(ctx context.Context, ids []int64, change func(name *string, marks *Marks) error) error {
	return s.write(ctx, func(tx *transaction) error {
		for _, id := range ids {
			run, err := find[Run](tx.Select("id", "name").Preload("Marks"), "run", id)
			if err != nil {
				return err
			}
			if err := change(&run.Name, &run.Marks); err != nil {
				return err
			}
			if err := errors.Join(tx.saveMarks(run), tx.Model(&Run{ID: id}).Update("name", run.Name).Error); err != nil {
				return err
			}
		}
		return nil
	})
}

func (tx *transaction) saveMarks(run *Run) error {
	run.Marks.RunID = run.ID
	if run.Marks.Tags == nil {
		run.Marks.Tags = []string{}
	}
	return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&run.Marks).Error
}

// addMarks gives a competition's runs their marks. Preload would name every id, and a query can hold only so many.
func (s *Store) addMarks(ctx context.Context, competition int64, runs []*Run) error {
	var all []Marks
	err := s.read(ctx).Where("run_id IN (SELECT id FROM runs WHERE competition_id = ?)", competition).Find(&all).Error
	byRun := make(map[int64]Marks, len(all))
	for _, marks := range all {
		byRun[marks.RunID] = marks
	}
	for _, run := range runs {
		run.Marks = byRun[run.ID]
	}
	return err
}

// A SavedFilter is a named state of a competition's runs table.
type SavedFilter struct {
	ID            int64  `json:"id"`
	CompetitionID int64  `json:"-"`
	Name          string `json:"name"`
	Query         string `json:"query" doc:"The query of the table's address, with its filters, order and columns."`
}

// SavedFilters lists a competition's filters by name.
func (s *Store) SavedFilters(ctx context.Context, competition int64) ([]SavedFilter, error) {
	if _, err := find[Competition](s.read(ctx).Select("id"), "competition", competition); err != nil {
		return nil, err
	}
	var filters []SavedFilter
	err := s.read(ctx).Where("competition_id = ?", competition).Order("name").Find(&filters).Error
	return filters, err
}

// CreateSavedFilter adds a filter to its competition.
func (s *Store) CreateSavedFilter(ctx context.Context, filter *SavedFilter) error {
	return s.write(ctx, func(tx *transaction) error {
		if _, err := find[Competition](tx.Select("id"), "competition", filter.CompetitionID); err != nil {
			return err
		}
		return explainDuplicate(tx.Create(filter).Error, "saved filter", filter.Name)
	})
}

// DeleteSavedFilter deletes a filter.
func (s *Store) DeleteSavedFilter(ctx context.Context, id int64) error {
	return s.write(ctx, func(tx *transaction) error {
		filter, err := find[SavedFilter](tx.DB, "saved filter", id)
		if err != nil {
			return err
		}
		return tx.Delete(filter).Error
	})
}

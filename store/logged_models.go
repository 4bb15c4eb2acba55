package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// A LoggedModel is a model that a client saves as a folder of artifacts.
type LoggedModel struct {
	ID            int64
	CompetitionID int64
	// RunID is the logged run that made it, if any, and SourceRun that run's key.
	RunID                *int64
	SourceRun            string
	Salt                 string
	Name, Type, Status   string
	CreatedAt, UpdatedAt time.Time
	Params               map[string]string `gorm:"serializer:json"`
	Tags                 map[string]string `gorm:"serializer:json"`
	Points               []ModelPoint      `gorm:"-"`
	Trashable
}

// Key returns the model's key.
func (m *LoggedModel) Key() Key { return Key{Salt: m.Salt, ID: m.ID} }

// A ModelPoint is a metric that a run measured of a model.
type ModelPoint struct {
	LoggedModelID int64
	Key           string
	Point
	// Run is that run's key.
	Run                        string
	DatasetName, DatasetDigest string
}

// A ModelEntry is one call's changes to a model. Zero fields change nothing.
type ModelEntry struct {
	Status       string
	Params, Tags []Pair
	DropTag      string
}

func (m *LoggedModel) apply(entry ModelEntry) error {
	if entry.Status != "" {
		m.Status = entry.Status
	}
	return errors.Join(changeTags(m.Params, entry.Params, ""), changeTags(m.Tags, entry.Tags, entry.DropTag))
}

// CreateModel saves a model with its first entry.
func (t *Tracker) CreateModel(model *LoggedModel, first ModelEntry) error {
	model.Salt, model.Params, model.Tags = newSalt(), map[string]string{}, map[string]string{}
	if err := model.apply(first); err != nil {
		return err
	}
	return t.together(func(tx *transaction) error {
		if _, err := find[Competition](tx.Select("id"), "competition", model.CompetitionID); err != nil {
			return err
		}
		if model.SourceRun != "" {
			run := ParseKey(model.SourceRun)
			if err := tx.hear(run); err != nil {
				return err
			}
			model.RunID = &run.ID
		}
		return tx.Create(model).Error
	})
}

// ChangeModel applies all of an entry to a model, or none of it.
func (t *Tracker) ChangeModel(key Key, entry ModelEntry) error {
	return t.together(func(tx *transaction) error {
		model, err := findModel(tx.DB, key)
		if err != nil {
			return err
		}
		if err := model.apply(entry); err != nil {
			return err
		}
		return tx.Save(model).Error
	})
}

// DeleteModel moves a model to the trash.
func (s *Store) DeleteModel(ctx context.Context, key Key) error {
	if _, err := findModel(s.read(ctx), key); err != nil {
		return err
	}
	return s.discard(ctx, TrashedModel, key.ID)
}

func findModel(db *gorm.DB, key Key) (*LoggedModel, error) {
	var model LoggedModel
	err := db.Where("id = ? AND salt = ?", key.ID, key.Salt).Take(&model).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = fmt.Errorf("the logged model %w", ErrNotFound)
	}
	return &model, err
}

// LoggedModel returns a model with its points, also from the trash if that is asked for.
func (s *Store) LoggedModel(ctx context.Context, key Key, orTrashed bool) (*LoggedModel, error) {
	db := s.read(ctx)
	if orTrashed {
		db = db.Unscoped()
	}
	model, err := findModel(db, key)
	if err != nil {
		return nil, err
	}
	return model, s.AddModelPoints(ctx, model)
}

// LoggedModels lists some competitions' models, without their points.
func (s *Store) LoggedModels(ctx context.Context, competitions []int64) (models []*LoggedModel, err error) {
	err = s.read(ctx).Where(among("competition_id", competitions)).Order("id DESC").Find(&models).Error
	return models, err
}

// ModelsOfRun lists the models that a run has made, without their points.
func (s *Store) ModelsOfRun(ctx context.Context, run int64) (models []*LoggedModel, err error) {
	err = s.read(ctx).Where("run_id = ?", run).Order("id").Find(&models).Error
	return models, err
}

// AddModelPoints gives models their points, oldest first.
func (s *Store) AddModelPoints(ctx context.Context, models ...*LoggedModel) error {
	var ids []int64
	byID := map[int64]*LoggedModel{}
	for _, model := range models {
		ids, byID[model.ID], model.Points = append(ids, model.ID), model, nil
	}
	var points []ModelPoint
	err := s.read(ctx).Where(among("logged_model_id", ids)).Order("time, step, key").Find(&points).Error
	for _, point := range points {
		byID[point.LoggedModelID].Points = append(byID[point.LoggedModelID].Points, point)
	}
	return err
}

// addModelPoints passes over a model that is gone, since its run goes on logging.
func (tx *transaction) addModelPoints(run Key, points []LoggedPoint) error {
	var rows []ModelPoint
	exists := map[Key]bool{{}: false}
	for _, point := range points {
		if _, known := exists[point.Model]; !known {
			_, err := findModel(tx.Select("id"), point.Model)
			if err != nil && !errors.Is(err, ErrNotFound) {
				return err
			}
			exists[point.Model] = err == nil
		}
		if exists[point.Model] {
			rows = append(rows, ModelPoint{point.Model.ID, point.Key, point.Point, run.String(), point.DatasetName, point.DatasetDigest})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&rows).Error
}

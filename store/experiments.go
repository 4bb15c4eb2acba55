package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// An Experiment is a competition as a tracking client sees it, in the trash or not.
type Experiment struct {
	ID        int64
	Name      string
	CreatedAt time.Time
	Trashed   bool
	Tags      []Pair `gorm:"-"`
}

// Experiments lists all competitions, newest first.
func (s *Store) Experiments(ctx context.Context) (experiments []*Experiment, err error) {
	err = s.read(ctx).Transaction(func(db *gorm.DB) error {
		err := db.Raw(`SELECT c.id, coalesce(t.name, c.name) AS name, c.created_at, t.id IS NOT NULL AS trashed
			FROM competitions c LEFT JOIN trash t ON t.id = c.trash_id ORDER BY c.id DESC`).Scan(&experiments).Error
		var id int64
		var tag Pair
		tags := map[int64][]Pair{}
		err = errors.Join(err, eachRow(db.Raw("SELECT competition_id, key, value FROM competition_tags ORDER BY key"), []any{&id, &tag.Key, &tag.Value}, func() {
			tags[id] = append(tags[id], tag)
		}))
		for _, experiment := range experiments {
			experiment.Tags = tags[experiment.ID]
		}
		return err
	})
	return experiments, err
}

type competitionTag struct {
	CompetitionID int64  `gorm:"primaryKey"`
	Key           string `gorm:"primaryKey"`
	Value         string
}

// TagExperiment sets some tags of a competition.
func (t *Tracker) TagExperiment(id int64, tags ...Pair) error {
	return t.together(func(tx *transaction) error {
		_, err := find[Competition](tx.Select("id"), "competition", id)
		for _, tag := range tags {
			if err == nil {
				err = tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&competitionTag{id, tag.Key, tag.Value}).Error
			}
		}
		return err
	})
}

// UntagExperiment drops a tag of a competition.
func (t *Tracker) UntagExperiment(id int64, key string) error {
	return t.together(func(tx *transaction) error {
		deleted := tx.Where("competition_id = ? AND key = ?", id, key).Delete(&competitionTag{})
		if deleted.Error == nil && deleted.RowsAffected == 0 {
			return fmt.Errorf("the tag %q %w", key, ErrNotFound)
		}
		return deleted.Error
	})
}

// A TrackedRun is a run of any kind as a tracking client sees it, in the trash or not.
type TrackedRun struct {
	Key
	CompetitionID     int64
	Kind, Name        string
	State             State
	Trashed, Unscored bool
	Author            string
	StartedAt         time.Time
	EndedAt           *time.Time
	Score, Spread     *float64
	// Params and Tags are JSON objects. A search reads few of their keys, so they are not decoded.
	Params, Tags string
	// The rest is there if RunParts asked for it.
	Metric, FoldScheme, Fingerprint string
	Lineage                         Lineage
	Series                          []Series
}

// RunParts chooses the bulky parts of runs to load.
type RunParts struct {
	Params, Tags, Lineage bool
	// Series have only their last points. SeriesKeys is nil for all.
	Series     bool
	SeriesKeys []string
}

// WholeRuns chooses every part.
var WholeRuns = RunParts{Params: true, Tags: true, Lineage: true, Series: true}

// TrackedRun returns the run with a key.
func (s *Store) TrackedRun(ctx context.Context, key Key, parts RunParts) (*TrackedRun, error) {
	runs, err := s.TrackedRuns(ctx, []int64{key.ID}, parts)
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 || runs[0].Key != key {
		return nil, fmt.Errorf("the run %w", ErrNotFound)
	}
	return runs[0], nil
}

// TrackedRuns returns the runs with some ids, in any order.
func (s *Store) TrackedRuns(ctx context.Context, ids []int64, parts RunParts) ([]*TrackedRun, error) {
	return trackedRuns(s.read(ctx), among("r.id", ids), parts)
}

// TrackedRunsIn returns some competitions' runs, in any order.
func (s *Store) TrackedRunsIn(ctx context.Context, competitions []int64, parts RunParts) ([]*TrackedRun, error) {
	return trackedRuns(s.read(ctx), among("r.competition_id", competitions), parts)
}

func trackedRuns(db *gorm.DB, condition clause.Expr, parts RunParts) (runs []*TrackedRun, err error) {
	var run TrackedRun
	var started sql.NullTime
	var lineage string
	columns := `r.id, coalesce(l.salt, '` + NoSalt + `'), r.competition_id, r.kind, r.name, r.state, r.trash_id IS NOT NULL, coalesce(l.author, ''),
		coalesce(l.unscored, 0) > 0, r.created_at, r.started_at, r.finished_at, r.score, r.spread`
	into := []any{&run.ID, &run.Salt, &run.CompetitionID, &run.Kind, &run.Name, (*string)(&run.State), &run.Trashed, &run.Author,
		&run.Unscored, &run.StartedAt, &started, &run.EndedAt, &run.Score, &run.Spread}
	if parts.Params {
		columns, into = columns+", r.params", append(into, &run.Params)
	}
	if parts.Tags {
		columns += ", coalesce(l.tags, '{}'), r.metric, r.fingerprint, coalesce((SELECT name FROM fold_schemes WHERE id = r.fold_scheme_id AND trash_id IS NULL), '')"
		into = append(into, &run.Tags, &run.Metric, &run.Fingerprint, &run.FoldScheme)
	}
	if parts.Lineage {
		columns, into = columns+", coalesce(l.lineage, '{}')", append(into, &lineage)
	}
	var ids []int64
	var malformed error
	err = eachRow(db.Raw("SELECT "+columns+" FROM runs r LEFT JOIN logbooks l ON l.run_id = r.id WHERE ?", condition), into, func() {
		found := run
		if started.Valid {
			found.StartedAt = started.Time
		}
		if len(lineage) > len("{}") {
			malformed = errors.Join(malformed, json.Unmarshal([]byte(lineage), &found.Lineage))
		}
		runs, ids = append(runs, &found), append(ids, run.ID)
	})
	if err = errors.Join(err, malformed); err != nil || !parts.Series {
		return runs, err
	}
	series, err := seriesOf(db, ids, parts.SeriesKeys, false)
	for _, run := range runs {
		run.Series = series[run.ID]
	}
	return runs, err
}

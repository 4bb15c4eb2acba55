package store

import (
	"context"
	"errors"
)

// A Scoring is what came of a logged run's predictions.
type Scoring struct {
	// Seen is the logbook's Unscored from before the artifacts were looked at.
	Seen int
	// Key and Misfit become the logbook's.
	Key, Misfit string
	// Run has the fold scheme, metric, data, outcome, report and files, all of which are empty without a score.
	Run Run
	Log []string
}

// UnscoredRuns lists the logged runs whose predictions wait to be scored, unless they wait for data.
func (s *Store) UnscoredRuns(ctx context.Context) (ids []int64, err error) {
	err = s.read(ctx).Raw(`SELECT run_id FROM logbooks WHERE unscored > 0 AND EXISTS (
		SELECT 1 FROM runs r JOIN competitions c ON c.id = r.competition_id WHERE r.id = run_id AND r.trash_id IS NULL AND c.problem = '')
		ORDER BY run_id`).Scan(&ids).Error
	return ids, err
}

// rescore has scoring look again at the runs with an id in a column, as far as they have predictions.
func (tx *transaction) rescore(column string, id int64) error {
	return tx.Exec("UPDATE logbooks SET unscored = unscored + 1 WHERE (scoring_key <> '' OR unscored > 0) AND run_id IN (SELECT id FROM runs WHERE "+column+" = ?)", id).Error
}

// SaveScoring replaces a logged run's results, unless they are of the same files and settings.
func (s *Store) SaveScoring(ctx context.Context, id int64, scoring *Scoring) error {
	return s.write(ctx, func(tx *transaction) error {
		logbook, err := find[Logbook](tx.Select("run_id", "scoring_key"), "run", id)
		if err != nil {
			return err
		}
		changed := logbook.ScoringKey != scoring.Key
		if err := tx.Model(logbook).Where("unscored = ?", scoring.Seen).Update("unscored", 0).Error; err != nil || !changed {
			return err
		}
		return errors.Join(tx.Model(logbook).Updates(map[string]any{"scoring_key": scoring.Key, "misfit": scoring.Misfit}).Error,
			tx.replaceResults(id, &scoring.Run), tx.log(id, scoring.Log...))
	})
}

func (tx *transaction) replaceResults(id int64, results *Run) error {
	var scheme *int64
	if results.FoldScheme.ID != 0 {
		scheme = &results.FoldScheme.ID
		if _, err := find[FoldScheme](tx.Select("id"), "fold scheme", *scheme); err != nil {
			return err
		}
	}
	const files = "FROM run_files WHERE run_id = ?"
	run := func() *Run { return &Run{ID: id} }
	err := errors.Join(
		// A submission of the earlier predictions is no longer this run's.
		tx.Exec("UPDATE submissions SET run_id = NULL WHERE run_id = (SELECT id FROM runs WHERE id = ? AND fingerprint <> ?)", id, results.Fingerprint).Error,
		tx.release("SELECT hash "+files, id),
		tx.Exec("DELETE "+files, id).Error,
		tx.Model(run()).Update("fold_scheme_id", scheme).Error,
		tx.Model(run()).Select("metric", "score", "spread", "fingerprint", "data", "report").Updates(results).Error,
	)
	for _, file := range results.Files {
		err = errors.Join(err, tx.Create(&RunFile{RunID: id, Role: file.Role, Hash: file.Hash}).Error)
	}
	return err
}

// ForgetTask deletes a task that has ended, and its result.
func (s *Store) ForgetTask(ctx context.Context, id int64) error {
	return s.write(ctx, func(tx *transaction) error {
		return errors.Join(tx.release("SELECT output FROM jobs WHERE task_id = ?", id), tx.Exec("DELETE FROM tasks WHERE id = ?", id).Error)
	})
}

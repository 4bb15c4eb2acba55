package store

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"
)

const purgesPerCommit = 50

// Purge deletes one entry of the trash for good.
func (s *Store) Purge(ctx context.Context, kind TrashKind, id int64) error {
	return s.write(ctx, func(tx *transaction) error {
		entry, err := tx.trashEntry(kind, id)
		if err != nil {
			return err
		}
		return errors.Join(tx.purge(entry), tx.dropOldData(entry.CompetitionID))
	})
}

// EmptyTrash deletes for good all that is in the trash now. Other changes get their turn between its commits.
func (s *Store) EmptyTrash(ctx context.Context) error {
	var ids []int64
	if err := s.read(ctx).Model(&TrashEntry{}).Order("id").Pluck("id", &ids).Error; err != nil {
		return err
	}
	for some := range slices.Chunk(ids, purgesPerCommit) {
		err := s.write(ctx, func(tx *transaction) error {
			var entries []TrashEntry
			err := tx.Where(among("id", some)).Order("id").Find(&entries).Error
			competitions := map[int64]bool{}
			for _, entry := range entries {
				err, competitions[entry.CompetitionID] = errors.Join(err, tx.purge(entry)), true
			}
			for competition := range competitions {
				err = errors.Join(err, tx.dropOldData(competition))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// dropOldData lets go of the earlier versions of a competition's tables that no run is left of.
func (tx *transaction) dropOldData(competition int64) error {
	c, err := find[Competition](tx.Unscoped().Select("id", "data"), "competition", competition)
	if errors.Is(err, ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(tx.release("SELECT hash FROM data_files WHERE competition_id = ?", competition), tx.keepDataFiles(c))
}

func (tx *transaction) purge(entry TrashEntry) (err error) {
	id := entry.RecordID
	where := func(kind TrashKind, column string) *gorm.DB {
		return tx.Table(kind.table()).Select("id").Where(column+" = ?", id)
	}
	switch entry.Kind {
	case TrashedCompetition:
		err = errors.Join(tx.releaseModels(where(TrashedModel, "competition_id")), tx.deleteRuns(where(TrashedRun, "competition_id")),
			tx.releaseFilesOf(id), tx.deleteTasks(id), tx.Where("competition_id = ?", id).Delete(&TrashEntry{}).Error)
	case TrashedFoldScheme:
		err = errors.Join(tx.release("SELECT hash FROM fold_schemes WHERE id = ?", id),
			tx.deleteRuns(where(TrashedRun, "fold_scheme_id").Where("trash_id IS NOT NULL")))
	case TrashedRun:
		err = tx.deleteRuns(id)
	case TrashedSubmission:
		err = tx.release("SELECT hash FROM submissions WHERE id = ?", id)
	case TrashedModel:
		err = tx.releaseModels(id)
	}
	return errors.Join(err, tx.Exec("DELETE FROM "+entry.Kind.table()+" WHERE id = ?", id).Error, tx.Delete(&entry).Error)
}

// releaseModels takes an id or a query for ids.
func (tx *transaction) releaseModels(models any) error {
	return tx.release("SELECT hash FROM artifacts WHERE logged_model_id IN (?)", models)
}

// dropEntries takes an id or a query for ids.
func (tx *transaction) dropEntries(kind TrashKind, records any) error {
	return tx.Where("kind = ? AND record_id IN (?)", kind, records).Delete(&TrashEntry{}).Error
}

package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// CompetitionOfTrashed returns the competition of a record that can be restored by itself.
func (s *Store) CompetitionOfTrashed(ctx context.Context, kind TrashKind, id int64) (int64, error) {
	var entry TrashEntry
	err := s.read(ctx).Where("id = (SELECT trash_id FROM "+kind.table()+" WHERE id = ?)", id).Limit(1).Find(&entry).Error
	switch {
	case err != nil:
	case entry.ID == 0:
		err = errNotTrashed(kind, id)
	case entry.Kind != kind:
		err = Conflict(fmt.Sprintf("%s %d went to the trash with its %s; restore that", kind.noun(), id, entry.Kind.noun()))
	}
	return entry.CompetitionID, err
}

// Undelete takes a record out of the trash, with all that went with it. Work that deleting stopped stays cancelled.
func (s *Store) Undelete(ctx context.Context, kind TrashKind, id int64) error {
	return s.write(ctx, func(tx *transaction) error { return tx.undelete(kind, id) })
}

func (tx *transaction) undelete(kind TrashKind, id int64) error {
	entry, err := tx.trashEntry(kind, id)
	if err != nil {
		return err
	}
	if err := tx.checkStillFits(entry); err != nil {
		return err
	}
	if kind.hasUniqueName() {
		if err := tx.reclaimName(entry); err != nil {
			return err
		}
	}
	// The database clears trash_id in every row that names the entry.
	if err := tx.Delete(&entry).Error; err != nil {
		return err
	}
	switch kind {
	case TrashedCompetition:
		return tx.rescore("competition_id", id)
	case TrashedRun:
		return tx.rejoin(id)
	case TrashedSubmission:
		return tx.Exec(`UPDATE submissions SET final = FALSE WHERE id = ?
			AND (SELECT count(*) FROM submissions WHERE competition_id = ? AND final AND trash_id IS NULL) > ?`, id, entry.CompetitionID, FinalPicks).Error
	}
	return nil
}

// reclaimName gives a record its name back, with a number if another has taken it.
func (tx *transaction) reclaimName(entry TrashEntry) error {
	rivals := tx.Table(entry.Kind.table())
	if entry.Kind != TrashedCompetition {
		rivals = rivals.Where("competition_id = ?", entry.CompetitionID)
	}
	var taken []string
	if err := rivals.Pluck("name", &taken).Error; err != nil {
		return err
	}
	name := entry.Name
	for number := 2; slices.Contains(taken, name); number++ {
		name = fmt.Sprintf("%.90s %d", entry.Name, number)
	}
	return tx.rename(entry, name)
}

// checkStillFits refuses to restore a record whose competition is gone, or has become another meanwhile.
func (tx *transaction) checkStillFits(entry TrashEntry) error {
	if entry.Kind == TrashedCompetition {
		return nil
	}
	target, err := tx.targetOf(entry.CompetitionID)
	if errors.Is(err, ErrNotFound) {
		return Conflict(fmt.Sprintf("the competition of %s %d is in the trash; restore that first", entry.Kind.noun(), entry.RecordID))
	}
	if err != nil || target == entry.Target || entry.Kind != TrashedRun && entry.Kind != TrashedFoldScheme {
		return err
	}
	if entry.Kind == TrashedRun {
		// A logged run is scored again.
		if run, err := find[Run](tx.Unscoped().Select("id", "kind"), "run", entry.RecordID); err != nil || run.Kind == LoggedRun {
			return err
		}
	}
	return Conflict(fmt.Sprintf("%s %d was made for another train file, target or task than the competition has now; change them back to restore it",
		entry.Kind.noun(), entry.RecordID))
}

// rejoin brings back a restored run's fold scheme and links.
func (tx *transaction) rejoin(id int64) error {
	run, err := find[Run](tx.Select("id", "kind", "fold_scheme_id"), "run", id)
	if err != nil {
		return err
	}
	if run.Kind == LoggedRun {
		err = tx.rescore("id", id)
	} else if err = tx.undelete(TrashedFoldScheme, run.FoldSchemeID); errors.Is(err, ErrNotFound) {
		err = nil
	}
	return errors.Join(err, tx.moveLinks(id, "trashed_run_id", "run_id"))
}

package store

import (
	"fmt"
	"slices"

	"podium/trainer/folds"
	"podium/trainer/params"
)

// InputFile is the role in which a run keeps the predictions of another that it learns from, so that deleting that one does no harm.
func InputFile(run int64, role string) string { return fmt.Sprintf("input/%d/%s", run, role) }

// InputRuns lists, in ascending order, the runs that some files by role hold the predictions of.
func InputRuns(files map[string]string) (runs []int64) {
	for role := range files {
		var run int64
		if _, err := fmt.Sscanf(role, "input/%d/"+OutOfFoldFile, &run); err == nil {
			runs = append(runs, run)
		}
	}
	slices.Sort(runs)
	return runs
}

// holdInputs gives an unsaved run the predictions that its parameters name.
func (tx *transaction) holdInputs(run *Run) error {
	p, err := params.Parse(run.Params)
	if err != nil {
		return err
	}
	if p.BaselineRun > 0 && run.FoldScheme.Kind == folds.Time {
		return Conflict("baseline_run needs a prediction for every training row, and time folds never predict the earliest; use feature_runs")
	}
	for _, id := range p.Runs() {
		holder, roleOf, err := tx.holderOf(id)
		switch {
		case err != nil:
			return err
		case holder.CompetitionID != run.CompetitionID:
			return Conflict(fmt.Sprintf("run %d belongs to another competition", id))
		case holder.File(roleOf(OutOfFoldFile)) == "":
			return holder.CheckPredicted()
		case holder.FoldScheme.Hash != run.FoldScheme.Hash:
			return Conflict(fmt.Sprintf("run %d is on the folds %q, and a run that learns from its predictions must be on the same, not %q",
				id, holder.FoldScheme.Name, run.FoldScheme.Name))
		case run.Data.Test != "" && (holder.File(roleOf(TestFile)) == "" || !holder.Data.SameTestRows(run.Data)):
			return Conflict(fmt.Sprintf("run %d has no predictions for the competition's present test file; make it again", id))
		}
		for _, role := range []string{OutOfFoldFile, TestFile} {
			if hash := holder.File(roleOf(role)); hash != "" {
				run.Files = append(run.Files, RunFile{Role: InputFile(id, role), Hash: hash})
			}
		}
	}
	return nil
}

// holderOf finds the run that has another's predictions: that one itself, or once it is deleted, one that learned from it.
func (tx *transaction) holderOf(id int64) (holder *Run, roleOf func(string) string, err error) {
	kept := func(role string) string { return InputFile(id, role) }
	holder, err = find[Run](tx.Preload("FoldScheme").Preload("Files"), "run", id)
	if err == nil {
		return holder, func(role string) string { return role }, nil
	}
	var heirs []*Run
	holders := tx.Model(&RunFile{}).Select("run_id").Where("role = ?", kept(OutOfFoldFile))
	if err := tx.Preload("FoldScheme").Preload("Files").Where("id IN (?)", holders).Order("id DESC").Limit(1).Find(&heirs).Error; err != nil {
		return nil, nil, err
	}
	if len(heirs) == 0 {
		return nil, nil, err
	}
	return heirs[0], kept, nil
}

package store

import (
	"errors"
	"fmt"
)

// ByFormula is the method of a blend that adjusts one run's predictions.
const ByFormula = "formula"

// A Blend says how a run's predictions were made from other runs'. It keeps its own copy of all that it shows of them.
type Blend struct {
	Method  string   `json:"method" enum:"mean,rank_mean,hill_climbing,nelder_mead,stacking,formula"`
	Formula string   `json:"formula,omitempty" doc:"What the method formula makes of its one member's predictions."`
	Members []Member `json:"members"`
	// The rest is known once the blend has finished.
	Intercept   float64  `json:"intercept" doc:"What stacking adds to the weighted sum."`
	FittedScore *float64 `json:"fitted_score" doc:"The score of the final weights on the rows that they were fitted to. It flatters."`
}

// A Member is one of a blend's candidates. Its run may have been deleted since.
type Member struct {
	RunID       int64          `json:"run_id"`
	Name        string         `json:"name"`
	Params      map[string]any `json:"params"`
	Score       *float64       `json:"score" doc:"Its own score, on the blend's metric."`
	Weight      float64        `json:"weight" doc:"Fitted on all out-of-fold rows, and used for test."`
	FoldWeights []float64      `json:"fold_weights" doc:"For each fold, the weight that was fitted without it and scored on it."`
}

// AddMember makes a finished run a candidate of a blend that is not saved yet.
func (r *Run) AddMember(member *Run) {
	blend := r.Report.Blend
	for _, role := range []string{OutOfFoldFile, TestFile} {
		r.Files = append(r.Files, RunFile{Role: MemberFile(len(blend.Members), role), Hash: member.File(role)})
	}
	blend.Members = append(blend.Members, Member{RunID: member.ID, Name: member.Name, Params: member.Params})
}

func (tx *transaction) createBlend(run *Run) error {
	members := run.Report.Blend.Members
	for _, member := range members {
		// While a member exists, so do its files.
		if _, err := find[Run](tx.Select("id"), "run", member.RunID); err != nil {
			return err
		}
	}
	work := fmt.Sprintf("blend %d runs", len(members))
	if run.Report.Blend.Method == ByFormula {
		work = fmt.Sprintf("adjust run %d", members[0].RunID)
	}
	if err := tx.insertRun(run, Queued, fmt.Sprintf("Queued to %s, on the folds %q.", work, run.FoldScheme.Name)); err != nil {
		return err
	}
	return tx.enqueue(&Job{RunID: run.ID, Kind: BlendJob, Device: run.Device.ID})
}

// MemberFile is the role in which an unfinished blend holds a file of a member, so that deleting that run does no harm.
func MemberFile(member int, role string) string { return fmt.Sprintf("member/%d/%s", member, role) }

func (tx *transaction) dropMemberFiles(run int64) error {
	const files = "FROM run_files WHERE run_id = ? AND role LIKE 'member/%'"
	return errors.Join(tx.release("SELECT hash "+files, run), tx.Exec("DELETE "+files, run).Error)
}

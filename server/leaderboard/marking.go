package leaderboard

import (
	"podium/store"
	"podium/trainer/metric"
	"podium/trainer/submission"
)

// MarkingKey names what a marking depends on besides the submission.
func MarkingKey(solutionHash string, m metric.Metric) string { return solutionHash + " " + m.Name }

// Mark scores a submission against a solution. What stands in the way becomes the marking's problem.
func Mark(solutionHash, solutionPath string, submitted submission.Source, m metric.Metric) store.Marking {
	marking := store.Marking{Key: MarkingKey(solutionHash, m)}
	var err error
	marking.Public, marking.Private, err = submission.ScoreParts(submission.Source{Path: solutionPath, Name: "the solution"}, submitted, m)
	if err != nil {
		marking.Problem = err.Error()
	}
	return marking
}

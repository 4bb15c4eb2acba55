package leaderboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"podium/store"
)

// Merged says what an import of scores did.
type Merged struct {
	Matched int      `json:"matched" doc:"Rows that were matched with a submission for the first time."`
	Known   int      `json:"known" doc:"Rows that had been imported before."`
	Added   int      `json:"added" doc:"Rows that became submissions without a file."`
	Failed  int      `json:"failed" doc:"Rows that Kaggle had refused, which are left out."`
	Notices []string `json:"notices"`
}

// Merge gives each row's scores to its submission, and returns the submissions to save. A row that was imported before
// is known by its name and date. Another goes to the newest unsent submission of its name, by preference one made before it.
func Merge(all []*store.Submission, sent []Sent) (edited []*store.Submission, merged Merged) {
	byName := map[string][]*store.Submission{}
	for _, submission := range slices.Backward(all) {
		byName[submission.Name] = append(byName[submission.Name], submission)
	}
	merged.Notices = ambiguities(byName, sent)
	give := func(submission *store.Submission, row Sent) {
		// Only the first import adds Kaggle's description, so that later edits stay.
		if submission.SubmittedAt == nil && !strings.Contains(submission.Description, row.Description) {
			submission.Description = strings.TrimSuffix(row.Description+"; "+submission.Description, "; ")
		}
		submission.SubmittedAt = &row.Date
		submission.Reported = store.Scores{Public: cmp.Or(row.Public, submission.Reported.Public), Private: cmp.Or(row.Private, submission.Reported.Private)}
		edited = append(edited, submission)
	}
	left := slices.SortedStableFunc(slices.Values(sent), func(a, b Sent) int { return b.Date.Compare(a.Date) })
	for _, wanted := range []func(*store.Submission, Sent) bool{
		func(s *store.Submission, row Sent) bool { return s.SubmittedAt == nil && s.CreatedAt.Before(row.Date) },
		func(s *store.Submission, _ Sent) bool { return s.SubmittedAt == nil },
	} {
		left = slices.DeleteFunc(left, func(row Sent) bool {
			namesakes := byName[row.Name]
			if known := imported(namesakes, row); known != nil {
				give(known, row)
				merged.Known++
				return true
			}
			i := slices.IndexFunc(namesakes, func(s *store.Submission) bool { return wanted(s, row) })
			if i >= 0 {
				give(namesakes[i], row)
				merged.Matched++
			}
			return i >= 0
		})
	}
	for _, row := range slices.Backward(left) {
		if imported(byName[row.Name], row) == nil {
			added := &store.Submission{Name: row.Name}
			give(added, row)
			byName[row.Name], merged.Added = append(byName[row.Name], added), merged.Added+1
		}
	}
	return edited, merged
}

// imported finds the submission that a row was given to. Older clients print no fraction of a second.
func imported(namesakes []*store.Submission, row Sent) *store.Submission {
	for _, s := range namesakes {
		if s.SubmittedAt != nil && s.SubmittedAt.Truncate(time.Second).Equal(row.Date.Truncate(time.Second)) {
			return s
		}
	}
	return nil
}

// ambiguities warns of the names that do not settle which file a row is for.
func ambiguities(byName map[string][]*store.Submission, sent []Sent) (notices []string) {
	fresh := map[string]int{}
	for _, row := range sent {
		if imported(byName[row.Name], row) == nil {
			fresh[row.Name]++
		}
	}
	for name, rows := range fresh {
		unsent := len(slices.DeleteFunc(slices.Clone(byName[name]), func(s *store.Submission) bool { return s.SubmittedAt != nil }))
		if unsent > 0 && unsent+rows > 2 {
			notices = append(notices, fmt.Sprintf("Several submissions are named %q, so they were matched by time. Check their scores.", name))
		}
	}
	slices.Sort(notices)
	return notices
}

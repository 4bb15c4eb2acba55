package setup

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podium/store"
)

var mainRoles = []store.FileRole{store.Train, store.Test, store.SampleSubmission, store.Solution}

// rolePatterns are tried in order, so that test_solution.csv is not taken for test, nor latest.csv.
var rolePatterns = []struct {
	role    store.FileRole
	pattern *regexp.Regexp
}{
	{store.Solution, regexp.MustCompile(`^solution\.`)},
	{store.Unused, regexp.MustCompile(`solution|answer|truth|description|dictionary|readme`)},
	{store.SampleSubmission, regexp.MustCompile(`submi[st]|^sample(_?sub)?\.`)},
	{store.Unused, regexp.MustCompile(`(train|test)[a-z]*[^a-z]*(labels|targets|y\.)|^y[^a-z]`)},
	{store.Train, regexp.MustCompile(`(^|[^a-z])train`)},
	{store.Test, regexp.MustCompile(`(^|[^a-z])test`)},
}

// roleOfName returns the role that a file's name suggests, or "" if it suggests nothing.
func roleOfName(name string) store.FileRole {
	for _, candidate := range rolePatterns {
		if candidate.pattern.MatchString(strings.ToLower(name)) {
			return candidate.role
		}
	}
	return ""
}

// inferRoles fills the main roles that no file has. A file named just for the role wins, and then the largest.
func inferRoles(files []store.CompetitionFile, needsTrain bool) {
	fill := func(role, suggested store.FileRole) {
		if store.FileWith(files, role) != nil {
			return
		}
		var candidates []*store.CompetitionFile
		for i, file := range files {
			if file.Role == store.Unused && roleOfName(file.Name) == suggested {
				candidates = append(candidates, &files[i])
			}
		}
		exactness := func(file *store.CompetitionFile) int {
			if strings.HasPrefix(strings.ToLower(file.Name), string(role)+".") {
				return 1
			}
			return 0
		}
		if len(candidates) > 0 {
			slices.MaxFunc(candidates, func(a, b *store.CompetitionFile) int {
				return cmp.Or(cmp.Compare(exactness(a), exactness(b)), cmp.Compare(a.Bytes, b.Bytes))
			}).Role = role
		}
	}
	for _, role := range mainRoles {
		fill(role, role)
	}
	if needsTrain {
		fill(store.Train, "")
	}
}

// assign gives one file a role, and leaves any other that had it unused.
func assign(files []store.CompetitionFile, position int, role store.FileRole) {
	for i := range files {
		if files[i].Role == role {
			files[i].Role = store.Unused
		}
	}
	files[position].Role = role
}

// ChangeRoles gives files the roles that the user has chosen for their ids.
func ChangeRoles(files []store.CompetitionFile, roles map[string]store.FileRole) error {
	chosen := map[store.FileRole]bool{}
	for id, role := range roles {
		position := slices.IndexFunc(files, func(file store.CompetitionFile) bool { return strconv.FormatInt(file.ID, 10) == id })
		switch {
		case position < 0:
			return refuse("the competition has no file with the id %q", id)
		case role != store.Unused && !slices.Contains(mainRoles, role):
			return refuse("unknown role %q; use train, test, sample_submission, solution or unused", role)
		case role != store.Unused && chosen[role]:
			return refuse("only one file can have the role %s", role)
		}
		chosen[role] = true
		assign(files, position, role)
	}
	return nil
}

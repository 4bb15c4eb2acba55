package setup

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"podium/store"
	"podium/trainer/table"
)

type file = store.CompetitionFile

// rolePatterns are tried in order, so that test_solution.csv is not taken for test, nor latest.csv.
var rolePatterns = []struct {
	role    store.FileRole
	pattern *regexp.Regexp
}{
	{store.Solution, regexp.MustCompile(`^solution\.`)},
	{store.Labels, regexp.MustCompile(`train.*(solution|answer|truth)`)},
	{store.Unused, regexp.MustCompile(`solution|answer|truth|readme|licen[cs]e`)},
	{store.Lookup, regexp.MustCompile(`description|dictionary`)},
	{store.SampleSubmission, regexp.MustCompile(`submi[st]|^sample(_?sub)?\.`)},
	{store.Unused, regexp.MustCompile(`test[a-z]*[^a-z]*(set[^a-z]*)?(label|target|y\.)|^(y|labels?|targets?)[^a-z]*test`)},
	{store.Labels, regexp.MustCompile(`(^|[^a-z]|train)(labels?|targets?|outcomes?)[^a-z]|train[a-z]*[^a-z]*y\.|^y([^a-z]|train)`)},
	{store.ExtraRows, regexp.MustCompile(`(^|[^a-z])(extra|orig|external|additional|supplement)`)},
	{store.Train, regexp.MustCompile(`(^x?|[^a-z])train`)},
	{store.Test, regexp.MustCompile(`(^x?|[^a-z])test`)},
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

// partOfName says whether a file's name is for train or for test, or gives "".
func partOfName(name string) store.FileRole {
	switch found := partWord.FindStringSubmatch(stem(name)); {
	case found == nil:
		return ""
	case strings.HasPrefix(found[2], "train"):
		return store.Train
	}
	return store.Test
}

// twinOf finds the last of some files that is to test what a file is to train, or nil.
func twinOf(train *file, files []*file) *file {
	for _, other := range slices.Backward(files) {
		if partOfName(train.Name) == store.Train && partOfName(other.Name) == store.Test && subject(other.Name) == subject(train.Name) {
			return other
		}
	}
	return nil
}

// header returns a file's column names, or none if it is nil or cannot be read. Reading its rows then says why.
func (r *reading) header(f *file) []string {
	if f == nil {
		return nil
	}
	if _, known := r.headers[f.Hash]; !known {
		r.headers[f.Hash], _ = table.Header(r.path(f), f.Name)
	}
	return r.headers[f.Hash]
}

// filesWhere lists the competition's files that pass a test.
func (r *reading) filesWhere(passes func(*file) bool) (files []*file) {
	for i := range r.Files {
		if passes(&r.Files[i]) {
			files = append(files, &r.Files[i])
		}
	}
	return files
}

// undecided lists the files that have no role yet, and whose names suggest one of some.
func (r *reading) undecided(suggested ...store.FileRole) []*file {
	return r.filesWhere(func(f *file) bool {
		return f.Inferred && f.Role == store.Unused && slices.Contains(suggested, roleOfName(f.Name))
	})
}

// fill gives a role to the best of some files, by scores of which the first that differs decides, and then by size.
// If a file already has the role, only one that was just uploaded to replace it takes it over.
func (r *reading) fill(role store.FileRole, candidates []*file, scores ...func(*file) int) {
	if holder := r.File(role); holder != nil {
		candidates = keep(candidates, func(f *file) bool { return f.ID == 0 && holder.ID != 0 && r.replaces(f, holder) })
	}
	if len(candidates) == 0 {
		return
	}
	assign(r.Files, slices.MaxFunc(candidates, func(a, b *file) int {
		for _, score := range scores {
			if order := cmp.Compare(score(a), score(b)); order != 0 {
				return order
			}
		}
		return cmp.Compare(a.Bytes, b.Bytes)
	}), role)
}

// replaces tells a new edition of a file from a side table, such as train_features.csv, which brings other columns.
func (r *reading) replaces(f, old *file) bool {
	shared := namesOf(r.header(old)).count(r.header(f))
	return old.Role == store.SampleSubmission || stem(f.Name) == string(old.Role) || shared == len(r.header(f)) && 2*shared > len(r.header(old))
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func namedFor(role store.FileRole) func(*file) int {
	return func(f *file) int { return one(stem(f.Name) == string(role)) }
}

// inferMainRoles finds train, test, the labels, the sample and the solution, from the files' names and headers.
// Those roles last; the inferred roles of all other files are taken back, to be inferred again.
func (r *reading) inferMainRoles() {
	for i := range r.Files {
		f := &r.Files[i]
		if f.Survey = (store.FileSurvey{}); f.Inferred && (f.Role == store.ExtraRows || slices.Contains(sideRoles, f.Role)) {
			f.Role = store.Unused
		}
	}
	// A file that was only train for want of a better one makes way, and is looked at again.
	if train := r.File(store.Train); train != nil && train.Inferred && roleOfName(train.Name) == "" && r.NeverRun {
		train.Role = store.Unused
	}
	r.fill(store.SampleSubmission, r.undecided(store.SampleSubmission), func(f *file) int { return one(hasWord(f.Name, "sample", "format")) })
	r.fill(store.Solution, r.undecided(store.Solution))
	tests := r.undecided(store.Test)
	r.fill(store.Train, r.undecided(store.Train), namedFor(store.Train), r.targetsIn, func(f *file) int {
		twin := twinOf(f, tests)
		return one(twin != nil) + one(twin != nil && namesOf(r.header(twin)).count(r.header(f)) < len(r.header(f)))
	})
	if r.File(store.Train) == nil {
		r.inferUnnamedTrain(tests)
	}
	train := r.File(store.Train)
	if train == nil {
		return
	}
	// The twin of another file is a side table.
	tests = keep(tests, func(f *file) bool {
		return twinOf(train, []*file{f}) != nil || len(r.filesWhere(func(other *file) bool { return twinOf(other, []*file{f}) != nil })) == 0
	})
	r.fill(store.Test, tests, func(f *file) int { return one(twinOf(train, []*file{f}) != nil) }, namedFor(store.Test),
		func(f *file) int { return namesOf(r.header(train)).count(r.header(f)) })
	if r.File(store.Test) == nil && r.File(store.SampleSubmission) != nil {
		r.fill(store.Test, keep(r.undecided(""), func(f *file) bool { return r.isTrainWithoutTargets(f, train) }))
	}
	r.fill(store.Labels, keep(r.undecided(store.Labels, store.Train, ""), r.mayLabel), r.targetsIn, func(f *file) int { return -len(r.header(f)) })
}

// isTrainWithoutTargets says whether a file has nothing but train's columns, and lacks no more of them than the sample predicts.
func (r *reading) isTrainWithoutTargets(f, train *file) bool {
	columns, lacking := r.header(f), len(r.header(train))-len(r.header(f))
	return lacking > 0 && lacking < len(r.header(r.File(store.SampleSubmission))) && namesOf(r.header(train)).count(columns) == len(columns) && r.targetsIn(f) == 0
}

// inferUnnamedTrain takes the file that has the target, or else the one that is most like test.
func (r *reading) inferUnnamedTrain(tests []*file) {
	var inTests []string
	for _, test := range tests {
		inTests = append(inTests, r.header(test)...)
	}
	likeTest := func(f *file) int { return namesOf(inTests).count(r.header(f)) }
	// Labels can stand for train where test, too, has nothing but keys: the features then come from the other files.
	candidates := r.undecided("", store.ExtraRows)
	if labels := r.undecided(store.Labels); r.File(store.SampleSubmission) != nil || len(tests) > 0 || len(candidates) == 0 {
		candidates = append(candidates, keep(labels, func(f *file) bool { return likeTest(f) == len(inTests) })...)
	}
	r.fill(store.Train, candidates, r.targetsIn, likeTest, func(f *file) int { return one(roleOfName(f.Name) == store.Labels) })
}

// targetsIn counts a file's columns that the user or the sample says are to be predicted.
func (r *reading) targetsIn(f *file) int {
	wanted := chosenTargets(r.Choices, r.header(f))
	if sample := r.header(r.File(store.SampleSubmission)); wanted == nil && len(sample) > 1 {
		wanted = sample[1:]
	}
	return namesOf(r.header(f)).count(wanted)
}

// mayLabel says whether a file seems to hold the targets that train lacks.
func (r *reading) mayLabel(f *file) bool {
	train, test := r.header(r.File(store.Train)), r.header(r.File(store.Test))
	if own := r.targetsIn(r.File(store.Train)); own > 0 || r.targetsIn(f) > 0 {
		// A file with train's features as well has rows of its own.
		return r.targetsIn(f) > own && (roleOfName(f.Name) == store.Labels || namesOf(train).count(r.header(f)) <= 2)
	}
	inTest := namesOf(test)
	trainOnly := keep(train, func(name string) bool { return test != nil && inTest.find(name) == "" && !namedLikeKey(name) })
	hasTarget := slices.ContainsFunc(train, targetName.MatchString) || len(trainOnly) > 0 && partOfName(f.Name) != store.Train
	return roleOfName(f.Name) == store.Labels && !hasTarget
}

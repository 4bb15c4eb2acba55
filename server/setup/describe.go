package setup

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"podium/kernels/parallel"
	"podium/store"
	"podium/trainer/table"
)

// describe profiles train's columns beside test's, gives each its role, and says what is not used.
func (r *reading) describe() {
	columns := make([]store.Column, len(r.train.Columns))
	parallel.For(0, len(columns), func(i int) {
		c := r.train.Columns[i]
		columns[i] = store.Column{Name: c.Name, Kind: c.Kind, Role: "feature", Profile: table.Profile(c), File: r.origins[c.Name]}
		switch {
		case slices.Contains(r.Data.Targets, c.Name):
			columns[i].Role = "target"
		case c.Name == r.Data.ID:
			columns[i].Role = "id"
		case r.test == nil:
		case r.test.Column(c.Name) == nil:
			columns[i].Role = "left_out"
		default:
			columns[i].Test = compareColumns(c, r.test.Column(c.Name))
		}
	})
	r.Survey.Columns = columns
	for _, column := range columns {
		if column.Role == "left_out" {
			r.Data.LeftOut = append(r.Data.LeftOut, column.Name)
		}
	}
	if len(r.Data.LeftOut) > 0 {
		r.notice("Left out of training, as test lacks them: %s.", listed(r.Data.LeftOut))
	}
	if r.test != nil {
		r.Survey.TestOnly = keep(r.test.Names(), func(name string) bool { return name != r.Data.ID && r.train.Column(name) == nil })
		r.Survey.NearMatches = append(nearMatches(r.Data.LeftOut, r.Survey.TestOnly), r.Survey.NearMatches...)
	}
	var unused []string
	for _, f := range r.filesWhere(func(f *file) bool { return f.Role == store.Unused }) {
		unused = append(unused, f.Name)
	}
	if len(unused) > 0 {
		r.notice("Files that are not used: %s.", listed(unused))
	}
	if len(r.Survey.Skipped) > 0 {
		r.notice("Only CSV and Parquet tables are read, and not files such as %s.", listed(r.Survey.Skipped))
	}
}

// numberVersion gives the tables the number that they had before, or else the next.
func (r *reading) numberVersion(before store.Data) {
	digest := func(data store.Data) string {
		return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, data.Train, " ", data.Test, " ", data.Extra)))[:16]
	}
	versions := &r.Survey.Versions
	if before.Version == 0 && before.Train != "" && len(*versions) == 0 && SameTarget(before, r.Data) {
		// The competition is older than versions, and its runs were made from what it had.
		*versions = []store.DataVersion{{Number: 1, Digest: digest(before)}}
	}
	position := slices.IndexFunc(*versions, func(version store.DataVersion) bool { return version.Digest == digest(r.Data) })
	if position < 0 {
		position, *versions = len(*versions), append(*versions, store.DataVersion{})
	}
	r.Data.Version = position + 1
	version := store.DataVersion{Number: r.Data.Version, Columns: len(r.train.Columns), Digest: digest(r.Data)}
	for _, f := range r.Files {
		if f.Role != store.Unused && f.Role != store.SampleSubmission && f.Role != store.Solution {
			version.Files = append(version.Files, f.Name)
		}
	}
	(*versions)[position] = version
}

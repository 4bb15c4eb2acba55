package setup

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"podium/store"
	"podium/trainer/metric"
	"podium/trainer/table"
)

var (
	// mainRoles go to one file each.
	mainRoles = []store.FileRole{store.Train, store.Test, store.SampleSubmission, store.Solution, store.Labels, store.ExtraRows}
	sideRoles = []store.FileRole{store.Lookup, store.Features, store.History}
	// Roles lists all that a file can have.
	Roles = slices.Concat(mainRoles, sideRoles, []store.FileRole{store.Unused})
)

// Choose lays the user's new choices over a competition's. Another target or task drops the choices that followed from it.
func Choose(c *store.Competition, changes store.Choices) {
	choices := &c.Choices
	if targets := chosenTargets(changes, c.Data.Targets); targets != nil {
		// A competition that waits for its data keeps the metric that it was given.
		if !slices.Equal(targets, c.Data.Targets) && len(c.Data.Targets) > 0 {
			choices.Task, choices.Metric = "", ""
		}
		choices.Target, choices.Targets = changes.Target, changes.Targets
	}
	if changes.Task != "" && changes.Task != c.Data.Task && len(c.Data.Targets) > 0 {
		choices.Metric = ""
	}
	choices.IDColumn = cmp.Or(changes.IDColumn, choices.IDColumn)
	choices.Task = cmp.Or(changes.Task, choices.Task)
	choices.Metric = cmp.Or(changes.Metric, choices.Metric)
	choices.Kinds = overlay(choices.Kinds, changes.Kinds, func(kind table.Kind) bool { return kind == "" })
	choices.Renames = overlay(choices.Renames, changes.Renames, func(name string) bool { return name == "" })
	choices.Joins = overlay(choices.Joins, changes.Joins, func(link store.Link) bool {
		return len(link.Keys) == 0 && link.Order == nil && link.Before == nil
	})
}

// overlay lays changes over a map. An empty one removes its entry.
func overlay[Value any](old, changes map[string]Value, isEmpty func(Value) bool) map[string]Value {
	merged := map[string]Value{}
	maps.Copy(merged, old)
	maps.Copy(merged, changes)
	maps.DeleteFunc(merged, func(_ string, value Value) bool { return isEmpty(value) })
	return merged
}

// chosenTargets returns the targets that the user has named, or nil. Commas part them, unless one of some columns has that very name.
func chosenTargets(choices store.Choices, columns []string) (targets []string) {
	switch {
	case len(choices.Targets) > 0:
		return slices.Clone(choices.Targets)
	case choices.Target == "":
		return nil
	case table.Find(columns, choices.Target) >= 0:
		return []string{choices.Target}
	}
	for name := range strings.SplitSeq(choices.Target, ",") {
		targets = append(targets, strings.TrimSpace(name))
	}
	return targets
}

// CheckChoices refuses the choices that are wrong whatever the files hold.
func CheckChoices(choices store.Choices) error {
	if !slices.Contains([]metric.Task{"", metric.Binary, metric.Multiclass, metric.Regression}, choices.Task) {
		return refuse("unknown task %q; use binary, multiclass or regression", choices.Task)
	}
	if choices.Metric == "" {
		return nil
	}
	if _, err := metric.Lookup(choices.Metric); err != nil {
		return Refusal{err}
	}
	return nil
}

func (r *reading) checkChosenColumns(h headers) error {
	targets := chosenTargets(r.Choices, h.train)
	for i, name := range targets {
		if table.Find(h.train, name) < 0 {
			return fmt.Errorf("train has no column %q; it has %s", name, listed(h.train))
		}
		if table.Find(targets[:i], name) >= 0 {
			return fmt.Errorf("the target %q is named twice", name)
		}
	}
	if id := r.Choices.IDColumn; id != nil && *id != "" && table.Find(h.train, *id) < 0 && table.Find(h.test, *id) < 0 {
		return fmt.Errorf("neither train nor test has the id column %q", *id)
	}
	return nil
}

// checkChosenNames refuses a choice that names no column or file. An older one may be for a column that is no longer joined.
func (r *reading) checkChosenNames(before store.Data) error {
	columns := r.train.Names()
	for i := range r.Files {
		columns = append(columns, r.header(&r.Files[i])...)
	}
	known := namesOf(columns)
	for _, name := range slices.Sorted(maps.Keys(r.Choices.Kinds)) {
		if _, older := before.Kinds[name]; !older && known.find(name) == "" {
			return fmt.Errorf("train has no column %q; it has %s", name, listed(r.train.Names()))
		}
	}
	for _, old := range slices.Sorted(maps.Keys(r.Choices.Renames)) {
		if name := r.Choices.Renames[old]; known.find(name) == "" || !slices.Contains(columns, old) {
			return fmt.Errorf("%q cannot be renamed to %q: test must have the first column, and train the second", old, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Choices.Joins)) {
		if !slices.ContainsFunc(r.Files, func(file store.CompetitionFile) bool { return file.Name == name }) {
			return fmt.Errorf("the competition has no file named %q", name)
		}
	}
	return nil
}

// assign gives one file a role. If that is a main role, any other file that had it is left unused.
func assign(files []store.CompetitionFile, file *store.CompetitionFile, role store.FileRole) {
	for i := range files {
		if files[i].Role == role && slices.Contains(mainRoles, role) {
			files[i].Role, files[i].Inferred = store.Unused, false
		}
	}
	file.Role = role
}

// ChangeRoles gives files the roles that the user has chosen for their ids or names. An empty role is inferred again.
func ChangeRoles(files []store.CompetitionFile, roles map[string]store.FileRole) error {
	chosen := map[store.FileRole]bool{}
	for _, name := range slices.Sorted(maps.Keys(roles)) {
		var file *store.CompetitionFile
		for i := range files {
			if strconv.FormatInt(files[i].ID, 10) == name || files[i].Name == name {
				file = &files[i]
			}
		}
		switch role := roles[name]; {
		case file == nil:
			return refuse("the competition has no file with the id or name %q", name)
		case role != "" && !slices.Contains(Roles, role):
			return refuse("unknown role %q; use one of %s", role, strings.Trim(fmt.Sprint(Roles), "[]"))
		case chosen[role] && slices.Contains(mainRoles, role):
			return refuse("only one file can have the role %s", role)
		default:
			assign(files, file, cmp.Or(role, store.Unused))
			chosen[role], file.Inferred = true, role == ""
		}
	}
	return nil
}

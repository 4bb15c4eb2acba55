package server

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/server/api"
	"podium/store"
	"podium/trainer"
	"podium/trainer/folds"
	"podium/trainer/params"
	"podium/trainer/table"
)

// queueRuns checks every run that a request asks for, and then queues them all.
func (s *server) queueRuns(ctx context.Context, competition int64, request api.NewRuns) ([]api.Run, error) {
	defer s.lock(competition)()
	c, err := s.readyCompetition(ctx, competition)
	if err != nil {
		return nil, err
	}
	template, err := runTemplate(c, request)
	if err != nil {
		return nil, err
	}
	chosen, err := s.resolveDevices(ctx, request.Devices)
	if err != nil {
		return nil, err
	}
	grid, err := expand(request, len(chosen))
	if err != nil {
		return nil, err
	}
	var runs []*store.Run
	for _, point := range grid {
		if err := checkPoint(c, point); err != nil {
			return nil, err
		}
		for _, device := range chosen {
			runs = append(runs, runAt(template, point, device))
		}
	}
	if isAutomatic(request.Devices) {
		if err := s.placeRuns(ctx, runs...); err != nil {
			return nil, err
		}
	}
	if err := s.store.CreateRuns(ctx, runs); err != nil {
		return nil, err
	}
	return s.describeRuns(ctx, runs)
}

// checkPoint refuses parameters that do not suit a competition.
func checkPoint(c *store.Competition, point params.Params) error {
	outline := outlineOf(c)
	for _, run := range point.Runs() {
		for _, name := range outline.RunColumns(run) {
			if table.Find(outline.Columns, name) >= 0 {
				return invalid("the predictions of run %d would be the column %q, which train already has", run, name)
			}
			outline.Columns, outline.Kinds[name] = append(outline.Columns, name), table.Numeric
		}
	}
	if err := outline.Check(point); err != nil {
		return invalid("%w", err)
	}
	if point.PseudoLabelWeight > 0 && c.Data.Test == "" {
		return invalid("pseudo_label_weight labels the rows of test, and the competition has no test file")
	}
	if table.Find(c.Data.LeftOut, point.BaselineColumn) >= 0 {
		return invalid("baseline_column is added to every prediction, but test has no column %q", point.BaselineColumn)
	}
	return nil
}

func outlineOf(c *store.Competition) trainer.Outline {
	outline := trainer.Outline{
		Task: c.Data.Task, Targets: c.Data.Targets, Classes: c.Data.Classes,
		Kinds: map[string]table.Kind{}, Outcomes: slices.Concat(c.Data.Targets, c.Data.LeftOut),
	}
	for _, column := range c.Survey.Columns {
		outline.Columns, outline.Kinds[column.Name] = append(outline.Columns, column.Name), column.Kind
	}
	return outline
}

func runAt(run store.Run, point params.Params, device kernels.Info) *store.Run {
	run.Device, run.Params, run.Refit, run.BorderCount = device, given(point), point.Refit, point.BorderCount
	// No fold of a forecast trains on its latest rows, which matter most for test.
	if run.Data.Time != "" && run.FoldScheme.Kind == folds.Time && !point.IsSet("refit") {
		run.Refit, run.Params["refit"] = true, true
	}
	if point.Trainer == params.KNN {
		run.BorderCount = 0
	}
	run.Report.Notices = point.Notices()
	return &run
}

// runTemplate returns what a request's runs have in common.
func runTemplate(c *store.Competition, request api.NewRuns) (run store.Run, err error) {
	run = store.Run{CompetitionID: c.ID, Kind: store.TrainedRun, Version: devices.Version(), Metric: c.Data.Metric, Data: c.Data}
	if request.Name != "" {
		if run.Name, err = checkName(request.Name); err != nil {
			return run, err
		}
	}
	var names []string
	for _, scheme := range c.FoldSchemes {
		names = append(names, scheme.Name)
	}
	position := slices.Index(names, cmp.Or(request.FoldScheme, names[0]))
	if position < 0 {
		return run, invalid("there is no fold scheme named %q; the competition has %q", request.FoldScheme, names)
	}
	run.FoldScheme = c.FoldSchemes[position]
	if column := run.FoldScheme.Column; run.FoldScheme.Kind == folds.Column && !slices.Contains(run.Data.LeftOut, column) {
		run.Data.LeftOut = append(slices.Clone(run.Data.LeftOut), column)
	}
	return run, nil
}

func (s *server) resolveDevices(ctx context.Context, names []string) ([]kernels.Info, error) {
	if len(names) == 0 {
		names = []string{"auto"}
	}
	var chosen []kernels.Info
	for _, name := range names {
		device, err := s.workers.Resolve(ctx, strings.TrimSpace(name))
		if err != nil {
			return nil, invalid("%w", err)
		}
		if !slices.ContainsFunc(chosen, func(other kernels.Info) bool { return other.ID == device.ID }) {
			chosen = append(chosen, device)
		}
	}
	return chosen, nil
}

// expand returns the different parameters that a request's lists combine to.
func expand(request api.NewRuns, deviceCount int) ([]params.Params, error) {
	axes := axesOf(request)
	combinations := []map[string]any{{}}
	for _, name := range slices.Sorted(maps.Keys(axes)) {
		if len(axes[name]) == 0 {
			return nil, invalid("the list of values for %q is empty", name)
		}
		if len(combinations)*len(axes[name])*deviceCount > limits.GridRuns {
			return nil, invalid("a grid can have at most %d runs; shorten its lists", limits.GridRuns)
		}
		var longer []map[string]any
		for _, combination := range combinations {
			for _, value := range axes[name] {
				next := maps.Clone(combination)
				next[name] = value
				longer = append(longer, next)
			}
		}
		combinations = longer
	}

	var grid []params.Params
	seen := map[string]bool{}
	for _, combination := range combinations {
		point, err := params.Parse(combination)
		if err != nil {
			return nil, invalid("%w", err)
		}
		if key := fmt.Sprintf("%#v", given(point)); !seen[key] {
			seen[key], grid = true, append(grid, point)
		}
	}
	return grid, nil
}

// axesOf returns the values that a request has for each setting.
func axesOf(request api.NewRuns) map[string][]any {
	axes := map[string][]any{}
	for name, value := range request.Params {
		axes[name] = alternatives(name, value)
	}
	maps.Copy(axes, request.Grid)
	return axes
}

// alternatives splits a list such as [32, 128] or "32,128", if it is given for a parameter that takes one value.
func alternatives(name string, value any) []any {
	if params.TakesList(name) {
		return []any{value}
	}
	switch value := value.(type) {
	case []any:
		return value
	case string:
		if strings.Contains(value, ",") && !params.TakesText(name) {
			var values []any
			for item := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(",[]", r) }) {
				values = append(values, strings.TrimSpace(item))
			}
			return values
		}
	}
	return []any{value}
}

// given returns the parameters that have values of their own.
func given(p params.Params) map[string]any {
	values := p.Map()
	maps.DeleteFunc(values, func(name string, _ any) bool { return !p.IsSet(name) })
	return values
}

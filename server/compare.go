package server

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/dustin/go-humanize/english"

	"podium/server/api"
	"podium/store"
	"podium/trainer/params"
)

const seedParameter = "random_seed"

func (s *server) compare(ctx context.Context, input *struct {
	Runs []int64 `query:"runs" required:"true" minItems:"1" maxItems:"500" doc:"Run ids, separated by commas."`
}) (*api.Comparison, error) {
	comparison := new(api.Comparison)
	var runs []*store.Run
	for _, id := range input.Runs {
		run, err := s.store.Run(ctx, id)
		if err != nil {
			return nil, err
		}
		detail, err := s.runDetail(ctx, run)
		if err != nil {
			return nil, err
		}
		runs, comparison.Runs = append(runs, run), append(comparison.Runs, *detail)
	}
	finished := !slices.ContainsFunc(runs, func(run *store.Run) bool { return run.State != store.Finished })
	comparison.Parameters = parameterDifferences(runs, finished)
	comparison.Differences = differences(runs)
	comparison.SameModel = finished && runs[0].Fingerprint != "" && !differ(runs, func(run *store.Run) any { return run.Fingerprint })

	causes := english.WordSeries(comparison.Differences, "and")
	switch {
	case slices.ContainsFunc(runs, untrained) && !comparison.SameModel:
		comparison.Verdict = "Different runs. One that Podium did not train has none of its parameters to compare, only scores."
	case comparison.SameModel:
		comparison.Verdict = "Same model: the fingerprints agree."
	case !finished && causes == "":
		comparison.Verdict = "Not all of these runs have finished. Nothing that shapes a model differs between them."
	case !finished:
		comparison.Verdict = fmt.Sprintf("Not all of these runs have finished. They differ in %s.", causes)
	case causes == "":
		comparison.Verdict = "Different models from the same data, folds, parameters, seed and version. That is a fault in Podium or the hardware."
	default:
		comparison.Verdict = fmt.Sprintf("Different models: the runs differ in %s.", causes)
	}
	return comparison, nil
}

func untrained(run *store.Run) bool { return run.Kind != store.TrainedRun }

func differ[Item any](items []Item, aspect func(Item) any) bool {
	return slices.ContainsFunc(items, func(item Item) bool { return !reflect.DeepEqual(aspect(item), aspect(items[0])) })
}

// differences names the causes that can make runs' models differ. The device is not one.
func differences(runs []*store.Run) []string {
	var causes []string
	note := func(cause string, present bool) {
		if present {
			causes = append(causes, cause)
		}
	}
	note("origin", slices.ContainsFunc(runs, untrained) && differ(runs, func(run *store.Run) any { return run.Fingerprint }))
	note("data", differ(runs, func(run *store.Run) any {
		d := run.Data
		return []any{d.Train, d.Extra, d.ID, d.Targets, d.Task, d.Metric, d.Kinds, d.LeftOut}
	}))
	note("folds", differ(runs, func(run *store.Run) any { return run.FoldScheme.Hash }))
	// An automatic value that follows from other data or folds is an effect, so only what was asked for counts.
	asked := parameterDifferences(runs, false)
	isSeed := func(difference api.ParameterDifference) bool { return difference.Name == seedParameter }
	note("parameters", slices.ContainsFunc(asked, func(difference api.ParameterDifference) bool { return !isSeed(difference) }))
	note("seed", slices.ContainsFunc(asked, isSeed))
	note("version", differ(runs, func(run *store.Run) any { return run.Version }))
	return causes
}

// parameterDifferences compares the runs' parameters, as resolved or else as asked for.
func parameterDifferences(runs []*store.Run, resolved bool) []api.ParameterDifference {
	settings := make([]map[string]any, len(runs))
	for i, run := range runs {
		defaults := params.Default()
		if run.Params["trainer"] == params.KNN {
			defaults.Trainer = params.KNN
		}
		settings[i] = defaults.Map()
		maps.Copy(settings[i], run.Params)
		if resolved {
			maps.Copy(settings[i], run.Report.ResolvedParams)
		}
	}
	var found []api.ParameterDifference
	for _, definition := range params.Table() {
		values := make([]any, len(runs))
		var trained []any
		for i, run := range runs {
			// A run has no value for the parameters of another trainer.
			if value, applies := settings[i][definition.Name]; applies && !untrained(run) {
				values[i], trained = value, append(trained, value)
			}
		}
		// As text, a default of 1 equals the 1.0 that JSON gave back.
		if differ(trained, func(value any) any { return fmt.Sprint(value) }) {
			found = append(found, api.ParameterDifference{Name: definition.Name, Values: values})
		}
	}
	return found
}

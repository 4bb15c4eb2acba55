// Package check trains a matrix of settings on several devices, to show that they give the same models.
package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"podium/kernels"
	"podium/trainer"
	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/model"
	"podium/trainer/params"
	"podium/trainer/table"
)

// A Case is one table and one set of parameters.
type Case struct {
	Group, Name string
	shape       shape
	settings    settings
	// algorithm, if set, runs in place of training.
	algorithm algorithm
}

// All lists the cases of training, and then those of the other algorithms.
func All() []Case { return append(Matrix(), Algorithms()...) }

type settings = map[string]any

// Fingerprints trains the case on each device, and returns the models' fingerprints.
func (c *Case) Fingerprints(ctx context.Context, devices []kernels.Device) ([]string, error) {
	if c.algorithm != nil {
		return c.algorithm.fingerprints(ctx, devices)
	}
	p, err := params.Parse(c.settings)
	if err != nil {
		return nil, err
	}
	var fingerprints []string
	for _, device := range devices {
		// A dataset for each device, so that binning too runs on that device's threads.
		data, err := c.dataset()
		if err != nil {
			return nil, err
		}
		options := trainer.Options{Device: device, Params: p, Threads: device.Info().Threads, Unlabelled: data.Table}
		fit, err := data.Fit(ctx, c.shape.split(), options)
		if err == nil {
			err = checkPredictions(fit, data.Table.Take(c.shape.split().Valid), device)
		}
		if err == nil && p.Refit {
			fit, err = data.Refit(ctx, fit.Params, []int{fit.Trees}, options)
		}
		if err != nil {
			return nil, fmt.Errorf("on %s: %w", device.Info().ID, err)
		}
		fingerprints = append(fingerprints, fit.Model.Fingerprint())
	}
	return fingerprints, nil
}

// checkPredictions has the device predict the validation rows from the model, as the fit did from its bins.
func checkPredictions(fit *trainer.Fit, valid *table.Table, device kernels.Device) error {
	predictions, err := fit.Model.PredictOn(device, valid, device.Info().Threads)
	if err == nil && !slices.Equal(predictions.Values, fit.Valid.Values) {
		return errors.New("the model predicts otherwise than its fit did")
	}
	return err
}

// check returns what the trainer would refuse in the case.
func (c *Case) check() error {
	p, err := params.Parse(c.settings)
	if err != nil {
		return err
	}
	data, err := c.dataset()
	if err != nil {
		return err
	}
	return data.Check(p)
}

func (c *Case) dataset() (*trainer.Dataset, error) {
	t, spec := c.shape.table(), trainer.Spec{Target: "target", Task: c.shape.task(), Ignore: c.unusedColumns()}
	if c.settings["extra_weight"] != nil {
		other := c.shape
		other.seed++
		spec.Extra = other.table()
	}
	if c.settings["feature_runs"] != nil || c.settings["baseline_run"] != nil {
		t = model.WithPredictions(t, []string{"run_1"}, metric.Predictions{Width: 1, Values: t.Column("baseline").Float64}, nil)
	}
	return trainer.NewDataset(t, spec)
}

// unusedColumns keeps weights and baselines from being features, so that naming one changes nothing else.
func (c *Case) unusedColumns() []string {
	var unused []string
	for _, name := range []string{"weight", "baseline"} {
		if c.settings[name+"_column"] == nil {
			unused = append(unused, name)
		}
	}
	return unused
}

func (s shape) split() folds.Split {
	var split folds.Split
	for row := range int32(s.rows + validRows) {
		if int(row) < s.rows {
			split.Train = append(split.Train, row)
		} else {
			split.Valid = append(split.Valid, row)
		}
	}
	return split
}

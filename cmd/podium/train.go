package main

import (
	"fmt"
	"io"
	"math"
	"time"

	"github.com/spf13/cobra"

	"podium/kernels"
	"podium/trainer"
	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/params"
	"podium/trainer/table"
)

type trainFlags struct {
	spec             trainer.Spec
	weight, baseline string
	kinds            map[table.Kind]*[]string
	device, model    string
	threads, folds   int
	holdout          float64
	settings         []string
	asJSON           bool
}

func newTrainCommand() *cobra.Command {
	var f trainFlags
	command := &cobra.Command{
		Use:     "train TABLE --target COLUMN",
		Short:   "Train a model on a table, with no server",
		Example: "  podium train train.csv --target price --id id --set depth=8 --model price.podium",
		Args:    exactly("TABLE"),
		RunE:    func(command *cobra.Command, args []string) error { return f.run(command, args[0]) },
	}
	flags := command.Flags()
	flags.StringVar(&f.spec.Target, "target", "", "the column to predict")
	flags.StringVar(&f.spec.ID, "id", "", "the column that names rows: no feature, and copied to predictions")
	flags.StringVar((*string)(&f.spec.Task), "task", "", "binary, multiclass or regression (default: inferred)")
	flags.StringVar(&f.spec.Metric, "metric", "", "the metric to report (default: logloss or rmse)")
	flags.StringVar(&f.weight, "weight", "", "the column of row weights")
	flags.StringVar(&f.baseline, "baseline", "", "the column of raw scores to start from")
	f.kinds = map[table.Kind]*[]string{
		table.Categorical:    flags.StringSlice("categorical", nil, "columns to read as categories"),
		table.Text:           flags.StringSlice("text", nil, "columns to read as text"),
		table.DateDayFirst:   flags.StringSlice("day-first", nil, "date columns in which 01/02 is 1 February"),
		table.DateMonthFirst: flags.StringSlice("month-first", nil, "date columns in which 01/02 is 2 January"),
	}
	flags.StringVar(&f.device, "device", "auto", "cpu, gpu, gpu:N, or auto for a GPU if there is one")
	flags.IntVar(&f.threads, "threads", 0, "threads to use (default: all)")
	flags.Float64Var(&f.holdout, "holdout", 0.2, "the share of rows to stop early and score on; 0 trains on all")
	flags.IntVar(&f.folds, "folds", 0, "cross-validate on this many folds, and save their average")
	flags.StringArrayVar(&f.settings, "set", nil, "a parameter as NAME=VALUE, or a pasted dictionary (see podium params)")
	flags.StringVar(&f.model, "model", "", "the file to save the model in")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	command.MarkFlagsMutuallyExclusive("holdout", "folds")
	_ = command.MarkFlagRequired("target")
	return command
}

func (f *trainFlags) run(command *cobra.Command, path string) error {
	start := time.Now()
	p, err := f.params()
	if err != nil {
		return err
	}
	device, err := openDevice(command, f.device, f.threads)
	if device == nil {
		return err
	}
	defer device.Close()
	seconds := trainer.Seconds{Start: time.Since(start).Seconds()}

	t, err := f.read(path)
	if err != nil {
		return err
	}
	seconds.Read = time.Since(start).Seconds() - seconds.Start
	printNotices(command, t.Notices)
	data, err := trainer.NewDataset(t, f.spec)
	if err != nil {
		return err
	}
	fit, err := f.train(command, data, trainer.Options{Device: device, Params: p, Threads: f.threads})
	if err != nil {
		return err
	}
	printNotices(command, fit.Notices)
	if f.model != "" {
		if err := writeResult(command, f.model, fit.Model.Save); err != nil {
			return err
		}
	}

	report := newTrainReport(data, fit, device.Info())
	report.Seconds.Add(seconds, 1)
	report.Seconds.Total = time.Since(start).Seconds()
	if f.asJSON {
		return printJSON(command, report)
	}
	return report.print(command.OutOrStdout())
}

func (f *trainFlags) params() (params.Params, error) {
	settings, err := parseSettings(f.settings)
	if err != nil {
		return params.Params{}, err
	}
	for name, column := range map[string]string{"weight_column": f.weight, "baseline_column": f.baseline} {
		if column != "" {
			settings[name] = column
		}
	}
	return params.Parse(settings)
}

func (f *trainFlags) read(path string) (*table.Table, error) {
	options := table.Options{Kinds: map[string]table.Kind{}, Threads: f.threads}
	var named []string
	for kind, names := range f.kinds {
		for _, name := range *names {
			if other, taken := options.Kinds[name]; taken && other != kind {
				return nil, fmt.Errorf("column %q is given two kinds", name)
			}
			options.Kinds[name], named = kind, append(named, name)
		}
	}
	if f.spec.ID != "" {
		options.Verbatim, named = []string{f.spec.ID}, append(named, f.spec.ID)
	}
	t, err := table.Read(path, options)
	if err != nil {
		return nil, err
	}
	if _, err := params.Locate(named, t.Names()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func (f *trainFlags) train(command *cobra.Command, data *trainer.Dataset, options trainer.Options) (*trainer.Fit, error) {
	seed, splits := int64(options.Params.RandomSeed), make([]folds.Split, 1)
	var err error
	if command.Flags().Changed("folds") {
		splits, err = folds.Make(folds.Scheme{Kind: folds.Stratified, Count: f.folds, Seed: seed}, data.Table, data.Task, data.Target)
	} else {
		splits[0], err = folds.Holdout(f.holdout, seed, data.Task, data.Target)
	}
	if err != nil {
		return nil, err
	}
	bar := newProgressBar("boosting", 1)
	defer func() { _ = bar.Finish() }()
	options.Progress = func(p trainer.Progress) {
		bar.ChangeMax(p.MaxTrees)
		_ = bar.Set(p.Trees)
	}
	return data.Train(command.Context(), splits, options)
}

type trainReport struct {
	Fingerprint string                  `json:"fingerprint"`
	Device      string                  `json:"device"`
	DeviceName  string                  `json:"device_name"`
	Task        metric.Task             `json:"task"`
	Rows        int                     `json:"rows"`
	Trees       int                     `json:"trees"`
	Metric      string                  `json:"metric"`
	Score       *float64                `json:"score"`
	Seconds     trainer.Seconds         `json:"seconds"`
	Params      params.Params           `json:"params"`
	Features    []trainer.FeatureReport `json:"features"`
}

func newTrainReport(data *trainer.Dataset, fit *trainer.Fit, info kernels.Info) *trainReport {
	r := &trainReport{
		Fingerprint: fit.Model.Fingerprint(), Device: info.ID, DeviceName: info.Name, Task: data.Task, Rows: data.Table.Rows,
		Trees: fit.Trees, Metric: data.Metric.Name, Seconds: fit.Seconds, Params: fit.Params, Features: fit.Features,
	}
	for i := range r.Features {
		r.Features[i].Borders = nil
	}
	if !math.IsNaN(fit.Score) && !math.IsInf(fit.Score, 0) {
		r.Score = &fit.Score
	}
	return r
}

func (r *trainReport) print(w io.Writer) error {
	score := "none"
	if r.Score != nil {
		score = fmt.Sprintf("%.6g", *r.Score)
	}
	s := r.Seconds
	_, err := fmt.Fprintf(w, "%-12s %s\ntask         %s, %d rows, %d features\ntrees        %d, at learning rate %v\ndevice       %s, %s\n"+
		"seconds      %.2f (read %.2f, bin %.2f, transfer %.2f, boost %.2f)\nfingerprint  %s\n",
		r.Metric, score, r.Task, r.Rows, len(r.Features), r.Trees, r.Params.LearningRate, r.Device, r.DeviceName,
		s.Total, s.Read, s.Bin, s.Transfer, s.Boost, r.Fingerprint)
	return err
}

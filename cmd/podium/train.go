package main

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"podium/trainer"
	"podium/trainer/folds"
	"podium/trainer/lab"
	"podium/trainer/params"
	"podium/trainer/table"
)

type trainFlags struct {
	spec             trainer.Spec
	weight, baseline string
	kinds            kindFlags
	device, model    string
	extra, test      string
	threads          int
	holdout          float64
	scheme           folds.Scheme
	settings         func() (map[string]any, error)
	asJSON           bool
	// notices are what reading had to say.
	notices []string
}

// foldFlags are those that ask for cross-validation.
var foldFlags = []string{"folds", "fold-kind", "fold-column", "horizon", "gap"}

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
	flags.StringVar(&f.spec.Target, "target", "", "the column to predict, or several with commas between")
	flags.StringVar(&f.spec.ID, "id", "", "the column that names rows: no feature, and copied to predictions")
	flags.StringVar((*string)(&f.spec.Task), "task", "", "binary, multiclass or regression (default inferred)")
	flags.StringVar(&f.spec.Metric, "metric", "", "the metric to report (default logloss or rmse)")
	flags.StringVar(&f.weight, "weight", "", "the column of row weights")
	flags.StringVar(&f.baseline, "baseline", "", "the column of raw scores to start from")
	f.kinds = addKindFlags(flags)
	flags.StringVar(&f.device, "device", "auto", deviceHelp)
	flags.IntVar(&f.threads, "threads", 0, "threads to use (default all)")
	flags.Float64Var(&f.holdout, "holdout", 0.2, "the share of rows to stop early and score on; 0 trains on all")
	flags.IntVar(&f.scheme.Count, "folds", 0, "cross-validate on this many folds, and save their average")
	flags.StringVar((*string)(&f.scheme.Kind), "fold-kind", "", "stratified, plain, group, time or column (default stratified)")
	flags.StringVar(&f.scheme.Column, "fold-column", "", "the column of groups, times or folds")
	flags.Float64Var(&f.scheme.Horizon, "horizon", 0, "time folds: how long each validated period is, in days for dates")
	flags.Float64Var(&f.scheme.Gap, "gap", 0, "time folds: the time left out before each validated period")
	flags.StringVar(&f.extra, "extra", "", "a `table` of more labelled rows, which are trained on and never scored")
	flags.StringVar(&f.test, "test", "", "the `table` that pseudo_label_weight labels")
	f.settings = settingsFlags(command, "a parameter as NAME=VALUE, or a pasted dictionary (see podium params)")
	flags.StringVar(&f.model, "model", "", "the file to save the model in")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	for _, name := range foldFlags {
		command.MarkFlagsMutuallyExclusive("holdout", name)
	}
	_ = command.MarkFlagRequired("target")
	return command
}

func (f *trainFlags) run(command *cobra.Command, path string) error {
	// Folds side by side share the threads for trees, but each takes them all for neighbours. Zero changes nothing.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(f.threads))
	start := time.Now()
	p, err := f.params()
	if err != nil {
		return err
	}
	var data *trainer.Dataset
	var splits []folds.Split
	options := trainer.Options{Params: p, Threads: f.threads, Scheme: f.scheme}
	placed, err := place(command, f.device, f.threads, path, func() (_ lab.Work, err error) {
		if data, options.Unlabelled, err = f.load(path); err != nil {
			return nil, err
		}
		if splits, err = f.split(command, data, int64(p.RandomSeed)); err != nil {
			return nil, err
		}
		return lab.Training(lab.Boosting{
			Rows: data.Table.Rows, Columns: len(data.Table.Columns) - len(data.Targets), Classes: len(data.Classes),
			Fits: len(splits) * len(data.Targets), Params: p, StopsEarly: len(splits[0].Valid) > 0,
		}), nil
	})
	if placed == nil {
		return err
	}
	defer placed.Close()
	printNotices(command, f.notices)

	bar := newProgressBar("training", 1)
	options.Device, options.Progress = placed.Device, func(p trainer.Progress) {
		bar.ChangeMax(p.MaxTrees)
		_ = bar.Set(p.Trees)
	}
	fit, err := data.Train(command.Context(), splits, options)
	if _ = bar.Finish(); err != nil {
		return err
	}
	printNotices(command, fit.Notices)
	if f.model != "" {
		if err := writeResult(command, f.model, fit.Model.Save, f.extra, f.test, command.Flag("recipe").Value.String()); err != nil {
			return err
		}
	}

	report := newTrainReport(data, fit, placed)
	report.Seconds.Add(placed.seconds, 1)
	report.Seconds.Total = time.Since(start).Seconds()
	if f.asJSON {
		return printJSON(command, report)
	}
	return report.print(command.OutOrStdout())
}

func (f *trainFlags) params() (params.Params, error) {
	settings, err := f.settings()
	if err != nil {
		return params.Params{}, err
	}
	for name, column := range map[string]string{"weight_column": f.weight, "baseline_column": f.baseline} {
		if column != "" {
			settings[name] = column
		}
	}
	p, err := params.Parse(settings)
	if err == nil && (f.test == "") != (p.PseudoLabelWeight == 0) {
		err = errors.New("pseudo-labels need both --test TABLE and --set pseudo_label_weight=W")
	}
	return p, err
}

// load reads the command's tables. Test is nil unless it was named.
func (f *trainFlags) load(path string) (data *trainer.Dataset, test *table.Table, err error) {
	t, err := f.kinds.read(path, f.spec.ID, f.threads)
	if err != nil {
		return nil, nil, err
	}
	f.notices = t.Notices
	spec := f.spec
	if spec.Extra, err = f.readLike(f.extra, t); err != nil {
		return nil, nil, err
	}
	if test, err = f.readLike(f.test, t); err != nil {
		return nil, nil, err
	}
	// A name may have a comma of its own.
	if t.Column(spec.Target) == nil {
		spec.Targets = strings.Split(strings.ReplaceAll(spec.Target, ", ", ","), ",")
	}
	if f.scheme.Kind == folds.Column {
		spec.Ignore = []string{f.scheme.Column}
	}
	data, err = trainer.NewDataset(t, spec)
	return data, test, err
}

// readLike reads a table with the kinds that its columns have in train. It returns nil for an empty path.
func (f *trainFlags) readLike(path string, train *table.Table) (t *table.Table, err error) {
	if path == "" {
		return nil, nil
	}
	if t, err = table.Read(path, table.Options{Kinds: train.Kinds(), Verbatim: []string{f.spec.ID}, Threads: f.threads}); err == nil {
		f.notices = append(f.notices, t.Notices...)
	}
	return t, err
}

func (f *trainFlags) split(command *cobra.Command, data *trainer.Dataset, seed int64) ([]folds.Split, error) {
	if slices.ContainsFunc(foldFlags, command.Flags().Changed) {
		f.scheme.Seed = seed
		return data.Folds(f.scheme)
	}
	split, err := data.Holdout(f.holdout, seed)
	return []folds.Split{split}, err
}

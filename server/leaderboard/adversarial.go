package leaderboard

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"podium/trainer"
	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/model"
	"podium/trainer/params"
	"podium/trainer/table"
)

const (
	adversarialRows  = 50_000
	adversarialFolds = 3
)

// A Drift says how well train's rows can be told from test's.
type Drift struct {
	AUC       float64            `json:"auc" doc:"Out of fold. 0.5 means that they cannot be told apart."`
	TrainRows int                `json:"train_rows" doc:"The rows that were sampled."`
	TestRows  int                `json:"test_rows"`
	Columns   []model.Importance `json:"columns" doc:"The most telling first."`
}

// Adversarial cross-validates a model that tells train from test by the given columns, which both must have with the same kinds.
// It chooses the parameters in options itself.
func Adversarial(ctx context.Context, train, test *table.Table, columns []string, options trainer.Options) (*Drift, error) {
	train, test = sampleRows(train), sampleRows(test)
	both := &table.Table{Rows: train.Rows + test.Rows}
	for _, name := range columns {
		both.Columns = append(both.Columns, stack(train.Column(name), test.Column(name)))
	}
	origin := &table.Column{Name: "is_test", Kind: table.Categorical, Levels: []string{"0", "1"}}
	origin.Codes = append(make([]int32, train.Rows), slices.Repeat([]int32{1}, test.Rows)...)
	for both.Column(origin.Name) != nil {
		origin.Name += "_"
	}
	both.Columns = append(both.Columns, origin)

	dataset, err := trainer.NewDataset(both, trainer.Spec{Target: origin.Name, Task: metric.Binary, Metric: "auc"})
	if err != nil {
		return nil, err
	}
	splits, err := folds.Make(folds.Scheme{Kind: "stratified", Count: adversarialFolds}, both, dataset.Task, dataset.Target)
	if err != nil {
		return nil, err
	}
	// Stopping early on the validated rows would lift the AUC of tables that do not differ.
	options.Params, err = params.Parse(map[string]any{"iterations": 100, "learning_rate": 0.1, "depth": 5, "early_stopping_rounds": 0, "max_ctr_complexity": 1})
	if err != nil {
		return nil, err
	}
	fit, err := dataset.Train(ctx, splits, options)
	if err != nil {
		return nil, fmt.Errorf("telling train from test: %w", err)
	}
	return &Drift{AUC: fit.Score, TrainRows: train.Rows, TestRows: test.Rows, Columns: fit.Model.Importance()}, nil
}

func sampleRows(t *table.Table) *table.Table {
	if t.Rows <= adversarialRows {
		return t
	}
	rows := make([]int32, adversarialRows)
	for i, row := range rand.New(rand.NewPCG(0, 0)).Perm(t.Rows)[:adversarialRows] {
		rows[i] = int32(row)
	}
	return t.Take(rows)
}

// stack puts one column's rows under another's.
func stack(top, bottom *table.Column) *table.Column {
	stacked := &table.Column{Name: top.Name, Kind: top.Kind}
	// If one file is in single precision, the other's extra digits would give it away.
	single := top.Float32 != nil || bottom.Float32 != nil
	codes := map[string]int32{"": -1}
	for _, column := range []*table.Column{top, bottom} {
		for row := range column.Len() {
			switch {
			case top.Codes != nil:
				level := column.String(row)
				if _, known := codes[level]; !known {
					codes[level], stacked.Levels = int32(len(stacked.Levels)), append(stacked.Levels, level)
				}
				stacked.Codes = append(stacked.Codes, codes[level])
			case single:
				stacked.Float32 = append(stacked.Float32, float32(column.Number(row)))
			default:
				stacked.Float64 = append(stacked.Float64, column.Number(row))
			}
		}
	}
	return stacked
}

package trainer

import (
	"context"
	"fmt"
	"slices"

	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/model"
	"podium/trainer/table"
)

// teacherHoldout is the share of a fold's training rows on which the model that labels test stops early.
const teacherHoldout = 0.1

// addPseudoLabels adds the unlabelled rows to a lesson, with the labels of a model that has seen none of its validation rows.
func (c *course) addPseudoLabels(ctx context.Context, l *lesson) (Seconds, error) {
	teacher, err := c.learn(ctx, l.teacher())
	if err != nil {
		return Seconds{}, err
	}
	predictions, err := teacher.Model.PredictContext(ctx, c.Device, c.Unlabelled, c.Threads)
	if err != nil {
		return Seconds{}, fmt.Errorf("labelling test: %w", err)
	}
	rows, labels := l.confidentLabels(predictions)
	// Whatever test has in place of a target is no target.
	known := &table.Table{Rows: c.Unlabelled.Rows, Columns: slices.DeleteFunc(slices.Clone(c.Unlabelled.Columns), func(column *table.Column) bool {
		return table.Find(l.outcomes, column.Name) >= 0
	})}
	first := l.Table.Rows
	if l.Dataset, err = l.withExtraRows(model.WithColumns(known.Take(rows), []*table.Column{labels})); err != nil {
		return Seconds{}, err
	}
	l.split.Train = slices.Concat(l.split.Train, rowsFrom(first, l.Table.Rows))
	l.shares = slices.Concat(l.shares, slices.Repeat([]float64{l.params.PseudoLabelWeight}, len(rows)))
	if len(rows) == 0 {
		l.notices = append(slices.Clip(l.notices), "a fold's model is not sure enough of any row of test to label it: lower pseudo_label_confidence")
	}
	return teacher.Seconds, nil
}

// teacher is the lesson without its validation rows, since even stopping early on them would shape the labels.
func (l lesson) teacher() lesson {
	rows := l.split.Train
	l.split, l.params.SeedCount, l.blind = folds.Split{Train: rows}, 1, true
	if l.params.EarlyStoppingRounds == 0 {
		return l
	}
	// With too few rows to hold any out, it grows every round.
	if inner, err := folds.Holdout(teacherHoldout, int64(l.params.RandomSeed), l.Task, l.Truth(rows)); err == nil {
		for _, places := range [][]int32{inner.Train, inner.Valid} {
			for i, place := range places {
				places[i] = rows[place]
			}
		}
		l.split = inner
	}
	return l
}

// confidentLabels returns the rows that get a label, and a target column that holds those.
func (l *lesson) confidentLabels(p metric.Predictions) ([]int32, *table.Column) {
	if l.Task == metric.Regression {
		return rowsFrom(0, p.Rows()), &table.Column{Name: l.Targets[0], Kind: table.Numeric, Float64: p.Values}
	}
	example := make([]int32, len(l.Classes))
	for row, class := range l.Target {
		example[int(class)] = int32(row)
	}
	rows, examples := []int32{}, []int32{}
	for row, class := range metric.Default(l.Task).Labels(l.Task, p, nil) {
		if p.Probability(row, int(class)) >= l.params.PseudoLabelConfidence {
			rows, examples = append(rows, int32(row)), append(examples, example[int(class)])
		}
	}
	return rows, l.Table.Column(l.Targets[0]).Take(examples)
}

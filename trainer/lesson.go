package trainer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"podium/trainer/folds"
	"podium/trainer/model"
	"podium/trainer/params"
	"podium/trainer/table"
)

// A lesson is what one model learns from. Its dataset has any extra rows, pseudo-labels and recipe's columns.
type lesson struct {
	*Dataset
	split  folds.Split
	params params.Params
	// shares holds the weight of each row after the dataset's own.
	shares []float64
	// steps make the recipe's columns for another table.
	steps   []*model.Recipe
	notices []string
	// blind keeps the targets of all but the training rows out of the model.
	blind bool
}

// Inputs returns the table that a fit on a split learns from, with its recipe's columns: the first target's, if there are several.
func (d *Dataset) Inputs(ctx context.Context, split folds.Split, options Options) (*table.Table, error) {
	if err := d.outline().Check(options.Params); err != nil {
		return nil, err
	}
	l := d.only(0).newLesson(split, options)
	if err := l.prepare(ctx, options); err != nil {
		return nil, err
	}
	if l.Table.Rows == d.Table.Rows {
		return l.Table, nil
	}
	own, err := d.Holdout(0, 0)
	return l.Table.Take(own.Train), err
}

// A fitting is the making of one target's model.
type fitting struct {
	lesson
	*setting
	course *course
	fit    Fit
	// raw sums the validation rows' raw scores over the members.
	raw []float64
}

func (c *course) fitTarget(ctx context.Context, l lesson) (*Fit, error) {
	if l.params.PseudoLabelWeight == 0 {
		return c.learn(ctx, l)
	}
	spent, err := c.addPseudoLabels(ctx, &l)
	if err != nil {
		return nil, err
	}
	fit, err := c.learn(ctx, l)
	if err == nil {
		fit.Seconds.Add(spent, 1)
	}
	return fit, err
}

// learn fits a lesson with one target.
func (c *course) learn(ctx context.Context, l lesson) (*Fit, error) {
	start := time.Now()
	if err := l.prepare(ctx, c.Options); err != nil {
		return nil, err
	}
	s, err := l.newSetting(l.params)
	if err != nil {
		return nil, err
	}
	if s.weights == nil && len(l.shares) > 0 {
		s.weights = slices.Repeat([]float64{1}, l.Table.Rows)
	}
	for i, share := range l.shares {
		s.weights[l.ownRows+i] *= share
	}
	f := &fitting{lesson: l, setting: s, course: c, fit: Fit{Model: s.model, Params: l.params, Notices: l.notices}}
	f.fit.Seconds.Bin = time.Since(start).Seconds()
	train := f.growTrees
	if l.params.Trainer == params.KNN {
		train = f.keepNeighbors
	}
	if err := train(ctx); err != nil {
		return nil, err
	}
	f.predictValid()
	return &f.fit, nil
}

// addMember takes a member and its raw scores for the validation rows.
func (f *fitting) addMember(member model.Member, scores []float64) {
	member.Recipes = f.steps
	f.model.Members = append(f.model.Members, member)
	for i, earlier := range f.raw {
		scores[i] += earlier
	}
	f.raw = scores
}

// predictValid follows the arithmetic of Model.Raw.
func (f *fitting) predictValid() {
	outputs := f.model.Outputs()
	for i := range f.raw {
		if f.raw[i] /= float64(len(f.model.Members)); f.baseline != nil {
			f.raw[i] += f.baseline[int(f.split.Valid[i/outputs])*outputs+i%outputs]
		}
	}
	if len(f.split.Valid) > 0 {
		f.fit.Valid = f.model.FromRaw(f.raw)
	}
}

// dropWeightless drops the training rows without weight, which must not shape any feature either.
func (l *lesson) dropWeightless() error {
	column := l.Table.Column(l.params.WeightColumn)
	if l.params.WeightColumn == "" || column == nil {
		return nil
	}
	l.split.Train = slices.DeleteFunc(slices.Clone(l.split.Train), func(row int32) bool { return column.Number(int(row)) == 0 })
	if len(l.split.Train) == 0 {
		return fmt.Errorf("weight_column %q is 0 in every training row", l.params.WeightColumn)
	}
	return nil
}

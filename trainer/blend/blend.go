package blend

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"podium/trainer/metric"
)

// A Loader returns a candidate's predictions, which the caller may change. It is called from several threads, and
// more than once for a candidate, so that they need not all be in memory at full precision.
type Loader func(candidate int) (metric.Predictions, error)

// A Problem is some candidates' out-of-fold predictions, and what they should have been.
type Problem struct {
	Task   metric.Task
	Metric metric.Metric
	// Truth holds a value or a class index for each predicted row and target, and Folds lists each fold's rows.
	Truth      []float64
	Folds      [][]int32
	Candidates int
	Load       Loader
	// Progress, if set, is told the share of the work that is done.
	Progress func(done float64)
}

// Weights has a weight for each candidate, which several targets share. Only stacking has an intercept.
type Weights struct {
	Of        []float64
	Intercept float64
}

// A Blend is a fitted way to combine candidates.
type Blend struct {
	// Weights were fitted on all rows, and each of FoldWeights on the rows of the other folds.
	Weights     Weights
	FoldWeights []Weights
	// HeldOut predicts each fold by its FoldWeights. The blend's honest score is that of HeldOut.
	HeldOut metric.Predictions
	// FittedScore is that of Weights on the rows that they were fitted to.
	FittedScore float64
	// Scores holds each candidate's own.
	Scores []float64

	task   metric.Task
	method Method
	link   link
}

// Fit finds a method's weights. The result does not depend on the number of threads.
func Fit(ctx context.Context, method Method, problem Problem) (*Blend, error) {
	if err := method.Check(problem.Candidates); err != nil {
		return nil, err
	}
	fit := methods[method].fit
	if fit != nil && len(problem.Folds) < 2 {
		return nil, fmt.Errorf("%s needs two folds or more, one to score and one to fit on; use mean or rank_mean", method)
	}
	b := &Blend{task: problem.Task, method: method, link: linkFor(method, problem)}
	advance := func(fits int) {
		if problem.Progress != nil {
			problem.Progress(float64(1+fits) / float64(3+len(problem.Folds)))
		}
	}
	pool, err := gather(ctx, problem, b.link, fit != nil)
	if err != nil {
		return nil, err
	}
	b.Scores = pool.scores

	var parts []part
	heldOut, fitted := make([]float64, pool.width*pool.rows), make([]float64, pool.width*pool.rows)
	// The fold past the last has no rows, so nothing is left out of the final fit.
	for fold := range len(problem.Folds) + 1 {
		advance(fold)
		weights := Weights{Of: slices.Repeat([]float64{1 / float64(problem.Candidates)}, problem.Candidates)}
		if fit != nil {
			weights, err = fit(ctx, pool.without(fold))
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		if fold < len(problem.Folds) {
			b.FoldWeights, parts = append(b.FoldWeights, weights), append(parts, part{weights, problem.Folds[fold], heldOut})
		} else {
			b.Weights, parts = weights, append(parts, part{weights, everyRow(pool.rows), fitted})
		}
	}
	if err := b.combine(problem.Load, pool.width, parts); err != nil {
		return nil, err
	}
	b.HeldOut = metric.Predictions{Width: pool.width, Values: heldOut}
	b.FittedScore = problem.score(problem.Truth, metric.Predictions{Width: pool.width, Values: fitted})
	return b, nil
}

// Predict blends the candidates' predictions for some other rows.
func (b *Blend) Predict(rows int, load Loader) (metric.Predictions, error) {
	blended := metric.Predictions{Width: b.HeldOut.Width, Values: make([]float64, rows*b.HeldOut.Width)}
	return blended, b.combine(load, blended.Width, []part{{b.Weights, everyRow(rows), blended.Values}})
}

// score is the metric, with thresholds of the predictions' own if it wants labels.
func (p *Problem) score(truth []float64, predictions metric.Predictions) float64 {
	return p.Metric.ScoreWith(p.Task, truth, predictions, nil, p.Metric.FitThresholds(p.Task, truth, predictions))
}

// A part is some rows to blend by some weights, into their places in a table.
type part struct {
	weights Weights
	rows    []int32
	into    []float64
}

func everyRow(count int) []int32 {
	rows := make([]int32, count)
	for row := range rows {
		rows[row] = int32(row)
	}
	return rows
}

// combine fills the parts at full precision, loading only the candidates that have weight.
func (b *Blend) combine(load Loader, width int, parts []part) error {
	encode, decode := b.link.encode, b.link.decode
	if b.method == RankMean {
		ranks := &rankScale{width: width, classes: b.task == metric.Multiclass}
		encode, decode = ranks.encode, ranks.decode
	}
	for candidate := range b.Weights.Of {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.weights.Of[candidate] != 0 }) {
			continue
		}
		predictions, err := load(candidate)
		if err != nil {
			return err
		}
		if err := checkSize(candidate, predictions, len(parts[0].into)/width, width); err != nil {
			return err
		}
		encode(predictions.Values)
		for _, p := range parts {
			for _, row := range p.rows {
				for cell := int(row) * width; cell < int(row+1)*width; cell++ {
					p.into[cell] += float64(p.weights.Of[candidate] * predictions.Values[cell])
				}
			}
		}
	}
	for _, p := range parts {
		for _, row := range p.rows {
			cells := p.into[int(row)*width:][:width]
			for cell := range cells {
				cells[cell] += p.weights.Intercept
			}
			decode(cells)
		}
	}
	return nil
}

func checkSize(candidate int, p metric.Predictions, rows, width int) error {
	if len(p.Values) != rows*width {
		return fmt.Errorf("candidate %d has %d rows of %d values, where %d rows of %d are wanted", candidate+1, p.Rows(), p.Width, rows, width)
	}
	return nil
}

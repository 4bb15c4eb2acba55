package leaderboard

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/stat"

	"podium/kernels/parallel"
	"podium/trainer/metric"
)

// A Field is some candidates' out-of-fold predictions for the same rows.
type Field struct {
	Metric metric.Metric
	Task   metric.Task
	// Truth has a value for each row and target.
	Truth      []float64
	Candidates []Candidate
}

func (f Field) rows() int { return f.Candidates[0].Predictions.Rows() }

// A Candidate is a run's predictions, and the thresholds that turn them into labels.
type Candidate struct {
	Predictions metric.Predictions
	Thresholds  []float64
}

// Sampling says how a field is resampled.
type Sampling struct {
	Draws int
	// Progress, if set, is called from several threads with the share of draws done.
	Progress func(share float64)
}

// AffordableDraws is 1,000, or as few as 200 when each draw scores many cells.
func (f Field) AffordableDraws(rowsPerDraw int) int {
	const budget = 1_000_000_000
	return min(max(budget/(rowsPerDraw*f.Candidates[0].Predictions.Width*len(f.Candidates)), 200), 1000)
}

// merit turns a score into one that is higher when better, and back.
func (f Field) merit(score float64) float64 {
	if f.Metric.HigherIsBetter {
		return score
	}
	return -score
}

// merits scores every candidate on the same rows. It returns nil if the metric is not defined on them.
func (f Field) merits(rows []int) []float64 {
	targets := len(f.Truth) / f.rows()
	truth := make([]float64, 0, targets*len(rows))
	for _, row := range rows {
		truth = append(truth, f.Truth[row*targets:][:targets]...)
	}
	merits := make([]float64, len(f.Candidates))
	drawn := metric.Predictions{Width: f.Candidates[0].Predictions.Width}
	drawn.Values = make([]float64, 0, len(rows)*drawn.Width)
	for i, candidate := range f.Candidates {
		drawn.Values = drawn.Values[:0]
		for _, row := range rows {
			drawn.Values = append(drawn.Values, candidate.Predictions.Row(row)...)
		}
		if merits[i] = f.merit(f.Metric.ScoreWith(f.Task, truth, drawn, nil, candidate.Thresholds)); math.IsNaN(merits[i]) || math.IsInf(merits[i], 0) {
			return nil
		}
	}
	return merits
}

// resample draws rows with replacement, a sample of each size a draw, and returns merits by draw, size and candidate.
// Each draw has its own seed, so threads do not change the result. Draws where the metric is not defined are dropped.
func (f Field) resample(ctx context.Context, sampling Sampling, sizes ...int) ([][][]float64, error) {
	draws := make([][][]float64, sampling.Draws)
	all := f.rows()
	var done atomic.Int64
	parallel.For(0, len(draws), func(draw int) {
		if ctx.Err() != nil {
			return
		}
		random := rand.New(rand.NewPCG(0, uint64(draw)))
		for _, size := range sizes {
			rows := make([]int, size)
			for i := range rows {
				rows[i] = random.IntN(all)
			}
			draws[draw] = append(draws[draw], f.merits(rows))
		}
		if sampling.Progress != nil {
			sampling.Progress(float64(done.Add(1)) / float64(len(draws)))
		}
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	draws = slices.DeleteFunc(draws, func(draw [][]float64) bool {
		return slices.ContainsFunc(draw, func(merits []float64) bool { return merits == nil })
	})
	if 2*len(draws) < sampling.Draws {
		return nil, fmt.Errorf("%s is not defined on most samples of %d rows", f.Metric.Title, slices.Min(sizes))
	}
	return draws, nil
}

// A Gain is how much better a candidate scores than the baseline. It is positive when better, whatever the metric.
type Gain struct {
	Score   float64 `json:"score" doc:"The candidate's score on the rows that all candidates validated."`
	Gain    float64 `json:"gain" doc:"Positive when better than the baseline, whatever the metric's direction."`
	Low     float64 `json:"low" doc:"The 95% interval's lower end."`
	High    float64 `json:"high"`
	Verdict string  `json:"verdict" enum:"better,worse,noise"`
}

// Bootstrap gives each candidate's gain over the first, with a 95% percentile interval from a paired bootstrap.
func (f Field) Bootstrap(ctx context.Context, sampling Sampling) ([]Gain, error) {
	all := make([]int, f.rows())
	for row := range all {
		all[row] = row
	}
	observed := f.merits(all)
	if observed == nil {
		return nil, fmt.Errorf("%s is not defined on the rows that these runs share", f.Metric.Title)
	}
	draws, err := f.resample(ctx, sampling, len(all))
	if err != nil {
		return nil, err
	}
	gains, differences := make([]Gain, len(observed)), make([]float64, len(draws))
	for i := range gains {
		for draw, merits := range draws {
			differences[draw] = merits[0][i] - merits[0][0]
		}
		slices.Sort(differences)
		gain := Gain{Score: f.merit(observed[i]), Gain: observed[i] - observed[0], Verdict: "noise"}
		gain.Low, gain.High = stat.Quantile(0.025, stat.Empirical, differences, nil), stat.Quantile(0.975, stat.Empirical, differences, nil)
		if gain.Low > 0 {
			gain.Verdict = "better"
		} else if gain.High < 0 {
			gain.Verdict = "worse"
		}
		gains[i] = gain
	}
	return gains, nil
}

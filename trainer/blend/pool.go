package blend

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"podium/kernels/parallel"
	"podium/trainer/metric"
)

// MaxSearchBytes bounds the memory that holds the candidates while weights are searched for.
const MaxSearchBytes = 16 << 30

// A pool holds the candidates for a search: in single precision, and a fold after another.
type pool struct {
	Problem
	link link
	// A row has width predictions, and a truth for each target.
	rows, width, targets int
	// centre is taken off a regression's values, so that their precision is spent on how they differ.
	centre float64
	values [][]float32
	truth  []float64
	// starts holds the first row of each fold, and then the number of rows twice.
	starts []int
	scores []float64
}

// gather loads and scores every candidate, and keeps them if there is to be a search.
func gather(ctx context.Context, problem Problem, link link, keep bool) (*pool, error) {
	first, err := problem.Load(0)
	if err != nil {
		return nil, err
	}
	if bytes := 4 * uint64(problem.Candidates) * uint64(len(first.Values)); keep && bytes > MaxSearchBytes {
		return nil, fmt.Errorf("these runs' predictions take %s, and a search holds at most %s; choose fewer",
			humanize.IBytes(bytes), humanize.IBytes(MaxSearchBytes))
	}
	p := &pool{
		Problem: problem, link: link, width: first.Width, starts: []int{0},
		values: make([][]float32, problem.Candidates), scores: make([]float64, problem.Candidates),
	}
	order := slices.Concat(problem.Folds...)
	p.rows, p.targets = len(order), first.Targets(problem.Task)
	p.truth = metric.Pick(problem.Truth, p.targets, order)
	for fold, rows := range problem.Folds {
		p.starts = append(p.starts, p.starts[fold]+len(rows))
	}
	p.starts = append(p.starts, len(order))
	if problem.Task == metric.Regression {
		median := []float64{slices.Sorted(slices.Values(first.Values))[len(first.Values)/2]}
		link.encode(median)
		p.centre = median[0]
	}

	failures := make([]error, problem.Candidates)
	parallel.For(0, problem.Candidates, func(candidate int) {
		if failures[candidate] = ctx.Err(); failures[candidate] == nil {
			failures[candidate] = p.add(candidate, order, keep)
		}
	})
	return p, cmp.Or(failures...)
}

func (p *pool) add(candidate int, order []int32, keep bool) error {
	predictions, err := p.Load(candidate)
	if err != nil {
		return err
	}
	if err := checkSize(candidate, predictions, p.rows, p.width); err != nil {
		return err
	}
	p.scores[candidate] = p.score(p.Truth, predictions)
	if !keep {
		return nil
	}
	p.link.encode(predictions.Values)
	values := make([]float32, 0, len(order)*p.width)
	for _, row := range order {
		for _, value := range predictions.Row(int(row)) {
			values = append(values, float32(value-p.centre))
		}
	}
	p.values[candidate] = values
	return nil
}

// A sample is a pool without one fold: all that a fit may see.
type sample struct {
	pool *pool
	// from and to bound the rows that are left out.
	from, to int
	truth    []float64
}

func (p *pool) without(fold int) *sample {
	from, to := p.starts[fold], p.starts[fold+1]
	return &sample{pool: p, from: from, to: to, truth: slices.Concat(p.truth[:from*p.targets], p.truth[to*p.targets:])}
}

func (s *sample) candidates() int { return len(s.pool.values) }

func (s *sample) cells() int { return len(s.truth) / s.pool.targets * s.pool.width }

// mix sets into to keep·base + weight·candidate. They may be one slice.
func (s *sample) mix(into, base []float64, keep float64, candidate int, weight float64) {
	values, width, shift := s.pool.values[candidate], s.pool.width, float64(weight*s.pool.centre)
	for _, span := range [][]float32{values[:s.from*width], values[s.to*width:]} {
		for i, value := range span {
			into[i] = float64(keep*base[i]) + float64(weight*float64(value)) + shift
		}
		into, base = into[len(span):], base[len(span):]
	}
}

// loss is the metric, turned so that lower is better. Where that is not defined, it is infinite.
func (s *sample) loss(values []float64) (loss float64) {
	p := s.pool
	if ranksClasses := p.Metric.Name == "auc" || p.Metric.Name == "gini"; ranksClasses && p.Task == metric.Binary && len(values) >= binnedRows*p.targets {
		for target := range p.targets {
			loss -= binnedAUC(metric.Column(s.truth, p.targets, target), metric.Column(values, p.targets, target))
		}
	} else if loss = p.score(s.truth, metric.Predictions{Width: p.width, Values: values}); p.Metric.HigherIsBetter {
		loss = -loss
	}
	if math.IsNaN(loss) {
		return math.Inf(1)
	}
	return loss
}

// A trial is a candidate's loss, alone or mixed into a blend.
type trial struct {
	candidate int
	loss      float64
}

// try measures some trials side by side, each with a buffer of the sample's size, and sorts them best first.
func (s *sample) try(ctx context.Context, trials []trial, buffers [][]float64, measure func(candidate int, buffer []float64) float64) {
	parallel.For(len(buffers), len(buffers), func(thread int) {
		for i := thread; i < len(trials) && ctx.Err() == nil; i += len(buffers) {
			trials[i].loss = measure(trials[i].candidate, buffers[thread])
		}
	})
	slices.SortFunc(trials, func(a, b trial) int { return cmp.Or(cmp.Compare(a.loss, b.loss), a.candidate-b.candidate) })
}

func (s *sample) newBuffers() [][]float64 {
	buffers := make([][]float64, min(parallel.Threads(0), s.candidates()))
	for thread := range buffers {
		buffers[thread] = make([]float64, s.cells())
	}
	return buffers
}

// rank tries each candidate alone.
func (s *sample) rank(ctx context.Context, buffers [][]float64) []trial {
	trials := make([]trial, s.candidates())
	for candidate := range trials {
		trials[candidate].candidate = candidate
	}
	s.try(ctx, trials, buffers, func(candidate int, buffer []float64) float64 {
		s.mix(buffer, buffer, 0, candidate, 1)
		return s.loss(buffer)
	})
	return trials
}

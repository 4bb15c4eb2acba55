// Package kmeans clusters points by Lloyd's iteration from greedy k-means++ starts, with the same
// result on every device.
package kmeans

import (
	"context"
	"errors"
	"fmt"
	"time"

	"podium/kernels"
	"podium/kernels/parallel"
	"podium/kernels/points"
	"podium/kernels/vector"
)

const (
	// MaxIterations ends an iteration that has not settled.
	MaxIterations = 300
	// The centres have settled once their squared moves add up to this share of a column's mean variance.
	tolerance = 1e-4
	// mostCells limits clusters × columns.
	mostCells = 1 << 27
)

// Options say how to cluster.
type Options struct {
	K    int
	Seed uint64
	// Starts is the number of tries, of which the one with the least inertia is kept. 0 means 1.
	Starts int
}

// A Result gives each row its nearest centre. Ties go to the lowest centre.
type Result struct {
	Centres *Centres
	Labels  []int32
	// Squared is each row's squared distance to its centre, and Inertia their sum.
	Squared    []float32
	Inertia    float64
	Iterations int
	// Transfer is the time that a GPU took to load the input.
	Transfer time.Duration
}

// A Device has its own way to measure rows against centres. Any other kernels.Device means the processor.
type Device interface {
	LoadRows(set *points.Set) Rows
}

// SpanRows is the number of rows whose gains make one sum, as package vector defines it. It is part of every result.
const SpanRows = 1024

// Rows holds a set's rows, each with a label and a distance to its nearest seed. One goroutine drives it.
// A slice that a method returns is good until the next call.
type Rows interface {
	// Reset makes every label -1 and every distance infinite.
	Reset()
	// Gains sums, for each candidate seed and then each span, how much it would lower the rows' distances.
	Gains(candidates *points.Set) ([]float32, error)
	// Keep makes one of the last candidates a seed, and returns the distances.
	Keep(candidate int) ([]float32, error)
	// Assign labels each row with its nearest centre, and returns the changes in any order.
	Assign(centres *points.Set) ([]Move, error)
	// Squared returns each row's squared distance to its centre at the last Assign.
	Squared() ([]float32, error)
	Close() error
}

// A Move is a change of label.
type Move struct{ Row, From, To int32 }

// Fit finds K clusters, or fewer if there are fewer distinct rows.
func Fit(ctx context.Context, device kernels.Device, set *points.Set, o Options) (_ *Result, err error) {
	f, err := newFit(device, set, o.K)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, f.close()) }()
	var best *Result
	for start := range max(o.Starts, 1) {
		seeds, err := f.seed(ctx, min(o.K, set.Rows), kernels.Hash(o.Seed, uint64(start)))
		if err != nil {
			return nil, err
		}
		result, err := f.iterate(ctx, set.Take(seeds))
		if err != nil {
			return nil, err
		}
		if best == nil || result.Inertia < best.Inertia {
			best = result
		}
	}
	return best, nil
}

// Refine is Fit from given centres, which have the set's columns.
func Refine(ctx context.Context, device kernels.Device, set, centres *points.Set) (_ *Result, err error) {
	if centres.Dims != set.Dims || centres.Sparse.Columns != set.Sparse.Columns || centres.Rows > set.Rows {
		return nil, errors.New("the centres must have the columns of the rows, and not outnumber them")
	}
	if err := centres.Check(); err != nil {
		return nil, err
	}
	f, err := newFit(device, set, centres.Rows)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, f.close()) }()
	return f.iterate(ctx, centres)
}

type fit struct {
	unit vector.Unit
	team *parallel.Team
	set  *points.Set
	rows Rows
	// scales turn each column into integers.
	scales []float64
	// settled is the sum of squared moves that ends an iteration.
	settled  float64
	transfer time.Duration
}

func newFit(device kernels.Device, set *points.Set, k int) (*fit, error) {
	f := &fit{unit: vector.Of(device), set: set}
	magnitudes, err := set.Magnitudes(f.unit)
	switch {
	case err != nil:
		return nil, err
	case k < 1:
		return nil, fmt.Errorf("the number of clusters must be at least 1, not %d", k)
	case set.Rows == 0 || len(magnitudes) == 0:
		return nil, errors.New("there are no rows or no columns to cluster")
	case min(k, set.Rows)*len(magnitudes) > mostCells:
		return nil, fmt.Errorf("%d clusters of %d columns are too many: use at most %d clusters, or fewer columns", k, len(magnitudes), mostCells/len(magnitudes))
	}
	f.scales, f.team = scalesFor(magnitudes, set.Rows), parallel.NewTeam(min(f.unit.Threads, spansOf(set)))
	if own, ok := device.(Device); ok {
		began := time.Now()
		f.rows = own.LoadRows(set)
		f.transfer = time.Since(began)
	} else {
		f.rows = onProcessor(f.unit, f.team, set)
	}
	f.settled = tolerance * f.variance() / float64(len(magnitudes))
	return f, nil
}

func (f *fit) close() error {
	f.team.Close()
	return f.rows.Close()
}

func spansOf(set *points.Set) int { return (set.Rows + SpanRows - 1) / SpanRows }

// variance returns the mean squared distance of a sample of the rows from their mean.
func (f *fit) variance() float64 {
	const sampleRows = 1024
	rows := f.set.Sample(sampleRows)
	sample := newSums(f, f.set.Take(rows[:1]))
	for _, row := range rows {
		sample.add(0, row, 1)
	}
	sample.count(0, len(rows))
	sample.recentre()
	measure := points.NewRuler(f.unit, f.set.Take(rows)).Measurer()
	return sum(measure(sample.points(), 0)) / float64(len(rows))
}

func sum[F float32 | float64](values []F) (total float64) {
	for _, value := range values {
		total += float64(value)
	}
	return total
}

// one turns a condition into a number without a branch, for those that cannot be predicted.
func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

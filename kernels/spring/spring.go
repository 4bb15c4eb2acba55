// Package spring places points on a plane, joined by springs whose rest lengths are their distances, where the
// springs hold the least energy. The result is the same on every device.
package spring

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"podium/kernels"
	"podium/kernels/memory"
	"podium/kernels/parallel"
	"podium/kernels/points"
	"podium/kernels/vector"
)

// MaxPoints bounds the work and the device's memory, which grow with the square of the points.
const MaxPoints = 20_000

const defaultStarts = 4

// Options say where to start from.
type Options struct {
	Seed uint64
	// Starts is the number of layouts to relax, of which the best is kept. 0 means 4.
	Starts int
}

// A Map has a place for each point. It is centred, and widest along X.
type Map struct {
	X, Y []float64
	// Energy sums (length − rest length)² over the pairs.
	Energy float64
	// Stress is the root of Energy over the sum of squared rest lengths. 0 is a perfect map.
	Stress float64
	// Transfer is the time that a GPU took to load the input.
	Transfer time.Duration
}

// A Device has its own way to sum springs. Any other kernels.Device means the processor.
type Device interface {
	// LoadSprings takes a symmetric matrix of rest lengths.
	LoadSprings(n int, rest []float32) Springs
	// MeasureSprings takes the roots of points.Squared as rest lengths.
	MeasureSprings(set *points.Set) Springs
}

// Springs holds the rest lengths of all pairs. One goroutine drives it.
type Springs interface {
	// Rest writes those of one point.
	Rest(out []float32, point int) error
	// Pull sums each point's springs as package vector defines. Places has every x, and then every y.
	Pull(forces []vector.Force, places []float32) error
	Close() error
}

// FromPoints maps a set by its Euclidean distances.
func FromPoints(ctx context.Context, device kernels.Device, set *points.Set, o Options) (*Map, error) {
	if err := cmp.Or(checkSize(set.Rows), set.Check()); err != nil {
		return nil, err
	}
	if own, ok := device.(Device); ok {
		began := time.Now()
		springs := own.MeasureSprings(set)
		return place(ctx, springs, time.Since(began), set.Rows, 1, o)
	}
	return place(ctx, measureOnProcessor(vector.Of(device), set), 0, set.Rows, 1, o)
}

// FromMatrix maps n points by their distances, row after row. It averages the two halves and ignores the diagonal.
func FromMatrix(ctx context.Context, device kernels.Device, n int, distances []float32, o Options) (*Map, error) {
	if err := checkSize(n); err != nil {
		return nil, err
	}
	if len(distances) != n*n {
		return nil, fmt.Errorf("%d distances are not a square of %d points", len(distances), n)
	}
	unit := vector.Of(device)
	rest, scale, err := restLengths(unit.Threads, n, distances)
	if err != nil {
		return nil, err
	}
	if own, ok := device.(Device); ok {
		began := time.Now()
		springs := own.LoadSprings(n, rest)
		return place(ctx, springs, time.Since(began), n, scale, o)
	}
	return place(ctx, loadOnProcessor(unit, n, rest), 0, n, scale, o)
}

func checkSize(n int) error {
	if n < 1 || n > MaxPoints {
		return fmt.Errorf("a map takes from 1 to %d points, not %d", MaxPoints, n)
	}
	return nil
}

// restLengths returns a symmetric matrix whose entries are below 1, and the power of two that restores them.
func restLengths(threads, n int, distances []float32) (rest []float32, scale float64, err error) {
	longest, errs := make([]float32, n), make([]error, n)
	parallel.For(threads, n, func(i int) {
		most := float32(0)
		for j, d := range distances[i*n:][:n] {
			if i == j || d >= 0 && d <= most {
				continue
			}
			if most = d; !(d >= 0 && d <= math.MaxFloat32) {
				errs[i] = fmt.Errorf("the distance from point %d to point %d is %g; it must be finite and not negative", i+1, j+1, d)
				return
			}
		}
		longest[i] = most
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, 0, err
	}
	_, exponent := math.Frexp(float64(slices.Max(longest)))
	half, rest := math.Ldexp(0.5, -exponent), memory.Make[float32](n*n)
	const band = 16 // rows whose mirror images share cache lines
	parallel.For(threads, (n+band-1)/band, func(b int) {
		for j := range n {
			for i := b * band; i < min((b+1)*band, n); i++ {
				if i != j {
					rest[i*n+j] = float32((float64(distances[i*n+j]) + float64(distances[j*n+i])) * half)
				}
			}
		}
	})
	return rest, math.Ldexp(1, exponent), nil
}

// Every start is relaxed until a step gains less than one share of its energy, and the best until the other.
const (
	roughly = 1e-4
	finely  = 1e-6
)

func place(ctx context.Context, springs Springs, transfer time.Duration, n int, scale float64, o Options) (_ *Map, err error) {
	defer func() { err = errors.Join(err, springs.Close()) }()
	s, best := &system{ctx: ctx, springs: springs}, newState(make([]float32, 2*n))
	if err := s.weigh(best); err != nil {
		return nil, err
	}
	if s.collapsed = best.energy; math.IsInf(s.collapsed, 0) {
		return nil, errors.New("the points are too far apart to map; scale them down")
	}
	for start := 0; start < cmp.Or(max(o.Starts, 0), defaultStarts) && !s.exact(best); start++ {
		key := kernels.Hash(o.Seed, uint64(start))
		var places []float32
		if start > 0 {
			places = scattered(n, s.collapsed, key)
		} else if places, err = projected(springs, n, key); err != nil {
			return nil, err
		}
		relaxed, err := s.relax(places, roughly)
		if err != nil {
			return nil, err
		}
		if relaxed.energy < best.energy {
			best = relaxed
		}
	}
	if best, err = s.relax(best.places, finely); err != nil {
		return nil, err
	}
	m := &Map{X: centred(best.places[:n], scale), Y: centred(best.places[n:], scale), Energy: best.energy * scale * scale, Transfer: transfer}
	if s.collapsed > 0 {
		m.Stress = math.Sqrt(best.energy / s.collapsed)
	}
	orient(m.X, m.Y)
	return m, nil
}

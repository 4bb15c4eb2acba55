package lab

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"podium/kernels"
	"podium/kernels/memory"
)

var (
	elementCounts = []int{1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 20, 1 << 22, 10_000_000}
	matrixSides   = []int{32, 64, 128, 256, 512, 1024, 2048, 3072}
	byteCounts    = []int{1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 20, 1 << 22, 1 << 24, 40_000_000}
	residualRows  = []int{64, 256, 1024, 4096, 16_384, 65_536, 160_000}
)

// supplies hold the inputs of the largest exercises, of which the others take a part.
type supplies struct {
	x, y, out []float32
	bytes     []uint8
}

func newSupplies() *supplies {
	n := max(slices.Max(elementCounts), slices.Max(residualRows)*kernels.ExerciseWidth)
	s := &supplies{x: memory.Make[float32](n), y: memory.Make[float32](n), out: memory.Make[float32](n), bytes: randomBytes(0, n)}
	for i, value := range s.bytes {
		s.x[i], s.y[n-1-i] = float32(value)/128-1, float32(value)/64
	}
	return s
}

func randomBytes(seed uint64, n int) []uint8 {
	values, stream := memory.Make[uint8](n), kernels.Stream(kernels.Hash(seed))
	for i := range values {
		values[i] = uint8(stream.Draw(i))
	}
	return values
}

func (s *supplies) exercise(kind kernels.ExerciseKind, size int) *kernels.Exercise {
	switch kind {
	case kernels.Histogram:
		return &kernels.Exercise{Kind: kind, Bytes: s.bytes[:size], Counts: make([]uint32, 256)}
	case kernels.FusedResidual, kernels.UnfusedResidual:
		return &kernels.Exercise{Kind: kind, H: s.x[:size*kernels.ExerciseWidth], X: s.y[:kernels.ExerciseWidth], Y: s.y[:size], Out: s.out[:1]}
	case kernels.MatrixAdd:
		size *= size
	}
	return &kernels.Exercise{Kind: kind, X: s.x[:size], Y: s.y[:size], Out: s.out[:size]}
}

func (m *meter) exercise(kind kernels.ExerciseKind) func(size int) (Point, error) {
	return func(size int) (p Point, err error) {
		e := m.supplies.exercise(kind, size)
		clear(e.Out)
		trial := m.device.Prepare(e)
		p.WithTransfer = shortest(func() { trial.Upload(); trial.Compute(); trial.Download(); err = trial.Wait() })
		p.Seconds = shortest(func() { trial.Compute(); err = trial.Wait() })
		if m.device.Info().Kind == "cpu" {
			p.Seconds = min(p.Seconds, p.WithTransfer)
			p.WithTransfer = p.Seconds
		}
		if err := errors.Join(err, trial.Close()); err != nil {
			return p, err
		}
		return p, verify(e)
	}
}

// transfer times one direction alone, for an exercise with one input and one output of the same size.
func (m *meter) transfer(move func(kernels.Trial)) func(size int) (Point, error) {
	return func(bytes int) (p Point, err error) {
		trial := m.device.Prepare(&kernels.Exercise{Y: m.supplies.y[:bytes/4], Out: m.supplies.out[:bytes/4]})
		p.Seconds = shortest(func() { move(trial); err = trial.Wait() })
		p.WithTransfer = p.Seconds
		return p, errors.Join(err, trial.Close())
	}
}

// verify keeps a wrong result from being reported as a fast one.
func verify(e *kernels.Exercise) error {
	if e.Kind == kernels.Histogram {
		counts := make([]uint32, len(e.Counts))
		for _, value := range e.Bytes {
			counts[value]++
		}
		if !slices.Equal(counts, e.Counts) {
			return errors.New("the counts are wrong")
		}
		return nil
	}
	for i, got := range e.Out {
		if want := expected(e, i); !(math.Abs(float64(got)-want) <= 1e-4*max(math.Abs(want), 1)) {
			return fmt.Errorf("element %d is %v, and should be %v", i, got, want)
		}
	}
	return nil
}

func expected(e *kernels.Exercise, i int) (sum float64) {
	switch e.Kind {
	case kernels.SAXPY:
		return kernels.SAXPYFactor*float64(e.X[i]) + float64(e.Y[i])
	case kernels.MatrixAdd:
		return float64(e.X[i]) + float64(e.Y[i])
	}
	for row, y := range e.Y {
		residual := float64(y)
		for column, x := range e.X {
			residual -= float64(e.H[row*len(e.X)+column]) * float64(x)
		}
		sum += residual * residual
	}
	return sum
}

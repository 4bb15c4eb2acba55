package cpu

import (
	"podium/kernels"
	"podium/kernels/parallel"
)

// shortestShare is the fewest elements that are worth a thread of their own.
const shortestShare = 16 << 10

// trial implements kernels.Trial. The CPU works where the data lies, so nothing is transferred.
type trial struct {
	*kernels.Exercise
	loops *loops
	team  *parallel.Team
	// fitted holds H·X, and then the residuals, between unfused passes.
	fitted []float32
}

// Prepare implements kernels.Device.
func (d *Device) Prepare(e *kernels.Exercise) kernels.Trial {
	elements := max(len(e.X), len(e.H), len(e.Bytes))
	t := &trial{Exercise: e, loops: d.loops, team: parallel.NewTeam(min(d.threads, elements/shortestShare+1))}
	if e.Kind == kernels.UnfusedResidual {
		t.fitted = make([]float32, len(e.Y))
	}
	return t
}

// inShares cuts n elements into a run for each thread.
func (t *trial) inShares(n int, body func(share, first, end int)) {
	blocks, shares := n/kernels.ExerciseWidth, t.team.Size()
	t.team.For(shares, func(_, i int) {
		if first, end := i*blocks/shares, (i+1)*blocks/shares; first < end {
			body(i, first*kernels.ExerciseWidth, end*kernels.ExerciseWidth)
		}
	})
}

func (t *trial) Compute() {
	switch t.Kind {
	case kernels.SAXPY:
		t.scaleAndAdd(t.Out, kernels.SAXPYFactor, t.X)
	case kernels.MatrixAdd:
		t.scaleAndAdd(t.Out, 1, t.X)
	case kernels.Histogram:
		t.count()
	case kernels.FusedResidual:
		t.sumSquares(func(first int, residuals []float32) []float32 {
			t.loops.rowProducts(residuals, t.H[first*kernels.ExerciseWidth:], t.X)
			t.loops.saxpy(residuals, -1, residuals, t.Y[first:])
			return residuals
		})
	case kernels.UnfusedResidual:
		t.inShares(len(t.Y), func(_, first, end int) {
			t.loops.rowProducts(t.fitted[first:end], t.H[first*kernels.ExerciseWidth:], t.X)
		})
		t.scaleAndAdd(t.fitted, -1, t.fitted)
		t.sumSquares(func(first int, room []float32) []float32 { return t.fitted[first:][:len(room)] })
	}
}

func (t *trial) scaleAndAdd(out []float32, factor float32, x []float32) {
	t.inShares(len(out), func(_, first, end int) { t.loops.saxpy(out[first:end], factor, x[first:], t.Y[first:]) })
}

// sumSquares asks for the residuals a block at a time.
func (t *trial) sumSquares(residuals func(first int, room []float32) []float32) {
	sums := make([]float64, t.team.Size())
	t.inShares(len(t.Y), func(share, first, end int) {
		room, square, sum := make([]float32, kernels.ExerciseWidth), make([]float32, 1), 0.0
		for ; first < end; first += len(room) {
			block := residuals(first, room)
			t.loops.rowProducts(square, block, block)
			sum += float64(square[0])
		}
		sums[share] = sum
	})
	total := 0.0
	for _, sum := range sums {
		total += sum
	}
	t.Out[0] = float32(total)
}

func (t *trial) count() {
	// With four tables, equal neighbours do not wait for each other's store.
	tables := make([][4][256]uint32, t.team.Size())
	t.inShares(len(t.Bytes), func(share, first, end int) {
		own := &tables[share]
		for values := t.Bytes[first:end]; len(values) >= 4; values = values[4:] {
			own[0][values[0]]++
			own[1][values[1]]++
			own[2][values[2]]++
			own[3][values[3]]++
		}
	})
	clear(t.Counts)
	for share := range tables {
		for i := range tables[share] {
			for bin, count := range &tables[share][i] {
				t.Counts[bin] += count
			}
		}
	}
}

func (*trial) Upload()     {}
func (*trial) Download()   {}
func (*trial) Wait() error { return nil }

func (t *trial) Close() error {
	t.team.Close()
	return nil
}

func saxpy(out []float32, factor float32, x, y []float32) {
	for i := range out {
		out[i] = factor*x[i] + y[i]
	}
}

// rowProducts sets each of out to the dot product of x and a row of a matrix with ExerciseWidth columns.
func rowProducts(out, matrix, x []float32) {
	for row := range out {
		sum := float32(0)
		for i, value := range matrix[row*kernels.ExerciseWidth:][:kernels.ExerciseWidth] {
			sum += value * x[i]
		}
		out[row] = sum
	}
}

//go:build cuda

package cuda

// #include "algorithms.h"
import "C"

import (
	"math"

	"podium/kernels/kmeans"
	"podium/kernels/points"
)

var _ kmeans.Device = (*Device)(nil)

type clustering struct {
	ruler
	args    C.Clustering
	rows    C.Points
	centres pointSlots
	gains   slot[float32]
	nearest []float32
	moves   []kmeans.Move
}

// LoadRows implements kmeans.Device.
func (d *Device) LoadRows(set *points.Set) kmeans.Rows {
	c := &clustering{ruler: ruler{session: newSession(d)}, nearest: make([]float32, set.Rows), moves: make([]kmeans.Move, set.Rows)}
	q := c.queue
	c.rows = new(pointSlots).put(q, set)
	c.args = C.Clustering{
		nearest: zeros[float32](q, set.Rows), labels: zeros[int32](q, set.Rows),
		moves: zeros[kmeans.Move](q, set.Rows), move_count: zeros[int32](q, 1),
	}
	c.loaded()
	return c
}

func (c *clustering) Reset() {
	c.fill(c.args.nearest, math.Float32bits(float32(math.Inf(1))), len(c.nearest))
	c.fill(c.args.labels, math.MaxUint32, len(c.nearest))
}

func (c *clustering) Gains(candidates *points.Set) ([]float32, error) {
	gains := make([]float32, candidates.Rows*ceilDiv(len(c.nearest), kmeans.SpanRows))
	c.args.pairs, c.args.gains = c.pairs(c.centres.put(c.queue, candidates), c.rows, C.SCREEN_TILE), c.gains.reserve(c.queue, len(gains))
	c.measure(c.args.pairs)
	start(c.queue, overRows("sum_gains", len(gains)*C.SUM_LANES), &c.args)
	read(c.queue, gains, c.args.gains)
	return gains, c.wait()
}

func (c *clustering) Keep(candidate int) ([]float32, error) {
	c.args.kept = C.int(candidate)
	start(c.queue, overRows("keep_seed", len(c.nearest)), &c.args)
	return c.Squared()
}

func (c *clustering) Assign(centres *points.Set) ([]kmeans.Move, error) {
	from, each := c.centres.put(c.queue, centres), max(pairCells/centres.Rows/C.SCREEN_TILE, 1)*C.SCREEN_TILE
	c.fill(c.args.move_count, 0, 1)
	for first := 0; first < len(c.nearest); first += each {
		c.args.pairs, c.args.first_row = c.pairs(from, someRows(c.rows, first, each), C.SCREEN_TILE), C.int(first)
		c.measure(c.args.pairs)
		start(c.queue, overRows("assign_rows", int(c.args.pairs.to.rows)), &c.args)
	}
	count := []int32{0}
	read(c.queue, count, c.args.move_count)
	read(c.queue, c.moves[:count[0]], c.args.moves)
	return c.moves[:count[0]], c.wait()
}

func (c *clustering) Squared() ([]float32, error) {
	read(c.queue, c.nearest, c.args.nearest)
	return c.nearest, c.wait()
}

package kernels

import (
	"math"
	"math/bits"
)

// Derivatives become integers before they are summed, so a sum never depends on its order.

// A Cell is a rounded gradient and hessian, or a sum of them. In the count plane, H counts rows.
// H is never negative and comes first, so one little-endian 64-bit add sums both.
type Cell struct{ H, G int32 }

// Add adds another cell.
func (c *Cell) Add(other Cell) {
	c.H += other.H
	c.G += other.G
}

// Magnitudes are the sums of the Units of one output's gradients and hessians.
type Magnitudes struct{ G, H uint64 }

const (
	unitBits = 20
	// UnitMagic is the number whose last place is one unit.
	UnitMagic = 1 << (52 - unitBits)
)

// Abs returns the magnitude of x.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Clamp returns x, kept within ±limit.
func Clamp(x, limit float32) float32 {
	if x > limit {
		return limit
	}
	if x < -limit {
		return -limit
	}
	return x
}

// Units returns the magnitude of x as the nearest whole number of units of 2**-20.
func Units(x float32) uint64 {
	return math.Float64bits(float64(Abs(x))+UnitMagic) - math.Float64bits(UnitMagic)
}

// Scale returns the power of two that keeps a sum of magnitudes over some rows just under 2**sumBits.
// Scaling by the sum, not by the largest row, keeps one outlier from coarsening all the others.
func Scale(units uint64, rows, sumBits int) float32 {
	exponent := sumBits + unitBits - bits.Len64(units+uint64(rows))
	return math.Float32frombits(uint32(127+exponent) << 23)
}

// The bits that sums may fill: rounding can add one more per row to a histogram's.
const (
	HistogramBits = 30
	LeafBits      = 61
)

// Round scales a row's derivatives, and rounds each up with the probability of its fraction.
func Round(g, h, gScale, hScale float32, draw uint32) Cell {
	round := func(scaled float32, chance uint32) int32 {
		return int32(math.Floor(float64(scaled + float32(float32(chance)/(1<<16)))))
	}
	return Cell{G: round(float32(g*gScale), draw>>16), H: round(float32(h*hScale), draw&0xffff)}
}

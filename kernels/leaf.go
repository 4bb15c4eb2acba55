package kernels

import "math"

// LeafSums are a leaf's gradients and hessians, each truncated at a far finer scale than a histogram's.
// So rounding can sway which split is chosen, but not what a leaf is worth.
type LeafSums struct{ G, H int64 }

// NewtonValue returns a leaf's value after one more Newton step on the regularised loss,
// given its summed derivatives at the value so far.
func (s *Settings) NewtonValue(value, g, h float64, damping float32, bounds Bounds) float64 {
	pull := g + float64(h*value)
	best := math.Copysign(max(math.Abs(pull)-s.L1, 0), pull) / max(h+s.L2, 1.0/(1<<unitBits))
	step := min(max(best-value, -s.MaxStep), s.MaxStep)
	return bounds.Clamp(value + float64(step*float64(damping)))
}

// Clamp returns the value, kept within the bounds. A zero comes back positive.
func (b Bounds) Clamp(value float64) float64 {
	value = min(max(value, float64(b.Low)), float64(b.High))
	if value == 0 {
		return 0
	}
	return value
}

// QuantileDigits is the number of bytes in a residual.
const QuantileDigits = 4

// A QuantileSearch finds a leaf's weighted residual quantile exactly, one byte of its key at a time.
type QuantileSearch struct {
	// Prefix holds the bytes found so far, and Rank the weight still to pass among keys that start so.
	Prefix uint32
	Rank   uint64
}

// Bucket returns the next byte of a residual's key, and whether the key starts with the prefix.
// Keys sort as their residuals do.
func (q *QuantileSearch) Bucket(residual float32, digit int) (bucket uint8, matches bool) {
	key := math.Float32bits(residual)
	key ^= uint32(int32(key)>>31) | 1<<31
	key >>= 24 - 8*digit
	return uint8(key), digit == 0 || key>>8 == q.Prefix
}

// Narrow takes the Units of weight in each bucket, and adds a byte to the prefix. Where the quantile
// falls between two rows, odd trees take the upper one, so that the ensemble leans neither way.
func (q *QuantileSearch) Narrow(buckets *[256]uint64, digit int, alpha float32, tree int) {
	if digit == 0 {
		total := uint64(0)
		for _, weight := range buckets {
			total += weight
		}
		*q = QuantileSearch{Rank: min(max(uint64(float64(total)*float64(alpha))+uint64(tree&1), 1), total)}
	}
	bucket := 0
	for ; buckets[bucket] < q.Rank; bucket++ {
		q.Rank -= buckets[bucket]
	}
	q.Prefix = q.Prefix<<8 | uint32(bucket)
}

// QuantileValue returns the value of a leaf whose search has found every byte.
func (s *Settings) QuantileValue(q QuantileSearch, bounds Bounds) float64 {
	if q.Rank == 0 { // the leaf has no weight
		return bounds.Clamp(0)
	}
	residual := math.Float32frombits(q.Prefix ^ (uint32(int32(^q.Prefix)>>31) | 1<<31))
	return bounds.Clamp(min(max(float64(residual), -s.MaxStep), s.MaxStep))
}

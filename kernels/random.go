package kernels

// Randomness has no generator state: each draw is a hash of what it is for, so order never matters.

// Hash mixes its keys into 64 random bits.
func Hash(keys ...uint64) uint64 {
	h := uint64(len(keys))
	for _, key := range keys {
		h = (h ^ key) + 0x9e3779b97f4a7c15
		h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
		h = (h ^ h>>27) * 0x94d049bb133111eb
		h ^= h >> 31
	}
	return h
}

// A Stream is a sequence of 32-bit draws that can be read in any order.
type Stream uint32

// A Purpose keeps a tree's streams apart.
type Purpose uint32

// The purposes.
const (
	ForRounding Purpose = iota
	ForRows
	ForTreeColumns
	ForLevelColumns
	ForNodeColumns
	ForNoise
	ForDropout
)

// The multipliers of Stream.Draw, which its assembly twin shares.
const (
	DrawStride = 0x9e3779b9
	DrawMix1   = 0x7feb352d
	DrawMix2   = 0x846ca68b
)

// NewStream returns the stream that a tree uses for one purpose.
func NewStream(seed uint32, tree int, purpose Purpose) Stream {
	return Stream(seed).Fork(int(purpose)).Fork(tree)
}

// Fork returns the i-th of the independent streams below s.
func (s Stream) Fork(i int) Stream { return Stream(s.Draw(i + 1)) }

// Draw returns the stream's i-th 32 bits.
func (s Stream) Draw(i int) uint32 {
	x := uint32(s) + uint32(i)*DrawStride
	x = (x ^ x>>16) * DrawMix1
	x = (x ^ x>>15) * DrawMix2
	return x ^ x>>16
}

// Uniform returns the i-th draw as a number strictly between 0 and 1.
func (s Stream) Uniform(i int) float32 { return float32(s.Draw(i)>>8|1) / (1 << 24) }

// Normal returns the i-th draw as a bell-shaped number with mean 0 and variance 1.
func (s Stream) Normal(i int) float32 {
	x := s.Draw(i)
	return float32(int32(x&255+x>>8&255+x>>16&255+x>>24)-510) / 147.8
}

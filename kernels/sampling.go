package kernels

import "math/bits"

// MVS, minimal variance sampling, keeps a row with probability size/threshold, where its size is the
// magnitude of its gradients plus a floor. The threshold is fitted on a few rows, by filling.
const (
	MVSProbes = 1024
	MVSPasses = 5
)

// MVSFloor returns what is added to each row's size: a quarter of the mean, which bounds the weights.
func MVSFloor(tree []Magnitudes, rows int) float32 {
	sum := 0.0
	for _, m := range tree {
		sum += float64(m.G + uint64(rows))
	}
	return float32(sum / float64(rows) / (4 << unitBits))
}

// MVSProbe returns the i-th row on which the threshold is fitted.
func MVSProbe(rows Stream, i, trainRows int) int {
	return int(rows.Fork(0).Draw(i) % uint32(trainRows))
}

// MVSThreshold returns the threshold at which the probes' probabilities add up to the subsample.
func MVSThreshold(sizes *[MVSProbes]float32, subsample float32) float32 {
	threshold := float32(1 << 40)
	for range MVSPasses {
		var certain, rest uint64
		for _, size := range sizes {
			if size >= threshold {
				certain++
			} else {
				rest += Units(size)
			}
		}
		if left := float32(subsample*MVSProbes) - float32(certain); left > 0 {
			threshold = float32(rest) / (1 << unitBits) / left
		}
	}
	return threshold
}

// RowWeight returns what a row's derivatives are multiplied by in the split search; 0 leaves it out.
// Only MVS reads the size and threshold.
func (s *Settings) RowWeight(uniform, size, threshold float32) float32 {
	switch {
	case s.Bootstrap == Bayesian:
		return Exp32(s.Temperature * Log32(-Log32(uniform)))
	case s.Bootstrap == Bernoulli && uniform < s.Subsample:
		return 1
	case s.Bootstrap == MVS && uniform*threshold < size:
		return max(threshold/size, 1)
	}
	return 0
}

// Rank returns the place of i in the stream's shuffle of the numbers below n.
func (s Stream) Rank(i, n int) int {
	width := bits.Len32(uint32(n))
	mask, x := uint32(1)<<width-1, uint32(i)
	for { // each round is one to one, so walking on from a number past n ends below it
		for round := range 3 {
			key := s.Draw(round)
			x = (x*(key>>16|1) + key) & mask
			x ^= x >> ((width + 1) / 2)
		}
		if x < uint32(n) {
			return int(x)
		}
	}
}

// A Site is the place in the ensemble where a split is sought.
type Site struct {
	Tree, Step, Leaf int
	// Level is the leaf's depth, or the step in a symmetric tree.
	Level int
}

// Sampled reports whether a column is among those drawn for a site's tree, level and leaf.
func (p *Plan) Sampled(column int, at Site) bool {
	if p.TreeColumns < len(p.Columns) {
		column = NewStream(p.Seed, at.Tree, ForTreeColumns).Rank(column, len(p.Columns))
	}
	if column < p.TreeColumns && p.LevelColumns < p.TreeColumns {
		column = NewStream(p.Seed, at.Tree, ForLevelColumns).Fork(at.Level).Rank(column, p.TreeColumns)
	}
	if column < p.LevelColumns && p.NodeColumns < p.LevelColumns {
		column = NewStream(p.Seed, at.Tree, ForNodeColumns).Fork(at.Step).Fork(at.Leaf).Rank(column, p.LevelColumns)
	}
	return column < p.NodeColumns
}

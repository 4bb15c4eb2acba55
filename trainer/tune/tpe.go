package tune

import (
	"math"
	"slices"

	"podium/kernels"
)

const (
	// Until startupTrials have been ranked, TPE draws at random.
	startupTrials = 8
	tpeCandidates = 32
	mostGood      = 25
	// switchChance is how often a draw near a point takes a listed value afresh.
	switchChance = 0.7
)

// propose is the tree-structured Parzen estimator. It draws candidates near the best fifth of the ranked trials, and
// returns the untried one that is likeliest among those, relative to the rest.
func (s Space) propose(ranked []Trial, random *draws) map[string]any {
	if len(ranked) < startupTrials {
		return s.at(mixture{space: s}.draw(random))
	}
	points := make([][]float64, len(ranked))
	for i, trial := range ranked {
		points[i] = s.positions(trial.Params)
	}
	cut := min((len(points)+4)/5, mostGood)
	// The kernels narrow as points gather, and the more slowly the more dimensions there are.
	width := 0.2 * kernels.Exp(-kernels.Log(float64(len(points)))/float64(len(s)+4))
	good, rest := mixture{s, points[:cut], width}, mixture{s, points[cut:], width}

	var best map[string]any
	bestRatio := -1.0
	for range tpeCandidates {
		candidate := s.at(good.draw(random))
		point, ratio := s.positions(candidate), 0.0
		if !slices.ContainsFunc(points, func(tried []float64) bool { return slices.Equal(tried, point) }) {
			ratio = good.density(point) / rest.density(point)
		}
		if ratio > bestRatio {
			best, bestRatio = candidate, ratio
		}
	}
	return best
}

// A mixture is a density over positions: a kernel around each point, and one that is flat.
// Kernels are reflected at 0 and 1, so that each keeps its whole mass.
type mixture struct {
	space  Space
	points [][]float64
	width  float64
}

func (m mixture) draw(random *draws) []float64 {
	chosen := int(random.uniform() * float64(len(m.points)+1))
	positions := make([]float64, len(m.space))
	for i, d := range m.space {
		switch {
		case chosen == len(m.points), d.listed() && random.uniform() < switchChance:
			positions[i] = random.uniform()
		case d.listed():
			positions[i] = m.points[chosen][i]
		default:
			moved := math.Abs(m.points[chosen][i] + float64(m.width*random.normal()))
			positions[i] = 1 - math.Abs(1-moved)
		}
	}
	return positions
}

func (m mixture) density(point []float64) float64 {
	sum := 1.0
	for _, centre := range m.points {
		product := 1.0
		for i, d := range m.space {
			product = float64(product * m.kernel(d, point[i], centre[i]))
		}
		sum += product
	}
	return sum / float64(len(m.points)+1)
}

func (m mixture) kernel(d Dimension, x, centre float64) float64 {
	if !d.listed() {
		bell := func(distance float64) float64 {
			return kernels.Exp(-distance*distance/(2*m.width*m.width)) / (m.width * math.Sqrt2 * math.SqrtPi)
		}
		return bell(x-centre) + bell(x+centre) + bell(2-x-centre)
	}
	if x != centre {
		return switchChance
	}
	return switchChance + float64((1-switchChance)*float64(len(d.Values)))
}

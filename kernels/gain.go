package kernels

import "math"

// Rules are the settings of the split search, in the units of one tree's rounded derivatives.
type Rules struct {
	GScale, HScale float32
	L1, L2         float32
	MinHessian     float32
	MinGain        float32
	// Noise and Pull size what random_strength adds to the root of a gain: see Luck.
	Noise, Pull float32
	MinRows     int32
}

// NewRules returns a tree's rules, given the magnitudes of its outputs after sampling.
func (p *Plan) NewRules(tree []Magnitudes, round int) Rules {
	var largest Magnitudes
	var gSum, hSum float64
	for _, m := range tree {
		largest = Magnitudes{max(largest.G, m.G), max(largest.H, m.H)}
		gSum += float64(m.G)
		hSum += float64(m.H + 1)
	}
	r := Rules{
		GScale:  Scale(largest.G, p.TrainRows, HistogramBits),
		HScale:  Scale(largest.H, p.TrainRows, HistogramBits),
		MinRows: int32(p.MinRows),
	}
	g, h := float64(r.GScale), float64(r.HScale)
	const huge = 1 << 100
	r.L1 = float32(min(p.L1*g, huge))
	r.L2 = float32(min(max(p.L2*h, 1), huge))
	r.MinHessian = float32(min(max(p.MinHessian*h, 1), huge))
	r.MinGain = float32(min(p.MinGain*g*g/h, huge))
	// A split on pure noise gains about (mean |gradient|)² / mean hessian.
	unit := float32(min(p.RandomStrength*gSum*g/math.Sqrt(float64(p.TrainRows)*hSum*h*(1<<unitBits)), huge))
	// The first rounds, until the learning rates add up to ln(rows), have strong signals and take more noise.
	early := 1 / (1 + Exp32(float32(float32(round)*float32(p.LearningRate))-Log32(float32(p.TrainRows))))
	r.Noise, r.Pull = unit*(float32(1.6*early)+0.4), unit*5
	return r
}

// Bounds are the least and the most that monotone constraints let a leaf's value be.
type Bounds struct{ Low, High float32 }

// Unbounded are the root's bounds.
var Unbounded = Bounds{-math.MaxFloat32, math.MaxFloat32}

func (r *Rules) shrunk(g int32) float32 {
	if size := Abs(float32(g)) - r.L1; size > 0 {
		return size
	}
	return 0
}

// term returns twice the loss that the best value for a set of rows saves.
func (r *Rules) term(g, h int32) float32 {
	size := r.shrunk(g)
	return size * size / (float32(h) + r.L2)
}

func (r *Rules) value(g, h int32, bounds Bounds) float32 {
	value := r.shrunk(g) / (float32(h) + r.L2) * (r.HScale / r.GScale)
	if g < 0 {
		value = -value
	}
	return min(max(value, bounds.Low), bounds.High)
}

// Gain returns what a leaf gains when the rows inside a candidate part from the others, or 0 if the
// rules forbid it. Both slices hold a cell per plane. Under a monotone constraint, middle is the
// bound between the two children.
func (r *Rules) Gain(inside, total []Cell, monotone int, bounds Bounds) (gain, middle float32) {
	if r.MinRows > 1 {
		last := len(total) - 1
		if inside[last].H < r.MinRows || total[last].H-inside[last].H < r.MinRows {
			return 0, 0
		}
		total = total[:last]
	}
	var children, parent, insideHessian, outsideHessian float32
	for k, all := range total {
		in := inside[k]
		children += r.term(in.G, in.H) + r.term(all.G-in.G, all.H-in.H)
		parent += r.term(all.G, all.H)
		insideHessian += float32(in.H)
		outsideHessian += float32(all.H - in.H)
	}
	gain = children - parent
	if insideHessian < r.MinHessian || outsideHessian < r.MinHessian || gain <= r.MinGain {
		return 0, 0
	}
	if monotone != 0 {
		in, all := inside[0], total[0]
		low, high := r.value(in.G, in.H, bounds), r.value(all.G-in.G, all.H-in.H, bounds)
		if (high-low)*float32(monotone) <= 0 {
			return 0, 0
		}
		middle = (low + high) * 0.5
	}
	return gain, middle
}

// TrueGain converts a gain to the units of the target.
func (r *Rules) TrueGain(gain float32) float32 { return gain / r.GScale * r.HScale / r.GScale }

// Luck is what chance does for a column at one site. Its bonus varies the columns that trees use.
// The bonus falls with the distance from a random bin, so that thresholds vary too where the
// data barely prefer one, and their average over the trees is a smooth curve and not a step.
type Luck struct{ Bonus, Slope, Favourite float32 }

// Luck returns a column's luck at a site.
func (p *Plan) Luck(r *Rules, c int, at Site) Luck {
	column, stream := &p.Columns[c], NewStream(p.Seed, at.Tree, ForNoise).Fork(at.Step).Fork(at.Leaf)
	luck := Luck{Bonus: float32(r.Noise*(stream.Normal(2*c)+4)) + r.Pull}
	if !column.OneHot {
		luck.Slope, luck.Favourite = r.Pull/float32(column.Bins), float32(stream.Draw(2*c+1)%uint32(max(column.Bins-1, 1)))
	}
	return luck
}

// Merit returns the score by which candidates compete. Only those with a positive gain and merit do.
func (l Luck) Merit(gain, worth float32, bin int) float32 {
	return float32(float32(math.Sqrt(float64(gain)))*worth) + (l.Bonus - float32(l.Slope*Abs(float32(bin)-l.Favourite)))
}

// A Candidate packs a merit and a split so that the best one is the largest number.
// Ties go to the lowest column, then to missing values low, then to the lowest bin. Zero is none.
type Candidate uint64

const candidateBits = 33

// NewCandidate returns the candidate whose inside ends at a bin; low is 1 to leave out missing values.
func NewCandidate(merit float32, column, low, bin int) Candidate {
	place := uint64(column)<<17 | uint64(low)<<16 | uint64(bin)
	return Candidate(uint64(math.Float32bits(merit))<<candidateBits | (1<<candidateBits - 1 - place))
}

// Place returns what NewCandidate was given.
func (c Candidate) Place() (column, low, bin int) {
	place := ^uint64(c) & (1<<candidateBits - 1)
	return int(place >> 17), int(place >> 16 & 1), int(place & 0xffff)
}

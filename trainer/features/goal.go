package features

import (
	"cmp"
	"math"
	"slices"

	"podium/kernels"
	"podium/kernels/parallel"
)

// mostOutputs bounds the classes that get statistics of their own.
const mostOutputs = 16

// A goal is the target as features learn it, for the training rows.
type goal struct {
	// outputs holds whether each row is of a class, commonest classes first, or the standardised value.
	outputs [][]float32
	means   []float32
	// classes holds each output's class, and is nil for regression.
	classes []int
	// orders are random orders of the training rows, in which statistics are gathered: one for each prior.
	orders [][]int32
	order  []int32 // the first of them
}

func newGoal(lesson *Lesson) *goal {
	values := Pick(lesson.Target, lesson.Train)
	g := &goal{orders: make([][]int32, max(len(lesson.Params.CtrPriors), 1))}
	parallel.For(lesson.Threads, len(g.orders), func(i int) {
		g.orders[i] = shuffled(len(values), kernels.Hash(uint64(lesson.Params.RandomSeed), uint64(i)))
	})
	g.order = g.orders[0]
	if lesson.Classes == 0 {
		g.outputs, g.means = [][]float32{standardised(values)}, []float32{0}
		return g
	}
	counts := make([]int, lesson.Classes)
	for _, class := range values {
		counts[int(class)]++
	}
	g.classes = []int{1}
	if lesson.Classes > 2 {
		g.classes = largest(counts, mostOutputs)
	}
	for _, class := range g.classes {
		output := make([]float32, len(values))
		for i, value := range values {
			output[i] = float32(oneIf(int(value) == class))
		}
		g.outputs, g.means = append(g.outputs, output), append(g.means, float32(counts[class]+1)/float32(len(values)+2))
	}
	return g
}

// largest returns the places of the n largest values, the first of equals first.
func largest[T cmp.Ordered](values []T, n int) []int {
	places := make([]int, len(values))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return places[:min(n, len(places))]
}

func shuffled(n int, seed uint64) []int32 {
	order := Sequence(n)
	for i := n - 1; i > 0; i-- {
		j := kernels.Hash(seed, uint64(i)) % uint64(i+1)
		order[i], order[j] = order[j], order[i]
	}
	return order
}

// newRamp returns the ramp that clips the values' tails, so that no outlier swamps a mean, and standardises the rest.
func newRamp(values []float64, tail float64) Ramp {
	const probes = 1 << 14
	var sample []float64
	for i := 0; i < len(values); i += len(values)/probes + 1 {
		if math.Abs(values[i]) < 1e150 {
			sample = append(sample, values[i])
		}
	}
	if len(sample) == 0 {
		return Ramp{}
	}
	slices.Sort(sample)
	cut := int(tail * float64(len(sample)))
	if sample[cut] == sample[len(sample)-1-cut] {
		cut = 0
	}
	r := Ramp{Low: sample[cut], High: sample[len(sample)-1-cut]}
	for i, value := range sample {
		sample[i] = min(max(value, r.Low), r.High)
		r.Mean += sample[i] / float64(len(sample))
	}
	squares := 0.0
	for _, value := range sample {
		squares += float64((value - r.Mean) * (value - r.Mean))
	}
	if squares > 0 {
		r.Scale = 1 / math.Sqrt(squares/float64(len(sample)))
	}
	return r
}

func (r *Ramp) at(value float64) float32 {
	return float32((min(max(value, r.Low), r.High) - r.Mean) * r.Scale)
}

func standardised(values []float64) []float32 {
	ramp, scaled := newRamp(values, 0.003), make([]float32, len(values))
	for i, value := range values {
		scaled[i] = ramp.at(value)
	}
	return scaled
}

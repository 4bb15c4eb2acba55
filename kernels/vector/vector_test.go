package vector

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"podium/kernels"
)

// An input draws the same slices for both twins, at odd alignments and with guards after them.
type input struct {
	*rand.Rand
	all []any
}

func drawn[T any](in *input, n int, draw func() T) []T {
	whole := make([]T, n+2*Lanes)
	for i := range whole {
		whole[i] = draw()
	}
	in.all = append(in.all, whole)
	return whole[1+in.IntN(Lanes):][:n]
}

func (in *input) floats(n int) []float32 {
	return drawn(in, n, func() float32 { return float32(in.NormFloat64()) })
}

// steps are floats with many ties.
func (in *input) steps(n int) []float32 {
	return drawn(in, n, func() float32 { return float32(in.IntN(20)) })
}

func (in *input) places(n, below int) []int32 {
	return drawn(in, n, func() int32 { return int32(in.IntN(below)) })
}

func (in *input) coarse(groups, words, width int) []uint32 {
	all := drawn(in, groups*words*width, func() uint32 { return in.Uint32() &^ 0x80008000 })
	for i := range all {
		if all[i] ^= in.Uint32() & 0x80008000; i/width%words < HeaderWords {
			all[i] = math.Float32bits(in.Float32())
		}
	}
	return all
}

var calls = map[string]func(l *Loops, in *input, n int){
	"Squared": func(l *Loops, in *input, n int) { in.floats(1)[0] = l.Squared(in.floats(n), in.floats(n)) },
	"SquaredToPanels": func(l *Loops, in *input, n int) {
		l.SquaredToPanels(in.floats(3*Lanes), in.floats(n), in.floats(3*Lanes*n))
	},
	"SquaredToBox": func(l *Loops, in *input, _ int) {
		in.floats(1)[0] = l.SquaredToBox((*Corner)(in.floats(16)), &Box{Corner(in.floats(16)), Corner(in.steps(16))})
	},
	"AddScaled": func(l *Loops, in *input, n int) { l.AddScaled(in.floats(n*Lanes), in.floats(n*Lanes), 0.3) },
	"Dots": func(l *Loops, in *input, n int) {
		l.Dots(in.floats(3*PanelPoints), in.places(n, 9), in.floats(n), in.floats(9*3*PanelPoints))
	},
	"FinishSparse": func(l *Loops, in *input, n int) {
		l.FinishSparse(in.floats(n*Lanes), in.floats(n*Lanes), in.floats(n*Lanes), 0.7)
	},
	"Cap":     func(l *Loops, in *input, n int) { in.floats(1)[0] = l.Cap(in.floats(n*Lanes), in.floats(n*Lanes)) },
	"Largest": func(l *Loops, in *input, n int) { l.Largest(in.steps(n), in.floats(n)) },
	"Round": func(l *Loops, in *input, n int) {
		l.Round(drawn(in, Padded(n, Lanes)/2, in.Uint32), in.floats(n), in.floats(n), 2000)
		l.Round(drawn(in, Padded(n, Lanes)/2, in.Uint32), in.steps(n), in.steps(n), 0.5)
	},
	"Bounds": func(l *Loops, in *input, n int) {
		words := HeaderWords + 1 + n
		l.Bounds(in.floats(2*RowsAtOnce*3*PanelPoints), in.coarse(5, words, 1), words, in.places(2*RowsAtOnce, 5), in.coarse(3, words, PanelPoints))
	},
	"FirstAtMost": func(l *Loops, in *input, n int) { in.floats(1)[0] = float32(l.FirstAtMost(in.steps(n), 0)) },
	"LeastTwo": func(l *Loops, in *input, n int) {
		width := Padded(n+1, Lanes)
		l.LeastTwo(drawn(in, 5, func() (zero Least) { return zero }), in.steps(5*width), width)
	},
	"Roots": func(l *Loops, in *input, n int) { l.Roots(in.steps(n * Lanes)) },
	"Pull": func(l *Loops, in *input, n int) {
		out := drawn(in, 2, func() (zero Force) { return zero })
		l.Pull(&out[0], in.steps(n), in.floats(n), in.floats(n), 0.1, -0.4)
		l.Pull(&out[1], in.steps(n), in.steps(n), slices.Repeat([]float32{2}, n), 3, 2)
	},
	"And": func(l *Loops, in *input, n int) {
		n *= BitsetWords
		l.And(drawn(in, n, in.Uint64), drawn(in, n, in.Uint64), drawn(in, n, in.Uint64))
	},
	"CountBoth": func(l *Loops, in *input, n int) {
		in.floats(1)[0] = float32(l.CountBoth(drawn(in, n*BitsetWords, in.Uint64), drawn(in, n*BitsetWords, in.Uint64)))
	},
}

func TestAssemblyEqualsPlainGo(t *testing.T) {
	if !kernels.SIMD() {
		t.Skip("no assembly here")
	}
	for field := range reflect.TypeFor[Loops]().Fields() {
		for n := range 70 {
			want, got := &input{Rand: rand.New(rand.NewPCG(1, uint64(n)))}, &input{Rand: rand.New(rand.NewPCG(1, uint64(n)))}
			calls[field.Name](&Plain, want, n)
			calls[field.Name](&simd, got, n)
			if !reflect.DeepEqual(got.all, want.all) {
				t.Errorf("%s differs at size %d", field.Name, n)
				break
			}
		}
	}
}

package kernels

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestExpAndLogAreAccurate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		x := random.Float64()*78 - 39
		narrow := float64(float32(x))
		for _, c := range []struct {
			name                 string
			got, want, tolerance float64
		}{
			{"Exp", Exp(17*x) / math.Exp(17*x), 1, 1e-15},
			{"Log", Log(math.Exp(x)), x, 1e-14},
			{"Exp32", float64(Exp32(float32(x))) / math.Exp(narrow), 1, 1e-6},
			{"Log32", float64(Log32(float32(math.Exp(x)))), x, 1e-5},
		} {
			if !(math.Abs(c.got-c.want) <= c.tolerance) {
				t.Fatalf("%s at %v: got %v, want %v", c.name, x, c.got, c.want)
			}
		}
	}
	if Exp(-1e9) != 0 || !math.IsInf(Exp(1e9), 1) || !math.IsInf(Log(0), -1) || !math.IsNaN(Log(-1)) || Exp(0) != 1 || Log(1) != 0 {
		t.Error("the ends of the range are wrong")
	}
}

func TestRoundingIsUnbiased(t *testing.T) {
	var sum Cell
	for i := range 100_000 {
		sum.Add(Round(-0.3, 1.1, 1, 2, Stream(5).Draw(i)))
	}
	if math.Abs(float64(sum.G)+30_000) > 500 || math.Abs(float64(sum.H)-220_000) > 500 {
		t.Errorf("sums are %+v", sum)
	}
}

func TestRankIsAShuffle(t *testing.T) {
	for _, n := range []int{1, 2, 3, 16, 100} {
		firsts := make([]int, n)
		for tree := range 200 * n {
			seen := make([]bool, n)
			for i := range n {
				rank := NewStream(1, tree, ForTreeColumns).Rank(i, n)
				if seen[rank] {
					t.Fatalf("rank %d of %d is given twice", rank, n)
				}
				if seen[rank] = true; rank == 0 {
					firsts[i]++
				}
			}
		}
		for i, count := range firsts {
			if count < 130 || count > 280 {
				t.Errorf("%d of %d comes first %d times, not about 200", i, n, count)
			}
		}
	}
}

func TestMVSKeepsItsShareWithoutBias(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var sizes [MVSProbes]float32
	for i := range sizes {
		sizes[i] = 0.25 + float32(random.ExpFloat64())
	}
	for _, share := range []float32{0.1, 0.5, 0.9} {
		settings, threshold := Settings{Bootstrap: MVS}, MVSThreshold(&sizes, share)
		const draws = 200 * MVSProbes
		var kept, weight float64
		for i := range draws {
			w := float64(settings.RowWeight(Stream(9).Uniform(i), sizes[i%MVSProbes], threshold))
			kept, weight = kept+min(w, 1), weight+w
		}
		if math.Abs(kept/draws-float64(share)) > 0.01 || math.Abs(weight/draws-1) > 0.03 {
			t.Errorf("share %v keeps %v with mean weight %v", share, kept/draws, weight/draws)
		}
	}
}

func TestCandidatesBreakTiesTowardsTheLowest(t *testing.T) {
	ranked := []Candidate{NewCandidate(2, 65535, 1, 65535), NewCandidate(1, 0, 0, 3), NewCandidate(1, 0, 0, 4), NewCandidate(1, 0, 1, 0), NewCandidate(1, 1, 0, 0), 0}
	for i := range ranked[1:] {
		if ranked[i] <= ranked[i+1] {
			t.Errorf("candidate %d does not beat the next", i)
		}
	}
	if column, low, bin := ranked[0].Place(); column != 65535 || low != 1 || bin != 65535 {
		t.Errorf("got %d, %d, %d", column, low, bin)
	}
}

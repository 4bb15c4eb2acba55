package leaderboard

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"podium/trainer/metric"
)

func lookup(t *testing.T, name string) metric.Metric {
	t.Helper()
	m, err := metric.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// noisyField has candidates that miss the truth by an error that they share, of variance 1, and by one of their own.
func noisyField(random *rand.Rand, m metric.Metric, rows int, ownErrors ...float64) Field {
	field := Field{Metric: m, Task: m.Tasks[0], Candidates: make([]Candidate, len(ownErrors))}
	for range rows {
		truth, shared := float64(random.IntN(2)), random.NormFloat64()
		field.Truth = append(field.Truth, truth)
		for i, size := range ownErrors {
			p := &field.Candidates[i].Predictions
			p.Width, p.Values = 1, append(p.Values, truth+shared+size*random.NormFloat64())
		}
	}
	return field
}

func TestIntervalsCoverTheTrueGainAtTheirStatedRate(t *testing.T) {
	const trials, rows, baselineError, candidateError = 400, 300, 0.7, 0.5
	// What a candidate scores on endless rows, higher being better.
	for name, merit := range map[string]func(spread float64) float64{
		"rmse": func(spread float64) float64 { return -spread },
		"auc":  func(spread float64) float64 { return distuv.UnitNormal.CDF(1 / (math.Sqrt2 * spread)) },
	} {
		truth := merit(math.Hypot(1, candidateError)) - merit(math.Hypot(1, baselineError))
		random, covered := rand.New(rand.NewPCG(1, 2)), 0.0
		for range trials {
			gains, err := noisyField(random, lookup(t, name), rows, baselineError, candidateError).Bootstrap(t.Context(), Sampling{Draws: 200})
			if err != nil {
				t.Fatal(err)
			}
			if gains[1].Low <= truth && truth <= gains[1].High {
				covered++
			}
		}
		// Three standard errors either side of 95%.
		rate := covered / trials
		if t.Logf("%s: %.4f", name, rate); math.Abs(rate-0.95) > 3*math.Sqrt(0.95*0.05/trials) {
			t.Errorf("%s: the intervals cover the truth in %.3f of the trials", name, rate)
		}
	}
}

func TestVerdictsFollowTheMetricsDirection(t *testing.T) {
	for _, name := range []string{"rmse", "auc"} {
		field := noisyField(rand.New(rand.NewPCG(3, 4)), lookup(t, name), 2000, 1, 0, 3)
		field.Candidates = append(field.Candidates, field.Candidates[0])
		gains, err := field.Bootstrap(t.Context(), Sampling{Draws: 200})
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range []string{"noise", "better", "worse", "noise"} {
			if gains[i].Verdict != want {
				t.Errorf("%s: candidate %d is %+v, want %s", name, i, gains[i], want)
			}
		}
	}
}

func TestThePairHedgesRatherThanRepeatsTheBest(t *testing.T) {
	field := Field{Metric: lookup(t, "rmse"), Task: metric.Regression, Truth: make([]float64, 2000)}
	random, errors := rand.New(rand.NewPCG(5, 6)), make([]float64, 2000)
	for i := range errors {
		errors[i] = random.NormFloat64()
	}
	// The third has errors like the best's, a little larger than even its near copy's, but on other rows.
	for i, scale := range []float64{1.001, 1, 1.02, 2} {
		values := slices.Clone(errors)
		for row := range values {
			values[row] *= scale
		}
		if i == 2 {
			slices.Reverse(values)
		}
		field.Candidates = append(field.Candidates, Candidate{Predictions: metric.Predictions{Width: 1, Values: values}})
	}
	shake, err := field.Shake(t.Context(), Sampling{Draws: 500}, 30, 300)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(shake.Pair, []int{1, 2}) || shake.PairScore >= shake.Outlooks[1].Score {
		t.Errorf("the pair is %v with %v, and the best alone has %v", shake.Pair, shake.PairScore, shake.Outlooks[1].Score)
	}
	if last := shake.Outlooks[3]; last.Private != (RankRange{4, 4, 4}) || last.Wins != 0 || shake.Outlooks[2].Private.Best != 1 || shake.Outlooks[2].Private.Worst != 3 {
		t.Errorf("the outlooks are %+v", shake.Outlooks)
	}
}

func TestRankCorrelationSharesTiedRanks(t *testing.T) {
	// The ranks are 1, 2.5, 2.5, 4 and 1, 3, 2, 4.
	if got := RankCorrelation([]float64{1, 5, 5, 90}, []float64{0.1, 0.3, 0.2, 0.4}); math.Abs(*got-math.Sqrt(0.9)) > 1e-12 {
		t.Errorf("got %v", *got)
	}
	if got := RankCorrelation([]float64{0.1, 0.1, 0.1}, []float64{1, 2, 3}); got != nil {
		t.Errorf("a constant has the correlation %v", *got)
	}
}

package blend

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"podium/trainer/metric"
)

var allMethods = []Method{Mean, RankMean, HillClimbing, NelderMead, Stacking}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// simulate makes five folds of rows whose truth follows from a hidden signal. Candidate i sees skills[i] of
// that signal, through noise of its own.
func simulate(seed uint64, task metric.Task, name string, rows int, skills ...float64) Problem {
	random := rand.New(rand.NewPCG(seed, 0))
	width := map[metric.Task]int{metric.Binary: 1, metric.Multiclass: 3, metric.Regression: 1}[task]
	problem := Problem{Task: task, Metric: must(metric.Lookup(name)), Folds: make([][]int32, 5), Candidates: len(skills)}
	decode := linkFor(Stacking, Problem{Task: task}).decode
	signal := make([]float64, rows*width)
	for cell := range signal {
		signal[cell] = 1.5 * random.NormFloat64()
	}
	for row := range rows {
		expected := slices.Clone(signal[row*width:][:width])
		decode(expected)
		truth, draw := 0, random.Float64()
		for ; truth < width && draw >= expected[truth]; truth++ {
			draw -= expected[truth]
		}
		problem.Truth = append(problem.Truth, map[metric.Task]float64{
			metric.Binary: float64(1 - truth), metric.Multiclass: float64(truth), metric.Regression: expected[0] + random.NormFloat64(),
		}[task])
		problem.Folds[row%5] = append(problem.Folds[row%5], int32(row))
	}
	problem.Load = func(candidate int) (metric.Predictions, error) {
		random := rand.New(rand.NewPCG(seed, uint64(1+candidate)))
		p := metric.Predictions{Width: width, Values: make([]float64, len(signal))}
		for cell := range p.Values {
			p.Values[cell] = skills[candidate]*signal[cell] + random.NormFloat64()
		}
		for row := range rows {
			decode(p.Row(row))
		}
		return p, nil
	}
	return problem
}

func fit(t testing.TB, method Method, problem Problem) (blend *Blend, score float64) {
	t.Helper()
	blend, err := Fit(t.Context(), method, problem)
	if err != nil {
		t.Fatal(err)
	}
	return blend, problem.score(problem.Truth, blend.HeldOut)
}

func TestEveryMethodBeatsItsCandidatesOnEveryTask(t *testing.T) {
	for task, names := range map[metric.Task][]string{
		metric.Binary: {"auc", "logloss", "f1"}, metric.Multiclass: {"logloss", "accuracy"}, metric.Regression: {"rmse", "mae"},
	} {
		for _, name := range names {
			problem := simulate(1, task, name, 1500, 1, 1, 1)
			for _, method := range allMethods {
				blend, score := fit(t, method, problem)
				if slices.ContainsFunc(blend.Scores, func(own float64) bool { return !problem.Metric.Better(score, own) }) {
					t.Errorf("%s on %s %s scores %v, and its candidates %v", method, task, name, score, blend.Scores)
				}
				if again := problem.score(problem.Truth, must(blend.Predict(1500, problem.Load))); again != blend.FittedScore {
					t.Errorf("%s on %s %s predicts its own rows with %v, but was fitted to %v", method, task, name, again, blend.FittedScore)
				}
			}
		}
	}
}

func TestPureNoiseReportsNoGain(t *testing.T) {
	const repeats, rows = 12, 400
	// The standard error of a mean of AUCs that are down to chance.
	chance := math.Sqrt(1.0 / (3 * rows * repeats))
	for _, method := range []Method{HillClimbing, NelderMead, Stacking} {
		var honest, flattered, besideSkill float64
		for seed := range uint64(repeats) {
			blend, score := fit(t, method, simulate(seed, metric.Binary, "auc", rows, make([]float64, 10)...))
			honest, flattered = honest+score/repeats, flattered+blend.FittedScore/repeats
			blend, score = fit(t, method, simulate(seed, metric.Binary, "auc", rows, 1, 0, 0, 0, 0, 0))
			besideSkill += (score - blend.Scores[0]) / repeats
		}
		t.Logf("%s: AUC %.4f held out, %.4f as fitted; %+.4f on a real model", method, honest, flattered, besideSkill)
		if honest > 0.5+2*chance || besideSkill > 0 {
			t.Errorf("%s gains from noise", method)
		}
		if flattered < 0.5+5*chance {
			t.Errorf("%s does not overfit, so the test shows nothing", method)
		}
	}
}

func TestAFoldsWeightsNeverSeeItsTruth(t *testing.T) {
	for _, task := range []metric.Task{metric.Binary, metric.Multiclass, metric.Regression} {
		for _, method := range []Method{HillClimbing, NelderMead, Stacking} {
			problem := simulate(2, task, metric.Default(task).Name, 300, 1, 0.7, 0.2)
			before, _ := fit(t, method, problem)
			for _, row := range problem.Folds[2] {
				problem.Truth[row] = 0
			}
			after, _ := fit(t, method, problem)
			if !reflect.DeepEqual(before.FoldWeights[2], after.FoldWeights[2]) || reflect.DeepEqual(before.Weights, after.Weights) {
				t.Errorf("%s on %s: a fold's truth must change the final weights and not its own", method, task)
			}
		}
	}
}

func TestKnownWeightsAreFoundFarFromZero(t *testing.T) {
	problem := simulate(3, metric.Regression, "rmse", 500, 0, 0, 0)
	near := problem.Load
	problem.Load = func(candidate int) (metric.Predictions, error) {
		p := must(near(candidate))
		each(func(value float64) float64 { return value + 1e9 })(p.Values)
		return p, nil
	}
	a, b := must(problem.Load(0)), must(problem.Load(2))
	for row := range problem.Truth {
		problem.Truth[row] = 0.7*a.Values[row] + 0.3*b.Values[row]
	}
	for _, method := range []Method{HillClimbing, NelderMead, Stacking} {
		blend, score := fit(t, method, problem)
		if w := blend.Weights.Of; math.Abs(w[0]-0.7)+math.Abs(w[1])+math.Abs(w[2]-0.3) > 0.02 || score > 0.02 {
			t.Errorf("%s found %v, with RMSE %v", method, w, score)
		}
	}
}

func TestRankMeanOrdersByMeanRank(t *testing.T) {
	candidates := [][]float64{{0.1, 0.2, 0.3, 0.9}, {0.5, 0.5, 0.7, 0.1}}
	problem := Problem{Task: metric.Binary, Metric: metric.Default(metric.Binary), Truth: []float64{0, 0, 1, 1}, Folds: [][]int32{{0, 1, 2, 3}}, Candidates: 2}
	problem.Load = func(i int) (metric.Predictions, error) {
		return metric.Predictions{Width: 1, Values: slices.Clone(candidates[i])}, nil
	}
	// The mean ranks are 0.75, 1.25, 2.5 and 1.5, on the distribution 0.1, 0.35, 0.4, 0.8.
	blend, _ := fit(t, RankMean, problem)
	if want := []float64{0.2875, 0.3625, 0.6, 0.375}; !slices.EqualFunc(blend.HeldOut.Values, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("got %v, want %v", blend.HeldOut.Values, want)
	}
	if _, err := Fit(t.Context(), Stacking, problem); err == nil || !strings.Contains(err.Error(), "two folds") {
		t.Errorf("stacking on one fold gave %v", err)
	}
}

func TestBinnedAUCIsCloseEvenWhereProbabilitiesCrowd(t *testing.T) {
	problem := simulate(4, metric.Binary, "auc", binnedRows, 1)
	for _, squeeze := range []func(float64) float64{
		func(p float64) float64 { return p }, func(p float64) float64 { return p / 1000 }, func(p float64) float64 { return 0.999 + p/1000 }, math.Round,
	} {
		p := must(problem.Load(0))
		each(squeeze)(p.Values)
		if binned, exact := binnedAUC(problem.Truth, p.Values), problem.score(problem.Truth, p); math.Abs(binned-exact) > 1e-5 {
			t.Errorf("got %v, want %v", binned, exact)
		}
	}
}

func TestCancellingStopsAFit(t *testing.T) {
	for _, method := range allMethods {
		ctx, cancel := context.WithCancel(t.Context())
		problem := simulate(5, metric.Binary, "auc", 100, 1, 1)
		problem.Progress = func(float64) { cancel() }
		if _, err := Fit(ctx, method, problem); !errors.Is(err, context.Canceled) {
			t.Errorf("%s gave %v", method, err)
		}
	}
}

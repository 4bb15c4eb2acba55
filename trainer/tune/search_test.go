package tune

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"podium/trainer/params"
)

const testFolds = 5

func complete(t *testing.T, space Space) Space {
	t.Helper()
	space, err := space.Complete()
	if err != nil {
		t.Fatal(err)
	}
	return space
}

func bowlSearch(t *testing.T, method Method, seed uint32) Search {
	space := complete(t, Space{{Name: "depth", Min: new(5.0), Max: new(10.0)}, {Name: "l2_leaf_reg"}, {Name: "grow_policy"}, {Name: "rsm"}})
	return Search{Method: method, Space: space, Seed: seed, Window: 4, Prune: true}
}

// bowl is least at depth 7, l2_leaf_reg 10 and Depthwise. It depends most on depth, and not on rsm.
func bowl(point map[string]any) float64 {
	depth, penalty := point["depth"].(float64)-7, math.Log10(point["l2_leaf_reg"].(float64))-1
	loss := depth*depth + penalty*penalty
	if point["grow_policy"] != params.Depthwise {
		loss++
	}
	return loss
}

// simulate runs a search on some workers, whose folds end in a random order.
func simulate(s Search, count, workers int, order *rand.Rand) (trials []Trial) {
	for {
		running := where(trials, func(t Trial) bool { return t.State == Running })
		if next, ready := s.Next(trials); ready && len(trials) < count && len(running) < workers {
			trials = append(trials, next)
			continue
		}
		if len(running) == 0 {
			return trials
		}
		trial := &trials[running[order.IntN(len(running))].Number-1]
		for range 1 + order.IntN(testFolds-len(trial.FoldScores)) {
			trial.FoldScores = append(trial.FoldScores, s.loss(bowl(trial.Params)+float64(len(trial.FoldScores))))
		}
		if folds := s.PrunesAfter(trial.Number, trial.FoldScores, testFolds, trials); folds > 0 {
			trial.State, trial.FoldScores = Pruned, trial.FoldScores[:folds]
		} else if len(trial.FoldScores) == testFolds {
			trial.State, trial.Score = Complete, new(mean(trial.FoldScores))
		}
	}
}

func order(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func TestASearchRepeatsOnAnyNumberOfWorkers(t *testing.T) {
	for _, method := range []Method{Grid, Random, TPE} {
		search := bowlSearch(t, method, 1)
		alone := simulate(search, 80, 1, order(0))
		if pruned := len(where(alone, func(t Trial) bool { return t.State == Pruned })); pruned < 3 || pruned > 70 {
			t.Errorf("%s pruned %d of 80 trials", method, pruned)
		}
		for workers := 2; workers < 9; workers++ {
			if !reflect.DeepEqual(simulate(search, 80, workers, order(uint64(workers))), alone) {
				t.Errorf("%s differs on %d workers", method, workers)
			}
		}
		if other := simulate(bowlSearch(t, method, 2), 80, 1, order(0)); reflect.DeepEqual(other, alone) != (method == Grid) {
			t.Errorf("%s: only a grid should ignore the seed", method)
		}
	}
}

func TestTPEBeatsRandomSearchEitherWayUp(t *testing.T) {
	for _, higher := range []bool{false, true} {
		regret := map[Method]float64{}
		for _, method := range []Method{Random, TPE} {
			for seed := range uint32(20) {
				search := bowlSearch(t, method, seed)
				search.HigherIsBetter = higher
				regret[method] += bowl(search.Best(simulate(search, 50, 4, order(0))).Params)
			}
		}
		if regret[TPE] > regret[Random]/3 {
			t.Errorf("higher is better %v: the regrets are %v", higher, regret)
		}
	}
}

func TestImportancesFindWhatMatters(t *testing.T) {
	search := bowlSearch(t, Random, 3)
	trials := simulate(search, 100, 4, order(0))
	found := search.Importances(trials)
	if first, last := found[0], found[3]; first.Name != "depth" || first.Share < 0.5 || last.Name != "rsm" || last.Share > 0.02 {
		t.Errorf("got %v", found)
	}
	if early := search.Importances(trials[:4]); early != nil {
		t.Errorf("four trials cannot tell, but gave %v", early)
	}
}

func TestAGridHasEachPointOnce(t *testing.T) {
	space := complete(t, Space{{Name: "depth", Min: new(4.0), Max: new(5.0), Steps: 4}, {Name: "l2_leaf_reg", Steps: 4}})
	var points []string
	for number := range space.GridSize() {
		point := space.gridPoint(number)
		points = append(points, fmt.Sprint(point["depth"], point["l2_leaf_reg"]))
	}
	if want := []string{"4 0.1", "4 1", "4 10", "4 100", "5 0.1", "5 1", "5 10", "5 100"}; !slices.Equal(points, want) {
		t.Errorf("got %q", points)
	}
}

func TestEveryUsualRangeGivesValidValues(t *testing.T) {
	for _, definition := range params.Table() {
		if definition.Tuning == nil {
			continue
		}
		space := complete(t, Space{{Name: definition.Name}})
		for _, position := range []float64{0, 0.37, 1} {
			if _, err := params.Parse(space.at([]float64{position})); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestBadSpacesAreRefused(t *testing.T) {
	for cause, space := range map[string]Space{
		"needs a parameter":  {},
		"no parameter":       {{Name: "dept"}},
		"twice":              {{Name: "depth"}, {Name: "depth"}},
		"a max above":        {{Name: "rsm", Min: new(0.5)}},
		"above 0":            {{Name: "l1_leaf_reg", Min: new(0.0), Max: new(1.0), Log: true}},
		"whole numbers":      {{Name: "depth", Min: new(1.5), Max: new(4.0)}},
		"not a number":       {{Name: "refit", Min: new(0.0), Max: new(1.0)}},
		"values and a range": {{Name: "rsm", Values: []any{1}, Max: new(1.0)}},
		"no usual range":     {{Name: "max_drop"}},
	} {
		if _, err := space.Complete(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

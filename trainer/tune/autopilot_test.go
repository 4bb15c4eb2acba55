package tune

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"podium/trainer/metric"
	"podium/trainer/params"
)

const foundRecipe = "c = a + b"

// A machine is an imagined table and computer, on which deep trees and more rounds score better.
type machine struct {
	setup, perRound float64
	// rounds is where early stopping ends a run.
	rounds float64
}

func (m machine) run(step *Step, trials []Trial) (Cost, float64) {
	if step.Stage == Blend {
		return Cost{Seconds: m.setup / 20 * float64(len(step.Members))}, *Goal{}.Best(trials).Score * 1.0001
	}
	if step.Stage == Neighbors {
		return Cost{Seconds: m.setup}, 2
	}
	s, dearness := step.Params, 3.0
	if s["text_bigrams"] == false {
		dearness = 1
	}
	rounds, seeds := min(number(s, "iterations", ampleRounds), m.rounds), number(s, "seed_count", 1)
	cost := Cost{Setup: m.setup * dearness * seeds, Rounds: rounds * seeds}
	cost.Seconds = cost.Setup + cost.Rounds*m.perRound*dearness*math.Pow(1.25, levels(s)-6)
	score := 1 + 10/rounds + 0.01*math.Abs(levels(s)-8)
	if s["recipe"] == foundRecipe {
		score -= 0.001
	}
	return cost, score
}

// fly follows autopilot's plan as a server would, and returns the steps and the seconds that they took.
func fly(t *testing.T, pilot Autopilot, m machine) (trials []Trial, spent float64) {
	for step := pilot.Next(nil, 0); step != nil; step = pilot.Next(trials, spent) {
		if _, err := params.Parse(step.Params); err != nil {
			t.Fatalf("%s: %v", step.Title, err)
		}
		cost, score := m.run(step, trials)
		step.State, step.Cost, step.Score = Complete, cost, &score
		if step.Stage == Features {
			step.Score, step.Params = nil, settings{"recipe": foundRecipe}
		}
		if left := pilot.Deadline(step.Stage, trials) - spent; cost.Seconds > left {
			step.State, step.Score, cost.Seconds = Stopped, nil, left
		}
		trials, spent = append(trials, step.Trial), spent+cost.Seconds
	}
	return trials, spent
}

var amounts = Table{Task: metric.Regression, Rows: 50_000, Categoricals: 3, MeanTarget: 1, GreatestTarget: 100}

func TestAutopilotSizesItsRunsToAnySpeed(t *testing.T) {
	for slowness := 0.01; slowness < 150; slowness *= 1.7 {
		for _, rounds := range []float64{150, 1200, ampleRounds} {
			t.Run(fmt.Sprintf("%.2f %v", slowness, rounds), func(t *testing.T) {
				pilot := Autopilot{Table: amounts, Seconds: 300}
				trials, spent := fly(t, pilot, machine{setup: slowness, perRound: slowness / 100, rounds: rounds})
				result := pilot.Result(trials)
				if result == nil || spent > pilot.Seconds {
					t.Fatalf("after %.0f s the result is %v", spent, result)
				}
				if slowness < 50 && result.Number == 1 {
					t.Errorf("nothing better than the quick run came of %.0f s", spent)
				}
				if stopped := where(trials, func(t Trial) bool { return t.State == Stopped }); len(stopped) > 1 {
					t.Errorf("%d runs were too long: %v", len(stopped), stopped)
				}
			})
		}
	}
}

func TestAutopilotGoesThroughEveryStageAndEndsWhenNothingHelps(t *testing.T) {
	pilot := Autopilot{Table: amounts, Seconds: 3600}
	trials, spent := fly(t, pilot, machine{setup: 0.1, perRound: 0.001, rounds: 500})
	for _, stage := range []Stage{Timing, Portfolio, Tuning, Polish, Blend} {
		if len(inStages(trials, stage)) == 0 {
			t.Errorf("no step is of the stage %s", stage)
		}
	}
	if result := pilot.Result(trials); result.Stage != Blend || spent > pilot.Seconds/4 {
		t.Errorf("it took %.0f s, and chose %q", spent, result.Title)
	}
	if best := pilot.Best(trials); levels(best.Params) != 8 {
		t.Errorf("the best run has %v", best.Params)
	}
}

func TestAutopilotFinishesItsFirstRunEvenIfLate(t *testing.T) {
	pilot := Autopilot{Table: amounts, Seconds: 1}
	if trials, _ := fly(t, pilot, machine{setup: 10, perRound: 1, rounds: 500}); len(trials) != 1 || pilot.Result(trials) == nil {
		t.Errorf("got %v", trials)
	}
}

func TestOnlyAmountsGetPoissonLossAndALogTarget(t *testing.T) {
	signed := amounts
	signed.LeastTarget = -1
	for table, want := range map[Table]bool{amounts: true, signed: false, {Task: metric.Binary}: false} {
		trials, _ := fly(t, Autopilot{Table: table, Seconds: 300}, machine{setup: 0.1, perRound: 0.001, rounds: 500})
		if tried(trials, "Poisson loss") != want || tried(trials, "log target") != want {
			t.Errorf("%+v: want %v", table, want)
		}
	}
}

func TestAutopilotBuildsOnItsSearchAndBlendsNeighbors(t *testing.T) {
	small := amounts
	small.Rows = 5000
	trials, _ := fly(t, Autopilot{Table: small, Seconds: 300}, machine{setup: 0.1, perRound: 0.001, rounds: 150})
	if polished := inStages(trials, Polish); len(polished) == 0 || polished[0].Params["recipe"] != foundRecipe {
		t.Errorf("the best runs lack the features that were found: %v", polished)
	}
	if nearest := inStages(trials, Neighbors); len(nearest) != 1 || !slices.Contains(Autopilot{}.members(trials), nearest[0].Number) {
		t.Errorf("the blend lacks the neighbours: %v", nearest)
	}
}

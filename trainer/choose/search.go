package choose

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"podium/trainer/formula"
	"podium/trainer/metric"
	"podium/trainer/params"
	"podium/trainer/recipe"
)

// A Finding is what a feature search has kept.
type Finding struct {
	Recipe   string        `json:"recipe" doc:"The run's own recipe, followed by the features that were kept."`
	Features []KeptFeature `json:"features" doc:"Empty if no gain held."`
	Tried    int           `json:"tried" doc:"The number of candidates."`
	Metric   string        `json:"metric"`
	Before   float64       `json:"before" doc:"The score without them. On a large table the search's fits learn faster than the run's, and score a little worse."`
	After    float64       `json:"after" doc:"The score when each fold gets the features that the other folds chose and confirmed."`
}

// A KeptFeature is a line that a search has kept.
type KeptFeature struct {
	Name    string `json:"name"`
	Formula string `json:"formula"`
	Folds   int    `json:"folds" doc:"How many folds tried it, because the others chose it."`
}

// A round chooses from one family, so that the features that help are not dropped with others that harm.
type round struct {
	family
	most int
	// early chooses by the residuals of a short model, which show what trees are slow to learn.
	// Those of the best model so far show what they miss altogether.
	early bool
}

var (
	rounds     = []round{{arithmetic, 32, true}, {newCategories, 8, false}, {groupStatistics, 8, true}}
	shortModel = map[string]any{"iterations": 30, "learning_rate": 0.2, "early_stopping_rounds": 0, "seed_count": 1}
)

const (
	fewestFolds = 3
	// A round's gain must be so many standard errors.
	leastErrors = 2
)

// A standing is the features that have been accepted for one fold, and what its model then predicts.
type standing struct {
	features []candidate
	valid    metric.Predictions
	// losses has, for the features of the latest round, how much worse the fold scores with each shuffled.
	losses map[string]float64
}

type search struct {
	*Study
	schema   recipe.Schema
	ownText  string
	freeName string
	// names has each candidate's name in a recipe, and taken all names in lower case.
	names map[candidate]string
	taken map[string]bool
	tried map[candidate]bool
	log1p bool

	// parents has an entry for each fold, and a last one for all of them.
	parents   []parents
	standings []standing
	// early has each fold's predictions from the short model.
	early   []metric.Predictions
	finding Finding
	kept    []candidate
}

// CheckSearch refuses a run that a search cannot start from.
func CheckSearch(settings map[string]any, folds int) error {
	switch {
	case folds < fewestFolds:
		return fmt.Errorf("a feature search needs %d folds or more, so that some can test what others chose", fewestFolds)
	case settings["trainer"] == params.KNN:
		return errors.New("a feature search starts from a boosting run")
	}
	return nil
}

// Search looks for features that improve a run. Each fold is scored with what the other folds chose, and a round's
// features are kept if that gains clearly. A fold's score in the finding also leaves that verdict to the others.
func (s *Study) Search(ctx context.Context) (*Finding, error) {
	if err := CheckSearch(s.Settings, len(s.Splits)); err != nil {
		return nil, err
	}
	se, err := s.newSearch()
	if err != nil {
		return nil, err
	}
	share := 1 / float64(len(rounds)+1)
	if err := se.begin(ctx, share); err != nil {
		return nil, err
	}
	if se.finding.Before, err = se.score(se.standings); err != nil {
		return nil, err
	}
	for i, r := range rounds {
		if err := se.play(ctx, r, share*float64(i+1), share*float64(i+2)); err != nil {
			return nil, err
		}
	}
	se.finding.Recipe, se.finding.Tried, se.finding.After = se.text(se.kept), len(se.tried), se.finding.Before
	if len(se.kept) > 0 {
		se.finding.After, err = se.score(se.standings)
	}
	return &se.finding, err
}

func (s *Study) newSearch() (*search, error) {
	p, err := params.Parse(s.Settings)
	if err != nil {
		return nil, err
	}
	own, err := recipe.Parse(p.Recipe)
	if err != nil {
		return nil, err
	}
	se := &search{
		Study: s.hastened(p), schema: recipe.Schema{Kinds: recipe.KindsOf(s.Data.Table)}, ownText: p.Recipe, finding: Finding{Metric: s.Data.Metric.Name, Features: []KeptFeature{}},
		names: map[candidate]string{}, taken: map[string]bool{}, tried: map[candidate]bool{},
	}
	for _, name := range slices.Concat(s.Data.Table.Names(), own.Names()) {
		se.taken[strings.ToLower(name)] = true
	}
	se.freeName = se.nameOf(candidate{name: "candidate"})
	return se, nil
}

// hastened returns the study with fewer and larger steps, the more so the larger its table. Its fits still run until they
// stop gaining: fits that were cut short would favour features that only save rounds.
func (s *Study) hastened(p params.Params) *Study {
	const smallTable, mostHaste, steepestRate = 5000, 5, 0.3
	rate, iterations := s.Data.Pace(p)
	outputs := max(len(s.Data.Targets), len(s.Data.Classes)-1)
	haste := min(math.Sqrt(float64(s.Data.Table.Rows*outputs)/smallTable), mostHaste, steepestRate/rate)
	if haste <= 1 {
		return s
	}
	quick := *s
	quick.Settings = params.Overlaid(s.Settings, map[string]any{"learning_rate": rate * haste, "iterations": math.Ceil(float64(iterations) / haste)})
	return &quick
}

func (s *search) nameOf(c candidate) string {
	if s.names[c] == "" {
		name := c.name
		for number := 2; s.taken[strings.ToLower(name)]; number++ {
			name = fmt.Sprintf("%s_%d", c.name, number)
		}
		s.names[c], s.taken[strings.ToLower(name)] = name, true
	}
	return s.names[c]
}

func (s *search) text(features []candidate) string {
	text := s.ownText
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	for _, c := range features {
		text += formula.Quote(s.nameOf(c)) + " = " + c.formula + "\n"
	}
	return text
}

// begin fits the run as it is, and cut short. A fold's parents come from the model that has not trained on it.
func (s *search) begin(ctx context.Context, share float64) error {
	gains := make([]map[string]float64, len(s.Splits))
	s.standings = make([]standing, len(s.Splits))
	err := s.fitFolds(ctx, 0, share, unchanged, func(_ context.Context, f fold) error {
		s.standings[f.number].valid, gains[f.number] = f.Valid, map[string]float64{}
		for _, column := range f.Model.Importance() {
			gains[f.number][column.Column] = column.Gain
		}
		if f.number == 0 {
			s.log1p = f.Params.TargetTransform == params.Log1p
		}
		return nil
	})
	if err != nil {
		return err
	}
	total, distinct := map[string]float64{}, map[string]int{}
	for _, own := range gains {
		for name, gain := range own {
			total[name] += gain
		}
	}
	for _, own := range append(gains, total) {
		s.parents = append(s.parents, parentsOf(s.Data.Table, own, distinct))
	}
	s.early = make([]metric.Predictions, len(s.Splits))
	return s.fitFolds(ctx, share, share, func(int) map[string]any { return shortModel }, func(_ context.Context, f fold) error {
		s.early[f.number] = f.Valid
		return nil
	})
}

func (s *search) score(standings []standing) (float64, error) {
	scored, err := s.Data.OutOfFold(s.Splits, predictionsOf(standings))
	if err == nil && (math.IsNaN(scored.Score) || math.IsInf(scored.Score, 0)) {
		err = fmt.Errorf("%s is not defined for the run's predictions", s.Data.Metric.Name)
	}
	return scored.Score, err
}

func predictionsOf(standings []standing) (valid []metric.Predictions) {
	for _, standing := range standings {
		valid = append(valid, standing.valid)
	}
	return valid
}

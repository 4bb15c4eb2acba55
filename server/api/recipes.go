package api

import (
	"podium/trainer/folds"
	"podium/trainer/formula"
	"podium/trainer/recipe"
)

// NewRecipe is a recipe to save. It may have mistakes, as a draft does.
type NewRecipe struct {
	Name string `json:"name"`
	Text string `json:"text" maxLength:"100000" pattern:"^[^\\x00]*$" patternDescription:"text without NUL"`
}

// A RunToStudy describes a run that need not exist.
type RunToStudy struct {
	Params     map[string]any `json:"params,omitempty" doc:"The run's parameters, its recipe among them."`
	FoldScheme string         `json:"fold_scheme,omitempty" doc:"A fold scheme's name. The default is the competition's first."`
}

// NewFeatureSearch asks for features that improve a run.
type NewFeatureSearch struct {
	RunToStudy
	OnDevice
}

// RecipeText is a recipe to look at.
type RecipeText struct {
	Text string `json:"text"`
}

// A RecipeCheck is what shows of a recipe without the rows.
type RecipeCheck struct {
	Mistake *formula.Mistake `json:"mistake,omitempty" doc:"The first one, if there is any."`
	Columns []string         `json:"columns" doc:"The columns that the recipe makes."`
	Runs    []int64          `json:"runs" doc:"The runs whose predictions it reads, which a run with it must list in feature_runs."`
}

// A RecipePreview shows a recipe's columns for the first rows of train, as the first fold has them.
type RecipePreview struct {
	Mistake *formula.Mistake       `json:"mistake,omitempty" doc:"One that only the rows show."`
	Columns []recipe.PreviewColumn `json:"columns"`
}

// NewAdjustment asks for a run whose predictions are a formula of another's.
type NewAdjustment struct {
	Name    string `json:"name,omitempty"`
	Formula string `json:"formula" maxLength:"1000" doc:"Such as clip(p, 0, 100), p * 0.98 or mean(p, by=customer)."`
}

// A StudiedRun is what a task needs, besides the data and the folds, to fit as a run would.
type StudiedRun struct {
	Params map[string]any `json:"params"`
	Scheme folds.Scheme   `json:"scheme"`
	// Inputs has the other runs' predictions by role.
	Inputs map[string]string `json:"inputs"`
}

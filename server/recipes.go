package server

import (
	"context"
	"errors"
	"regexp"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"podium/server/api"
	"podium/store"
	"podium/trainer/formula"
	"podium/trainer/recipe"
	"podium/trainer/table"
)

// recipeRoutes keep, check and preview recipes.
func (s *server) recipeRoutes(routes huma.API) {
	route(routes, "GET /recipe-functions", "List recipe functions", func(context.Context, *struct{}) ([]formula.Signature, error) {
		return recipe.Functions(), nil
	})
	route(routes, "GET /competitions/{id}/recipes", "List recipes", func(ctx context.Context, input *byID) ([]store.Recipe, error) {
		return s.store.Recipes(ctx, input.ID)
	})
	route(routes, "POST /competitions/{id}/recipes", "Save a recipe", func(ctx context.Context, input *withBody[api.NewRecipe]) (*store.Recipe, error) {
		return s.saveRecipe(ctx, store.Recipe{CompetitionID: input.ID}, input.Body)
	}, created)
	route(routes, "PUT /recipes/{id}", "Change a recipe", func(ctx context.Context, input *struct {
		ID   int64 `path:"id" minimum:"1"`
		Body api.NewRecipe
	}) (*store.Recipe, error) {
		return s.saveRecipe(ctx, store.Recipe{ID: input.ID}, input.Body)
	})
	deletion(routes, "DELETE /recipes/{id}", "Delete a recipe", s.store.DeleteRecipe)
	route(routes, "POST /competitions/{id}/recipe-check", "Check a recipe", s.checkRecipe)
	route(routes, "POST /competitions/{id}/recipe-preview", "Preview a recipe", func(ctx context.Context, input *studyOf[api.RunToStudy]) (*api.TaskOf[api.RecipePreview], error) {
		run, err := s.imaginedRun(ctx, input.ID, input.Body)
		if err != nil {
			return nil, err
		}
		return startOnRun[api.RecipePreview](ctx, s, "recipe_preview", run, "cpu", input.Wait)
	})
	s.choiceRoutes(routes)
}

func (s *server) saveRecipe(ctx context.Context, saved store.Recipe, request api.NewRecipe) (_ *store.Recipe, err error) {
	if saved.Name, err = checkName(request.Name); err != nil {
		return nil, err
	}
	saved.Text = request.Text
	return &saved, s.store.SaveRecipe(ctx, &saved)
}

var runColumnPattern = regexp.MustCompile(`^run_([1-9][0-9]{0,14})(_|$)`)

func (s *server) checkRecipe(ctx context.Context, input *withBody[api.RecipeText]) (check api.RecipeCheck, _ error) {
	c, err := s.readyCompetition(ctx, input.ID)
	if err != nil {
		return check, err
	}
	parsed, err := recipe.Parse(input.Body.Text)
	if err == nil {
		outline := outlineOf(c)
		check.Columns = parsed.Names()
		for _, name := range parsed.Reads() {
			if match := runColumnPattern.FindStringSubmatch(name); match != nil && outline.Kinds[name] == "" {
				run, _ := strconv.ParseInt(match[1], 10, 64) // the pattern allows only such digits
				check.Runs = append(check.Runs, run)
				for _, column := range outline.RunColumns(run) {
					outline.Kinds[column] = table.Numeric
				}
			}
		}
		err = parsed.Check(recipe.Schema{Kinds: outline.Kinds, Target: outline.Targets[0], Outcomes: outline.Outcomes})
	}
	if errors.As(err, &check.Mistake) {
		return check, nil
	}
	return check, err
}

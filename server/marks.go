package server

import (
	"context"
	"regexp"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"podium/server/api"
	"podium/store"
)

const maxTags = 20

// A tag has no space or comma, since those separate tags in filters and forms.
var tagPattern = regexp.MustCompile(`^[^\pZ\p{Cc},]{1,40}$`)

// markRoutes keep many runs in order.
func (s *server) markRoutes(routes huma.API) {
	route(routes, "PATCH /runs/{id}", "Rename or mark a run", func(ctx context.Context, input *withBody[api.RunChange]) (*api.RunDetail, error) {
		if err := s.changeRuns(ctx, []int64{input.ID}, input.Body); err != nil {
			return nil, err
		}
		return s.loadRunDetail(ctx, input.ID)
	})
	register(routes, "PATCH /runs", "Mark many runs", func(ctx context.Context, input *struct{ Body api.RunsChange }) (*struct{}, error) {
		return nil, s.changeRuns(ctx, input.Body.Runs, input.Body.RunChange)
	})
	route(routes, "GET /competitions/{id}/saved-filters", "List saved filters", func(ctx context.Context, input *byID) ([]store.SavedFilter, error) {
		return s.store.SavedFilters(ctx, input.ID)
	})
	route(routes, "POST /competitions/{id}/saved-filters", "Save a filter", s.saveFilter, created)
	deletion(routes, "DELETE /saved-filters/{id}", "Delete a saved filter", s.store.DeleteSavedFilter)
	register(routes, "POST /competitions/{id}/runs.csv", "Export runs", s.exportRuns)
}

func (s *server) changeRuns(ctx context.Context, ids []int64, change api.RunChange) (err error) {
	if change.Name != nil && *change.Name != "" {
		if *change.Name, err = checkName(*change.Name); err != nil {
			return err
		}
	}
	for _, tag := range change.AddTags {
		if !tagPattern.MatchString(tag) {
			return invalid("the tag %.50q is not one word of up to 40 characters, without spaces or commas", tag)
		}
	}
	return s.store.MarkRuns(ctx, ids, func(name *string, marks *store.Marks) error {
		setIfGiven(name, change.Name)
		setIfGiven(&marks.Note, change.Note)
		setIfGiven(&marks.Starred, change.Starred)
		tags := slices.DeleteFunc(marks.Tags, func(tag string) bool { return slices.Contains(change.RemoveTags, tag) })
		marks.Tags = slices.Compact(slices.Sorted(slices.Values(append(tags, change.AddTags...))))
		if len(marks.Tags) > maxTags {
			return invalid("a run can have at most %d tags", maxTags)
		}
		return nil
	})
}

func setIfGiven[Value any](field, given *Value) {
	if given != nil {
		*field = *given
	}
}

func (s *server) saveFilter(ctx context.Context, input *withBody[api.NewSavedFilter]) (*store.SavedFilter, error) {
	name, err := checkName(input.Body.Name)
	if err != nil {
		return nil, err
	}
	filter := &store.SavedFilter{CompetitionID: input.ID, Name: name, Query: input.Body.Query}
	return filter, s.store.CreateSavedFilter(ctx, filter)
}

package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"podium/server/api"
	"podium/server/reader"
	"podium/store"
)

func (s *server) foldSchemeRoutes(routes huma.API) {
	route(routes, "POST /competitions/{id}/fold-schemes", "Add a fold scheme", s.createFoldScheme, created)
	deletion(routes, "DELETE /fold-schemes/{id}", "Delete a fold scheme", s.store.DeleteFoldScheme)
}

func (s *server) createFoldScheme(ctx context.Context, input *withBody[api.NewFoldScheme]) (*store.FoldScheme, error) {
	defer s.lock(input.ID)()
	c, err := s.readyCompetition(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	scheme := &store.FoldScheme{CompetitionID: c.ID, Scheme: input.Body.Scheme}
	if input.Body.Name != "" {
		if scheme.Name, err = checkName(input.Body.Name); err != nil {
			return nil, err
		}
	}
	batch := s.store.NewBatch()
	defer batch.Close()
	if err := reader.MakeFolds(ctx, s.store, batch, c.Data, scheme); err != nil {
		return nil, err
	}
	return scheme, s.store.CreateFoldScheme(ctx, scheme)
}

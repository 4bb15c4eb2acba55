package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"podium/store"
)

// inTrash is the input of a route that takes one deleted record.
type inTrash struct {
	Kind store.TrashKind `path:"kind" enum:"competition,fold_scheme,run,submission,sweep,logged_model"`
	ID   int64           `path:"id"`
}

func (s *server) trashRoutes(routes huma.API) {
	route(routes, "GET /trash", "List the trash", func(ctx context.Context, _ *struct{}) ([]store.TrashEntry, error) {
		return s.store.Trash(ctx)
	})
	register(routes, "POST /trash/{kind}/{id}/restore", "Restore from the trash", func(ctx context.Context, input *inTrash) (*struct{}, error) {
		return nil, s.undelete(ctx, input.Kind, input.ID)
	})
	register(routes, "DELETE /trash/{kind}/{id}", "Delete for good", func(ctx context.Context, input *inTrash) (*struct{}, error) {
		return nil, s.store.Purge(ctx, input.Kind, input.ID)
	})
	register(routes, "DELETE /trash", "Empty the trash", func(ctx context.Context, _ *struct{}) (*struct{}, error) {
		return nil, s.store.EmptyTrash(ctx)
	})
}

// undelete keeps the competition's settings still, since a run only fits the target that it was made for.
func (s *server) undelete(ctx context.Context, kind store.TrashKind, id int64) error {
	competition, err := s.store.CompetitionOfTrashed(ctx, kind, id)
	if err != nil {
		return err
	}
	defer s.lock(competition)()
	return s.store.Undelete(ctx, kind, id)
}

package server

import (
	"context"

	"github.com/gin-gonic/gin"

	"podium/server/mlflow"
	"podium/store"
)

// scorePatience is how many seconds the end of a logged run waits for its score.
const scorePatience = 10

// mlflowRoutes let MLflow's clients use the server as their own.
func (s *server) mlflowRoutes(engine *gin.Engine) {
	handler := gin.WrapH(mlflow.Handler(s.store, experiments{s}, limits.UploadBytes))
	for _, prefix := range mlflow.Prefixes {
		engine.Any(prefix+"/*call", handler)
	}
}

// experiments is the server as an mlflow.Workspace.
type experiments struct{ *server }

func (e experiments) Create(ctx context.Context, name string) (int64, error) {
	name, err := checkName(name)
	if err != nil {
		return 0, err
	}
	c := store.WithoutData(name)
	err = e.store.SaveCompetition(ctx, c)
	return c.ID, err
}

func (e experiments) Rename(ctx context.Context, competition int64, name string) error {
	defer e.lock(competition)()
	c, err := e.store.Competition(ctx, competition)
	if err != nil {
		return err
	}
	if c.Name, err = checkName(name); err != nil {
		return err
	}
	return e.store.SaveCompetition(ctx, c)
}

func (e experiments) Delete(ctx context.Context, competition int64) error {
	defer e.lock(competition)()
	return e.store.DeleteCompetition(ctx, competition)
}

func (e experiments) Undelete(ctx context.Context, kind store.TrashKind, id int64) error {
	return e.undelete(ctx, kind, id)
}

func (e experiments) AwaitScore(ctx context.Context, run int64) error {
	return e.await(ctx, scorePatience, func() (bool, error) {
		due, err := e.isScoreDue(ctx, run)
		return !due, err
	})
}

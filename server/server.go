// Package server serves the dashboard and the API, and runs the workers.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"podium/server/access"
	"podium/server/api"
	"podium/server/runner"
	"podium/store"
)

//go:generate go run ./internal/openapi ../web/openapi.json

// Options say where a server keeps its data and where it listens.
type Options struct {
	Folder string
	// Database is the URL of a PostgreSQL database for the records. Without one they lie in Folder, in SQLite.
	Database string
	// Listen is HOST:PORT. Port 0 picks a free one.
	Listen string
	Access access.Options
	// NoWorkers leaves all work to the workers of other machines.
	NoWorkers bool
	// CheckpointInterval is how often a fit saves its state. 0 means DefaultCheckpointInterval.
	CheckpointInterval time.Duration
	// Ready is called with the dashboard's address once it can be opened.
	Ready func(url string)
}

// DefaultCheckpointInterval is about the most work that a fit loses when it is interrupted.
const DefaultCheckpointInterval = 15 * time.Second

type server struct {
	checkpointInterval time.Duration
	store              *store.Store
	workers            *runner.Supervisor
	// editing holds a mutex for each competition, so that no run or fold scheme is made from settings that are changing.
	editing sync.Map
	// stopping closes when the server shuts down, to end the requests that wait.
	stopping <-chan struct{}
}

// Serve runs until ctx ends. Unfinished runs go on at the next start.
func Serve(ctx context.Context, options Options) (err error) {
	records, err := store.OpenOn(ctx, options.Folder, options.Database)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, records.Close()) }()
	door, err := access.Open(options.Folder, options.Listen, options.Access)
	if err != nil {
		return err
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	workers, err := runner.Supervise(ctx, records, runner.SupervisorOptions{Server: door.WorkerURL, Token: door.Token, NoWorkers: options.NoWorkers})
	if err != nil {
		return errors.Join(err, door.Close())
	}
	s := &server{store: records, workers: workers, stopping: ctx.Done(), checkpointInterval: cmp.Or(options.CheckpointInterval, DefaultCheckpointInterval)}
	engine, _ := s.routes()
	httpServer := &http.Server{Handler: engine, ReadHeaderTimeout: 10 * time.Second}

	var background sync.WaitGroup
	background.Go(func() {
		if err := records.Sweep(ctx); err != nil {
			slog.Warn("could not look for unused files", "error", err)
		}
	})
	background.Go(func() { s.steerSweeps(ctx) })
	background.Go(func() { s.scoreLoggedRuns(ctx) })
	failed := make(chan error, 1)
	go func() { failed <- door.Serve(httpServer) }()
	options.Ready(door.URL)
	select {
	case err = <-failed:
		stop()
	case <-ctx.Done():
	}

	// Workers stop first, so that none of them takes the server's absence for a failure.
	workers.Wait()
	deadline, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if httpServer.Shutdown(deadline) != nil {
		err = errors.Join(err, httpServer.Close())
	}
	background.Wait()
	return err
}

func init() {
	gin.SetMode(gin.ReleaseMode)
	huma.DefaultArrayNullable = false
	huma.NewError = newError
}

func (s *server) routes() (*gin.Engine, huma.API) {
	engine := gin.New()
	engine.Use(gin.CustomRecovery(func(c *gin.Context, cause any) { abort(c, fmt.Errorf("%v", cause)) }))
	engine.Match([]string{http.MethodGet, http.MethodHead}, "/healthz", func(c *gin.Context) { c.String(http.StatusOK, "ok\n") })
	engine.NoRoute(serveDashboard)
	s.workerRoutes(engine.Group(api.WorkerPrefix))
	s.mlflowRoutes(engine)

	config := huma.DefaultConfig("Podium", "1")
	config.Servers = []*huma.Server{{URL: api.Prefix}}
	// The documentation page would load from another host, and schema links would clutter every reply.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.Transformers = []huma.Transformer{fillEmpty}
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	routes := humagin.NewWithGroup(engine, engine.Group(api.Prefix), config)
	s.catalogRoutes(routes)
	s.competitionRoutes(routes)
	s.uploadRoutes(routes)
	s.foldSchemeRoutes(routes)
	s.runRoutes(routes)
	s.resultRoutes(routes)
	s.submissionRoutes(routes)
	s.scoreRoutes(routes)
	s.studyRoutes(routes)
	s.insightRoutes(routes)
	s.sweepRoutes(routes)
	s.queueRoutes(routes)
	s.recipeRoutes(routes)
	route(routes, "GET /compare", "Compare runs", s.compare)
	return engine, routes
}

// OpenAPI returns the API's description.
func OpenAPI() *huma.OpenAPI {
	_, routes := new(server).routes()
	return routes.OpenAPI()
}

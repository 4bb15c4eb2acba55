// Package mlflow serves MLflow's tracking protocol from Podium's store. An experiment is a competition.
package mlflow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"podium/server/setup"
	"podium/store"
)

const (
	trackingPrefix = "/api/2.0/mlflow/"
	maxBodyBytes   = 16 << 20
)

// Prefixes lists the paths under which a client may call, whether or not what it asks for is served.
var Prefixes = []string{"/api/2.0", "/api/3.0", "/ajax-api"}

// A Workspace makes the changes that the server checks, or must keep apart from its other changes to a competition.
type Workspace interface {
	Create(ctx context.Context, name string) (competition int64, err error)
	Rename(ctx context.Context, competition int64, name string) error
	Delete(ctx context.Context, competition int64) error
	Undelete(ctx context.Context, kind store.TrashKind, id int64) error
	// AwaitScore gives a worker a moment to score a run's predictions, if it has any.
	AwaitScore(ctx context.Context, run int64) error
}

type service struct {
	store            *store.Store
	tracker          *store.Tracker
	workspace        Workspace
	maxArtifactBytes int64
}

// Handler serves all that lies under Prefixes.
func Handler(records *store.Store, workspace Workspace, maxArtifactBytes int64) http.Handler {
	s := &service{records, records.NewTracker(), workspace, maxArtifactBytes}
	engine := gin.New()
	engine.RedirectTrailingSlash = false
	engine.NoRoute(func(c *gin.Context) {
		fail(c, &refusal{http.StatusNotFound, "ENDPOINT_NOT_FOUND", fmt.Sprintf(
			"Podium does not serve %s %s. It tracks experiments, runs, logged models and artifacts, and has no model registry, traces or gateway.",
			c.Request.Method, c.Request.URL.Path)})
	})
	tracking := engine.Group(trackingPrefix)
	s.experimentRoutes(tracking)
	s.runRoutes(tracking)
	s.loggingRoutes(tracking)
	s.modelRoutes(tracking)
	s.artifactRoutes(engine, tracking)
	return engine
}

// An object is a reply whose fields need no type of their own.
type object map[string]any

// route serves a call at a pattern such as "POST runs/create".
func route[Request any](routes gin.IRoutes, pattern string, handle func(context.Context, *Request) (object, error)) {
	method, path, _ := strings.Cut(pattern, " ")
	routes.Handle(method, path, func(c *gin.Context) {
		request := new(Request)
		if err := decode(c, request); err != nil {
			fail(c, invalid("the request is not one that MLflow's protocol has: %v", err))
		} else if reply, err := handle(c.Request.Context(), request); err != nil {
			fail(c, err)
		} else {
			c.JSON(http.StatusOK, reply)
		}
	})
}

// action serves a call that has nothing to say.
func action[Request any](routes gin.IRoutes, pattern string, handle func(context.Context, *Request) error) {
	route(routes, pattern, func(ctx context.Context, request *Request) (object, error) { return object{}, handle(ctx, request) })
}

// decode fills a request from the JSON body, and then from the query and the path, whose names are the same.
func decode(c *gin.Context, request any) error {
	err := json.NewDecoder(http.MaxBytesReader(c.Writer, c.Request.Body, maxBodyBytes)).Decode(request)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	fields := object{}
	for name, values := range c.Request.URL.Query() {
		if fields[name] = values[0]; name == "order_by" {
			fields[name] = values
		}
	}
	for _, param := range c.Params {
		fields[param.Key] = strings.TrimPrefix(param.Value, "/")
	}
	if len(fields) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(fields) // They are all strings.
	return json.Unmarshal(encoded, request)
}

// A refusal is an error as MLflow words it.
type refusal struct {
	status  int
	Code    string `json:"error_code"`
	Message string `json:"message"`
}

func (r *refusal) Error() string { return r.Message }

func invalid(format string, arguments ...any) *refusal {
	return &refusal{http.StatusBadRequest, "INVALID_PARAMETER_VALUE", fmt.Sprintf(format, arguments...)}
}

// fail answers with an error. The client sends a request again after status 500 or 503, and after no other that is used here.
func fail(c *gin.Context, err error) {
	answer, worded := errors.AsType[*refusal](err)
	switch {
	case worded:
	case errors.Is(err, store.ErrNotFound):
		answer = &refusal{http.StatusNotFound, "RESOURCE_DOES_NOT_EXIST", err.Error()}
	case store.DiskFull(err):
		answer = &refusal{http.StatusInsufficientStorage, "RESOURCE_EXHAUSTED", "the server's disk is full; empty its trash or free some space"}
	case store.Unavailable(err):
		answer = &refusal{http.StatusServiceUnavailable, "TEMPORARILY_UNAVAILABLE", "the database cannot be reached just now"}
	case errors.As(err, new(store.Conflict)), errors.As(err, new(setup.Refusal)):
		answer = invalid("%v", err)
	default:
		if answer = (&refusal{http.StatusInternalServerError, "INTERNAL_ERROR", err.Error()}); c.Request.Context().Err() == nil {
			slog.Error("an MLflow request failed", "path", c.Request.URL.Path, "error", err)
		}
	}
	c.AbortWithStatusJSON(answer.status, answer)
}

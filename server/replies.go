package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"podium/kernels"
	"podium/server/setup"
	"podium/store"
	"podium/trainer/lab"
	"podium/trainer/model"
	"podium/trainer/table"
)

// byID is the input of a route that takes nothing but a record's id.
type byID struct {
	ID int64 `path:"id"`
}

// withBody is the input of a route that takes a record's id and a JSON body.
type withBody[Body any] struct {
	ID   int64 `path:"id"`
	Body Body
}

type reply[Body any] struct{ Body Body }

// An option adjusts a route's description.
type option func(*huma.Operation)

func created(operation *huma.Operation) { operation.DefaultStatus = http.StatusCreated }

// route serves a handler's result as JSON, at a pattern such as "GET /runs/{id}".
func route[Input, Body any](routes huma.API, pattern, summary string, handle func(context.Context, *Input) (Body, error), options ...option) {
	register(routes, pattern, summary, func(ctx context.Context, input *Input) (*reply[Body], error) {
		body, err := handle(ctx, input)
		return &reply[Body]{body}, err
	}, options...)
}

// deletion serves a route that deletes a record and has nothing to say.
func deletion(routes huma.API, pattern, summary string, remove func(context.Context, int64) error) {
	register(routes, pattern, summary, func(ctx context.Context, input *byID) (*struct{}, error) {
		return nil, remove(ctx, input.ID)
	})
}

func register[Input, Output any](routes huma.API, pattern, summary string, handle func(context.Context, *Input) (*Output, error), options ...option) {
	method, path, _ := strings.Cut(pattern, " ")
	operation := huma.Operation{Method: method, Path: path, Summary: summary, OperationID: strings.ToLower(strings.ReplaceAll(summary, " ", "-"))}
	for _, apply := range options {
		apply(&operation)
	}
	huma.Register(routes, operation, func(ctx context.Context, input *Input) (*Output, error) {
		output, err := handle(ctx, input)
		if err != nil {
			return nil, withStatus(err)
		}
		return output, nil
	})
}

// invalid refuses a request for what it says.
func invalid(format string, arguments ...any) error {
	return setup.Refusal{Cause: fmt.Errorf(format, arguments...)}
}

// withStatus gives an error the HTTP status that suits it.
func withStatus(err error) huma.StatusError {
	if known, ok := errors.AsType[huma.StatusError](err); ok {
		return known
	}
	status := http.StatusInternalServerError
	switch {
	case errors.Is(err, store.ErrNotFound):
		status = http.StatusNotFound
	case errors.As(err, new(store.Conflict)):
		status = http.StatusConflict
	case errors.As(err, new(*http.MaxBytesError)):
		return errUploadTooLarge()
	case store.DiskFull(err):
		return newError(http.StatusInsufficientStorage, "the server's disk is full, and nothing was changed; empty the trash or free some space")
	case errors.As(err, new(setup.Refusal)):
		status = http.StatusUnprocessableEntity
	case store.Unavailable(err):
		return newError(http.StatusServiceUnavailable, "the database cannot be reached just now; try again")
	case !errors.Is(err, context.Canceled):
		slog.Error("a request failed", "error", err)
	}
	return newError(status, err.Error())
}

// newError replaces huma's, so that the detail of a validation error is enough to show.
func newError(status int, detail string, causes ...error) huma.StatusError {
	for _, cause := range causes[:min(len(causes), 1)] {
		if field, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			detail = field.Location + ": " + field.Message
		} else if cause != nil {
			detail += ": " + cause.Error()
		}
	}
	return &huma.ErrorModel{Status: status, Title: http.StatusText(status), Detail: detail}
}

// abort answers with an error outside huma, in the same form.
func abort(c *gin.Context, err error) {
	problem := withStatus(err)
	c.Header("Content-Type", "application/problem+json")
	c.AbortWithStatusJSON(problem.GetStatus(), problem)
}

// schemaName tells apart the types whose own names are too plain outside their packages.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch t {
	case reflect.TypeFor[kernels.Info]():
		return "Device"
	case reflect.TypeFor[table.Summary]():
		return "Profile"
	case reflect.TypeFor[model.Summary]():
		return "ShapSummary"
	case reflect.TypeFor[lab.Report](), reflect.TypeFor[lab.Series](), reflect.TypeFor[lab.Point]():
		return "Lab" + t.Name()
	}
	return huma.DefaultSchemaNamer(t, hint)
}

// fillEmpty makes a reply's nil slices and maps empty, since the OpenAPI document promises that they are never null.
func fillEmpty(_ huma.Context, _ string, body any) (any, error) {
	filled := reflect.New(reflect.TypeOf(body))
	filled.Elem().Set(reflect.ValueOf(body))
	fill(filled)
	return filled.Elem().Interface(), nil
}

func fill(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		fill(value.Elem())
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Field(i); field.CanSet() {
				fill(field)
			}
		}
	case reflect.Map:
		if value.IsNil() {
			value.Set(reflect.MakeMap(value.Type()))
		}
	case reflect.Slice:
		if value.IsNil() {
			value.Set(reflect.MakeSlice(value.Type(), 0, 0))
		}
		for i := range value.Len() {
			fill(value.Index(i))
		}
	}
}

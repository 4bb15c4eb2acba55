package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/server/api"
	"podium/server/setup"
	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/params"
	"podium/trainer/table"
)

var limits = api.Limits{
	UploadBytes:   32 << 30,
	UnpackedBytes: setup.MaxUnpackedBytes,
	Files:         setup.MaxFiles,
	Classes:       table.MaxClasses,
	Folds:         folds.MaxCount,
	GridRuns:      500,
	NameLength:    100,
}

// catalogRoutes serve what there is to choose from.
func (s *server) catalogRoutes(routes huma.API) {
	route(routes, "GET /system", "Get the version and limits", func(context.Context, *struct{}) (api.System, error) {
		return api.System{Version: devices.Version(), Limits: limits}, nil
	})
	route(routes, "GET /devices", "List devices", func(context.Context, *struct{}) ([]kernels.Info, error) {
		return s.workers.Devices(), nil
	})
	s.labRoutes(routes)
	route(routes, "GET /metrics", "List metrics", func(context.Context, *struct{}) ([]metric.Metric, error) {
		return metric.All(), nil
	})
	route(routes, "GET /parameters", "List parameters", func(context.Context, *struct{}) ([]params.Definition, error) {
		return params.Table(), nil
	})
	route(routes, "POST /parameters/parse", "Parse pasted parameters", parseParameters)
}

func parseParameters(_ context.Context, input *struct{ Body api.ParameterText }) (*api.ParsedParameters, error) {
	settings, err := params.ParseText(input.Body.Text)
	if err != nil {
		return nil, invalid("%w", err)
	}
	parsed, err := params.Parse(settings)
	if err != nil {
		return nil, invalid("%w", err)
	}
	return &api.ParsedParameters{Params: given(parsed), Notices: parsed.Notices()}, nil
}

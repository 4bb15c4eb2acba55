package runner

import (
	"context"
	"io"
	"net/http"

	"podium/trainer/lab"
)

// measure times the device, and hands the server the report.
func (j *job) measure(ctx context.Context) (*product, error) {
	report, err := lab.Measure(ctx, j.lanes.device, j.advance)
	if err != nil {
		return nil, err
	}
	return &product{files: map[string]func(io.Writer) error{}}, j.server.Call(ctx, http.MethodPost, "/reports", report, nil)
}

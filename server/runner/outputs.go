package runner

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"io"

	"podium/server/api"
	"podium/trainer"
	"podium/trainer/metric"
	"podium/trainer/model"
)

// A fitOutput is what a fit leaves for the run's later steps. In its file, the model follows it.
type fitOutput struct {
	// Params is the resolved parameters as JSON.
	Params   []byte
	Valid    metric.Predictions
	Features []trainer.FeatureReport
	Notices  []string
	// TargetTrees is missing from the outputs of Podium 0.1.
	TargetTrees []int
}

func writeFit(w io.Writer, fit *trainer.Fit) error {
	resolved, err := json.Marshal(fit.Params)
	if err != nil {
		return err
	}
	if err := gob.NewEncoder(w).Encode(fitOutput{resolved, fit.Valid, fit.Features, fit.Notices, fit.TargetTrees}); err != nil {
		return err
	}
	return fit.Model.Save(w)
}

// fetchFit returns what an earlier job of the run left.
func (j *job) fetchFit(ctx context.Context, finished api.FinishedFit) (fit *trainer.Fit, err error) {
	var file bytes.Buffer
	if err := j.server.Download(ctx, "/files/"+finished.Output, &file); err != nil {
		return nil, err
	}
	output := fitOutput{TargetTrees: []int{finished.Trees}}
	// A buffer is an io.ByteReader, so the decoder stops where the model begins.
	if err := gob.NewDecoder(&file).Decode(&output); err != nil {
		return nil, err
	}
	fit = &trainer.Fit{
		Valid: output.Valid, Trees: finished.Trees, TargetTrees: output.TargetTrees, Features: output.Features,
		Seconds: finished.Seconds, DeviceBytes: finished.DeviceMemoryBytes, Notices: output.Notices,
	}
	if fit.Model, err = model.Load(&file); err != nil {
		return nil, err
	}
	return fit, json.Unmarshal(output.Params, &fit.Params)
}

func (j *job) fetchFits(ctx context.Context) (fits []*trainer.Fit, err error) {
	fits = make([]*trainer.Fit, len(j.Fits))
	for i := 0; i < len(fits) && err == nil; i++ {
		fits[i], err = j.fetchFit(ctx, j.Fits[i])
	}
	return fits, err
}

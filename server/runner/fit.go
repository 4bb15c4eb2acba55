package runner

import (
	"context"
	"fmt"
	"io"
	"math"
	"time"

	"podium/store"
	"podium/trainer"
	"podium/trainer/params"
)

// fit trains one fold, or refits on all rows.
func (j *job) fit(ctx context.Context) (*product, error) {
	start := time.Now()
	p, err := params.Parse(j.Params)
	if err != nil {
		return nil, err
	}
	in, err := j.load(ctx, p.PseudoLabelWeight > 0)
	if err != nil {
		return nil, err
	}
	options := trainer.Options{
		Device: j.lanes.device, Params: p, Threads: j.seat.threads, Progress: j.progress, Scheme: j.Scheme, Unlabelled: in.test,
	}
	j.mutex.Lock()
	j.heartbeat.Curve.Name = options.Params.EvalMetric
	j.mutex.Unlock()

	if err := j.useCheckpoints(ctx, &options); err != nil {
		return nil, err
	}
	var fit *trainer.Fit
	if j.Kind == store.RefitJob {
		fit, err = j.refit(ctx, in.dataset, options)
	} else {
		fit, err = in.dataset.Fit(ctx, in.splits[j.Fold], options)
	}
	if err != nil {
		return nil, err
	}
	result := &store.FitResult{
		Score: finite(fit.Score), Fingerprint: fit.Model.Fingerprint(), Trees: fit.Trees, Grown: max(j.grown, len(fit.Curve.Train)),
		PeakMemoryBytes: j.measureMemory(), DeviceMemoryBytes: fit.DeviceBytes,
	}
	fit.Seconds.Read, fit.Seconds.Total = j.readSeconds, time.Since(start).Seconds()
	result.Seconds.Add(fit.Seconds, j.seat.seconds()/fit.Seconds.Total)

	line := fmt.Sprintf("%s kept %d of %d trees in %.2f s", j.Title, result.Trees, result.Grown, result.Seconds.Total)
	if p.Trainer == params.KNN {
		line = fmt.Sprintf("%s took %d neighbours, in %.2f s", j.Title, fit.Params.KNNNeighbors, result.Seconds.Total)
	}
	if result.Score != nil {
		line += fmt.Sprintf(": %s %.6g", j.Data.Metric, fit.Score)
	}
	j.log = append(j.log, line+".")
	curve := store.Curve{Name: fit.Curve.Name, Train: appendPoints(nil, fit.Curve.Train), Valid: appendPoints(nil, fit.Curve.Valid)}
	return &product{store.Delivery{Result: result, Curve: curve}, map[string]func(io.Writer) error{
		store.OutputFile: func(w io.Writer) error { return writeFit(w, fit) },
	}}, nil
}

func (j *job) refit(ctx context.Context, dataset *trainer.Dataset, options trainer.Options) (*trainer.Fit, error) {
	fits, err := j.fetchFits(ctx)
	if err != nil {
		return nil, err
	}
	return dataset.RefitAfter(ctx, fits, options)
}

// progress adds the trainer's news to the next heartbeat.
func (j *job) progress(p trainer.Progress) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	beat := &j.heartbeat
	if beat.Trees == 0 && p.Trees > 0 {
		j.hurry <- struct{}{}
	}
	known := beat.From + len(beat.Curve.Train)
	if startsAgain := p.Trees-len(p.Train) != beat.Trees-known; startsAgain || known > len(p.Train) {
		// Each seed has its own curve.
		known, beat.From, beat.Curve.Train, beat.Curve.Valid = 0, 0, nil, nil
	}
	beat.Curve.Train = appendPoints(beat.Curve.Train, p.Train[known:])
	beat.Curve.Valid = appendPoints(beat.Curve.Valid, p.Valid[min(known, len(p.Valid)):])
	beat.Trees, beat.MaxTrees, beat.Seconds = p.Trees, p.MaxTrees, j.seat.seconds()
	j.grown += len(p.Train) - known
}

// appendPoints adds values to a curve. JSON has no NaN or infinity, so these are drawn as the largest number.
func appendPoints(curve []float32, values []float64) []float32 {
	for _, value := range values {
		if !(math.Abs(value) <= math.MaxFloat32) {
			value = math.MaxFloat32
		}
		curve = append(curve, float32(value))
	}
	return curve
}

func finite(value float64) *float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return &value
}

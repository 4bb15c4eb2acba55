package main

import (
	"fmt"
	"io"
	"math"
	"strings"

	"podium/trainer"
	"podium/trainer/metric"
	"podium/trainer/params"
)

type trainReport struct {
	Fingerprint  string                  `json:"fingerprint"`
	Device       string                  `json:"device"`
	DeviceName   string                  `json:"device_name"`
	DeviceReason string                  `json:"device_reason,omitempty"`
	Task         metric.Task             `json:"task"`
	Rows         int                     `json:"rows"`
	Trees        int                     `json:"trees"`
	Metric       string                  `json:"metric"`
	Score        *float64                `json:"score"`
	TargetScores []targetScore           `json:"target_scores,omitempty"`
	Seconds      trainer.Seconds         `json:"seconds"`
	Params       params.Params           `json:"params"`
	Features     []trainer.FeatureReport `json:"features"`
}

type targetScore struct {
	Target string   `json:"target"`
	Score  *float64 `json:"score"`
}

func newTrainReport(data *trainer.Dataset, fit *trainer.Fit, placed *placement) *trainReport {
	info := placed.Info()
	r := &trainReport{
		Fingerprint: fit.Model.Fingerprint(), Device: info.ID, DeviceName: info.Name, DeviceReason: placed.reason,
		Task: data.Task, Rows: data.Table.Rows,
		Trees: fit.Trees, Metric: data.Metric.Name, Score: ifDefined(fit.Score), Seconds: fit.Seconds, Params: fit.Params, Features: fit.Features,
	}
	for i := range r.Features {
		r.Features[i].Borders = nil
	}
	for i := 0; i < len(fit.TargetScores) && len(data.Targets) > 1; i++ {
		r.TargetScores = append(r.TargetScores, targetScore{data.Targets[i], ifDefined(fit.TargetScores[i])})
	}
	return r
}

func ifDefined(score float64) *float64 {
	if math.IsNaN(score) || math.IsInf(score, 0) {
		return nil
	}
	return &score
}

func (r *trainReport) print(w io.Writer) error {
	var text strings.Builder
	line := func(name, format string, values ...any) {
		fmt.Fprintf(&text, "%-12s %s\n", name, fmt.Sprintf(format, values...))
	}
	score := func(name string, score *float64) {
		if score == nil {
			line(name, "none")
		} else {
			line(name, "%.6g", *score)
		}
	}
	score(r.Metric, r.Score)
	for _, target := range r.TargetScores {
		score("  "+target.Target, target.Score)
	}
	line("task", "%s, %d rows, %d features", r.Task, r.Rows, len(r.Features))
	s := r.Seconds
	phases := fmt.Sprintf("bin %.2f, transfer %.2f, boost %.2f", s.Bin, s.Transfer, s.Boost)
	if r.Params.Trainer == params.KNN {
		line("neighbours", "%d", r.Params.KNNNeighbors)
		phases = fmt.Sprintf("fit %.2f, predict %.2f", s.Bin+s.Boost, s.Predict)
	} else {
		line("trees", "%d, at learning rate %v", r.Trees, r.Params.LearningRate)
	}
	line("device", "%s, %s", r.Device, r.DeviceName)
	if r.DeviceReason != "" {
		line("", "%s", r.DeviceReason)
	}
	line("seconds", "%.2f (read %.2f, %s)", s.Total, s.Read, phases)
	line("fingerprint", "%s", r.Fingerprint)
	_, err := io.WriteString(w, text.String())
	return err
}

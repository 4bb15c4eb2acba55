package blend

import (
	"slices"
	"syscall"
	"testing"
	"time"

	"podium/trainer/metric"
)

// BenchmarkHillClimbing times a whole blend: a fit without each of five folds, and one on all rows.
// The candidates' noise is independent, so most steps of the climb find a gain and it ends late.
func BenchmarkHillClimbing(b *testing.B) {
	skills := make([]float64, 300)
	for i := range skills {
		skills[i] = 0.7 + 0.3*float64(i)/float64(len(skills))
	}
	problem := simulate(1, metric.Binary, "auc", 500_000, skills...)
	var blend *Blend
	var score float64
	for b.Loop() {
		blend, score = fit(b, HillClimbing, problem)
	}
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(time.Duration(usage.Utime.Nano()+usage.Stime.Nano()).Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(float64(usage.Maxrss)*1024/1e6, "peak-MB")
	b.ReportMetric(score, "auc")
	b.ReportMetric(slices.Max(blend.Scores), "best-candidate-auc")
}

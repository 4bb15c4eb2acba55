package trainer

import (
	"testing"

	"podium/trainer/metric"
)

func TestNeighborsVoteInEveryTask(t *testing.T) {
	const text = "x,y\n0,0\n1,0\n2,3\n10,3\n11,3\n12,3"
	for spec, want := range map[*Spec][]float64{
		{Task: metric.Regression}:                  {1, 3},
		{Task: metric.Regression, Metric: "rmsle"}: {0.587, 3},
		{Task: metric.Binary}:                      {0.333, 1},
		{Task: metric.Multiclass}:                  {0.667, 0.333, 0, 1},
	} {
		f := fit(t, text, *spec, 1, map[string]any{"knn_neighbors": 3, "knn_weights": "uniform"})
		requireNear(t, predict(t, f, "x\n1\n11"), 0.005, want...)
	}
}

package trainer

import (
	"fmt"
	"math"

	"podium/trainer/folds"
	"podium/trainer/metric"
)

// OutOfFold scores the folds' predictions together. Thresholds are fitted on all of them.
func (d *Dataset) OutOfFold(splits []folds.Split, valid []metric.Predictions) (OutOfFold, error) {
	width := valid[0].Width
	byRow := make([][]float64, d.Table.Rows)
	for fold, split := range splits {
		if valid[fold].Width != width || len(valid[fold].Values) != width*len(split.Valid) {
			return OutOfFold{}, fmt.Errorf("fold %d has %d rows, and %d predictions", fold+1, len(split.Valid), valid[fold].Rows())
		}
		for i, row := range split.Valid {
			byRow[row] = valid[fold].Row(i)
		}
	}
	o := OutOfFold{Predictions: metric.Predictions{Width: width}}
	for row, values := range byRow {
		if values != nil {
			o.Rows, o.Predictions.Values = append(o.Rows, int32(row)), append(o.Predictions.Values, values...)
		}
	}
	truth := d.Truth(o.Rows)
	o.Thresholds = d.Metric.FitThresholds(d.Task, truth, o.Predictions)
	o.TargetScores = d.Metric.ScoreEach(d.Task, truth, o.Predictions, nil, o.Thresholds)
	o.Score = metric.Mean(o.TargetScores)

	var sum, squares, defined float64
	for fold, split := range splits {
		score := d.Metric.ScoreWith(d.Task, d.Truth(split.Valid), valid[fold], nil, o.Thresholds)
		if o.FoldScores = append(o.FoldScores, score); !math.IsNaN(score) {
			// Measuring from the overall score keeps the squares small.
			sum, squares, defined = sum+score-o.Score, squares+float64((score-o.Score)*(score-o.Score)), defined+1
		}
	}
	if defined > 1 {
		o.Spread = math.Sqrt(max(squares-sum*sum/defined, 0) / (defined - 1))
	}
	return o, nil
}

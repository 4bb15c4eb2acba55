package metric

// Ranks returns each value's rank from 1. Tied values share their mean rank.
func Ranks(values []float64) []float64 {
	ranks, below := make([]float64, len(values)), 0
	for tied := range tiedRows(Predictions{Width: 1, Values: values}, 0) {
		for _, one := range tied {
			ranks[one.row] = float64(2*below+len(tied)+1) / 2
		}
		below += len(tied)
	}
	return ranks
}

// ByRank reports whether the metric looks only at the order of predictions.
func (m Metric) ByRank() bool {
	return m.Name == "auc" || m.Name == "gini" || m.Name == "average_precision"
}

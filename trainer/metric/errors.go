package metric

import (
	"math"

	"podium/kernels"
)

// epsilon is where scikit-learn clips probabilities and MAPE's denominator.
const epsilon = 0x1p-52

func logLoss(truth []float64, p Predictions, weight weights) float64 {
	var loss mean
	for row, class := range truth {
		probability := p.Probability(row, int(class))
		loss = loss.with(-kernels.Log(min(max(probability, epsilon), 1-epsilon)), weight.at(row))
	}
	return loss.value()
}

func mse(truth []float64, p Predictions, weight weights) float64 {
	var loss mean
	for row, y := range truth {
		miss := p.Values[row] - y
		loss = loss.with(miss*miss, weight.at(row))
	}
	return loss.value()
}

func rmse(truth []float64, p Predictions, weight weights) float64 {
	return math.Sqrt(mse(truth, p, weight))
}

func mae(truth []float64, p Predictions, weight weights) float64 {
	var loss mean
	for row, y := range truth {
		loss = loss.with(math.Abs(p.Values[row]-y), weight.at(row))
	}
	return loss.value()
}

// rmsle counts a negative prediction as 0.
func rmsle(truth []float64, p Predictions, weight weights) float64 {
	var loss mean
	for row, y := range truth {
		miss := kernels.Log((1 + max(p.Values[row], 0)) / (1 + y))
		loss = loss.with(miss*miss, weight.at(row))
	}
	return math.Sqrt(loss.value())
}

// rmspe leaves out rows whose target is 0.
func rmspe(truth []float64, p Predictions, weight weights) float64 {
	var loss mean
	for row, y := range truth {
		if y != 0 {
			miss := (p.Values[row] - y) / y
			loss = loss.with(miss*miss, weight.at(row))
		}
	}
	return math.Sqrt(loss.value())
}

func mape(truth []float64, p Predictions, weight weights) float64 {
	var loss mean
	for row, y := range truth {
		loss = loss.with(math.Abs(p.Values[row]-y)/max(math.Abs(y), epsilon), weight.at(row))
	}
	return loss.value()
}

// smape is a percentage, from 0 to 200. Predicting 0 for 0 costs nothing.
func smape(truth []float64, p Predictions, weight weights) float64 {
	var loss mean
	for row, y := range truth {
		share := 0.0
		if size := math.Abs(y) + math.Abs(p.Values[row]); size != 0 {
			share = math.Abs(p.Values[row]-y) / size
		}
		loss = loss.with(share, weight.at(row))
	}
	return 200 * loss.value()
}

// rSquared on a constant target is 1 for a perfect prediction and 0 for any other, as in scikit-learn.
func rSquared(truth []float64, p Predictions, weight weights) float64 {
	var average, variance mean
	for row, y := range truth {
		average = average.with(y, weight.at(row))
	}
	centre := average.value()
	for row, y := range truth {
		variance = variance.with((y-centre)*(y-centre), weight.at(row))
	}
	switch residual := mse(truth, p, weight); {
	case residual == 0:
		return 1
	case variance.sum == 0:
		return 0
	default:
		return 1 - residual/variance.value()
	}
}

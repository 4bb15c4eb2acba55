package cpu

import "podium/kernels"

// The plain loops that pass over rows in order.

func derive(loss kernels.Loss, parameter float32, g, h, scores, target []float32) {
	for i, y := range target {
		g[i], h[i] = loss.Derivatives(parameter, scores[i], y)
	}
}

func softmax(g, h []float32, stride int, scores []float32, scoreStride int, target []float32, classes int, factor float32) {
	for i, y := range target {
		largest, sum := kernels.SoftmaxSum(scores[i:], scoreStride, classes)
		for k := range classes {
			g[k*stride+i], h[k*stride+i] = kernels.SoftmaxDerivatives(scores[k*scoreStride+i], largest, sum, k == int(y), factor)
		}
	}
}

func lossValues(loss kernels.Loss, parameter float32, values, scores, target []float32) {
	for i := range values {
		values[i] = loss.Value(parameter, scores[i], target[i])
	}
}

func softmaxValues(values, scores []float32, stride int, target []float32, classes int) {
	for i := range values {
		largest, sum := kernels.SoftmaxSum(scores[i:], stride, classes)
		values[i] = kernels.SoftmaxValue(scores[int(target[i])*stride+i], largest, sum)
	}
}

// sumLosses takes at most spanRows rows.
func sumLosses(values, weights []float32, limit float32) (sum kernels.LossSum) {
	for i, value := range values {
		sum.Add(value*weights[i], limit)
	}
	return sum
}

// weigh multiplies values by weights, clamps them, and returns the sum of their magnitudes.
func weigh(to, from, weights []float32, limit float32) (units uint64) {
	for i, weight := range weights {
		to[i] = kernels.Clamp(from[i]*weight, limit)
		units += kernels.Units(to[i])
	}
	return units
}

// addSizes adds a floor and then a gradient's magnitude to each size, up to a limit.
func addSizes(sizes, g []float32, floor, limit float32) {
	for i, size := range sizes {
		sizes[i] = kernels.Clamp(size+floor+kernels.Abs(g[i]), limit)
	}
}

// rowWeights replaces the sizes of the rows from first on by their weights in the split search.
func rowWeights(sizes []float32, s *kernels.Settings, stream kernels.Stream, first int, threshold float32) {
	for i, size := range sizes {
		sizes[i] = s.RowWeight(stream.Uniform(first+i), size, threshold)
	}
}

func round(cells []kernels.Cell, g, h []float32, rules *kernels.Rules, stream kernels.Stream, first int) {
	for i := range g {
		cells[i] = kernels.Round(g[i], h[i], rules.GScale, rules.HScale, stream.Draw(first+i))
	}
}

// listRows lists the rows from first on that have a weight, or else those that have none, and counts them.
// The list must have room for all.
func listRows(rows []int32, weights []float32, first int, weighted bool) (n int) {
	for i, weight := range weights {
		if rows[n] = int32(first + i); weight > 0 == weighted {
			n++
		}
	}
	return n
}

package cpu

import "podium/kernels"

// loops are the inner loops. plainLoops says what each computes; simdLoops must give the same bits.
type loops struct {
	name string

	squared, logistic func(g, h, scores, target []float32)
	softmax           func(g, h []float32, stride int, scores []float32, scoreStride int, target []float32, classes int, factor float32)
	logisticValues    func(values, scores, target []float32)
	softmaxValues     func(values, scores []float32, stride int, target []float32, classes int)
	sumLosses         func(values, weights []float32, limit float32) kernels.LossSum

	weigh      func(to, from, weights []float32, limit float32) uint64
	addSizes   func(sizes, g []float32, floor, limit float32)
	rowWeights func(sizes []float32, s *kernels.Settings, stream kernels.Stream, first int, threshold float32)
	round      func(cells []kernels.Cell, g, h []float32, rules *kernels.Rules, stream kernels.Stream, first int)

	addRows       func(histogram []kernels.Cell, b batch)
	cumulate      func(sums, parent []binSums, cells []kernels.Cell, laneStride, binStride int, ordered *laneMask)
	addSums       func(to, from []binSums, sign int32)
	addExceptions func(histogram []kernels.Cell, b batch)
	fillUsual     func(cells []kernels.Cell, p *panel, total []kernels.Cell)
	addGains      func(to []gains, histogram []binSums, c choices, rules *kernels.Rules)
	strike        func(sums []gains, counts []laneCounts, ordered *laneMask, low, fewest, most int32)
	bestBins      func(sums []gains, first int, worth gains, luck panelLuck) (merits gains, bins [panelLanes]int32)

	listRows  func(rows []int32, weights []float32, first int, weighted bool) int
	route     func(paths []uint16, column *kernels.Column, first int, split kernels.Split)
	partition func(rows, scratch []int32, column *kernels.Column, split kernels.Split) int

	// These serve exercises, whose last bits may differ.
	saxpy       func(out []float32, factor float32, x, y []float32)
	rowProducts func(out, matrix, x []float32)
}

var plainLoops = loops{
	name:           "plain Go",
	squared:        func(g, h, scores, target []float32) { derive(kernels.Squared, 0, g, h, scores, target) },
	logistic:       func(g, h, scores, target []float32) { derive(kernels.Logistic, 0, g, h, scores, target) },
	softmax:        softmax,
	logisticValues: func(values, scores, target []float32) { lossValues(kernels.Logistic, 0, values, scores, target) },
	softmaxValues:  softmaxValues,
	sumLosses:      sumLosses,
	weigh:          weigh,
	addSizes:       addSizes,
	rowWeights:     rowWeights,
	round:          round,
	addRows:        addRows,
	cumulate:       cumulate,
	addSums:        addSums,
	addExceptions:  addExceptions,
	fillUsual:      fillUsual,
	addGains: func(to []gains, histogram []binSums, c choices, rules *kernels.Rules) {
		addConstrainedGains(to, histogram, c, rules, new([panelLanes]int), kernels.Unbounded)
	},
	strike:      strike,
	bestBins:    bestBins,
	listRows:    listRows,
	route:       route,
	partition:   partition,
	saxpy:       saxpy,
	rowProducts: rowProducts,
}

// This program writes the AVX2 twins of the loops in plain_rows.go, plain_bins.go and exercise.go.
package main

import . "github.com/mmcloughlin/avo/build"

func main() {
	squared()
	logistic()
	softmax()
	logisticValues()
	softmaxValues()
	sumLosses()
	weigh()
	addSizes()
	rowWeights()
	round()
	listRows()
	for _, binBytes := range []int{1, 2} {
		route(binBytes)
		partition(binBytes)
	}
	for _, width := range []int{1, 2, 4} {
		addInPlace(width)
		pack(width)
		addPacked(1, width)
		addPacked(2, width)
		addExceptions(width)
		fillUsual(width)
	}
	cumulate()
	addSums()
	addPlainGains()
	addGains(0)
	addGains(1)
	strike()
	bestBins()
	saxpy()
	rowProducts()
	Generate()
}

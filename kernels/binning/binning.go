// Package binning finds the bins of numbers among borders.
package binning

import (
	"math"
	"slices"
	"unsafe"
)

//go:generate go run -C _generate . -out ../search_amd64.s -stubs ../search_amd64.go -pkg binning

type (
	bin   interface{ uint8 | uint16 }
	float interface{ float32 | float64 }
)

// Fill sets each bin to the number of ascending borders that its value is above.
// NaN goes to bin 0; with missing it has that bin to itself, and the others start at 1.
func Fill[B bin, F float](bins []B, values []F, borders []float64, missing bool) {
	Prepare[B, F](borders, missing)(bins, values)
}

// Prepare returns Fill for one set of borders, with its set-up done. The result is safe for concurrent use.
func Prepare[B bin, F float](borders []float64, missing bool) func(bins []B, values []F) {
	starts := binStarts[F](borders, missing)
	searchFast := prepareFast[B](starts)
	return func(bins []B, values []F) {
		done := searchFast(bins[:len(values)], values)
		search(bins[done:], values[done:], starts)
	}
}

// binStarts returns the least value of each bin after the first, or NaN for a bin that no value reaches.
func binStarts[F float](borders []float64, missing bool) []F {
	starts := make([]F, 0, len(borders)+1)
	if missing {
		starts = append(starts, F(math.Inf(-1)))
	}
	for _, border := range borders {
		start := F(border)
		switch {
		case float64(start) > border:
		case math.IsInf(border, 1):
			start = F(math.NaN())
		case unsafe.Sizeof(start) == 4:
			start = F(math.Nextafter32(float32(start), float32(math.Inf(1))))
		default:
			start = F(math.Nextafter(border, math.Inf(1)))
		}
		starts = append(starts, start)
	}
	return starts
}

// search counts the starts that each value has reached. It halves the range for a batch of values
// at a time, so that their loads overlap.
func search[B bin, F float](bins []B, values []F, starts []F) {
	for batch := range slices.Chunk(values, 1024) {
		clear(bins[:len(batch)])
		for size := len(starts) + 1; size > 1; size -= size / 2 {
			advance(bins, batch, starts[size/2-1:], B(size/2))
		}
		bins = bins[len(batch):]
	}
}

// advance has no branches, and stays a function of its own so that its state stays in registers.
//
//go:noinline
func advance[B bin, F float](bins []B, values, middles []F, step B) {
	bins = bins[:len(values)]
	for i, value := range values {
		bin, reached := bins[i], B(0)
		if value >= middles[bin] {
			reached = 1
		}
		bins[i] = bin + step&-reached
	}
}

package folds

import (
	"fmt"
	"math/bits"
	"slices"

	"podium/kernels"
	"podium/kernels/memory"
	"podium/kernels/parallel"
	"podium/trainer/metric"
)

const (
	mostQuantiles   = 100
	rowsPerQuantile = 20
	quantileSample  = 20_000
	// shuffleStream keeps shuffles apart from the other draws that share a seed.
	shuffleStream = 0x666f6c6473
)

// Holdout validates on a stratified share of the rows. Every class keeps a training row, and a share of 0 validates on none.
func Holdout(share float64, seed int64, task metric.Task, target []float64) (Split, error) {
	if !(share >= 0 && share < 1) {
		return Split{}, fmt.Errorf("the holdout is a share of the rows, from 0 to below 1, not %v", share)
	}
	if share == 0 {
		all := memory.Make[int32](len(target))
		parallel.Spans(0, len(all), func(first, end int) {
			for row := first; row < end; row++ {
				all[row] = int32(row)
			}
		})
		return Split{Train: all}, nil
	}
	foldOf := slices.Repeat([]int32{never}, len(target))
	stratumOf := strata(task, target)
	order := byStratum(shuffled(len(target), seed), stratumOf)
	// At least one row, so that a tiny table still gets a score.
	wanted := max(float64(share*float64(len(order))), 1)
	held := 0.0
	for i, row := range order {
		opensStratum := i == 0 || stratumOf[order[i-1]] != stratumOf[row]
		if !opensStratum && held+0.5 <= wanted*float64(i+1)/float64(len(order)) {
			foldOf[row] = 0
			held++
		}
	}
	if held == 0 {
		return Split{}, fmt.Errorf("%d rows are too few to hold any out: use a holdout of 0", len(target))
	}
	return splitsOf(foldOf, 1)[0], nil
}

// shuffled returns 0 to n-1 in an order that depends on the seed alone.
func shuffled(n int, seed int64) []int32 {
	order := make([]int32, n)
	for i := range order {
		j, _ := bits.Mul64(kernels.Hash(shuffleStream, uint64(seed), uint64(i)), uint64(i+1))
		order[i] = order[j]
		order[j] = int32(i)
	}
	return order
}

// strata gives each row its class, or the quantile that its target falls in.
func strata(task metric.Task, target []float64) []int32 {
	stratumOf := make([]int32, len(target))
	if task != metric.Regression {
		for row, class := range target {
			stratumOf[row] = int32(class)
		}
		return stratumOf
	}
	var sample, borders []float64
	for row := 0; row < len(target); row += len(target)/quantileSample + 1 {
		sample = append(sample, target[row])
	}
	slices.Sort(sample)
	quantiles := min(mostQuantiles, len(target)/rowsPerQuantile)
	for i := 1; i < quantiles; i++ {
		borders = append(borders, sample[i*len(sample)/quantiles-1])
	}
	for row, value := range target {
		stratum, _ := slices.BinarySearch(borders, value)
		stratumOf[row] = int32(stratum)
	}
	return stratumOf
}

// byStratum reorders rows so that each stratum's are together, keeping their order within it.
func byStratum(order, stratumOf []int32) []int32 {
	var members [][]int32
	for _, row := range order {
		stratum := int(stratumOf[row])
		for len(members) <= stratum {
			members = append(members, nil)
		}
		members[stratum] = append(members[stratum], row)
	}
	return slices.Concat(members...)
}

// deal hands rows to the folds in turn, so that any stretch of the order, however short, is spread evenly.
func deal(order []int32, count int) []Split {
	foldOf := make([]int32, len(order))
	for i, row := range order {
		foldOf[row] = int32(i % count)
	}
	return splitsOf(foldOf, count)
}

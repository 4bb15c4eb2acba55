package cpu

import (
	"math"
	"math/bits"
	"unsafe"

	"podium/kernels"
)

//go:generate go run -C _generate . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg cpu

// whole returns the rows that fill whole vectors. The plain loops finish the others.
func whole(rows int) int { return rows &^ 7 }

// counter returns what the assembly's first draw mixes.
func counter(stream kernels.Stream, first int) uint32 {
	return uint32(stream) + uint32(first)*kernels.DrawStride
}

var simdLoops = loops{
	name:     "AVX2",
	squared:  withPlainTail(squaredAVX2, plainLoops.squared),
	logistic: withPlainTail(logisticAVX2, plainLoops.logistic),

	softmax: func(g, h []float32, stride int, scores []float32, scoreStride int, target []float32, classes int, factor float32) {
		n := whole(len(target))
		if n > 0 {
			softmaxAVX2(&g[0], &h[0], &scores[0], &target[0], n, classes, 4*stride, 4*scoreStride, factor)
		}
		softmax(g[n:], h[n:], stride, scores[n:], scoreStride, target[n:], classes, factor)
	},
	logisticValues: func(values, scores, target []float32) {
		n := whole(len(values))
		if n > 0 {
			logisticValuesAVX2(&values[0], &scores[0], &target[0], n)
		}
		plainLoops.logisticValues(values[n:], scores[n:], target[n:])
	},
	softmaxValues: func(values, scores []float32, stride int, target []float32, classes int) {
		n := whole(len(values))
		if n > 0 {
			softmaxValuesAVX2(&values[0], &scores[0], &target[0], n, classes, 4*stride)
		}
		softmaxValues(values[n:], scores[n:], stride, target[n:], classes)
	},
	sumLosses: func(values, weights []float32, limit float32) kernels.LossSum {
		const largest = 1 << 15 // whose sums over a span fit 32 bits
		var digits [3][8]uint32
		n := whole(len(values))
		if n == 0 || !sumLossesAVX2(&digits, &values[0], &weights[0], n, min(limit, largest)) {
			return sumLosses(values, weights, limit)
		}
		sum := sumLosses(values[n:], weights[n:], limit)
		for lane, coarse := range digits[0] {
			sum.Merge(kernels.LossSum{Coarse: uint64(coarse), Fine: uint64(digits[1][lane])<<16 + uint64(digits[2][lane])})
		}
		return sum
	},
	weigh: func(to, from, weights []float32, limit float32) uint64 {
		var units [4]uint64
		n := whole(len(weights))
		if n > 0 {
			weighAVX2(&to[0], &from[0], &weights[0], n, limit, &units)
		}
		return units[0] + units[1] + units[2] + units[3] + weigh(to[n:], from[n:], weights[n:], limit)
	},
	addSizes: func(sizes, g []float32, floor, limit float32) {
		n := whole(len(sizes))
		if n > 0 {
			addSizesAVX2(&sizes[0], &g[0], n, floor, limit)
		}
		addSizes(sizes[n:], g[n:], floor, limit)
	},
	rowWeights: func(sizes []float32, s *kernels.Settings, stream kernels.Stream, first int, threshold float32) {
		n := whole(len(sizes))
		switch {
		case n == 0 || s.Bootstrap == kernels.Bayesian:
			n = 0
		case s.Bootstrap == kernels.MVS:
			rowWeightsAVX2(&sizes[0], n, counter(stream, first), threshold, math.MaxFloat32)
		default: // Bernoulli is MVS on rows of one size, with no weight above 1
			for i := range sizes {
				sizes[i] = s.Subsample
			}
			rowWeightsAVX2(&sizes[0], n, counter(stream, first), 1, 1)
		}
		rowWeights(sizes[n:], s, stream, first+n, threshold)
	},
	round: func(cells []kernels.Cell, g, h []float32, rules *kernels.Rules, stream kernels.Stream, first int) {
		n := whole(len(g))
		if n > 0 {
			roundAVX2(&cells[0].H, &g[0], &h[0], n, counter(stream, first), rules.GScale, rules.HScale)
		}
		round(cells[n:], g[n:], h[n:], rules, stream, first+n)
	},

	addRows: addRowsInPasses,
	cumulate: func(sums, parent []binSums, cells []kernels.Cell, laneStride, binStride int, ordered *laneMask) {
		cumulateAVX2(&sums[0].h[0], (*int32)(unsafe.Pointer(unsafe.SliceData(parent))), &cells[0].H, len(sums)-1, 8*laneStride, 8*binStride, &ordered[0])
	},
	addSums: func(to, from []binSums, sign int32) {
		addSumsAVX2(&to[0].h[0], &from[0].h[0], 2*panelLanes*len(to), sign)
	},
	addExceptions: func(histogram []kernels.Cell, b batch) {
		s := b.slab
		adders[b.width/2].exceptions(&histogram[0].H, &s.wide[0], unsafe.SliceData(s.longRows), &b.cells[0].H, &b.rows[0], len(b.rows), bits.Len(uint(s.stride)))
	},
	fillUsual: func(cells []kernels.Cell, p *panel, total []kernels.Cell) {
		adders[len(total)/2].fillUsual(&cells[0].H, p.laneCells*len(total)*cellBytes, len(p.columns), &p.usual[0], &total[0].H)
	},
	addGains: func(to []gains, histogram []binSums, c choices, r *kernels.Rules) {
		outputs, first, sums := len(histogram)/(len(to)+1), &to[c.first][0], &histogram[0].h[0]
		if r.MinRows > 1 {
			outputs--
		}
		if outputs == 1 && r.L1 == 0 {
			addPlainGainsAVX2(first, sums, c.first, c.size(), len(to), &c.lanes[0], int32(c.low), r.L2, r.MinHessian, r.MinGain, r.MinRows)
		} else if c.low == 0 {
			addGains0AVX2(first, sums, c.first, c.size(), len(to), outputs, &c.lanes[0], r.L1, r.L2, r.MinHessian, r.MinGain, r.MinRows)
		} else {
			addGains1AVX2(first, sums, c.first, c.size(), len(to), outputs, &c.lanes[0], r.L1, r.L2, r.MinHessian, r.MinGain, r.MinRows)
		}
	},
	strike: func(sums []gains, counts []laneCounts, ordered *laneMask, low, fewest, most int32) {
		strikeAVX2(&sums[0][0], &counts[0][0], len(sums), &ordered[0], -low, fewest, most)
	},
	bestBins: func(sums []gains, first int, worth gains, luck panelLuck) (merits gains, bins [panelLanes]int32) {
		bestBinsAVX2(&sums[first][0], int32(first), len(sums)-first, &worth[0], &luck.bonus[0], &luck.slope[0], &luck.favourite[0], &merits[0], &bins[0])
		return merits, bins
	},
	listRows: func(rows []int32, weights []float32, first int, weighted bool) (listed int) {
		n := whole(len(weights))
		if n > 0 {
			listed = listRowsAVX2(&rows[0], &weights[0], n, int32(first), allBits(!weighted), &setBits)
		}
		return listed + listRows(rows[listed:], weights[n:], first+n, weighted)
	},
	route: func(paths []uint16, column *kernels.Column, first int, split kernels.Split) {
		n := len(paths) &^ 15
		if n > 0 {
			bins, wide := firstBin(column.Narrow, column.Wide, first)
			routeAVX2[wide](&paths[0], bins, n, uint16(split.Low), uint16(split.High-split.Low))
		}
		route(paths[n:], column, first+n, split)
	},
	partition: func(rows, scratch []int32, column *kernels.Column, split kernels.Split) int {
		bins, wide := firstBin(column.Narrow, column.Wide, 0)
		inside := partitions[wide](&rows[0], &scratch[0], len(rows), bins, uint16(split.Low), uint16(split.High-split.Low), &setBits)
		copy(rows[inside:], scratch)
		return inside
	},

	saxpy: func(out []float32, factor float32, x, y []float32) {
		saxpyAVX2(&out[0], &x[0], &y[0], len(out), factor)
	},
	rowProducts: func(out, matrix, x []float32) { rowProductsAVX2(&out[0], &matrix[0], &x[0], len(out)) },
}

var partitions = [2]func(rows, scratch *int32, n int, bins *byte, low, span uint16, orders *[256][8]uint8) int{partition8AVX2, partition16AVX2}

var routeAVX2 = [2]func(paths *uint16, bins *byte, n int, low, span uint16){route8AVX2, route16AVX2}

// setBits lists the bits that each byte has set.
var setBits = func() (lists [256][8]uint8) {
	for mask := range lists {
		for i, rest := 0, uint8(mask); rest != 0; i, rest = i+1, rest&(rest-1) {
			lists[mask][i] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return lists
}()

// firstBin returns the address of a bin in whichever storage is set, and 1 if that is the wide one.
func firstBin(narrow []uint8, wide []uint16, i int) (*byte, int) {
	if wide != nil {
		return (*byte)(unsafe.Pointer(&wide[i])), 1
	}
	return &narrow[i], 0
}

func withPlainTail(simd func(g, h, scores, target *float32, n int), plain func(g, h, scores, target []float32)) func(g, h, scores, target []float32) {
	return func(g, h, scores, target []float32) {
		n := whole(len(target))
		if n > 0 {
			simd(&g[0], &h[0], &scores[0], &target[0], n)
		}
		plain(g[n:], h[n:], scores[n:], target[n:])
	}
}

package blend

import "math"

// From binnedRows on, a search counts AUC in bins instead of sorting. Reported scores are always exact.
const binnedRows = 20_000

// Odds are binned by the leading bits of their floating-point form, which is as fine near 1 as near 0.
const (
	octaveBits = 10
	octaves    = 48
	binCount   = octaves << octaveBits
	firstBin   = (127 - octaves/2) << octaveBits
)

// binnedAUC is the AUC of probabilities, with those whose odds differ by less than a thousandth taken as ties.
func binnedAUC(truth, probabilities []float64) float64 {
	counts := new([binCount][2]int32)
	for row, p := range probabilities {
		odds := float32(p) / float32(1-p)
		bin := int(math.Float32bits(odds)<<1>>(24-octaveBits)) - firstBin
		counts[min(max(bin, 0), binCount-1)][int(truth[row])&1]++
	}
	var negatives, positives, doubledPairs int64
	for _, count := range counts {
		doubledPairs += int64(count[1]) * (2*negatives + int64(count[0]))
		negatives, positives = negatives+int64(count[0]), positives+int64(count[1])
	}
	return float64(doubledPairs) / float64(2*positives*negatives)
}

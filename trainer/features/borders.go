package features

import (
	"math"
	"slices"
	"sync"

	"podium/kernels"
	"podium/kernels/memory"
)

type float interface{ float32 | float64 }

// A tally lists a sample's distinct numbers in ascending order, and how often each occurs.
type tally struct {
	values, counts []float64
	missing        bool
	keys, spare    []uint64
}

// A tally's buffers are far larger than its borders, and a wide table needs thousands.
var tallies = sync.Pool{New: func() any { return &tally{} }}

// sampleSize gives each bin of a default column about 128 sampled rows.
func sampleSize(borderCount int) int { return max(1<<15, 16*borderCount) }

// takeTally samples one row from each of size even stretches of the values.
func takeTally[F float](t *tally, values []F, size int) {
	size = min(size, len(values))
	if cap(t.keys) < size {
		t.keys, t.spare = memory.Make[uint64](size), memory.Make[uint64](size)
		t.values, t.counts = memory.Make[float64](size), memory.Make[float64](size)
	}
	t.keys, t.missing = t.keys[:0], false
	stride := (uint64(len(values)) << 24) / uint64(max(size, 1)) // fixed point
	for i := range uint64(size) {
		start, end := i*stride>>24, (i+1)*stride>>24
		row := start + (kernels.Hash(i)>>32)*(end-start)>>32
		if value := float64(values[row]); math.IsNaN(value) {
			t.missing = true
		} else {
			t.keys = append(t.keys, sortKey(value))
		}
	}
	t.values, t.counts = t.values[:0], t.counts[:0]
	sorted := radixSort(t.keys, t.spare[:len(t.keys)])
	for start, end := 0, 0; start < len(sorted); start = end {
		for end++; end < len(sorted) && sorted[end] == sorted[start]; {
			end++
		}
		t.values, t.counts = append(t.values, fromSortKey(sorted[start])), append(t.counts, float64(end-start))
	}
}

// sampleColumn tallies a column. When one value, or missing, fills nearly all of it, a sample would
// overlook the few rows that matter, so the sample is then taken from those.
func sampleColumn[F float](t *tally, values []F, size int) {
	takeTally(t, values, size)
	if len(values) <= size {
		return
	}
	common, most := F(math.NaN()), 0.0
	for i, count := range t.counts {
		if count > most {
			common, most = F(t.values[i]), count
		}
	}
	if len(t.keys)-int(most) > size/8 {
		return
	}
	var rare []F
	for _, value := range values {
		if value != common && !math.IsNaN(float64(value)) {
			rare = append(rare, value)
		}
	}
	// Enough copies of the common value to be sampled, and to earn a bin of its own.
	for range len(rare)/4 + 1 {
		rare = append(rare, common)
	}
	missing := t.missing
	takeTally(t, rare, size)
	t.missing = missing
}

// borders cuts the tally into at most count+1 bins of about equal size. A value that would
// overfill a bin gets one to itself, and the others share out the remaining bins.
func (t *tally) borders(count int) []float64 {
	borders := make([]float64, 0, max(0, min(count, len(t.values)-1)))
	full, rest := t.binSize(count + 1)
	filled := 0.0
	for i := 0; i+1 < len(t.values) && len(borders) < count; i++ {
		filled += min(t.counts[i], full)
		left := count - len(borders)
		alone := t.counts[i] >= full || t.counts[i+1] >= full
		if alone || len(t.values)-i-1 <= left || float64(left+1)*(filled+filled+t.counts[i+1]) > rest+rest {
			borders = append(borders, between(t.values[i], t.values[i+1]))
			rest, filled = rest-filled, 0
		}
	}
	return borders
}

// binSize returns the size at which the counts, each capped to it, just fill the bins, and their capped total.
func (t *tally) binSize(bins int) (size, total float64) {
	size = math.Inf(1)
	for {
		light, heavy := 0.0, 0
		for _, count := range t.counts {
			if count >= size {
				heavy++
			} else {
				light += count
			}
		}
		if heavy >= bins || light == 0 || light/float64(bins-heavy) >= size {
			return size, light + float64(float64(heavy)*min(size, math.MaxFloat64))
		}
		size = light / float64(bins-heavy)
	}
}

// between returns a finite border with low at or below it and high above it.
func between(low, high float64) float64 {
	switch middle := float64(low/2) + float64(high/2); {
	case math.IsInf(low, -1):
		return max(math.Nextafter(high, low), -math.MaxFloat64)
	case low <= middle && middle < high:
		return middle
	default:
		return low
	}
}

// binned is a numeric field's borders and bins.
type binned struct {
	borders []float64
	column  kernels.Column
	// distinct and whole describe the sample: how many values it has, and whether all are integers.
	distinct int
	whole    bool
}

// quantize finds borders for the values and bins them.
func quantize[F float](values []F, borderCount int) *binned {
	t := tallies.Get().(*tally)
	defer tallies.Put(t)
	sampleColumn(t, values, sampleSize(borderCount))
	b := &binned{borders: t.borders(borderCount), distinct: len(t.values), whole: true}
	for i := 0; i < len(t.values) && b.whole; i++ {
		b.whole = t.values[i] == math.Trunc(t.values[i])
	}
	missing := t.missing || anyMissing(values) // the sample may have overlooked them
	if missing && len(b.borders)+2 > kernels.MaxBins {
		b.borders = b.borders[:len(b.borders)-1]
	}
	b.column = binValues(values, b.borders, missing)
	return b
}

// anyMissing first adds the values up, which is quick, since only a NaN or infinities make the sum a NaN.
func anyMissing[F float](values []F) bool {
	var a, b, c, d F
	rest := values
	for ; len(rest) >= 4; rest = rest[4:] {
		a, b, c, d = a+rest[0], b+rest[1], c+rest[2], d+rest[3]
	}
	if math.IsNaN(float64(a + b + c + d)) {
		rest = values
	}
	return slices.ContainsFunc(rest, func(value F) bool { return math.IsNaN(float64(value)) })
}

// constant says that no split of the column can part its rows.
func (b *binned) constant() bool { return b.column.Bins < 2 || b.distinct == 0 }

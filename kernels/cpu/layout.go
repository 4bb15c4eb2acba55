package cpu

import (
	"math/bits"
	"slices"

	"podium/kernels"
)

const (
	panelLanes = 8
	// narrowLaneCells is a little over 256, so that the lanes' first bins fall in different cache sets.
	narrowLaneCells = 264
	widestCell      = 4

	// spanRows rows go through all steps of a pass while they are in the first-level cache.
	spanRows      = 1024
	shortestChunk = spanRows
	longestChunk  = 32 * spanRows
)

// A slab holds some columns' training bins row by row, so that one read fetches them all.
// It has one of narrow and wide.
type slab struct {
	narrow    []uint8
	wide      []uint16
	overflows []overflow // by chunk, if the slab is sparse

	lanes     int // even, since the assembly takes them in pairs
	stride    int // bins from one row to the next
	laneCells int // bins from one lane to the next in a member's histogram
	cells     int // bins that the slab takes there
	panels    []*panel
}

func (s *slab) sparse() bool { return s.overflows != nil }

func (s *slab) setLanes(lanes int) {
	s.lanes = (lanes + 1) &^ 1
	s.stride = 1 << bits.Len(uint(s.lanes-1))
}

// A panel is up to eight columns of a slab, which are scanned together.
type panel struct {
	columns     []int32
	index, bins int
	offset      int // in a plane's bins; each panel has one more, for the leaf's total
	// start and laneCells place its lanes in a member's histogram.
	start, laneCells int
	// ordered has all bits set in the lanes whose sums run on from bin to bin.
	ordered  laneMask
	tries    [2]laneMask
	worth    gains
	monotone [panelLanes]int
}

type (
	laneMask  [panelLanes]int32
	gains     [panelLanes]float32
	panelLuck struct{ bonus, slope, favourite gains }
	binSums   struct{ h, g [panelLanes]int32 }
)

// A scan is a panel's candidates with one Low.
type scan struct {
	panel *panel
	low   int
}

// A home is where a column's histograms lie.
type home struct {
	panel *panel
	lane  int
}

func (f *fit) layOutColumns() {
	f.homes = make([]home, len(f.Columns))
	var wide, narrow, sparse []int32
	for _, c := range slices.Concat(f.Groups...) {
		switch {
		case f.Columns[c].Wide != nil:
			wide = append(wide, c)
		case f.sparse && f.habits[c].sparse:
			sparse = append(sparse, c)
		default:
			narrow = append(narrow, c)
		}
	}
	f.addDenseSlabs(wide)
	f.addDenseSlabs(narrow)
	f.addSparseSlabs(sparse)

	f.team.For(len(f.slabs)*f.trainChunks, func(_, task int) {
		s, c := f.slabs[task/f.trainChunks], task%f.trainChunks
		if s.sparse() {
			s.overflows[c] = f.listExceptions(s, f.chunks[c].rowRange)
			return
		}
		for span := range f.chunks[c].spans {
			f.interleave(s, span)
		}
	})
}

func (f *fit) addDenseSlabs(columns []int32) {
	for group := range slices.Chunk(columns, kernels.GroupLanes) {
		s := &slab{laneCells: narrowLaneCells}
		s.setLanes(len(group))
		if first := &f.Columns[group[0]]; first.Wide != nil {
			s.wide, s.laneCells = allocate[uint16](f, f.TrainRows*s.stride), first.Bins+8
		} else {
			s.narrow = allocate[uint8](f, f.TrainRows*s.stride)
		}
		for members := range slices.Chunk(group, panelLanes) {
			f.addPanel(s, members, s.laneCells)
		}
		f.slabs = append(f.slabs, s)
	}
}

func (f *fit) interleave(s *slab, span rowRange) {
	for i, p := range s.panels {
		for lane, c := range p.columns {
			if column, first := &f.Columns[c], span.first*s.stride+i*panelLanes+lane; s.wide != nil {
				scatter(s.wide[first:], column.Wide[span.first:span.end], s.stride)
			} else {
				scatter(s.narrow[first:], column.Narrow[span.first:span.end], s.stride)
			}
		}
	}
}

func (f *fit) addPanel(s *slab, columns []int32, laneCells int) {
	p := &panel{columns: columns, index: len(f.panels), bins: f.Columns[columns[0]].Bins, offset: f.slotBins, start: s.cells, laneCells: laneCells}
	for lane, c := range columns {
		column := &f.Columns[c]
		f.homes[c] = home{p, lane}
		p.ordered[lane] = allBits(!column.OneHot)
		p.tries[0][lane], p.tries[1][lane] = allBits(f.Tries(column, 0)), allBits(f.Tries(column, 1))
		p.worth[lane], p.monotone[lane] = 1-column.Penalty, column.Monotone
	}
	for low, lanes := range p.tries {
		if lanes != (laneMask{}) {
			f.scans = append(f.scans, scan{p, low})
		}
	}
	f.slotBins += p.bins + 1
	s.cells += panelLanes * laneCells
	f.panels, s.panels = append(f.panels, p), append(s.panels, p)
}

func allBits(set bool) int32 {
	if set {
		return -1
	}
	return 0
}

func scatter[T any](to, from []T, stride int) {
	for i, value := range from {
		to[i*stride] = value
	}
}

// histogram returns a panel's sums in a slot: for each plane, its bins and then the total.
func (f *fit) histogram(slot int, p *panel) []binSums {
	return f.pool[(slot*f.slotBins+p.offset)*f.planes:][:(p.bins+1)*f.planes]
}

type rowRange struct{ first, end int }

func (r rowRange) size() int { return r.end - r.first }

func (r rowRange) spans(yield func(rowRange) bool) {
	for first := r.first; first < r.end && yield(rowRange{first, min(first+spanRows, r.end)}); first += spanRows {
	}
}

// A chunk is a run of rows that one thread sorts into leaves, within its own cache.
type chunk struct {
	rowRange
	// rows lists them leaf by leaf: first those drawn for the split search, then the others.
	rows          []int32
	drawn, others []segment // by node
}

func (c *chunk) drawnRows(n *node) []int32 { return c.rows[c.drawn[n.id].first:c.drawn[n.id].end] }

type segment struct{ first, end int32 }

func (s segment) size() int { return int(s.end - s.first) }

func (f *fit) layOutRows() {
	// Every thread gets the same number of training chunks.
	chunks := f.team.Size() * ((f.TrainRows-1)/(f.team.Size()*longestChunk) + 1)
	size := max(f.TrainRows/chunks+1, shortestChunk)
	size = (max(size, 8*f.MaxLeaves) + 63) &^ 63
	rows := allocate[int32](f, f.Rows)
	cut := func(first, end int) {
		for ; first < end; first += size {
			r := rowRange{first, min(first+size, end)}
			f.chunks = append(f.chunks, chunk{rowRange: r, rows: rows[r.first:r.end]})
			f.largestChunk = max(f.largestChunk, r.size())
		}
	}
	cut(0, f.TrainRows)
	f.trainChunks = len(f.chunks)
	size = min(size, max((f.Rows-f.TrainRows)/f.trainChunks+1, shortestChunk, 8*f.MaxLeaves))
	cut(f.TrainRows, f.Rows)
}

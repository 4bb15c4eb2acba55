package cpu

import (
	"math/bits"
	"slices"
	"sync"
)

const (
	panelLanes = 8
	// slabLanes narrow bins fill a cache line.
	slabLanes = 64
	// narrowLaneCells is a little over 256, so that the lanes' first bins fall in different cache sets.
	narrowLaneCells = 264
	widestCell      = 4
)

// A slab holds some columns' training bins row by row, so that one read fetches them all.
// It has one of narrow and wide.
type slab struct {
	narrow []uint8
	wide   []uint16
	// A sparse slab has its rows' places in wide, or else in longRows.
	sparse   bool
	longRows []uint16
	growing  sync.Mutex

	lanes     int // even, since the assembly takes them in pairs; in a sparse slab, as many as a row costs
	stride    int // bins from one row to the next
	laneCells int // bins from one lane to the next in a member's histogram
	cells     int // bins that the slab takes there
	panels    []*panel
}

// A panel is up to eight columns of a slab, which are scanned together.
type panel struct {
	slab        *slab
	firstLane   int // in the slab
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
	usual    [panelLanes]int32 // if the slab is sparse
}

type (
	laneMask   [panelLanes]int32
	laneCounts [panelLanes]int32
	gains      [panelLanes]float32
	panelLuck  struct{ bonus, slope, favourite gains }
	binSums    struct{ h, g [panelLanes]int32 }
)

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
		case f.habits[c] != nil:
			sparse = append(sparse, c)
		default:
			narrow = append(narrow, c)
		}
	}
	f.addDenseSlabs(wide, slabLanes/2)
	f.addDenseSlabs(narrow, slabLanes)
	f.addSparseSlabs(sparse)

	f.team.For(len(f.slabs)*f.trainChunks, func(_, task int) {
		s, c := f.slabs[task/f.trainChunks], task%f.trainChunks
		for span := range f.chunks[c].spans {
			if s.sparse {
				f.listExceptions(s, span)
			} else {
				f.interleave(s, span)
			}
		}
	})
}

func (f *fit) addDenseSlabs(columns []int32, lanes int) {
	for group := range slices.Chunk(columns, lanes) {
		s := &slab{laneCells: narrowLaneCells, lanes: (len(group) + 1) &^ 1}
		s.stride = 1 << bits.Len(uint(s.lanes-1))
		if first := &f.Columns[group[0]]; first.Wide != nil {
			s.wide, s.laneCells = allocate[uint16](f, f.TrainRows*s.stride+groupBytes), first.Bins+8
		} else {
			s.narrow = allocate[uint8](f, f.TrainRows*s.stride+groupBytes)
		}
		for members := range slices.Chunk(group, panelLanes) {
			f.addPanel(s, members, s.laneCells)
		}
		f.slabs = append(f.slabs, s)
	}
}

func (f *fit) interleave(s *slab, span interval) {
	for _, p := range s.panels {
		for lane, c := range p.columns {
			if column, first := &f.Columns[c], span.first*s.stride+p.firstLane+lane; s.wide != nil {
				scatter(s.wide[first:], column.Wide[span.first:span.end], s.stride)
			} else {
				scatter(s.narrow[first:], column.Narrow[span.first:span.end], s.stride)
			}
		}
	}
}

func (f *fit) addPanel(s *slab, columns []int32, laneCells int) {
	p := &panel{
		slab: s, firstLane: len(s.panels) * panelLanes, columns: columns, index: len(f.panels),
		bins: f.Columns[columns[0]].Bins, offset: f.slotBins, start: s.cells, laneCells: laneCells,
	}
	for lane, c := range columns {
		column := &f.Columns[c]
		f.homes[c] = home{p, lane}
		p.ordered[lane] = allBits(!column.OneHot)
		p.tries[0][lane], p.tries[1][lane] = allBits(f.Tries(column, 0)), allBits(f.Tries(column, 1))
		p.worth[lane], p.monotone[lane] = 1-column.Penalty, column.Monotone
		if h := f.habits[c]; h != nil {
			p.usual[lane] = int32(h.usual)
		}
	}
	for low, lanes := range p.tries {
		if lanes != (laneMask{}) {
			f.scans = append(f.scans, p.scan(low))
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

package cpu

import "podium/kernels"

const (
	// batchRows rows are summed for some lanes at a time, and stay cached for the remaining lanes.
	batchRows = 1024
	// prefetchRows is how far past a list of rows the assembly reads.
	prefetchRows = 16
	// It reads a row's bins groupBytes at a time.
	groupBytes = 16
)

func (f *fit) Histograms(step, tile int) {
	builds := f.builds
	if step == 0 || !f.Subtracts(step) {
		builds = nil
		for slot, leaf := range f.tile(step, tile) {
			leaf.slot = slot
			builds = append(builds, build{leaf: leaf})
		}
	}
	f.planScans(step, f.tile(step, tile))
	if len(builds) > 0 {
		f.doJobs(f.listJobs(builds))
	}
}

// sumRows adds n of a job's rows to the member's histogram.
func (f *fit) sumRows(m *member, j *job, first, n int) {
	b := batch{
		slab: j.slab, firstLane: j.panels[0].firstLane, lanes: j.lanes(), cells: f.planeCells(j.pack*f.cellWidth, 0), width: f.cellWidth,
		rows: m.rows[:n], room: m.packed,
	}
	if j.slab.sparse {
		f.copyRows(b.rows, j.build, first)
		f.loops.addExceptions(m.histogram, b)
		return
	}
	b.next = m.rows[n:f.copyRows(m.rows[:2*n], j.build, first)]
	f.loops.addRows(m.histogram, b)
}

// A batch is some rows in some lanes of a slab, with their cells.
type batch struct {
	slab             *slab
	firstLane, lanes int
	// cells holds width cells for every row of the table.
	cells []kernels.Cell
	width int
	rows  []int32
	// next lists the rows that will probably follow.
	next []int32
	room *packedRows
}

// packedRows is where a batch is copied: its cells, and a list for each group of its bins.
type packedRows struct {
	cells [batchRows * widestCell]kernels.Cell
	// The spare cache lines make the lists start in different sets.
	bins [slabLanes / groupBytes][batchRows*groupBytes + 5*64]byte
}

// packPlanes returns the first plane of a pack, and how many it has.
func (f *fit) packPlanes(pack int) (first, n int) {
	return pack * f.cellWidth, min(f.cellWidth, f.planes-pack*f.cellWidth)
}

// targets returns where a job's sums for a panel belong, and the parent's that they come out of, if any.
func (f *fit) targets(j *job, p *panel) (sums, parent []binSums) {
	first, n := f.packPlanes(j.pack)
	if j.sibling != nil {
		parent = f.histogram(j.sibling.slot, p)[first*(p.bins+1):][:n*(p.bins+1)]
	}
	return f.histogram(j.leaf.slot, p)[first*(p.bins+1):][:n*(p.bins+1)], parent
}

// finishJob empties the member's histogram, which has all of a job's rows, into the job's slots.
func (f *fit) finishJob(m *member, j *job) {
	if j.slab.sparse {
		f.fillUsualBins(m.histogram, j.slab)
	}
	for _, p := range j.panels {
		sums, parent := f.targets(j, p)
		f.cumulate(m, p, sums, parent)
		f.scanFresh(m, j.build, p)
	}
}

// cumulate empties a panel of the member's histogram into its sums.
func (f *fit) cumulate(m *member, p *panel, sums, parent []binSums) {
	cells, laneStride := m.histogram[p.start*f.cellWidth:], p.laneCells*f.cellWidth
	for plane, size := 0, p.bins+1; len(sums) > 0; plane++ {
		f.loops.cumulate(sums[:size], parent, cells[plane:], laneStride, f.cellWidth, &p.ordered)
		sums, parent = sums[size:], parent[min(size, len(parent)):]
	}
	if p.laneCells < 2*p.bins+16 {
		clear(cells[:panelLanes*laneStride])
		return
	}
	for lane := range panelLanes {
		clear(cells[lane*laneStride:][:p.bins*f.cellWidth])
	}
}

package cpu

import (
	"github.com/klauspost/cpuid/v2"

	"podium/kernels"
)

const (
	// batchRows rows are summed for some lanes at a time, and stay cached for the remaining lanes.
	batchRows = 2048
	// prefetchRows is how far ahead the assembly reads in a list of rows.
	prefetchRows = 16
	// A pass's lanes stay in the first-level cache when rows arrive in a stream. If that cache has no room
	// for scattered rows beside them, those take twice the lanes, being slower than the second level is.
	streamedPassBytes = 32 << 10
)

// Threads that divide a build's rows must merge their sums, which pays only for this many rows each.
// Below it they take a panel each, whose sums then stay in one core's cache.
const (
	rowsPerThread = 6000
	shortestPart  = 2000
	// A table this short stays in the cache, where reading it panel by panel costs nothing more.
	cachedRows = 32_000
)

// A build sums one leaf's rows into its slot. A sibling's slot holds their parent's sums, out of which they are taken.
type build struct{ leaf, sibling *node }

// A histogramTask is one build's work on some panels of a slab and a pack of planes, for some chunks.
type histogramTask struct {
	build
	slab                 *slab
	panels               []*panel
	firstLane, pack      int
	firstChunk, endChunk int
	// A task that is one of several parts leaves its sums in partial, and the first lists them all.
	partial []binSums
	parts   int
}

func (f *fit) Histograms(step, tile int) {
	builds := f.builds
	if step == 0 || !f.Subtracts(step) {
		builds = nil
		for slot, leaf := range f.tile(step, tile) {
			leaf.slot = slot
			builds = append(builds, build{leaf: leaf})
		}
	}
	cells := f.listHistogramTasks(builds)
	scans := f.Policy != kernels.Symmetric && f.planScans(step, f.tile(step, tile))
	f.share(cells/2, len(f.tasks), func(member, i int) {
		m, t := &f.members[member], &f.tasks[i]
		f.sumRows(m, t)
		f.cumulate(m, t)
		if scans && t.partial == nil {
			for scan := range t.scans {
				f.scanLeaf(m, step, scan)
			}
		}
	})
	f.mergeParts()
}

// listHistogramTasks lists the tasks panel by panel, so that a thread keeps to its own. It returns their cells.
func (f *fit) listHistogramTasks(builds []build) (cells int) {
	if f.tasks, f.partials = f.tasks[:0], f.partials[:0]; len(builds) == 0 {
		return 0
	}
	rows := 0
	for _, b := range builds {
		rows += b.leaf.rows
	}
	threads, passes := f.team.Size(), len(f.slabs)*f.packs()
	byPanel := passes < threads && rows*passes < rowsPerThread*threads || len(f.panels) == threads && f.TrainRows < cachedRows
	// A sparse slab's panels share one list of exceptions, so they stay together.
	together := func(s *slab) int {
		if byPanel && !s.sparse() {
			return 1
		}
		return len(s.panels)
	}
	passes = 0
	for _, s := range f.slabs {
		passes += len(s.panels) / together(s) * f.packs()
	}
	// Builds of unequal size need shorter parts to come out even.
	evenRows := rows*passes/(min(len(builds), 2)*threads+1) + 1

	for _, s := range f.slabs {
		bins, together := s.panels[0].bins, together(s)
		cells += (rows + 2*len(builds)*bins) * len(s.panels) * panelLanes * f.packs()
		for first := 0; first < len(s.panels); first += together {
			for pack := range f.packs() {
				for _, b := range builds {
					task := histogramTask{build: b, slab: s, firstLane: first * panelLanes, panels: s.panels[first : first+together], pack: pack}
					f.addParts(task, max(evenRows, shortestPart, together*bins*2))
				}
			}
		}
	}
	return cells
}

func (f *fit) addParts(t histogramTask, partRows int) {
	parts := min(max((t.leaf.rows+partRows/2)/partRows, 1), f.trainChunks, f.team.Size())
	last := t.panels[len(t.panels)-1]
	t.parts = parts
	for part := range parts {
		t.firstChunk, t.endChunk = part*f.trainChunks/parts, (part+1)*f.trainChunks/parts
		if parts > 1 {
			t.partial = f.partialSpace((last.offset + last.bins + 1 - t.panels[0].offset) * f.cellWidth)
		}
		f.tasks, t.parts = append(f.tasks, t), 0
	}
}

func (f *fit) partialSpace(n int) []binSums {
	if len(f.partials)+n > cap(f.partials) { // tasks listed so far keep the old space
		f.partials = allocate[binSums](f, 2*(cap(f.partials)+n))[:0]
	}
	f.partials = f.partials[:len(f.partials)+n]
	return f.partials[len(f.partials)-n:]
}

func (f *fit) drawnRows(leaf *node) int {
	rows := 0
	for i := range f.trainChunks {
		rows += f.chunks[i].drawn[leaf.id].size()
	}
	return rows
}

// sumRows adds a task's rows to the member's histogram.
func (f *fit) sumRows(m *member, t *histogramTask) {
	s, cells := t.slab, f.planeCells(t.pack*f.cellWidth, 0)
	lanes, passLanes := f.lanesOf(t)

	batched := 0
	flush := func() {
		for lane := 0; lane < lanes; lane += passLanes {
			f.loops.addRows(m.histogram, s, t.firstLane+lane, min(passLanes, lanes-lane), cells, f.cellWidth, m.rows[:batched])
		}
		if s.sparse() {
			f.addOverflows(m.histogram, s, cells, m.rows[:batched])
		}
		batched = 0
	}
	for i := t.firstChunk; i < t.endChunk; i++ {
		for rows := f.chunks[i].drawnRows(t.leaf); len(rows) > 0; {
			taken := copy(m.rows[batched:batchRows], rows)
			rows, batched = rows[taken:], batched+taken
			if batched == batchRows {
				flush()
			}
		}
	}
	flush()
	if s.sparse() {
		f.fillUsualBins(m.histogram, s)
	}
}

// lanesOf returns how many lanes a task has, and how many of them one pass over a batch takes.
func (f *fit) lanesOf(t *histogramTask) (lanes, passLanes int) {
	if t.slab.sparse() {
		return t.slab.lanes, t.slab.lanes
	}
	passBytes := streamedPassBytes
	if 3*t.leaf.rows < f.TrainRows && cpuid.CPU.Cache.L1D <= streamedPassBytes || f.cellWidth > 1 {
		passBytes *= 2
	}
	lanes = min(t.slab.lanes-t.firstLane, len(t.panels)*panelLanes)
	passes := (lanes*min(t.panels[0].bins, 256)*f.cellWidth*8 + passBytes - 1) / passBytes
	return lanes, ((lanes+passes-1)/passes + 1) &^ 1
}

// packPlanes returns the first plane of a pack, and how many it has.
func (f *fit) packPlanes(pack int) (first, n int) {
	return pack * f.cellWidth, min(f.cellWidth, f.planes-pack*f.cellWidth)
}

// targets returns where a task's sums for a panel belong, and the parent's that they come out of, if any.
func (f *fit) targets(t *histogramTask, p *panel) (sums, parent []binSums) {
	first, n := f.packPlanes(t.pack)
	if t.sibling != nil {
		parent = f.histogram(t.sibling.slot, p)[first*(p.bins+1):][:n*(p.bins+1)]
	}
	return f.histogram(t.leaf.slot, p)[first*(p.bins+1):][:n*(p.bins+1)], parent
}

func (f *fit) partialSums(t *histogramTask, p *panel) []binSums {
	_, n := f.packPlanes(t.pack)
	return t.partial[(p.offset-t.panels[0].offset)*f.cellWidth:][:n*(p.bins+1)]
}

// cumulate empties the member's histogram into the task's sums.
func (f *fit) cumulate(m *member, t *histogramTask) {
	for _, p := range t.panels {
		sums, parent := f.targets(t, p)
		if t.partial != nil {
			sums, parent = f.partialSums(t, p), nil
		}
		cells, laneStride := m.histogram[p.start*f.cellWidth:], p.laneCells*f.cellWidth
		for plane := range len(sums) / (p.bins + 1) {
			f.loops.cumulate(sums[plane*(p.bins+1):][:p.bins+1], cells[plane:], laneStride, f.cellWidth, &p.ordered)
		}
		if parent != nil {
			f.loops.addSums(parent, sums, -1)
		}
		if 2*p.bins > p.laneCells {
			clear(cells[:panelLanes*laneStride])
			continue
		}
		for lane := range panelLanes {
			clear(cells[lane*laneStride:][:p.bins*f.cellWidth])
		}
	}
}

// A merge adds up a stretch of one panel's sums over the parts of a build.
type merge struct {
	parts      []histogramTask
	panel      *panel
	first, end int
}

func (f *fit) mergeParts() {
	const stretch = 72
	f.merges = f.merges[:0]
	for i := range f.tasks {
		for t, j := &f.tasks[i], 0; t.parts > 1 && j < len(t.panels); j++ {
			p := t.panels[j]
			for first, n := 0, len(f.partialSums(t, p)); first < n; first += stretch {
				f.merges = append(f.merges, merge{f.tasks[i : i+t.parts], p, first, min(first+stretch, n)})
			}
		}
	}
	f.team.For(len(f.merges), func(_, i int) {
		m := &f.merges[i]
		sums, parent := f.targets(&m.parts[0], m.panel)
		sums = sums[m.first:m.end]
		copy(sums, f.partialSums(&m.parts[0], m.panel)[m.first:])
		for part := 1; part < len(m.parts); part++ {
			f.loops.addSums(sums, f.partialSums(&m.parts[part], m.panel)[m.first:], 1)
		}
		if parent != nil {
			f.loops.addSums(parent[m.first:m.end], sums, -1)
		}
	})
}

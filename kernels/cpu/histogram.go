package cpu

import "sync"

const (
	// batchRows rows are summed for some lanes at a time, and stay cached for the remaining lanes.
	batchRows = 2048
	// prefetchRows is how far ahead the assembly reads in a list of rows.
	prefetchRows = 16
	// A pass's lanes fill the first-level cache when rows arrive in a stream. Scattered rows are
	// slower than the second level is, so they take twice the lanes.
	streamedPassBytes = 32 << 10
	// A task is split among threads only into parts of at least this many rows.
	shortestPart = 1024
)

// A build sums one leaf's rows into a slot, and takes the sums out of another unless that is negative.
type build struct{ leaf, slot, parentSlot int }

// A histogramTask is one build's work on a slab and a pack of planes, for some chunks.
type histogramTask struct {
	build
	slab                 *slab
	pack                 int
	firstChunk, endChunk int
	dense                bool
	// merges is set when several tasks share the build, slab and pack.
	merges []merge
}

type merge struct {
	sync.Mutex
	started bool
}

func (f *fit) Histograms(step, tile int) {
	builds := f.builds
	if !f.Subtracts(step) {
		builds = nil
		for slot, leaf := range f.tile(step, tile) {
			f.leaves[leaf].slot = slot
			builds = append(builds, build{leaf, slot, -1})
		}
	}
	tasks := f.histogramTasks(builds)
	f.team.For(len(tasks), func(m, i int) {
		if tasks[i].slab.exceptions != nil {
			f.sumExceptions(&f.members[m], &tasks[i])
		} else {
			f.sumRows(&f.members[m], &tasks[i])
		}
		f.cumulate(&f.members[m], &tasks[i], i)
	})
}

func (f *fit) histogramTasks(builds []build) []histogramTask {
	total := 0
	for _, b := range builds {
		total += f.drawnRows(b.leaf) * len(f.slabs) * f.packs()
	}
	partRows := max(total/(2*f.team.Size()), shortestPart)
	tasks := f.tasks[:0]
	for _, b := range builds {
		rows := f.drawnRows(b.leaf)
		parts := min(max((rows+partRows-1)/partRows, 1), f.trainChunks, 2*f.team.Size())
		if f.team.Size() == 1 {
			parts = 1
		}
		for i := range len(f.slabs) * f.packs() {
			task := histogramTask{build: b, slab: f.slabs[i/f.packs()], pack: i % f.packs(), dense: 3*rows > f.TrainRows}
			if parts > 1 {
				task.merges = make([]merge, len(task.slab.panels))
			}
			for part := range parts {
				task.firstChunk, task.endChunk = part*f.trainChunks/parts, (part+1)*f.trainChunks/parts
				tasks = append(tasks, task)
			}
		}
	}
	f.tasks = tasks
	return tasks
}

func (f *fit) drawnRows(leaf int) int {
	rows := 0
	for i := range f.trainChunks {
		rows += f.chunks[i].drawn[leaf].size()
	}
	return rows
}

// sumRows adds a task's rows to the member's histogram.
func (f *fit) sumRows(m *member, t *histogramTask) {
	s := t.slab
	passBytes := streamedPassBytes
	if !t.dense || f.cellWidth > 1 {
		passBytes *= 2
	}
	laneBytes := min(s.panels[0].bins, 256) * f.cellWidth * 8
	passes := (s.lanes*laneBytes + passBytes - 1) / passBytes
	passLanes := ((s.lanes+passes-1)/passes + 1) &^ 1
	cells := f.planeCells(t.pack*f.cellWidth, 0)

	batched := 0
	flush := func() {
		for lane := 0; lane < s.lanes; lane += passLanes {
			f.loops.addRows(m.histogram, s, lane, min(passLanes, s.lanes-lane), cells, f.cellWidth, m.rows[:batched])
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
}

// cumulate moves the member's histogram into the pool. Tasks start at different panels, to share the locks.
func (f *fit) cumulate(m *member, t *histogramTask, start int) {
	s := t.slab
	for turn := range s.panels {
		i := (start + turn) % len(s.panels)
		p := s.panels[i]
		cells, laneStride := m.histogram[p.start*f.cellWidth:], p.laneCells*f.cellWidth
		add := false
		if t.merges != nil {
			t.merges[i].Lock()
			add, t.merges[i].started = t.merges[i].started, true
		}
		for plane := t.pack * f.cellWidth; plane < min((t.pack+1)*f.cellWidth, f.planes); plane++ {
			var parent []binSums
			if t.parentSlot >= 0 {
				parent = f.histogram(t.parentSlot, p)[plane*(p.bins+1):]
			}
			sums := f.histogram(t.slot, p)[plane*(p.bins+1):][:p.bins+1]
			f.loops.cumulate(sums, parent, cells[plane%f.cellWidth:], laneStride, f.cellWidth, &p.ordered, add)
		}
		if t.merges != nil {
			t.merges[i].Unlock()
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

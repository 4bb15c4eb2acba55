package cpu

// Threads that divided a job's rows each keep their part of its sums, and then add the parts up together.

// mergeStretch is the fewest bins that are worth a thread of their own.
const mergeStretch = 72

type part struct {
	job  *job
	sums []binSums
}

// A merge adds up a stretch of one panel's sums over a job's parts.
type merge struct {
	job        *job
	panel      *panel
	first, end int
	whole      bool
}

// keepPart empties the member's histogram, which has some of a job's rows, into its own memory.
func (f *fit) keepPart(m *member, j *job) {
	if j.slab.sparse {
		f.fillUsualBins(m.histogram, j.slab)
	}
	last := j.panels[len(j.panels)-1]
	n := (last.offset + last.bins + 1 - j.panels[0].offset) * f.cellWidth
	if len(m.partSums)+n > cap(m.partSums) { // the parts so far keep the old space
		m.partSums = allocate[binSums](f, 2*cap(m.partSums)+n)[:0]
	}
	m.partSums = m.partSums[:len(m.partSums)+n]
	sums := m.partSums[len(m.partSums)-n:]
	for _, p := range j.panels {
		f.cumulate(m, p, f.panelPart(sums, j, p), nil)
	}
	m.parts = append(m.parts, part{j, sums})
}

func (f *fit) panelPart(sums []binSums, j *job, p *panel) []binSums {
	_, n := f.packPlanes(j.pack)
	return sums[(p.offset-j.panels[0].offset)*f.cellWidth:][:n*(p.bins+1)]
}

func (f *fit) mergeParts() {
	f.listMerges()
	f.team.For(len(f.merges), func(member, i int) {
		m := &f.merges[i]
		sums, parent := f.targets(m.job, m.panel)
		sums = sums[m.first:m.end]
		copy(sums, f.panelPart(m.job.parts[0], m.job, m.panel)[m.first:])
		for _, part := range m.job.parts[1:] {
			f.loops.addSums(sums, f.panelPart(part, m.job, m.panel)[m.first:], 1)
		}
		if parent != nil {
			f.loops.addSums(parent[m.first:m.end], sums, -1)
		}
		if m.whole {
			f.scanFresh(&f.members[member], m.job.build, m.panel)
		}
	})
}

// listMerges leaves panels whole if there are enough to go round, so that they are searched at once.
func (f *fit) listMerges() {
	var divided []*job
	panels := 0
	for i := range f.members {
		m := &f.members[i]
		for _, p := range m.parts {
			if p.job.parts = append(p.job.parts, p.sums); len(p.job.parts) == 1 {
				divided, panels = append(divided, p.job), panels+len(p.job.panels)
			}
		}
		m.parts, m.partSums = m.parts[:0], m.partSums[:0]
	}
	f.merges = f.merges[:0]
	for _, j := range divided {
		for _, p := range j.panels {
			n := len(f.panelPart(j.parts[0], j, p))
			if 2*panels > f.team.Size() || n <= mergeStretch {
				f.merges = append(f.merges, merge{j, p, 0, n, true})
				continue
			}
			for first := 0; first < n; first += mergeStretch {
				f.merges = append(f.merges, merge{j, p, first, min(first+mergeStretch, n), false})
			}
			f.scanLater(j.build, p)
		}
	}
}

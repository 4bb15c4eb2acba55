package cpu

import "slices"

// A step's histograms are cut into jobs, which threads share out. None of the choices here changes a result.

// Work is counted in adds, which take about half a nanosecond.
const (
	fetchAdds = 8 // to fetch a row
	binAdds   = 4 // to cumulate, subtract and search one lane's bin
	// Threads that divide a job's rows must merge their sums, which pays only if each has this many rows for a bin.
	rowsPerBin = 24
	// A table this short stays in the cache, where reading it panel by panel costs nothing more.
	cachedRows = 32_000
)

// A build sums one leaf's rows into its slot. A sibling's slot holds their parent's sums, out of which they are taken.
type build struct {
	leaf, sibling *node
	runs          []run
}

// A run is a leaf's drawn rows in one chunk, and the number that it has in the chunks before.
type run struct {
	segment
	before int32
}

// A job is one build's work on some panels of a slab and a pack of planes.
type job struct {
	*build
	slab   *slab
	panels []*panel
	pack   int
	// adds is all of its work, and overhead is the part that does not depend on its rows, in rows.
	adds, overhead int
	// interval is its place on the line.
	interval
	// parts holds each thread's sums, if several divided the rows.
	parts [][]binSums
}

func (j *job) lanes() int { return min(j.slab.lanes-j.panels[0].firstLane, len(j.panels)*panelLanes) }

// listJobs lists the jobs panel by panel, so that a thread keeps to its own. It returns their adds.
func (f *fit) listJobs(builds []build) (adds int) {
	f.jobs, f.runs = f.jobs[:0], f.runs[:0]
	rows := 0
	for i := range builds {
		rows += builds[i].leaf.rows
		builds[i].runs = f.listRuns(builds[i].leaf)
	}
	together := f.panelsTogether(rows)
	for _, s := range f.slabs {
		for first, n := 0, s.together(together); first < len(s.panels); first += n {
			j := job{slab: s, panels: s.panels[first:min(first+n, len(s.panels))]}
			perRow, perJob := j.lanes()+fetchAdds, 0
			for _, p := range j.panels {
				perJob += binAdds * panelLanes * (p.bins + 1)
			}
			for j.pack = range f.packs() {
				for i := range builds {
					j.build, j.adds, j.overhead = &builds[i], builds[i].leaf.rows*perRow+perJob, perJob/perRow
					f.jobs, adds = append(f.jobs, j), adds+j.adds
				}
			}
		}
	}
	return adds
}

// panelsTogether returns the most panels that a job takes. More of them share the cost of fetching a row,
// and fewer give each thread its own. Their sums must fit the second-level cache.
func (f *fit) panelsTogether(rows int) int {
	threads := f.team.Size()
	if len(f.panels) == threads && f.TrainRows < cachedRows {
		return 1
	}
	together := slabLanes / panelLanes / min(f.cellWidth, 2)
	for ; together > 1; together /= 2 {
		groups := 0
		for _, s := range f.slabs {
			groups += (len(s.panels)-1)/s.together(together) + 1
		}
		if groups *= f.packs(); groups >= threads || rows*groups >= rowsPerBin*max(f.slotBins/len(f.panels), 256)*threads {
			break
		}
	}
	return together
}

// together keeps a sparse slab's panels in one job, since they share one list of exceptions.
func (s *slab) together(panels int) int {
	if s.sparse {
		return len(s.panels)
	}
	return panels
}

func (f *fit) listRuns(leaf *node) []run {
	first, before := len(f.runs), int32(0)
	for i := range f.trainChunks {
		c := &f.chunks[i]
		if s, offset := c.drawn[leaf.id], int32(c.first); s.size() > 0 {
			f.runs = append(f.runs, run{segment{offset + s.first, offset + s.end}, before})
			before += s.end - s.first
		}
	}
	return f.runs[first:]
}

// copyRows fills a list with a build's rows from one on, and returns how many there were.
func (f *fit) copyRows(to []int32, b *build, first int) (n int) {
	at, found := slices.BinarySearchFunc(b.runs, first, func(r run, row int) int { return int(r.before) - row })
	if !found {
		at--
	}
	for ; at < len(b.runs) && n < len(to); at++ {
		r := b.runs[at]
		n += copy(to[n:], f.rows[r.first:r.end][first+n-int(r.before):])
	}
	return n
}

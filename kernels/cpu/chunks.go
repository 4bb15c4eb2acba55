package cpu

const (
	// spanRows rows go through all steps of a pass while they are in the first-level cache.
	spanRows      = 1024
	shortestChunk = 2 * spanRows
	longestChunk  = 32 * spanRows
)

// An interval is a run of rows, bins or places.
type interval struct{ first, end int }

func (r interval) size() int { return r.end - r.first }

// part returns the i-th of some equal parts.
func (r interval) part(i, parts int) interval {
	return interval{r.first + i*r.size()/parts, r.first + (i+1)*r.size()/parts}
}

func (r interval) spans(yield func(interval) bool) {
	for first := r.first; first < r.end && yield(interval{first, min(first+spanRows, r.end)}); first += spanRows {
	}
}

// A chunk is a run of rows that one thread sorts into leaves, within its own cache.
type chunk struct {
	interval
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
	f.rows = allocate[int32](f, f.Rows)
	cut := func(first, end int) {
		for ; first < end; first += size {
			r := interval{first, min(first+size, end)}
			f.chunks = append(f.chunks, chunk{interval: r, rows: f.rows[r.first:r.end]})
			f.largestChunk = max(f.largestChunk, r.size())
		}
	}
	cut(0, f.TrainRows)
	f.trainChunks = len(f.chunks)
	size = min(size, max((f.Rows-f.TrainRows)/f.trainChunks+1, shortestChunk, 8*f.MaxLeaves))
	cut(f.TrainRows, f.Rows)
}

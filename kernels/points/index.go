package points

import "podium/kernels/vector"

// Transposed returns the sparse part column after column, with rows for indices.
func (s *Set) Transposed() Sparse {
	p := &s.Sparse
	starts := make([]int32, p.Columns+2)
	for _, index := range p.Indices {
		starts[index+2]++
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	t := Sparse{s.Rows, starts[:p.Columns+1], make([]int32, len(p.Indices)), make([]float32, len(p.Indices))}
	for row := 0; row < s.Rows && p.Columns > 0; row++ {
		indices, values := s.Entries(row)
		for i, index := range indices {
			next := &starts[index+1]
			t.Indices[*next], t.Values[*next] = int32(row), values[i]
			*next++
		}
	}
	return t
}

// A column that one row in fullFrom has is quicker to add whole, zeros and all.
const fullFrom = 10

// An Index measures the sparse part of the distance from any row to all those of a set.
type Index struct {
	unit    vector.Unit
	columns Sparse
	full    [][]float32
	norms   []float32
}

// NewIndex indexes a set's sparse part. Without one it returns nil.
func NewIndex(unit vector.Unit, s *Set) *Index {
	if s.Sparse.Columns == 0 {
		return nil
	}
	x := &Index{unit, s.Transposed(), make([][]float32, s.Sparse.Columns), s.Norms()}
	for column := range x.full {
		first, end := x.columns.Starts[column], x.columns.Starts[column+1]
		if int(end-first)*fullFrom >= len(x.norms) {
			x.full[column] = make([]float32, len(x.norms))
			for i := first; i < end; i++ {
				x.full[column][x.columns.Indices[i]] = x.columns.Values[i]
			}
		}
	}
	return x
}

// A Walk takes one sparse row past the indexed rows, a stretch at a time.
type Walk struct {
	index   *Index
	indices []int32
	values  []float32
	norm    float32
	// places has, for each entry, how far its column has been read.
	places []int32
	row    int
}

// Start begins a walk for a row of a set.
func (w *Walk) Start(x *Index, s *Set, row int) {
	w.index, w.row, w.places = x, 0, w.places[:0]
	w.indices, w.values = s.Entries(row)
	w.norm = norm(w.values)
	for _, column := range w.indices {
		w.places = append(w.places, x.columns.Starts[column])
	}
}

// Next writes the sparse parts of the distances to the next rows, and adds them to totals.
// The length of parts is a multiple of vector.Lanes.
func (w *Walk) Next(parts, totals []float32) {
	x := w.index
	clear(parts)
	for i, column := range w.indices {
		if full := x.full[column]; full != nil {
			x.unit.AddScaled(parts, full[w.row:], w.values[i])
			continue
		}
		first, end := w.places[i], x.columns.Starts[column+1]
		w.places[i] += scatter(parts, w.row, x.columns.Indices[first:end], x.columns.Values[first:end], w.values[i])
	}
	x.unit.FinishSparse(parts, totals, x.norms[w.row:], w.norm)
	w.row += len(parts)
}

// scatter adds a multiple of a column's entries to dots, which start at a row, and says how many fell there.
func scatter(dots []float32, firstRow int, rows []int32, values []float32, factor float32) int32 {
	values = values[:len(rows)]
	for i, row := range rows {
		place := uint(int(row) - firstRow)
		if place >= uint(len(dots)) {
			return int32(i)
		}
		dots[place] += float32(factor * values[i])
	}
	return int32(len(rows))
}

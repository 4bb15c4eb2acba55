package kmeans

import (
	"math"

	"podium/kernels/memory"
	"podium/kernels/parallel"
	"podium/kernels/points"
	"podium/kernels/vector"
)

// A processor screens rows against centres, and works out only the distances that could matter.
type processor struct {
	unit    vector.Unit
	team    *parallel.Team
	set     *points.Set
	screen  *points.Screen
	coarse  points.Coarse
	norms   []float32
	benches []bench

	// The centres or candidates at hand, padded to a width. The table has a row for each sparse column.
	centres     *points.Set
	width       int
	panels      points.Coarse
	centreNorms []float32
	table       []float32

	// Seeding measures the rows exactly, in panels. Tried has what squared would become with each candidate.
	rowPanels []float32
	tried     [][]float32
	squared   []float32

	labels []int32
	// Each span lists its moves in its own stretch of moves.
	moves     []Move
	spanMoves [][]Move
	// A row keeps its label while its lead exceeds how far the label's drift has grown.
	leads, drifts []float64
	// sparseError is more than rounding can change the sparse part of a squared distance by.
	sparseError float64
}

// A bench is one thread's room to screen some rows.
type bench struct {
	rows           []int32
	bounds, sparse []float32
	least          []vector.Least
}

// benchBounds fit the first cache.
const benchBounds = 2048

func onProcessor(unit vector.Unit, team *parallel.Team, set *points.Set) *processor {
	screen := points.NewScreen(unit, set)
	return &processor{
		unit: unit, team: team, set: set, screen: screen, coarse: screen.Rows(set), norms: set.Norms(),
		benches: make([]bench, team.Size()), spanMoves: make([][]Move, spansOf(set)), centres: &points.Set{},
		squared: paddedRows(set), moves: memory.Make[Move](set.Rows),
		labels: memory.Make[int32](set.Rows), leads: memory.Make[float64](set.Rows),
	}
}

func (p *processor) Close() error { return nil }

func (p *processor) Reset() {
	p.overSpans(func(_ *bench, _, first, end int) {
		for row := first; row < end; row++ {
			p.squared[row], p.labels[row], p.leads[row] = float32(math.Inf(1)), -1, 0
		}
	})
	p.drifts = nil
}

// face makes some points the centres at hand.
func (p *processor) face(centres *points.Set) {
	p.fillTable(0)
	p.centres, p.panels, p.centreNorms = centres, p.screen.Panels(centres), centres.Norms()
	if width := vector.Padded(centres.Rows, vector.PanelPoints); width != p.width {
		p.width, p.table = width, make([]float32, width*p.set.Sparse.Columns)
		rows := vector.Padded(benchBounds/width+1, vector.RowsAtOnce)
		for i := range p.benches {
			p.benches[i] = bench{make([]int32, SpanRows), make([]float32, rows*width), make([]float32, rows*width), make([]vector.Least, rows)}
		}
	}
	p.fillTable(1)
}

// fillTable writes a multiple of the centres' sparse entries to the table.
func (p *processor) fillTable(factor float32) {
	for centre := range p.centres.Rows {
		indices, values := p.centres.Entries(centre)
		for i, index := range indices {
			p.table[int(index)*p.width+centre] = factor * values[i]
		}
	}
}

// overSpans calls body with the first row of each span and the one past its last.
func (p *processor) overSpans(body func(b *bench, span, first, end int)) {
	p.team.For(len(p.spanMoves), func(member, i int) {
		body(&p.benches[member], i, i*SpanRows, min((i+1)*SpanRows, p.set.Rows))
	})
}

// bound fills a bench with lower bounds from some rows to the centres, and with their exact sparse parts.
func (p *processor) bound(b *bench, rows []int32) {
	p.screen.Bounds(b.bounds, p.coarse, rows, p.panels.Words)
	if p.norms != nil {
		for i, row := range rows {
			p.addSparse(b, i, int(row))
		}
	}
}

// addSparse returns the sparse parts of the distances from a row, the i-th on a bench, and adds them to its bounds.
func (p *processor) addSparse(b *bench, i, row int) []float32 {
	parts := b.sparse[i*p.width:][:p.width]
	indices, values := p.set.Entries(row)
	p.unit.Dots(parts, indices, values, p.table)
	p.unit.FinishSparse(parts, b.bounds[i*p.width:], p.centreNorms, p.norms[row])
	return parts
}

// exact returns the squared distance to a centre from a row, the i-th on a bench.
func (p *processor) exact(b *bench, i int, row int32, centre int) float32 {
	return p.unit.Squared(p.set.Row(int(row)), p.centres.Row(centre)) + b.sparse[i*p.width+centre]
}

func (p *processor) Squared() ([]float32, error) {
	p.overSpans(func(b *bench, _, first, end int) {
		for row := int32(first); int(row) < end; row++ {
			if p.norms != nil {
				p.addSparse(b, 0, int(row))
			}
			p.squared[row] = p.exact(b, 0, row, int(p.labels[row]))
		}
	})
	return p.squared[:p.set.Rows], nil
}

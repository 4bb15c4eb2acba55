package kmeans

import (
	"math"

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
	spans   []span

	// The centres or candidates at hand, padded to a width. The table has a row for each sparse column.
	centres     *points.Set
	width       int
	panels      points.Coarse
	centreNorms []float32
	table       []float32

	squared []float32
	labels  []int32
	moves   []Move
	// A row keeps its label while its lead exceeds how far the label's drift has grown.
	leads, drifts []float64
}

// A span keeps what its rows gave in the last pass.
type span struct {
	closer [][]closer
	moves  []Move
}

// A closer row is nearer to a candidate than to any seed.
type closer struct {
	row     int32
	squared float32
}

// A bench is one thread's room to screen some rows.
type bench struct {
	rows           []int32
	bounds, sparse []float32
	least          []vector.Least
}

// benchBounds fit the first cache.
const benchBounds = 2048

func onProcessor(unit vector.Unit, set *points.Set) *processor {
	screen, spans := points.NewScreen(unit, set), (set.Rows+SpanRows-1)/SpanRows
	team := parallel.NewTeam(min(unit.Threads, spans))
	return &processor{
		unit: unit, team: team, set: set, screen: screen, coarse: screen.Rows(set), norms: set.Norms(),
		benches: make([]bench, team.Size()), spans: make([]span, spans), centres: &points.Set{},
		squared: make([]float32, set.Rows), labels: make([]int32, set.Rows), leads: make([]float64, set.Rows),
	}
}

func (p *processor) Close() error {
	p.team.Close()
	return nil
}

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
	p.team.For(len(p.spans), func(member, i int) {
		body(&p.benches[member], i, i*SpanRows, min((i+1)*SpanRows, p.set.Rows))
	})
}

// bound fills a bench with lower bounds from some rows to the centres, and with their exact sparse parts.
func (p *processor) bound(b *bench, rows []int32) {
	p.screen.Bounds(b.bounds, p.coarse, rows, p.panels.Words)
	if p.norms != nil {
		for i, row := range rows {
			dots := b.sparse[i*p.width:][:p.width]
			indices, values := p.set.Entries(int(row))
			p.unit.Dots(dots, indices, values, p.table)
			p.unit.FinishSparse(dots, b.bounds[i*p.width:], p.centreNorms, p.norms[row])
		}
	}
}

// exact returns the squared distance to a centre from a row, the i-th on a bench.
func (p *processor) exact(b *bench, i int, row int32, centre int) float32 {
	return p.unit.Squared(p.set.Row(int(row)), p.centres.Row(centre)) + b.sparse[i*p.width+centre]
}

func (p *processor) Gains(candidates *points.Set) ([]float64, error) {
	p.face(candidates)
	gains := make([]float64, candidates.Rows*len(p.spans))
	p.overSpans(func(b *bench, span, first, end int) {
		lists := p.spans[span].closer
		lists = append(lists, make([][]closer, max(candidates.Rows-len(lists), 0))...)
		for i := range lists {
			lists[i] = lists[i][:0]
		}
		for ; first < end; first += len(b.least) {
			rows := b.rows[:min(len(b.least), end-first)]
			for i := range rows {
				rows[i] = int32(first + i)
			}
			p.bound(b, rows)
			for candidate := range candidates.Rows {
				lists[candidate] = p.findCloser(b, lists[candidate], candidate, first, len(rows))
			}
		}
		for candidate, list := range lists[:candidates.Rows] {
			gain := 0.0
			for _, c := range list {
				gain += float64(p.squared[c.row] - c.squared)
			}
			gains[candidate*len(p.spans)+span] = gain
		}
		p.spans[span].closer = lists
	})
	return gains, nil
}

// findCloser appends those of the n rows on a bench, from the first, that are closer to a candidate.
func (p *processor) findCloser(b *bench, list []closer, candidate, first, n int) []closer {
	// Listing the hopeful rows first spares a branch that cannot be predicted.
	nearest, bounds, width, hopeful, count := p.squared[first:][:n], b.bounds[candidate:], p.width, b.rows, 0
	for i, squared := range nearest {
		hopeful[count] = int32(i)
		if bounds[i*width] < squared {
			count++
		}
	}
	for _, i := range hopeful[:count] {
		row := int32(first) + i
		if squared := p.exact(b, int(i), row, candidate); squared < nearest[i] {
			list = append(list, closer{row, squared})
		}
	}
	return list
}

func (p *processor) Keep(candidate int) ([]float32, error) {
	p.overSpans(func(_ *bench, span, _, _ int) {
		for _, c := range p.spans[span].closer[candidate] {
			p.squared[c.row] = c.squared
		}
	})
	return p.squared, nil
}

func (p *processor) Squared() ([]float32, error) {
	p.overSpans(func(b *bench, _, first, end int) {
		for row := int32(first); int(row) < end; row++ {
			if p.norms != nil {
				p.bound(b, append(b.rows[:0], row))
			}
			p.squared[row] = p.exact(b, 0, row, int(p.labels[row]))
		}
	})
	return p.squared, nil
}

package kmeans

import (
	"math"
	"slices"

	"podium/kernels/points"
	"podium/kernels/vector"
)

// Assign passes over a row whose centre was ahead of the next by more than the centres have since moved,
// as in Hamerly's algorithm.
func (p *processor) Assign(centres *points.Set) ([]Move, error) {
	p.addDrifts(centres)
	p.face(centres)
	p.overSpans(func(b *bench, span, first, end int) {
		moves := p.moves[first:first:end]
		for rows := p.inDoubt(b.rows, first, end); len(rows) > 0; {
			n := min(len(rows), len(b.least))
			moves = p.relabel(b, rows[:n], moves)
			rows = rows[n:]
		}
		p.spanMoves[span] = moves
	})
	all := p.moves[:0]
	for _, moves := range p.spanMoves {
		all = append(all, moves...)
	}
	return all, nil
}

// With more sparse columns, as text has, rounding swamps a row's lead.
const mostLeadColumns = 1024

func (p *processor) keepsLeads() bool { return p.set.Sparse.Columns <= mostLeadColumns }

// margin is more than the share by which rounding can change the dense part of a distance.
func (p *processor) margin() float64 { return float64(p.set.Dims+64) / (1 << 23) }

// addDrifts adds to each label's drift its centre's move, and the longest move of another.
// The drift of label -1 comes first, and stays 0.
func (p *processor) addDrifts(centres *points.Set) {
	if p.drifts == nil {
		p.drifts = make([]float64, centres.Rows+1)
		if p.norms != nil {
			// Later centres are means of rows, so none is longer than these.
			longest := max(slices.Max(p.norms), slices.Max(centres.Norms()))
			p.sparseError = float64(p.set.Sparse.Columns+64) / (1 << 22) * float64(longest)
		}
		return
	}
	if !p.keepsLeads() {
		return
	}
	const underflow = 1e-18
	moves := make([]float64, centres.Rows)
	longest, second := 0.0, 0.0
	for i := range moves {
		moves[i] = math.Sqrt(float64(points.Squared(centres, i, p.centres, i))+p.sparseError)*(1+p.margin()) + underflow
		longest, second = max(longest, moves[i]), max(second, min(longest, moves[i]))
	}
	for i, move := range moves {
		other := longest
		if move == longest {
			other = second
		}
		p.drifts[i+1] += move + other
	}
}

// inDoubt lists the rows of a span whose label may change.
func (p *processor) inDoubt(rows []int32, first, end int) []int32 {
	n, leads, drifts := 0, p.leads[first:end], p.drifts
	for i, label := range p.labels[first:end] {
		rows[n] = int32(first + i)
		n += one(leads[i] <= drifts[label+1])
	}
	return rows[:n]
}

func (p *processor) relabel(b *bench, rows []int32, moves []Move) []Move {
	p.bound(b, rows)
	p.unit.LeastTwo(b.least[:len(rows)], b.bounds, p.width)
	margin, doubt, gap := p.margin(), float32(p.sparseError), math.Sqrt(2*p.sparseError)
	for i, row := range rows {
		least := b.least[i]
		least.First += p.coarse.Doubts[row] + p.panels.Doubts[least.Place]
		if least.First *= 1 + 1.0/(1<<20); least.First >= least.Second {
			least = p.settle(b, i, row, least.First)
		}
		if p.keepsLeads() {
			next, own := float32(math.Sqrt(float64(max(least.Second-doubt, 0)))), float32(math.Sqrt(float64(least.First+doubt)))
			p.leads[row] = float64(next)*(1-margin) - float64(own)*(1+margin) - gap + p.drifts[least.Place+1]
		}
		if least.Place != p.labels[row] {
			moves = append(moves, Move{row, p.labels[row], least.Place})
			p.labels[row] = least.Place
		}
	}
	return moves
}

// settle replaces a row's bounds up to a limit by exact distances, and finds the least two again.
func (p *processor) settle(b *bench, i int, row int32, limit float32) vector.Least {
	bounds := b.bounds[i*p.width:][:p.width]
	for centre := p.unit.FirstAtMost(bounds, limit); centre < len(bounds); centre += 1 + p.unit.FirstAtMost(bounds[centre+1:], limit) {
		bounds[centre] = p.exact(b, i, row, centre)
	}
	p.unit.LeastTwo(b.least[i:i+1], bounds, p.width)
	return b.least[i]
}

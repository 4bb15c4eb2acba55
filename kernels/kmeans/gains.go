package kmeans

import (
	"podium/kernels/memory"
	"podium/kernels/points"
	"podium/kernels/vector"
)

// stretchBytes of rows stay in the first cache while each candidate meets them.
const stretchBytes = 16 << 10

// paddedRows returns a zero for each row, up to a whole panel. A distance of zero gains nothing.
func paddedRows(set *points.Set) []float32 {
	return memory.Make[float32](vector.Padded(set.Rows, vector.Lanes))
}

func (p *processor) Gains(candidates *points.Set) ([]float32, error) {
	p.face(candidates)
	for len(p.tried) < candidates.Rows {
		p.tried = append(p.tried, paddedRows(p.set))
	}
	if p.rowPanels == nil {
		p.rowPanels = memory.Make[float32](len(p.squared) * p.set.Dims)
		p.overSpans(func(_ *bench, _, first, end int) {
			for row := first; row < end; row++ {
				vector.PutInPanels(p.rowPanels, row, p.set.Row(row))
			}
		})
	}
	tried, spans := p.tried[:candidates.Rows], len(p.spanMoves)
	gains, stretch := make([]float32, len(tried)*spans), vector.Padded(stretchBytes/(4*p.set.Dims+1)+1, vector.Lanes)
	p.overSpans(func(b *bench, span, first, end int) {
		padded := vector.Padded(end, vector.Lanes)
		for row := first; row < end; row += stretch {
			for i, squared := range tried {
				p.unit.SquaredToPanels(squared[row:min(row+stretch, padded)], candidates.Row(i), p.rowPanels[row*p.set.Dims:])
			}
		}
		for row := first; row < end && p.norms != nil; row++ {
			for i, part := range p.addSparse(b, 0, row)[:len(tried)] {
				tried[i][row] += part
			}
		}
		for i, squared := range tried {
			gains[i*spans+span] = p.unit.Cap(squared[first:padded], p.squared[first:])
		}
	})
	return gains, nil
}

func (p *processor) Keep(candidate int) ([]float32, error) {
	p.squared, p.tried[candidate] = p.tried[candidate], p.squared
	return p.squared[:p.set.Rows], nil
}

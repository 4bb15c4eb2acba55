package points

import "podium/kernels/vector"

// Squared is the definition of the squared distance between row i of a and row j of b. Equal rows give 0.
func Squared(a *Set, i int, b *Set, j int) float32 {
	indicesA, valuesA := a.Entries(i)
	indicesB, valuesB := b.Entries(j)
	dot := float32(0)
	for x, y := 0, 0; x < len(indicesA) && y < len(indicesB); {
		switch {
		case indicesA[x] < indicesB[y]:
			x++
		case indicesA[x] > indicesB[y]:
			y++
		default:
			dot += float32(valuesA[x] * valuesB[y])
			x, y = x+1, y+1
		}
	}
	return vector.Plain.Squared(a.Row(i), b.Row(j)) + vector.FromDot(norm(valuesA), norm(valuesB), dot)
}

func norm(values []float32) (sum float32) {
	for _, value := range values {
		sum += float32(value * value)
	}
	return sum
}

// Norms returns the squared length of each row's sparse part, and then zeros up to a whole panel.
// Without a sparse part there are none.
func (s *Set) Norms() []float32 {
	if s.Sparse.Columns == 0 {
		return nil
	}
	norms := make([]float32, vector.Padded(s.Rows, vector.PanelPoints))
	for row := range s.Rows {
		_, values := s.Entries(row)
		norms[row] = norm(values)
	}
	return norms
}

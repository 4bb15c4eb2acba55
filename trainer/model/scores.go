package model

import (
	"math"

	"podium/kernels"
	"podium/kernels/forest"
	"podium/trainer/features"
	"podium/trainer/table"
)

// A linear score of many columns can be a model's main feature. Explanations credit its
// columns by what each adds to it, since equal shares would say nothing.

// sharesOf returns the share of a feature's gain that each of its sources gets.
func sharesOf(feature *features.Feature) []float64 {
	shares := make([]float64, len(feature.Sources))
	for i, part := range feature.Parts {
		shares[i] = float64(part.Variance)
	}
	return normalise(shares)
}

// normalise turns sizes into shares, which are equal if all sizes are 0.
func normalise(sizes []float64) []float64 {
	total := 0.0
	for _, size := range sizes {
		total += size
	}
	for i := range sizes {
		if total > 0 {
			sizes[i] /= total
		} else {
			sizes[i] = 1 / float64(len(sizes))
		}
	}
	return sizes
}

// compositeScores lists the features that have parts.
func (m Member) compositeScores() (scores []int) {
	for i := range m.Encoder.Features {
		if len(m.Encoder.Features[i].Parts) > 0 {
			scores = append(scores, i)
		}
	}
	return scores
}

// explain adds the member's SHAP values, times scale. The explanation's last accounts are spare: each
// composite score's value is gathered in one, and then moved on to its columns.
func (m *compiledMember) explain(e *forest.Explanation, t *table.Table, places map[string]int, scale float64, threads int) error {
	columns, err := m.Encoder.Bin(t, threads)
	if err != nil {
		return err
	}
	accounts, scores := m.accounts(places), m.compositeScores()
	sources := make([][]int, len(scores))
	for i, feature := range scores {
		sources[i], accounts[feature] = accounts[feature], []int{e.Accounts - 1 - i}
	}
	e.Add(m.Trees, columns, accounts, scale, threads)
	for output, bias := range m.Bias {
		e.Expected[output] += scale * bias
	}

	fillParts := m.Encoder.Parts(t, threads)
	for i, index := range scores {
		feature, slopes := &m.Encoder.Features[index], m.slopes(index)
		parts, sizes := make([]float64, len(feature.Parts)), make([]float64, len(feature.Parts))
		for row := range t.Rows {
			fillParts(feature, row, parts)
			sum := 0.0
			for j := range parts {
				parts[j] -= float64(feature.Parts[j].Mean)
				sum, sizes[j] = sum+parts[j], math.Abs(parts[j])
			}
			// A column gets its part times the trees' slope, and by its part's size a share of what that leaves.
			values, shares := e.Values[row*e.Accounts*e.Outputs:], normalise(sizes)
			spare := values[accounts[index][0]*e.Outputs:][:e.Outputs]
			for output, value := range spare {
				slope := scale * slopes[output]
				for j, account := range sources[i] {
					values[account*e.Outputs+output] += slope*parts[j] + (value-slope*sum)*shares[j]
				}
			}
			clear(spare)
		}
	}
	return nil
}

// slopes returns how fast each raw score rises with a feature between its low and high borders,
// on average over random bins of the other features.
func (m *compiledMember) slopes(feature int) []float64 {
	const rows = 256
	borders, slopes := m.Encoder.Features[feature].Borders, make([]float64, len(m.Bias))
	low, high := len(borders)/6, len(borders)*5/6
	if low == high || borders[low] == borders[high] {
		return slopes
	}
	columns := make([]kernels.Column, len(m.Encoder.Features))
	for i, f := range m.Encoder.Features {
		for row := range 2 * rows {
			bin := int(kernels.Hash(uint64(i), uint64(row%rows)) % uint64(f.Bins))
			if i == feature {
				bin = [2]int{low, high}[row/rows]
			}
			if f.Bins <= math.MaxUint8+1 {
				columns[i].Narrow = append(columns[i].Narrow, uint8(bin))
			} else {
				columns[i].Wide = append(columns[i].Wide, uint16(bin))
			}
		}
	}
	scores := m.forest.Predict(columns, 2*rows, m.Bias, 1)
	for i, above := range scores[len(scores)/2:] {
		slopes[i%len(slopes)] += (above - scores[i]) / (rows * (borders[high] - borders[low]))
	}
	return slopes
}

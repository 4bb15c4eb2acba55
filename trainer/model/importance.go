package model

import (
	"cmp"
	"slices"
)

// Importance says how much the trees got out of one of the table's columns.
type Importance struct {
	Column string `json:"column"`
	// Gain is the column's share of all splits' gain.
	Gain   float64 `json:"gain"`
	Splits int     `json:"splits"`
}

// Importance lists every column, the most important first. Several targets count equally.
func (m *Model) Importance() []Importance {
	names, places := m.sources()
	list := make([]Importance, len(names))
	for _, part := range m.Each() {
		for i, own := range part.importance(places) {
			list[i] = Importance{names[i], list[i].Gain + own.Gain/float64(len(m.Each())), list[i].Splits + own.Splits}
		}
	}
	slices.SortStableFunc(list, func(a, b Importance) int { return cmp.Compare(b.Gain, a.Gain) })
	return list
}

func (m *Model) importance(places map[string]int) []Importance {
	list, total := make([]Importance, len(places)), 0.0
	for _, member := range m.Members {
		accounts := member.accounts(places)
		for feature, gain := range member.Gains() {
			total += gain
			for i, share := range sharesOf(&member.Encoder.Features[feature]) {
				list[accounts[feature][i]].Gain += gain * share
			}
		}
		for _, tree := range member.Trees {
			for _, split := range tree.Splits {
				for _, place := range accounts[split.Column] {
					list[place].Splits++
				}
			}
		}
	}
	for i := range list {
		if total > 0 {
			list[i].Gain /= total
		}
	}
	return list
}

// Gains returns the summed gain of the splits on each of the encoder's features.
func (m Member) Gains() []float64 {
	gains := make([]float64, len(m.Encoder.Features))
	for _, tree := range m.Trees {
		for _, split := range tree.Splits {
			gains[split.Column] += float64(split.Gain)
		}
	}
	return gains
}

// accounts returns the places of the columns that each feature reads.
func (m Member) accounts(places map[string]int) [][]int {
	accounts := make([][]int, len(m.Encoder.Features))
	for i, feature := range m.Encoder.Features {
		for _, source := range feature.Sources {
			accounts[i] = append(accounts[i], places[source])
		}
	}
	return accounts
}

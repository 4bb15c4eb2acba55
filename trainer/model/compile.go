package model

import (
	"math"

	"podium/kernels/binning"
	"podium/kernels/forest"
	"podium/kernels/parallel"
	"podium/trainer/features"
	"podium/trainer/table"
)

// A compiledMember is a pruned member with its trees ready to run.
type compiledMember struct {
	Member
	forest *forest.Forest
	// binners holds one for each feature that is a numeric column in at most 256 bins.
	binners map[int]binner
}

type binner struct {
	single func(bins []uint8, values []float32)
	double func(bins []uint8, values []float64)
}

func (m *Model) compile(threads int) []compiledMember {
	m.compileOnce.Do(func() {
		m.compiled = make([]compiledMember, len(m.Members))
		parallel.For(threads, len(m.Members), func(i int) { m.compiled[i] = m.Members[i].pruned().compile() })
	})
	return m.compiled
}

func (m Member) compile() compiledMember {
	bins, binners := make([]int, len(m.Encoder.Features)), map[int]binner{}
	for i, f := range m.Encoder.Features {
		bins[i] = f.Bins
		if f.Kind == features.Numeric && f.Field.View == "" && f.Bins <= math.MaxUint8+1 {
			binners[i] = binner{binning.Prepare[uint8, float32](f.Borders, f.Missing), binning.Prepare[uint8, float64](f.Borders, f.Missing)}
		}
	}
	return compiledMember{m, forest.Compile(m.Trees, bins, len(m.Bias)), binners}
}

// inputs lets the forest bin plain numbers as it goes. All else, and every error, is the encoder's.
func (m *compiledMember) inputs(t *table.Table, threads int) ([]forest.Input, error) {
	byName := make(map[string]*table.Column, len(t.Columns))
	for _, column := range t.Columns {
		byName[column.Name] = column
	}
	inputs := make([]forest.Input, len(m.Encoder.Features))
	var others []int
	for i := range inputs {
		b, ok := m.binners[i]
		switch column := byName[m.Encoder.Features[i].Field.Column]; {
		case !ok || column == nil || column.Kind != table.Numeric:
			others = append(others, i)
		case column.Float32 != nil:
			inputs[i].Find = func(bins []uint8, first int) { b.single(bins, column.Float32[first:][:len(bins)]) }
		default:
			inputs[i].Find = func(bins []uint8, first int) { b.double(bins, column.Float64[first:][:len(bins)]) }
		}
	}
	columns, err := m.Encoder.Keep(others).Bin(t, threads)
	for i, column := range columns {
		inputs[others[i]].Column = column
	}
	return inputs, err
}

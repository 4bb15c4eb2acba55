package model

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"podium/kernels"
	"podium/trainer/features"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// largeExample has 500 random symmetric trees of depth 6 over the 28 columns of its table.
func largeExample(rows int) (*Model, *table.Table) {
	const columns, borderCount, leaves = 28, 254, 64
	random := rand.New(rand.NewPCG(1, 1))
	normals := func(count int) (values []float64) {
		for range count {
			values = append(values, random.NormFloat64())
		}
		return values
	}
	t, member := &table.Table{Rows: rows}, Member{Encoder: &features.Encoder{}, Bias: []float64{0}}
	for i := range columns {
		name := fmt.Sprint("f", i)
		t.Columns = append(t.Columns, &table.Column{Name: name, Kind: table.Numeric, Float32: convert[float32](normals(rows))})
		member.Encoder.Features = append(member.Encoder.Features, numericFeature(name, false, slices.Sorted(slices.Values(normals(borderCount)))...))
	}
	for range 500 {
		tree := kernels.Tree{Values: normals(leaves), Rows: slices.Repeat([]int64{1}, leaves), Hessians: make([]float64, leaves)}
		for width := 1; width < leaves; width *= 2 {
			split := kernels.Split{Column: random.Int32N(columns), High: random.Int32N(borderCount)}
			for range width {
				first := int32(2*len(tree.Splits) + 1)
				if split.Children = [2]int32{first, first + 1}; first >= leaves-1 {
					split.Children = [2]int32{^(first - leaves + 1), ^(first - leaves + 2)}
				}
				tree.Splits = append(tree.Splits, split)
			}
		}
		member.Trees = append(member.Trees, tree)
	}
	return &Model{Task: metric.Binary, Classes: []string{"0", "1"}, Link: Logistic, Members: []Member{member}}, t
}

func BenchmarkPredict(b *testing.B) {
	for _, rows := range []int{1000, 1_000_000} {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			m, t := largeExample(rows)
			for b.Loop() {
				if _, err := m.Predict(t, 1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkLoadAndCompile(b *testing.B) {
	m, _ := largeExample(0)
	file := saved(b, m)
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		loaded, err := Load(bytes.NewReader(file))
		if err != nil {
			b.Fatal(err)
		}
		loaded.compile(1)
	}
}

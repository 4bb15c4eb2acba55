package boost

import (
	"testing"
)

// BenchmarkTrees times a round on random bins, for each device, table shape and tree shape.
func BenchmarkTrees(b *testing.B) {
	tables := []struct {
		name                   string
		rows, columns, classes int
	}{
		{"small", 20_000, 30, 2}, {"tall", 1_000_000, 28, 2}, {"wide", 100_000, 500, 2},
		{"multi", 300_000, 54, 7}, {"regress", 500_000, 90, 0}, {"huge", 10_000_000, 28, 2},
	}
	shapes := []struct {
		name    string
		changes map[string]any
	}{
		{"symmetric", map[string]any{}},
		{"depthwise", map[string]any{"grow_policy": "Depthwise"}},
		{"leafwise", map[string]any{"grow_policy": "Lossguide", "depth": 0, "max_leaves": 63, "min_data_in_leaf": 20}},
	}
	for _, table := range tables {
		b.Run(table.name, func(b *testing.B) {
			in := synthetic(1, table.rows, 0, table.classes, repeated(255, table.columns)...)
			for _, shape := range shapes {
				b.Run(shape.name, func(b *testing.B) {
					shape.changes["iterations"] = b.N
					result := train(b, deviceUnderTest(b), in, Options{Params: resolved(b, table.classes, shape.changes)})
					b.ReportMetric(result.Boost.Seconds()*1000/float64(b.N), "ms/round")
					b.ReportMetric(result.Transfer.Seconds()*1000, "ms/load")
					b.ReportMetric(0, "ns/op")
				})
			}
		})
	}
}

package folds

import (
	"fmt"
	"math"
	"slices"

	"podium/trainer/table"
)

// byTime validates on consecutive periods that end at the last time, and trains on everything before each, less the gap.
// Rows of the same time are never parted.
func byTime(column *table.Column, rows int, scheme Scheme) ([]Split, error) {
	times, err := timesOf(column, rows)
	if err != nil {
		return nil, err
	}
	if column != nil && column.Kind == table.Date {
		scheme.Horizon = float64(scheme.Horizon * table.SecondsPerDay)
		scheme.Gap = float64(scheme.Gap * table.SecondsPerDay)
	}
	edges := periodEdges(times, scheme)
	splits := make([]Split, scheme.Count)
	for fold := range splits {
		split := &splits[fold]
		for row, time := range times {
			if time <= edges[fold]-scheme.Gap {
				split.Train = append(split.Train, int32(row))
			} else if time > edges[fold] && time <= edges[fold+1] {
				split.Valid = append(split.Valid, int32(row))
			}
		}
		if len(split.Train) == 0 {
			return nil, fmt.Errorf("time fold %d has no earlier rows to train on: use fewer folds, or a shorter horizon or gap", fold+1)
		}
		if len(split.Valid) == 0 {
			return nil, fmt.Errorf("time fold %d has no rows in its period: use fewer folds or a longer horizon", fold+1)
		}
	}
	return splits, nil
}

func timesOf(column *table.Column, rows int) ([]float64, error) {
	times := make([]float64, rows)
	for row := range times {
		times[row] = float64(row)
		if column != nil {
			times[row] = column.Number(row)
		}
		if math.IsNaN(times[row]) || math.IsInf(times[row], 0) {
			return nil, fmt.Errorf("time folds need a date or a number in every row, but column %q has %q in row %d",
				column.Name, column.String(row), row+1)
		}
	}
	return times, nil
}

// periodEdges returns Count+1 times: period i is after edge i, up to and including edge i+1.
func periodEdges(times []float64, scheme Scheme) []float64 {
	edges := make([]float64, scheme.Count+1)
	if scheme.Horizon > 0 {
		last := slices.Max(times)
		for i := range edges {
			edges[i] = last - float64(float64(scheme.Count-i)*scheme.Horizon)
		}
		return edges
	}
	sorted := slices.Clone(times)
	slices.Sort(sorted)
	// From the last period back, each takes its share of the rows that remain, and all rows of its earliest time.
	remaining := len(sorted)
	for i := scheme.Count; i >= 0; i-- {
		edges[i] = math.Inf(-1)
		if remaining > 0 {
			edges[i] = sorted[remaining-1]
			remaining, _ = slices.BinarySearch(sorted, sorted[remaining-max(1, remaining/(i+1))])
		}
	}
	return edges
}

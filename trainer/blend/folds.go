package blend

import (
	"slices"

	"podium/trainer/folds"
	"podium/trainer/metric"
)

// Validated lists the rows that some fold validates in ascending order, which is that of out-of-fold predictions.
// It also gives each fold's places in that list.
func Validated(splits []folds.Split) (rows []int32, places [][]int32) {
	for _, split := range splits {
		rows = append(rows, split.Valid...)
	}
	slices.Sort(rows)
	places = make([][]int32, len(splits))
	for fold, split := range splits {
		for _, row := range split.Valid {
			place, _ := slices.BinarySearch(rows, row)
			places[fold] = append(places[fold], int32(place))
		}
	}
	return rows, places
}

// ByFold divides out-of-fold predictions by the places that Validated gave.
func ByFold(predictions metric.Predictions, places [][]int32) []metric.Predictions {
	divided := make([]metric.Predictions, len(places))
	for fold := range divided {
		divided[fold].Width = predictions.Width
		for _, place := range places[fold] {
			divided[fold].Values = append(divided[fold].Values, predictions.Row(int(place))...)
		}
	}
	return divided
}

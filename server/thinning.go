package server

import (
	"cmp"
	"slices"

	"podium/server/api"
	"podium/store"
)

// thinCurve takes points in the order of their times, and returns at most so many by step.
func thinCurve(points []store.Point, most int) *api.LoggedCurve {
	curve := &api.LoggedCurve{Points: len(points)}
	curve.ByOrder = len(points) > 1 && !slices.ContainsFunc(points, func(point store.Point) bool { return point.Step != points[0].Step })
	if curve.ByOrder {
		for i := range points {
			points[i].Step = int64(i)
		}
	}
	points = slices.DeleteFunc(points, func(point store.Point) bool { return !isFinite(point.Bits.Float()) })
	curve.NotFinite = curve.Points - len(points)
	slices.SortFunc(points, store.CompareSteps)
	for _, point := range extremes(points, most) {
		curve.Steps, curve.Values = append(curve.Steps, point.Step), append(curve.Values, point.Bits.Float())
	}
	return curve
}

// extremes keeps the first point, the last, and the lowest and highest of each of some equal stretches between them.
func extremes(points []store.Point, most int) []store.Point {
	if len(points) <= most {
		return points
	}
	byValue := func(a, b store.Point) int { return cmp.Compare(a.Bits, b.Bits) }
	inner, stretches := points[1:len(points)-1], (most-2)/2
	kept := []store.Point{points[0], points[len(points)-1]}
	for i := range stretches {
		stretch := inner[i*len(inner)/stretches : (i+1)*len(inner)/stretches]
		kept = append(kept, slices.MinFunc(stretch, byValue), slices.MaxFunc(stretch, byValue))
	}
	slices.SortFunc(kept, store.CompareSteps)
	return slices.Compact(kept)
}

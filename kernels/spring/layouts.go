package spring

import (
	"math"
	"slices"

	"podium/kernels"
)

// scattered returns random places, about as far apart as the rest lengths whose squares add up to collapsed.
func scattered(n int, collapsed float64, key uint64) []float64 {
	side := math.Sqrt(6*collapsed) / float64(n)
	places := make([]float64, 2*n)
	for i := range places {
		places[i] = side * (float64(int64(kernels.Hash(key, uint64(i)))) / (1 << 64))
	}
	return places
}

// projected places the points along a line between two that are far apart, and then along another through
// what is left of their distances, as FastMap does. For points that lie on a plane, that is already the answer.
func projected(springs Springs, n int, key uint64) ([]float64, error) {
	places, rest := make([]float64, 2*n), make([]float32, n)
	for axis := range 2 {
		var ends [2][]float64
		far := int(kernels.Hash(key) % uint64(n))
		// The first of three hops only finds a point on the rim.
		for hop := range 3 {
			if err := springs.Rest(rest, far); err != nil {
				return nil, err
			}
			left := make([]float64, n)
			for i, length := range rest {
				along := places[i] - places[far]
				left[i] = float64(float64(length)*float64(length)) - float64(along*along)
			}
			if ends[0], ends[1] = ends[1], left; hop < 2 {
				far = slices.Index(left, slices.Max(left))
			}
		}
		if squared := ends[0][far]; squared > 0 {
			for i := range n {
				places[axis*n+i] = (ends[0][i] - ends[1][i]) / (2 * math.Sqrt(squared))
			}
		}
	}
	return places, nil
}

// orient centres and scales a layout, and turns it to be widest along x, with the first point on the low side.
func orient(xs, ys []float64, scale float64) {
	for _, axis := range [][]float64{xs, ys} {
		mean := 0.0
		for _, value := range axis {
			mean += value
		}
		mean /= float64(len(axis))
		for i := range axis {
			axis[i] = (axis[i] - mean) * scale
		}
	}
	// (cos, sin) is the first eigenvector of the covariance.
	half, cross := float64((dot(xs, xs)-dot(ys, ys))/2), dot(xs, ys)
	radius := math.Sqrt(float64(half*half) + float64(cross*cross))
	cos, sin := half+radius, cross
	if half < 0 {
		cos, sin = cross, radius-half
	}
	if length := math.Sqrt(float64(cos*cos) + float64(sin*sin)); length > 0 {
		cos, sin = cos/length, sin/length
		for i, x := range xs {
			xs[i], ys[i] = float64(cos*x)+float64(sin*ys[i]), float64(cos*ys[i])-float64(sin*x)
		}
	}
	for _, axis := range [][]float64{xs, ys} {
		if axis[0] > 0 {
			for i := range axis {
				axis[i] = 0 - axis[i]
			}
		}
	}
}

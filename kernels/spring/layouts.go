package spring

import (
	"math"
	"slices"

	"podium/kernels"
)

// scattered returns random places, about as far apart as the rest lengths whose squares add up to collapsed.
func scattered(n int, collapsed float64, key uint64) []float32 {
	side := math.Sqrt(6*collapsed) / float64(n)
	places := make([]float32, 2*n)
	for i := range places {
		places[i] = float32(side * (float64(int64(kernels.Hash(key, uint64(i)))) / (1 << 64)))
	}
	return places
}

// projected places the points along a line between two that are far apart, and then along another through
// what is left of their distances, as FastMap does. For points that lie on a plane, that is already the answer.
func projected(springs Springs, n int, key uint64) ([]float32, error) {
	places, rest := make([]float32, 2*n), make([]float32, n)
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
				along := float64(places[i]) - float64(places[far])
				left[i] = float64(float64(length)*float64(length)) - float64(along*along)
			}
			if ends[0], ends[1] = ends[1], left; hop < 2 {
				far = slices.Index(left, slices.Max(left))
			}
		}
		if squared := ends[0][far]; squared > 0 {
			for i := range n {
				places[axis*n+i] = float32((ends[0][i] - ends[1][i]) / (2 * math.Sqrt(squared)))
			}
		}
	}
	return places, nil
}

// centred returns a multiple of some values less their mean.
func centred(values []float32, scale float64) []float64 {
	sum, out := 0.0, make([]float64, len(values))
	for _, value := range values {
		sum += float64(value)
	}
	for i, value := range values {
		out[i] = (float64(value) - sum/float64(len(values))) * scale
	}
	return out
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

// orient turns a centred layout to be widest along x, with the first point on the low side of both axes.
func orient(xs, ys []float64) {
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

package vector

import "math"

// A Force sums over one point's springs: each one's stretch along x and along y, and its squared stretch.
type Force = struct{ X, Y, Energy float32 }

// shortest stands in for the length of a spring whose ends coincide, which pulls in no direction.
const shortest = 1e-20

// pull sums the springs from (x, y) to the points at xs and ys. Spring i goes to partial sum i mod Lanes.
func pull(out *Force, rest, xs, ys []float32, x, y float32) {
	var alongX, alongY, energy [Lanes]float32
	for i := range rest {
		dx, dy := x-xs[i], y-ys[i]
		length := float32(math.Sqrt(float64(float32(dx*dx) + float32(dy*dy))))
		stretch := length - rest[i]
		share := stretch / max(length, shortest)
		alongX[i%Lanes] += float32(share * dx)
		alongY[i%Lanes] += float32(share * dy)
		energy[i%Lanes] += float32(stretch * stretch)
	}
	*out = Force{total(&alongX), total(&alongY), total(&energy)}
}

// roots replaces values, whose length is a multiple of Lanes, by their square roots.
func roots(values []float32) {
	for i, value := range values {
		values[i] = float32(math.Sqrt(float64(value)))
	}
}

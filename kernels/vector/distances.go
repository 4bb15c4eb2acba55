package vector

import "math"

// squared returns the squared distance between two points. Coordinate i goes to partial sum i mod Lanes.
func squared(a, b []float32) float32 {
	var sums [Lanes]float32
	for i, x := range a {
		d := x - b[i]
		sums[i%Lanes] += float32(d * d)
	}
	return total(&sums)
}

// PutInPanels makes a point the i-th of some panels. A panel holds Lanes points, coordinate after coordinate.
func PutInPanels(panels []float32, i int, point []float32) {
	first := i/Lanes*Lanes*len(point) + i%Lanes
	for dim, x := range point {
		panels[first+dim*Lanes] = x
	}
}

// squaredToPanels is squared from a point to each of those in some whole panels.
func squaredToPanels(out, point, panels []float32) {
	for i := range out {
		first := i/Lanes*Lanes*len(point) + i%Lanes
		var sums [Lanes]float32
		for dim, x := range point {
			d := x - panels[first+dim*Lanes]
			sums[dim%Lanes] += float32(d * d)
		}
		out[i] = total(&sums)
	}
}

// A Corner is a point of a few dimensions, padded with zeros.
type Corner = [2 * Lanes]float32

// A Box is its lowest corner and its highest.
type Box = [2]Corner

// squaredToBox is squared to the nearest point of a box. Rounding keeps order, so no point in the box gives less.
func squaredToBox(point *Corner, box *Box) float32 {
	var nearest Corner
	for i, x := range point {
		nearest[i] = min(max(x, box[0][i]), box[1][i])
	}
	return squared(point[:], nearest[:])
}

// addScaled adds a multiple of from to each of to, whose length is a multiple of Lanes.
func addScaled(to, from []float32, factor float32) {
	for i := range to {
		to[i] += float32(factor * from[i])
	}
}

// dots multiplies a sparse row by a table with len(out) columns, a multiple of PanelPoints.
func dots(out []float32, indices []int32, values, table []float32) {
	clear(out)
	for i, index := range indices {
		addScaled(out, table[int(index)*len(out):], values[i])
	}
}

// FromDot returns the squared distance between points with these squared lengths and this dot product.
func FromDot(normA, normB, dot float32) float32 { return max((normA+normB)-(dot+dot), 0) }

// finishSparse turns dots, whose length is a multiple of Lanes, into squared distances, and adds those to totals.
func finishSparse(dots, totals, norms []float32, norm float32) {
	for i, dot := range dots {
		dots[i] = FromDot(norm, norms[i], dot)
		totals[i] += dots[i]
	}
}

// capAt lowers values, whose length is a multiple of Lanes, to their caps, and sums how far below those they are.
func capAt(values, caps []float32) float32 {
	var sums [Lanes]float32
	for i := range values {
		values[i] = min(values[i], caps[i])
		sums[i%Lanes] += caps[i] - values[i]
	}
	return total(&sums)
}

// largest raises each of largest to the magnitude of the value in its place. NaN counts as the highest.
func largest(largest, values []float32) {
	for i, x := range values {
		largest[i] = math.Float32frombits(max(math.Float32bits(largest[i]), math.Float32bits(x)&^(1<<31)))
	}
}

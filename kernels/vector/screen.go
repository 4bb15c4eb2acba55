package vector

import "math"

// A coarse point is some words: a scale and a base as floats, and then pairs of 16-bit coordinates.
// A coarse panel holds PanelPoints of them, word after word. The generator repeats these constants.
const (
	HeaderWords = 2
	PanelPoints = 2 * Lanes
	// RowsAtOnce coarse points meet a panel together.
	RowsAtOnce = 4
)

// round writes (point − origin) × factor as pairs of 16-bit integers, padded with zeros to a multiple of Lanes.
func round(pairs []uint32, point, origin []float32, factor float32) {
	clear(pairs[:Padded(len(point), Lanes)/2])
	for i, x := range point {
		rounded := int16(math.RoundToEven(float64(float32((x - origin[i]) * factor))))
		pairs[i/2] |= uint32(uint16(rounded)) << (i % 2 * 16)
	}
}

// bounds writes, for each of some rows of coarse and each point of the panels, their bases less twice their
// dot product. The rows are a multiple of RowsAtOnce, and a point has at least one pair.
func bounds(out []float32, coarse []uint32, words int, rows []int32, panels []uint32) {
	for _, row := range rows {
		point := coarse[int(row)*words:][:words]
		scale, base := math.Float32frombits(point[0]), math.Float32frombits(point[1])
		for panel := panels; len(panel) > 0; panel, out = panel[words*PanelPoints:], out[PanelPoints:] {
			var dots [PanelPoints]int32
			for word := HeaderWords; word < words; word++ {
				low, high := int32(int16(point[word])), int32(point[word])>>16
				for i, pair := range (*[PanelPoints]uint32)(panel[word*PanelPoints:]) {
					dots[i] += low*int32(int16(pair)) + high*(int32(pair)>>16)
				}
			}
			for i, dot := range &dots {
				twice := float32(float32(float32(dot)*math.Float32frombits(panel[i])) * scale)
				out[i] = (base + math.Float32frombits(panel[PanelPoints+i])) - twice
			}
		}
	}
}

// firstAtMost returns the place of the first value that is at most a limit, or len(values).
func firstAtMost(values []float32, limit float32) int {
	for i, value := range values {
		if value <= limit {
			return i
		}
	}
	return len(values)
}

// Least holds the two least of some values, and the first place of the least.
type Least = struct {
	First, Second float32
	Place         int32
}

// leastTwo fills each of out from the next width values. The width is a multiple of Lanes.
func leastTwo(out []Least, values []float32, width int) {
	for i := range out {
		out[i] = Least{First: float32(math.Inf(1)), Second: float32(math.Inf(1))}
		for place, value := range values[i*width:][:width] {
			if value < out[i].First {
				out[i] = Least{value, out[i].First, int32(place)}
			} else if value < out[i].Second {
				out[i].Second = value
			}
		}
	}
}

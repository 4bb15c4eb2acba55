package forest

//go:generate go run -C _generate . -out ../kernel_amd64.s -stubs ../kernel_amd64.go -pkg forest

// The generator in _generate repeats these sizes and the layout of step.
const (
	// blockRows rows are predicted together: their bytes fill eight AVX2 registers.
	blockRows = 256
	// groupTrees trees add to a score while it stays in a register.
	groupTrees = 8
	// vectorLanes outputs of a vector leaf are added at once.
	vectorLanes = 4
)

// A step tests every row of a block against one condition. It and slots are aliases so that the
// generated declarations can spell them out.
type step = struct {
	// offset is where the column's bytes start in the block.
	offset uint32
	// shift and limit turn "outside [Low, High]" into one signed comparison.
	shift, limit int8
	// In followSplits, the rows in slot from that are outside move to slot to.
	from, to uint8
}

func outside(s *step, bin uint8) uint16 {
	if int8(bin)+s.shift > s.limit {
		return 1
	}
	return 0
}

// slots holds, for each row of a block, the place of its values in one tree's table.
type slots = [blockRows]uint16

// A kernelSet is one implementation of the hot loops. The plain one defines the others.
type kernelSet struct {
	// packBits gives each row a byte with one bit for each of up to 8 steps, the first step's highest.
	// With extend, the slot's old low byte moves above it.
	packBits func(block []uint8, steps []step, out *slots, extend bool)
	// followSplits starts every row in slot 0 and moves it step by step.
	followSplits func(block []uint8, steps []step, out *slots)
	// addScalars and addVectors add the trees' values to each row's 1 or vectorLanes scores, in order.
	// A tree's table starts at values[starts[tree]].
	addScalars, addVectors func(scores, values []float64, starts *[groupTrees]int, in *[groupTrees]slots)

	// A tree of up to allSplits splits goes through followSplits whole. A larger one goes through
	// it for its first topSplits, and each row then walks on alone.
	allSplits, topSplits int
}

// Without vector instructions, testing every row against every split loses to walking.
var plainKernels = kernelSet{
	packBits: packBits, followSplits: followSplits, addScalars: addScalars, addVectors: addVectors,
	allSplits: 3, topSplits: 3,
}

func packBits(block []uint8, steps []step, out *slots, extend bool) {
	var packed slots
	for _, s := range steps {
		for row, bin := range (*[blockRows]uint8)(block[s.offset:]) {
			packed[row] += packed[row] + outside(&s, bin)
		}
	}
	if extend {
		for row := range packed {
			packed[row] |= out[row] << 8
		}
	}
	*out = packed
}

func followSplits(block []uint8, steps []step, out *slots) {
	*out = slots{}
	for _, s := range steps {
		for row, bin := range (*[blockRows]uint8)(block[s.offset:]) {
			slot := out[row]
			if slot == uint16(s.from) {
				slot += outside(&s, bin) * uint16(s.to-s.from)
			}
			out[row] = slot
		}
	}
}

func addScalars(scores, values []float64, starts *[groupTrees]int, in *[groupTrees]slots) {
	sums := (*[blockRows]float64)(scores)
	for tree, start := range starts {
		table := values[start:]
		for row, slot := range &in[tree] {
			sums[row] += table[slot]
		}
	}
}

func addVectors(scores, values []float64, starts *[groupTrees]int, in *[groupTrees]slots) {
	for tree, start := range starts {
		for row, slot := range &in[tree] {
			sums := (*[vectorLanes]float64)(scores[row*vectorLanes:])
			for lane, value := range (*[vectorLanes]float64)(values[start+int(slot)*vectorLanes:]) {
				sums[lane] += value
			}
		}
	}
}

package kernels

// An Exercise is a small classic computation that shows how fast a device is. Unlike all else here,
// its sums may run in any order.
type Exercise struct {
	Kind ExerciseKind
	// Lengths are multiples of ExerciseWidth, which is also the number of columns of H.
	X, Y, H []float32
	Bytes   []uint8

	// Out or Counts takes the result.
	Out    []float32
	Counts []uint32
}

// ExerciseKind says what an exercise computes.
type ExerciseKind int

// The kinds.
const (
	// SAXPY sets Out to SAXPYFactor·X + Y.
	SAXPY ExerciseKind = iota
	// MatrixAdd sets Out to X + Y.
	MatrixAdd
	// Histogram sets 256 Counts of Bytes.
	Histogram
	// FusedResidual sets Out[0] to |Y − H·X|² in one pass, and UnfusedResidual in a pass for each operation.
	FusedResidual
	UnfusedResidual
)

// What exercises share.
const (
	SAXPYFactor   = 2.5
	ExerciseWidth = 64
)

// A Trial is an exercise with its memory on a device. As with a Fit, its methods may only enqueue their work.
type Trial interface {
	Upload()
	Compute()
	Download()
	Wait() error
	Close() error
}

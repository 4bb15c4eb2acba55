//go:build cuda

package cuda

// #include "exercise.h"
import "C"

import (
	_ "embed"

	"gorgonia.org/cu"

	"podium/kernels"
)

//go:embed exercise.ptx
var exercisePTX string

// trial implements kernels.Trial.
type trial struct {
	*kernels.Exercise
	*queue
	args C.Exercise
}

// Prepare implements kernels.Device.
func (d *Device) Prepare(e *kernels.Exercise) kernels.Trial {
	q := newQueue(d, &exercisePTX)
	return &trial{e, q, C.Exercise{
		x: zeros[float32](q, len(e.X)), y: zeros[float32](q, len(e.Y)), h: zeros[float32](q, len(e.H)), bytes: zeros[uint8](q, len(e.Bytes)),
		out: zeros[float32](q, len(e.Y)), counts: zeros[uint32](q, len(e.Counts)), sum: zeros[float32](q, 1),
		n: C.int(max(len(e.Y), len(e.Bytes))),
	}}
}

func (t *trial) Upload() {
	write(t.queue, t.args.x, t.X)
	write(t.queue, t.args.y, t.Y)
	write(t.queue, t.args.h, t.H)
	write(t.queue, t.args.bytes, t.Bytes)
}

func (t *trial) Compute() {
	args, n := t.args, int(t.args.n)
	run := func(kernel string, threads int) {
		blocks := min(ceilDiv(threads, C.ROW_THREADS), 2*C.ROW_BLOCKS*t.device.info.Multiprocessors)
		start(t.queue, &launch{kernel: kernel, grid: [3]int{blocks}, threads: C.ROW_THREADS}, &args)
	}
	erase := func(address C.uint64_t, words int) {
		t.do(func() error { return cu.MemsetD8Async(cu.DevicePtr(address), 0, int64(4*words), t.stream) })
	}
	switch t.Kind {
	case kernels.SAXPY:
		args.factor = kernels.SAXPYFactor
		run("saxpy", n/4)
	case kernels.MatrixAdd:
		args.factor = 1
		run("saxpy", n/4)
	case kernels.Histogram:
		erase(args.counts, len(t.Counts))
		run("count_bytes", n/64)
	case kernels.FusedResidual:
		erase(args.sum, 1)
		run("fused_residual", n*C.ROW_SHARERS)
	case kernels.UnfusedResidual:
		erase(args.sum, 1)
		run("row_products", n*C.ROW_SHARERS)
		args.x, args.factor = args.out, -1
		run("saxpy", n/4)
		run("sum_squares", n/4)
	}
}

func (t *trial) Download() {
	from := t.args.out
	if t.H != nil {
		from = t.args.sum
	}
	read(t.queue, t.Out, from)
	read(t.queue, t.Counts, t.args.counts)
}

func (t *trial) Wait() error  { return t.wait() }
func (t *trial) Close() error { return t.close() }

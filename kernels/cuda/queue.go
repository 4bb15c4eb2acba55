//go:build cuda

package cuda

// #include "fit.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"gorgonia.org/cu"

	"podium/kernels"
)

// A queue is a stream and the memory that its work uses. After its first error it does nothing more.
type queue struct {
	device  *Device
	module  *module
	stream  cu.Stream
	buffers []cu.DevicePtr
	bytes   int64
	err     error
}

// newQueue returns a queue for the kernels of a PTX file. It ties the calling goroutine to its thread until close.
func newQueue(d *Device, ptx *string) *queue {
	runtime.LockOSThread()
	q := &queue{device: d, err: cu.SetCurrentContext(d.context)}
	q.do(func() (err error) {
		if q.module, err = d.modules.load(ptx); err != nil {
			return err
		}
		q.stream, err = cu.MakeStream(cu.NonBlocking)
		return err
	})
	return q
}

func (q *queue) do(call func() error) {
	if q.err == nil {
		q.err = call()
	}
}

// wait lets the enqueued work finish, and returns the first error in words for the user.
func (q *queue) wait() error {
	q.do(q.stream.Synchronize)
	info := q.device.info
	switch {
	case q.err == nil:
		return nil
	case errors.Is(q.err, cu.OutOfMemory):
		const gib = 1 << 30
		return fmt.Errorf("%s %w: this needs %.1f GiB of its %.1f; use fewer rows, columns or borders, "+
			"stop what else runs on it, or use the cpu, which gives the same model", info.ID, kernels.ErrNoMemory, float64(q.bytes)/gib, float64(info.MemoryBytes)/gib)
	}
	return fmt.Errorf("%s %w: %w", info.ID, kernels.ErrBroken, q.err)
}

func (q *queue) close() error {
	defer runtime.UnlockOSThread()
	var err error
	for _, buffer := range q.buffers {
		err = errors.Join(err, freeOn(q.stream, buffer))
	}
	return errors.Join(err, q.stream.Synchronize(), q.stream.Destroy())
}

// zeros returns the address of n zero values on the device.
func zeros[T any](q *queue, n int) C.uint64_t {
	bytes := int64(max(n, 1)) * int64(unsafe.Sizeof(*new(T)))
	q.bytes += bytes
	var buffer cu.DevicePtr
	q.do(func() (err error) {
		if buffer, err = allocateOn(q.stream, bytes); err != nil {
			return err
		}
		q.buffers = append(q.buffers, buffer)
		return cu.MemsetD8Async(buffer, 0, bytes, q.stream)
	})
	return C.uint64_t(buffer)
}

// clone returns the address of a copy on the device.
func clone[T any](q *queue, values []T) C.uint64_t {
	address := zeros[T](q, len(values))
	write(q, address, values)
	return address
}

// write and read are done with the Go memory when they return, as the driver is with any pageable memory.
func write[T any](q *queue, address C.uint64_t, values []T) {
	if len(values) > 0 {
		q.do(func() error {
			return cu.MemcpyHtoDAsync(cu.DevicePtr(address), unsafe.Pointer(&values[0]), byteSize(values), q.stream)
		})
	}
}

func read[T any](q *queue, values []T, address C.uint64_t) {
	if len(values) > 0 {
		q.do(func() error {
			return cu.MemcpyDtoHAsync(unsafe.Pointer(&values[0]), cu.DevicePtr(address), byteSize(values), q.stream)
		})
	}
}

func byteSize[T any](values []T) int64 { return int64(len(values)) * int64(unsafe.Sizeof(values[0])) }

// A launch is a kernel with its shape.
type launch struct {
	kernel      string
	grid        [3]int
	threads     int
	sharedBytes int
}

// start launches a kernel whose one argument is a struct, aligned to 8 bytes.
func start[Args any](q *queue, l *launch, args *Args) {
	// Launch copies 8 bytes from each pointer into one array, where the driver finds the whole struct.
	words := make([]unsafe.Pointer, unsafe.Sizeof(*args)/8)
	for i := range words {
		words[i] = unsafe.Add(unsafe.Pointer(args), 8*i)
	}
	q.do(func() error {
		err := q.module.functions[l.kernel].Launch(l.grid[0], max(l.grid[1], 1), max(l.grid[2], 1), l.threads, 1, 1, l.sharedBytes, q.stream, words)
		if err != nil {
			return fmt.Errorf("launching %s: %w", l.kernel, err)
		}
		return nil
	})
}

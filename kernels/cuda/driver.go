//go:build cuda

package cuda

// The driver calls that gorgonia.org/cu lacks.

/*
#cgo LDFLAGS: -lcuda
#include <cuda.h>

static CUresult allow_shared_bytes(void* function, int bytes) {
	return cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes);
}

static CUresult keep_freed_bytes(int device, cuuint64_t bytes) {
	CUmemoryPool pool;
	CUresult result = cuDeviceGetDefaultMemPool(&pool, device);
	return result ? result : cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &bytes);
}

static CUresult end_recording(CUstream stream, CUgraphExec* exec) {
	CUgraph graph;
	CUresult result = cuStreamEndCapture(stream, &graph);
	if (result) return result;
	result = cuGraphInstantiateWithFlags(exec, graph, 0);
	cuGraphDestroy(graph);
	return result;
}
*/
import "C"

import (
	"errors"
	"unsafe"

	"gorgonia.org/cu"
)

const mostSharedBytes = cu.DeviceAttribute(C.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)

func check(result C.CUresult) error {
	switch result {
	case C.CUDA_SUCCESS:
		return nil
	case C.CUDA_ERROR_OUT_OF_MEMORY:
		return cu.OutOfMemory
	}
	var text *C.char
	C.cuGetErrorString(result, &text)
	return errors.New(C.GoString(text))
}

func handle(stream cu.Stream) C.CUstream { return C.CUstream(unsafe.Pointer(stream.C())) }

func allowSharedBytes(function cu.Function, bytes int) error {
	// A Function is nothing but its handle.
	return check(C.allow_shared_bytes(*(*unsafe.Pointer)(unsafe.Pointer(&function)), C.int(bytes)))
}

func keepFreedBytes(device cu.Device, bytes int) error {
	return check(C.keep_freed_bytes(C.int(device), C.cuuint64_t(bytes)))
}

// allocateOn and freeOn keep to one stream, so that a fit never waits for the others on its GPU.
func allocateOn(stream cu.Stream, bytes int64) (cu.DevicePtr, error) {
	var pointer C.CUdeviceptr
	err := check(C.cuMemAllocAsync(&pointer, C.size_t(bytes), handle(stream)))
	return cu.DevicePtr(pointer), err
}

func freeOn(stream cu.Stream, pointer cu.DevicePtr) error {
	return check(C.cuMemFreeAsync(C.CUdeviceptr(pointer), handle(stream)))
}

// A graph replays recorded launches for far less than it costs to make them again.
type graph struct{ exec C.CUgraphExec }

func recordGraph(stream cu.Stream, launches func()) (*graph, error) {
	if err := check(C.cuStreamBeginCapture(handle(stream), C.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)); err != nil {
		return nil, err
	}
	launches()
	var g graph
	if err := check(C.end_recording(handle(stream), &g.exec)); err != nil {
		return nil, err
	}
	return &g, nil
}

func (g *graph) launch(stream cu.Stream) error { return check(C.cuGraphLaunch(g.exec, handle(stream))) }

func (g *graph) destroy() error { return check(C.cuGraphExecDestroy(g.exec)) }

//go:build cuda

package cuda

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"

	"gorgonia.org/cu"

	"podium/kernels"
)

//go:embed kernels.ptx
var boostingPTX string

// What kernels.ptx needs: scripts/generate-ptx sets both.
const (
	oldestDriver     = 12000
	oldestCapability = 75
)

// keptBytes of freed memory stay with the process, so that the next small fit starts at once.
const keptBytes = 512 << 20

// Device is one GPU.
type Device struct {
	info    kernels.Info
	device  cu.Device
	context cu.CUContext
	modules modules
	// sharedBytes is the most shared memory that a block may have.
	sharedBytes int
}

// List describes every GPU, without starting any.
func List() ([]kernels.Info, error) {
	count, err := cu.NumDevices()
	all := make([]kernels.Info, count)
	for n := range all {
		all[n] = describe(n)
	}
	return all, err
}

func describe(n int) kernels.Info {
	device, driver := cu.Device(n), cu.Version()
	info := kernels.Info{ID: fmt.Sprintf("gpu:%d", n), Kind: "gpu", Driver: fmt.Sprintf("CUDA %d.%d", driver/1000, driver%1000/10)}
	var nameErr, memoryErr, countErr error
	info.Name, nameErr = device.Name()
	info.MemoryBytes, memoryErr = device.TotalMem()
	info.Multiprocessors, countErr = device.Attribute(cu.MultiprocessorCount)
	major, minor, err := device.ComputeCapability()
	info.Capability, info.DriverVersion = fmt.Sprintf("%d.%d", major, minor), driverVersion()
	if err := errors.Join(nameErr, memoryErr, countErr, err); err != nil {
		info.Problem = fmt.Sprintf("the driver cannot describe it (%v); check nvidia-smi", err)
	} else {
		info.Problem = unfit(driver, 10*major+minor)
	}
	return info
}

var driverLibrary = regexp.MustCompile(`libcuda\.so\.(\d+\.[\d.]+)`)

// driverVersion reads the name of the loaded library, since the driver's API does not tell its own version.
func driverVersion() string {
	loaded, _ := os.ReadFile("/proc/self/maps")
	if match := driverLibrary.FindSubmatch(loaded); match != nil {
		return string(match[1])
	}
	return ""
}

// unfit says why a driver or a compute capability will not do, if it will not.
func unfit(driver, capability int) string {
	switch {
	case driver < oldestDriver:
		return fmt.Sprintf("the NVIDIA driver supports CUDA %d.%d and Podium needs 12.0; install driver 525 or later, or use the cpu", driver/1000, driver%1000/10)
	case capability < oldestCapability:
		return fmt.Sprintf("its compute capability is %d.%d and Podium needs 7.5 (a T4, an RTX 20 or later); use the cpu", capability/10, capability%10)
	}
	return ""
}

// Open starts a GPU and loads the kernels. Threads are for the host's share of a fit.
func Open(n, threads int) (*Device, error) {
	d := &Device{info: describe(n), device: cu.Device(n), modules: modules{loaded: map[*string]*module{}}}
	d.info.Threads = threads
	if d.info.Problem != "" {
		return nil, fmt.Errorf("cannot use %s: %s", d.info.ID, d.info.Problem)
	}
	var err error
	if d.context, err = d.device.RetainPrimaryCtx(); err == nil {
		if err = d.inContext(d.loadKernels); err != nil {
			err = errors.Join(err, d.device.ReleasePrimaryCtx())
		}
	}
	if errors.Is(err, cu.OutOfMemory) {
		return nil, fmt.Errorf("%s has no memory free; stop what else runs on it (see nvidia-smi), or use the cpu", d.info.ID)
	}
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", d.info.ID, err)
	}
	return d, nil
}

func (d *Device) loadKernels() error {
	boosting, err := d.modules.load(&boostingPTX)
	if err != nil {
		return err
	}
	if d.sharedBytes, err = d.device.Attribute(mostSharedBytes); err != nil {
		return err
	}
	if err := errors.Join(allowSharedBytes(boosting.functions["sum_histograms"], d.sharedBytes), keepFreedBytes(d.device, keptBytes)); err != nil {
		return err
	}
	// The first allocation sets the memory pool up, which is part of starting.
	pointer, err := allocateOn(cu.NoStream, 1)
	if err != nil {
		return err
	}
	return errors.Join(freeOn(cu.NoStream, pointer), cu.NoStream.Synchronize())
}

// inContext runs driver calls, which find their context in the operating system's thread.
func (d *Device) inContext(calls func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cu.SetCurrentContext(d.context); err != nil {
		return err
	}
	return calls()
}

// Info implements kernels.Device.
func (d *Device) Info() kernels.Info { return d.info }

// Close implements kernels.Device.
func (d *Device) Close() error {
	return errors.Join(d.inContext(d.modules.unload), d.device.ReleasePrimaryCtx())
}

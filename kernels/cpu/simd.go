package cpu

// SIMD reports whether the device uses assembly.
func (d *Device) SIMD() bool { return d.loops.name != plainLoops.name }

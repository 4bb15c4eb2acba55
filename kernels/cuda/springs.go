//go:build cuda

package cuda

// #include "algorithms.h"
import "C"

import (
	"podium/kernels/points"
	"podium/kernels/spring"
	"podium/kernels/vector"
)

var _ spring.Device = (*Device)(nil)

type springs struct {
	session
	args C.Springs
}

// LoadSprings implements spring.Device.
func (d *Device) LoadSprings(n int, rest []float32) spring.Springs {
	s := newSession(d)
	return newSprings(s, C.Springs{rest: clone(s.queue, rest), n: C.int(n), stride: C.int(n)})
}

// MeasureSprings implements spring.Device.
func (d *Device) MeasureSprings(set *points.Set) spring.Springs {
	r := ruler{session: newSession(d)}
	rows := new(pointSlots).put(r.queue, set)
	pairs := r.pairs(rows, rows, C.SCREEN_TILE)
	r.measure(pairs)
	args := C.Springs{rest: pairs.squared, n: rows.rows, stride: C.int(pairs.stride)}
	start(r.queue, overRows("take_roots", set.Rows*int(pairs.stride)), &args)
	return newSprings(r.session, args)
}

func newSprings(s session, args C.Springs) *springs {
	args.places, args.forces = zeros[float32](s.queue, 2*int(args.n)), zeros[vector.Force](s.queue, int(args.n))
	s.loaded()
	return &springs{s, args}
}

func (s *springs) Rest(out []float32, point int) error {
	read(s.queue, out, past[float32](s.args.rest, point*int(s.args.stride)))
	return s.wait()
}

func (s *springs) Pull(forces []vector.Force, places []float32) error {
	write(s.queue, s.args.places, places)
	blocks := ceilDiv(len(forces)*vector.Lanes, C.SPRING_THREADS)
	start(s.queue, &launch{kernel: "pull_springs", grid: [3]int{blocks}, threads: C.SPRING_THREADS}, &s.args)
	read(s.queue, forces, s.args.forces)
	return s.wait()
}

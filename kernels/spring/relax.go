package spring

import (
	"context"
	"errors"
	"slices"

	"podium/kernels/vector"
)

const (
	mostSteps = 1000
	// remembered steps shape the next.
	remembered = 5
	// calmSteps in a row must gain little.
	calmSteps = 2
	// Below this share of the collapsed energy, what is left is rounding.
	roundingShare = 1e-14
)

// A system is the springs, with room to talk to their device.
type system struct {
	ctx       context.Context
	springs   Springs
	places    []float32
	forces    []vector.Force
	collapsed float64
}

// A state is a layout with its energy, and half that energy's gradient.
type state struct {
	places, slope []float64
	energy        float64
}

func (s *system) exact(at *state) bool { return at.energy <= roundingShare*s.collapsed }

// at rounds some places to what the device sees, and returns their state.
func (s *system) at(places []float64) (*state, error) {
	for i, place := range places {
		s.places[i] = float32(place)
		places[i] = float64(s.places[i])
	}
	if err := errors.Join(s.springs.Pull(s.forces, s.places), s.ctx.Err()); err != nil {
		return nil, err
	}
	at := &state{places: places, slope: make([]float64, len(places))}
	for i, force := range s.forces {
		at.slope[i], at.slope[len(s.forces)+i] = float64(force.X), float64(force.Y)
		at.energy += float64(force.Energy)
	}
	at.energy /= 2
	return at, nil
}

// relax lowers the energy by L-BFGS. Where that fails to, it forgets its history and takes SMACOF's step,
// the slope over the number of points, which can only fail by rounding.
func (s *system) relax(places []float64, tolerance float64) (*state, error) {
	at, err := s.at(places)
	var history []step
	for steps, calm := 0, 0; err == nil && steps < mostSteps && calm < calmSteps && !s.exact(at); steps++ {
		var next *state
		if next, err = s.at(plus(at.places, -1, newtonStep(at.slope, history))); err != nil {
			break
		}
		if !(next.energy < at.energy) {
			if len(history) == 0 {
				break
			}
			history = nil
			continue
		}
		if calm++; at.energy-next.energy > tolerance*at.energy {
			calm = 0
		}
		last := step{moved: plus(next.places, -1, at.places), turned: plus(next.slope, -1, at.slope)}
		if last.curvature = dot(last.moved, last.turned); last.curvature > 0 {
			history = append(history[max(len(history)+1-remembered, 0):], last)
		}
		at = next
	}
	return at, err
}

// A step is a change of places, the change of slope that came with it, and their dot product.
type step struct {
	moved, turned []float64
	curvature     float64
}

// newtonStep divides a slope by the curvature that the history suggests.
func newtonStep(slope []float64, history []step) []float64 {
	direction, shares := slices.Clone(slope), make([]float64, len(history))
	for i, h := range slices.Backward(history) {
		shares[i] = dot(h.moved, direction) / h.curvature
		addTo(direction, -shares[i], h.turned)
	}
	scale := 2 / float64(len(slope))
	if len(history) > 0 {
		last := history[len(history)-1]
		scale = last.curvature / dot(last.turned, last.turned)
	}
	for i := range direction {
		direction[i] *= scale
	}
	for i, h := range history {
		addTo(direction, shares[i]-dot(h.turned, direction)/h.curvature, h.moved)
	}
	return direction
}

// dot keeps four sums, so that no addition waits for the one before.
func dot(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+float64(a[0]*b[0]), s1+float64(a[1]*b[1]), s2+float64(a[2]*b[2]), s3+float64(a[3]*b[3])
	}
	for i := range a {
		s0 += float64(a[i] * b[i])
	}
	return (s0 + s1) + (s2 + s3)
}

func addTo(to []float64, factor float64, from []float64) {
	for i, value := range from[:len(to)] {
		to[i] += float64(factor * value)
	}
}

func plus(a []float64, factor float64, b []float64) []float64 {
	sum := slices.Clone(a)
	addTo(sum, factor, b)
	return sum
}

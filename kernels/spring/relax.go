package spring

import (
	"context"
	"errors"
	"slices"

	"podium/kernels/vector"
)

const (
	mostSteps = 1000
	// A step is this multiple of SMACOF's. With momentum, 4/3 would be unstable.
	stride       = 1.3
	mostMomentum = 0.97
	// calmSteps in a row must gain little.
	calmSteps = 2
	// Below this share of the collapsed energy, what is left is rounding.
	roundingShare = 1e-14
)

// A system is the springs, and their energy with all the points in one place.
type system struct {
	ctx       context.Context
	springs   Springs
	collapsed float64
}

// A state is a layout, every x and then every y, with its forces and energy.
type state struct {
	places []float32
	forces []vector.Force
	energy float64
}

func newState(places []float32) *state {
	return &state{places: places, forces: make([]vector.Force, len(places)/2)}
}

func (s *system) exact(at *state) bool { return at.energy <= roundingShare*s.collapsed }

// weigh works out a state's forces and energy.
func (s *system) weigh(at *state) error {
	err, twice := s.springs.Pull(at.forces, at.places), 0.0
	for _, force := range at.forces {
		twice += float64(force.Energy)
	}
	at.energy = twice / 2
	return errors.Join(err, s.ctx.Err())
}

// relax lowers the energy of some places, which it takes over, by SMACOF with Nesterov's momentum.
// A step that overshoots is taken again from rest, and then only rounding can make it fail.
func (s *system) relax(places []float32, tolerance float64) (*state, error) {
	n := len(places) / 2
	at, next, before := newState(places), newState(make([]float32, 2*n)), slices.Clone(places)
	rate, err := stride/float32(n), s.weigh(at)
	for steps, run, calm := 0, 0, 0; err == nil && steps < mostSteps && calm < calmSteps && !s.exact(at); steps++ {
		momentum := min(float32(run)/float32(run+3), mostMomentum)
		move := func(i int, force float32) {
			plain := at.places[i] - float32(rate*force)
			next.places[i], before[i] = plain+float32(momentum*(plain-before[i])), plain
		}
		for i, force := range at.forces {
			move(i, force.X)
			move(n+i, force.Y)
		}
		err = s.weigh(next)
		switch {
		case next.energy < at.energy:
			if calm++; at.energy-next.energy > tolerance*at.energy {
				calm = 0
			}
			at, next, run = next, at, run+1
		case run > 0:
			run = 0
		default:
			return at, err
		}
	}
	return at, err
}

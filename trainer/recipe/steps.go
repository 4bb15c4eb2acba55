package recipe

import (
	"slices"

	"podium/trainer/formula"
	"podium/trainer/table"
)

// A step is a function that reads more rows than one. It learns from the training table what it needs for others.
type step struct {
	formula.Signature
	// needs lists the options that must be given.
	needs []string
	// takesOutcome says that the first value may be worked out from the target.
	takesOutcome bool
	method
}

type method interface {
	learn(*evaluation, *formula.Node) (*table.Column, *state, error)
	apply(*evaluation, *formula.Node, *state) (*table.Column, error)
}

var steps = slices.Concat(groupSteps, windowSteps, nearbySteps)

// Functions lists all that a recipe can call.
func Functions() []formula.Signature {
	signatures := formula.Functions()
	for _, s := range steps {
		signatures = append(signatures, s.Signature)
	}
	return signatures
}

func findStep(call *formula.Node) (*step, error) {
	var names []string
	for i, s := range steps {
		if names = append(names, s.Name); s.Name == call.Word {
			return &steps[i], nil
		}
	}
	return nil, formula.Unknown(call, names)
}

// inputs lists a call's values, and then the columns in its options.
func (s *step) inputs(call *formula.Node) []*formula.Node {
	inputs := slices.Clone(call.Args)
	for _, name := range s.Options {
		inputs = append(inputs, call.Option(name).Items()...)
	}
	return inputs
}

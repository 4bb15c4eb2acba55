package trainer

import "podium/trainer/params"

// Pace returns the learning rate and the most rounds that a fit with validation rows would use.
func (d *Dataset) Pace(p params.Params) (learningRate float64, iterations int) {
	p = d.resolve(p, true)
	return p.LearningRate, p.Iterations
}

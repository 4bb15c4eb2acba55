package lab

import "podium/trainer/params"

// Training returns the work of some fits with the trainer that their parameters choose.
func Training(fits Boosting) Work {
	if fits.Params.PseudoLabelWeight > 0 {
		fits.Fits *= 2
	}
	if fits.Params.Trainer != params.KNN {
		return fits
	}
	// A fit searches its training rows for about a quarter as many rows again: to validate, and to choose k.
	rows, cells := float64(fits.Rows), float64(fits.Fits)*float64(fits.Rows)*float64(fits.Columns)
	return Arithmetic{Terms: cells * rows / 4, Bytes: 4 * cells, Launches: float64(10 * fits.Fits)}
}

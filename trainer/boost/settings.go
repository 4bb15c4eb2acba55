package boost

import (
	"cmp"
	"fmt"
	"math"

	"podium/kernels"
	"podium/trainer/params"
)

const defaultHistogramBytes = 2 << 30

var (
	losses = map[string]kernels.Loss{
		params.RMSE: kernels.Squared, params.MAE: kernels.Quantile, params.Quantile: kernels.Quantile,
		params.Huber: kernels.Huber, params.Poisson: kernels.Poisson, params.Tweedie: kernels.Tweedie,
		params.Logloss: kernels.Logistic, params.MultiClass: kernels.Softmax,
	}
	policies = map[string]kernels.Policy{
		params.SymmetricTree: kernels.Symmetric, params.Depthwise: kernels.Depthwise, params.Lossguide: kernels.Lossguide,
	}
	bootstraps = map[string]kernels.Bootstrap{
		params.NoBootstrap: kernels.NoBootstrap, params.Bernoulli: kernels.Bernoulli,
		params.Bayesian: kernels.Bayesian, params.MVS: kernels.MVS,
	}
	missingSides = map[string]kernels.MissingSide{
		params.NanLearn: kernels.MissingLearned, params.NanMin: kernels.MissingLow, params.NanMax: kernels.MissingHigh,
	}
	// A Newton step on a logarithm overshoots wildly where the hessian is small.
	defaultSteps = map[kernels.Loss]float64{kernels.Poisson: 1, kernels.Tweedie: 1, kernels.Logistic: 10, kernels.Softmax: 10}
)

// newSettings translates parameters for the kernels, still in the units of the target.
func newSettings(options *Options, outputs int) (kernels.Settings, error) {
	p := &options.Params
	loss, ok := losses[p.LossFunction]
	if !ok {
		return kernels.Settings{}, fmt.Errorf("loss_function %q is not resolved", p.LossFunction)
	}
	s := kernels.Settings{
		Loss: loss, HessianFactor: 1,

		Policy:      policies[p.GrowPolicy],
		MaxDepth:    cmp.Or(p.Depth, kernels.MaxLeaves),
		MaxLeaves:   cmp.Or(p.MaxLeaves, kernels.MaxLeaves),
		TreeOutputs: outputs,
		Missing:     missingSides[p.NanMode],

		LearningRate: p.LearningRate,
		L1:           p.L1LeafReg,
		L2:           p.L2LeafReg,
		MinGain:      p.MinSplitGain,
		MinHessian:   p.MinChildWeight,
		MaxStep:      cmp.Or(p.MaxDeltaStep, defaultSteps[loss], math.Inf(1)),
		MinRows:      p.MinDataInLeaf,

		Seed:           uint32(p.RandomSeed),
		RandomStrength: p.RandomStrength,
		Bootstrap:      bootstraps[p.BootstrapType],
		Subsample:      float32(p.Subsample),
		Temperature:    float32(p.BaggingTemperature),
		TreeShare:      float32(p.ColsampleBytree),
		LevelShare:     float32(p.Rsm),
		NodeShare:      float32(p.ColsampleBynode),

		HistogramBytes: cmp.Or(options.HistogramBytes, defaultHistogramBytes),
	}
	if s.Bootstrap != kernels.Bayesian && s.Subsample >= 1 {
		s.Bootstrap = kernels.NoBootstrap
	}
	if outputs > 1 && p.MultiStrategy == params.OneOutputPerTree {
		s.TreeOutputs, s.HessianFactor = 1, float32(outputs)/float32(outputs-1)
	}
	switch p.LossFunction {
	case params.MAE:
		s.LossParameter = 0.5
	case params.Quantile:
		s.LossParameter = float32(p.QuantileAlpha)
	case params.Poisson:
		s.LossParameter = 1 // its place in Tweedie's family
	case params.Tweedie:
		s.LossParameter = float32(p.TweedieVariancePower)
	}
	return s, nil
}

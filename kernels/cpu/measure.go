package cpu

import "podium/kernels"

func (f *fit) Measure() {
	train := f.MeasuredTrainRows()
	trainSpans := (train + spanRows - 1) / spanRows
	validSpans := (f.Rows - f.TrainRows + spanRows - 1) / spanRows
	f.team.For(trainSpans+validSpans, func(i, span int) {
		m := &f.members[i]
		if span < trainSpans {
			first := span * spanRows
			f.measure(m, &m.losses.Train, first*f.MeasureStride(), f.MeasureStride(), min(spanRows, train-first))
		} else {
			first := f.TrainRows + (span-trainSpans)*spanRows
			f.measure(m, &m.losses.Valid, first, 1, min(spanRows, f.Rows-first))
		}
	})
	var losses kernels.Losses
	for i := range f.members {
		part := &f.members[i].losses
		losses.Train.Merge(part.Train)
		losses.Valid.Merge(part.Valid)
		*part = kernels.Losses{}
	}
	f.losses = append(f.losses, losses)
}

// measure adds the losses of n rows that lie stride apart.
func (f *fit) measure(m *member, sum *kernels.LossSum, first, stride, n int) {
	scores, outputStride, target, weights := f.Plan.Scores[first:], f.Rows, f.Target[first:], f.Weight[first:]
	if stride > 1 {
		for k := range f.Outputs {
			gather(m.scores[k*spanRows:][:n], scores[k*f.Rows:], stride)
		}
		gather(m.h[:n], target, stride)
		gather(m.weights[:n], weights, stride)
		scores, outputStride, target, weights = m.scores, spanRows, m.h, m.weights
	}
	values := m.g[:n]
	switch f.Loss {
	case kernels.Softmax:
		f.loops.softmaxValues(values, scores, outputStride, target, f.Outputs)
	case kernels.Logistic:
		f.loops.logisticValues(values, scores, target)
	default:
		lossValues(f.Loss, f.LossParameter, values, scores, target)
	}
	sum.Merge(f.loops.sumLosses(values, weights, f.LossLimit))
}

func gather(to, from []float32, stride int) {
	for i := range to {
		to[i] = from[i*stride]
	}
}

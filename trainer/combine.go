package trainer

import (
	"slices"

	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/model"
)

// Combine makes one fit of the folds' fits and any refit that follows them. Its model is the refit's, or else
// the average of the folds'; its score is out-of-fold; its parameters and curve are the first fold's.
func (d *Dataset) Combine(splits []folds.Split, fits []*Fit) (*Fit, OutOfFold, error) {
	var models []*model.Model
	var valid []metric.Predictions
	for _, fit := range fits[:len(splits)] {
		models, valid = append(models, fit.Model), append(valid, fit.Valid)
	}
	scored, err := d.OutOfFold(splits, valid)
	if err != nil {
		return nil, scored, err
	}
	all := summarize(fits, len(splits))
	if all.Model = model.Average(models...); len(fits) > len(splits) {
		all.Model = fits[len(splits)].Model
	}
	all.Valid, all.Score, all.TargetScores, all.Model.Thresholds = scored.Predictions, scored.Score, scored.TargetScores, scored.Thresholds
	return all, scored, nil
}

// joinTargets makes one fit of each target's.
func joinTargets(fits []*Fit) *Fit {
	all := summarize(fits, len(fits))
	var models []*model.Model
	var valid []metric.Predictions
	for _, fit := range fits {
		models, valid, all.TargetTrees = append(models, fit.Model), append(valid, fit.Valid), append(all.TargetTrees, fit.Trees)
	}
	all.Model, all.Valid = model.Join(models...), metric.SideBySide(valid)
	return all
}

// summarize adds up some fits' time and notices, and averages the trees and features of the first so many.
func summarize(fits []*Fit, averaged int) *Fit {
	all := &Fit{Params: fits[0].Params, Curve: fits[0].Curve, Features: mergeFeatures(fits[:averaged])}
	for _, fit := range fits[:averaged] {
		all.Trees += fit.Trees
	}
	all.Trees = (all.Trees + averaged/2) / averaged
	for _, fit := range fits {
		all.Seconds.Add(fit.Seconds, 1)
		all.DeviceBytes = max(all.DeviceBytes, fit.DeviceBytes)
		for _, notice := range fit.Notices {
			if !slices.Contains(all.Notices, notice) {
				all.Notices = append(all.Notices, notice)
			}
		}
	}
	return all
}

// mergeFeatures lists the features of all fits, which may have combined different categories.
func mergeFeatures(fits []*Fit) []FeatureReport {
	merged, positions := []FeatureReport{}, map[string]int{}
	for _, fit := range fits {
		for _, feature := range fit.Features {
			share := feature.Importance / float64(len(fits))
			if _, seen := positions[feature.Name]; !seen {
				positions[feature.Name], feature.Importance = len(merged), 0
				merged = append(merged, feature)
			}
			merged[positions[feature.Name]].Importance += share
		}
	}
	return merged
}

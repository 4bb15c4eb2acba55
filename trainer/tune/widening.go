package tune

import "podium/trainer/params"

// These steps of autopilot look beyond boosting's parameters: at new features, and at another trainer.

const (
	// A feature search costs up to four runs, and is only worth them if more runs can follow.
	runsToSearch = 12
	// A CPU measures about so many coordinates of distances in a second.
	coordinatesPerSecond = 1e10
)

func (a Autopilot) searchFeatures(trials []Trial, left float64) *Step {
	defaults := a.Best(titled(trials, defaultsTitle))
	if defaults == nil || left < runsToSearch*defaults.Cost.Seconds || len(inStages(trials, Features)) > 0 {
		return nil
	}
	return train(Features, "a feature search", changed(defaults.Params, nil))
}

// foundFeatures is the variation that adds what the search kept, if anything.
func foundFeatures(trials []Trial) (found []variation) {
	for _, search := range inStages(trials, Features) {
		if text, _ := search.Params["recipe"].(string); text != "" {
			found = append(found, variation{"the search's features", true, settings{"recipe": text}})
		}
	}
	return found
}

// neighbors runs once a first blend shows that there is time for variety, if it takes little of what is left.
func (a Autopilot) neighbors(trials []Trial, left float64) *Step {
	const passes, coordinatesPerCategory, coordinatesPerText = 4, 8, 200
	t := a.Table
	coordinates := t.Features + coordinatesPerCategory*t.Categoricals + coordinatesPerText*t.Texts
	seconds := passes * float64(t.Rows) * float64(t.Rows) * float64(coordinates) / coordinatesPerSecond
	if !tried(trials, earlyBlendTitle) || seconds > left/8 || len(inStages(trials, Neighbors)) > 0 {
		return nil
	}
	return train(Neighbors, "nearest neighbours", settings{"trainer": params.KNN})
}

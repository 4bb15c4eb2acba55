package features

import (
	"fmt"
	"slices"
	"strconv"

	"podium/kernels"
	"podium/kernels/parallel"
)

const statisticBorders = 31

// A grouped is a grouping with the group of each of the learner's rows.
type grouped struct {
	Grouping
	groups []int32
	counts []int32 // of training rows, by group; the last is for groups never seen
}

// A made is a feature with its column.
type made struct {
	Feature
	column kernels.Column
}

func (l *learner) group(fields []Field) *grouped {
	keys, known := l.source.groupKeys(fields, l.rows), newIndex(nil)
	groups := known.number(keys[:len(l.Train)])
	g := &grouped{Grouping: Grouping{Fields: fields, Keys: known.keys}, counts: make([]int32, len(known.keys)+1)}
	for _, group := range groups {
		g.counts[group]++
	}
	g.groups = slices.Concat(groups, known.lookUp(keys[len(l.Train):]))
	return g
}

func (l *learner) groupAll(tuples [][]Field) []*grouped {
	all := make([]*grouped, len(tuples))
	parallel.For(l.Threads, len(all), func(i int) { all[i] = l.group(tuples[i]) })
	// One group says nothing, and neither do groups of one row each.
	return slices.DeleteFunc(all, func(g *grouped) bool {
		return len(g.Keys) < 2 || len(g.Keys) == len(l.Train) && !l.isOneHot(g)
	})
}

func (l *learner) isOneHot(g *grouped) bool {
	return len(g.Fields) == 1 && len(g.Keys) <= l.Params.OneHotMaxSize
}

func (l *learner) addCategories() {
	var tuples [][]Field
	for _, field := range l.categories {
		tuples = append(tuples, []Field{field})
	}
	all := l.groupAll(tuples)
	all = append(all, l.groupAll(l.combinations(all))...)

	byGrouping := make([][]made, len(all))
	parallel.For(l.Threads, len(all), func(i int) { byGrouping[i] = l.describe(all[i]) })
	for i, features := range byGrouping {
		for _, m := range features {
			m.Part, m.Sources = i, columnsOf(all[i].Fields)
			l.add(m.Feature, m.column)
		}
		l.encoder.Groupings = append(l.encoder.Groupings, all[i].Grouping)
	}
	if l.Params.LinearFeatures && len(all) > 0 {
		l.addTableScore(all)
	}
}

// describe returns a grouping's features.
func (l *learner) describe(g *grouped) []made {
	name := nameOf(g.Fields)
	if l.isOneHot(g) {
		f := Feature{Name: name, Kind: OneHot, Bins: len(g.counts), Lookup: make([]uint16, len(g.counts))}
		for group := range f.Lookup {
			f.Lookup[group] = uint16(group)
		}
		return []made{{f, f.lookUp(g.groups)}}
	}

	var features []made
	priors := l.Params.CtrPriors
	if len(l.goal.outputs) > 1 { // the classes already make many features
		priors = priors[:min(len(priors), 1)]
	}
	for output := range l.goal.outputs {
		for p, prior := range priors {
			detail := "mean"
			if len(l.goal.outputs) > 1 {
				detail = "class " + strconv.Itoa(l.goal.classes[output])
			}
			ordered, final := l.statistic(g, l.goal.orders[p], output, float32(prior))
			f := Feature{Name: fmt.Sprintf("%s: %s, prior %v", name, detail, prior), Kind: Statistic}
			features = l.appendLookup(features, f, g, ordered, final)
		}
	}
	if l.Params.CtrFrequency {
		// A training row does not count itself, since a new row is not among the counted either.
		others, counts := make([]float32, len(l.Train)), make([]float32, len(g.counts))
		for group, count := range g.counts {
			counts[group] = float32(count)
		}
		for i := range others {
			others[i] = counts[g.groups[i]] - 1
		}
		features = l.appendLookup(features, Feature{Name: name + ": frequency", Kind: Frequency}, g, others, counts)
	}
	for i := range features {
		features[i].column.Penalty = float32(min(1-l.worth(len(g.Keys), len(g.Fields)), 0.999))
	}
	return features
}

// worth marks a combination down by the share of the training rows that its groups amount to.
func (l *learner) worth(groups, fields int) float64 {
	if fields == 1 {
		return 1
	}
	return kernels.Exp(-l.Params.ModelSizeReg / 2 * kernels.Log(1+float64(groups)/float64(len(l.Train))))
}

// statistic returns the smoothed mean target of the rows before each training row in its group, and each
// whole group's. The few largest groups have too many rows for one to show in the mean, so theirs get the whole.
func (l *learner) statistic(g *grouped, order []int32, output int, prior float32) (ordered, final []float32) {
	largeGroup := int32(max(30, len(l.Train)/100))
	values, mean := l.goal.outputs[output], l.goal.means[output]
	sums, counts := make([]float64, len(g.counts)), make([]float32, len(g.counts))
	smoothed := func(group int32) float32 {
		if counts[group] == 0 {
			return mean
		}
		return (float32(sums[group]) + float32(prior*mean)) / (counts[group] + prior)
	}
	ordered, final = make([]float32, len(values)), make([]float32, len(sums))
	for _, i := range order {
		group := g.groups[i]
		ordered[i] = smoothed(group)
		sums[group] += float64(values[i])
		counts[group]++
	}
	for group := range final {
		final[group] = smoothed(int32(group))
	}
	for i := range ordered {
		if group := g.groups[i]; g.counts[group] >= largeGroup {
			ordered[i] = final[group]
		}
	}
	return ordered, final
}

// appendLookup adds a feature that has one value on each training row, and afterwards one for each group.
func (l *learner) appendLookup(features []made, f Feature, g *grouped, training, byGroup []float32) []made {
	b := l.learnedBins(training, statisticBorders)
	if b.constant() {
		return features
	}
	lookup := binValues(byGroup, b.borders, false)
	f.Borders, f.Bins = b.borders, lookup.Bins
	for _, bin := range lookup.Narrow {
		f.Lookup = append(f.Lookup, uint16(bin))
	}
	b.column.Narrow = append(b.column.Narrow, f.lookUp(g.groups[len(training):]).Narrow...)
	return append(features, made{f, b.column})
}

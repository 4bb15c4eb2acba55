package insight

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"podium/kernels/apriori"
	"podium/kernels/parallel"
	"podium/trainer/features"
	"podium/trainer/neighbors"
)

const (
	mostFindingRows = 60_000
	mostSlices      = 8
	mostConditions  = 3
	leastSliceRows  = 12
	// largestShare is a little over half, which either value of an even two-valued column must fit.
	largestShare = 0.55
	// Apriori combines the conditions that are most telling alone, and only so many from one column.
	mostItems, mostItemsOfColumn, mostItemsOfText = 48, 6, 24
	// boundCost, in squared standard errors, is about what the best of a few hundred bounds gains by chance.
	boundCost = 10
	// confirmingZ lets chance pass one test in 4,000, and the hunt ends at the second that fails.
	confirmingZ = 3.5
	mostMisses  = 2
)

// A hunt looks for slices with high values on some rows, and confirms them on the others.
type hunt struct {
	*Work
	facets              []*facet
	finding, confirming []int32
}

// A catch is a confirmed slice.
type catch struct {
	spans []span
	z     float64
}

// newHunt also returns the places of the subject's rows that it examines.
func (w *Work) newHunt(subject Subject) (_ *hunt, places []int32) {
	subject, places = subject.sample(MaxSliceRows)
	order := neighbors.Shuffled(features.Sequence(len(places)))
	half := min(len(order)/2, mostFindingRows)
	slices.Sort(order[:half])
	slices.Sort(order[half:])
	return &hunt{Work: w, facets: subject.facets(w.Threads), finding: order[:half], confirming: order[half:]}, places
}

// run takes the best slice, takes away what it explains and looks again. So no slice merely restates an earlier one,
// and a worse one inside it can still be found.
// bar gives the mean that a slice must pass, from that of the other rows.
func (h *hunt) run(ctx context.Context, values []float64, bar func(rest float64) float64) (caught []catch, _ error) {
	if len(h.finding) < 2*leastSliceRows {
		return nil, nil
	}
	values = tame(values)
	finding := h.finding
	for misses := 0; len(caught) < mostSlices && misses < mostMisses; {
		spans, err := h.newRound(finding, values, bar).best(ctx)
		if spans == nil {
			return caught, err
		}
		foundOn, others := meeting(finding, spans)
		inside, outside := meeting(h.confirming, spans)
		if z := confirm(features.Pick(values, inside), features.Pick(values, outside), bar); z >= confirmingZ {
			caught = append(caught, catch{spans, z})
			level(values, foundOn, others)
			level(values, inside, outside)
		} else {
			finding, misses = others, misses+1
		}
	}
	return caught, nil
}

// level shifts the values inside a slice to the mean of those outside.
func level(values []float64, inside, outside []int32) {
	excess := tallyOf(inside, values).mean() - tallyOf(outside, values).mean()
	for _, place := range inside {
		values[place] -= excess
	}
}

// tame returns a copy that pulls in the extremes, so that a few wild rows neither make a slice nor hide one.
func tame(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	least, most := sorted[len(sorted)/200], sorted[len(sorted)-1-len(sorted)/200]
	if least == most {
		return slices.Clone(values)
	}
	for i, value := range values {
		sorted[i] = min(max(value, least), most)
	}
	return sorted
}

// confirm is Welch's statistic. The slice gets at least the variance of the rest, as a few rows can agree by chance.
func confirm(inside, outside []float64, bar func(rest float64) float64) float64 {
	if min(len(inside), len(outside)) < leastSliceRows/2 {
		return 0
	}
	mean, variance := stat.MeanVariance(inside, nil)
	restMean, restVariance := stat.MeanVariance(outside, nil)
	if mean <= bar(restMean) {
		return 0
	}
	standardError := math.Sqrt(max(variance, restVariance)/float64(len(inside)) + restVariance/float64(len(outside)))
	const certain = 1000
	return min((mean-max(restMean, 0))/standardError, certain)
}

// A round is the search for one slice among the rows that are left.
type round struct {
	*hunt
	places   []int32
	values   []float64
	bar      func(rest float64) float64
	all      tally
	variance float64
	minRows  int
}

func (h *hunt) newRound(places []int32, values []float64, bar func(float64) float64) *round {
	return &round{
		hunt: h, places: places, values: values, bar: bar, all: tallyOf(places, values),
		variance: stat.Variance(features.Pick(values, places), nil), minRows: max(leastSliceRows, len(places)/500),
	}
}

// contrast is the square of the standard errors by which some rows' mean exceeds the rest's.
func (r *round) contrast(t tally) float64 {
	rest := r.all.minus(t)
	gap := t.mean() - rest.mean()
	if int(t.rows) < r.minRows || gap <= 0 {
		return 0
	}
	return gap * gap * t.rows * rest.rows / r.all.rows / r.variance
}

// merit is above 0 for a slice that is worth its bounds.
func (r *round) merit(t tally, bounds int) float64 {
	rest := r.all.minus(t)
	if t.rows > largestShare*r.all.rows || t.mean() <= r.bar(rest.mean()) {
		return 0
	}
	share := (t.mean() - max(rest.mean(), 0)) / (t.mean() - rest.mean())
	return float64(r.contrast(t)*share*share) - float64(boundCost*bounds)
}

func boundsOf(spans []span) (bounds int) {
	for _, s := range spans {
		bounds += s.bounds()
	}
	return bounds
}

// best returns the conditions of the slice with the most merit, or nil.
func (r *round) best(ctx context.Context) ([]span, error) {
	items := r.items()
	if len(items) == 0 {
		return nil, nil
	}
	baskets, weights, toSum := r.baskets(items)
	var transfer time.Duration
	start := time.Now()
	sets, err := apriori.Mine(ctx, r.Open(), baskets, apriori.Options{MinCount: r.minRows, MaxLength: mostConditions, Weights: weights, Transfer: &transfer})
	r.record(start, transfer)
	var best []span
	most := 0.0
	for _, set := range sets {
		spans := features.Pick(items, set.Items)
		if merit := r.merit(tally{float64(set.Count), toSum(set)}, boundsOf(spans)); merit > most && !repeatsColumn(spans) {
			best, most = spans, merit
		}
	}
	return r.polish(best), err
}

// repeatsColumn says whether two conditions bound one number, which a single one says better.
func repeatsColumn(spans []span) bool {
	for i, s := range spans {
		if s.words == nil && slices.ContainsFunc(spans[:i], func(other span) bool { return other.facet == s.facet }) {
			return true
		}
	}
	return false
}

func (r *round) items() (items []span) {
	found := make([][]rated, len(r.facets))
	parallel.For(r.Threads, len(found), func(i int) {
		f, most := r.facets[i], mostItemsOfColumn
		if f.words != nil {
			most = mostItemsOfText
		}
		found[i] = f.rate(r.places, r.values, func(_ span, t tally) float64 { return r.contrast(t) })
		found[i] = found[i][:min(len(found[i]), most)]
	})
	all := slices.Concat(found...)
	slices.SortStableFunc(all, byMerit)
	for _, one := range all[:min(len(all), mostItems)] {
		items = append(items, one.span)
	}
	return items
}

// baskets gives each row the items that it meets, and its value in few bits. toSum turns a set's weight back.
func (r *round) baskets(items []span) (_ *apriori.Baskets, weights []uint16, toSum func(apriori.Set) float64) {
	const steps = 255
	values := features.Pick(r.values, r.places)
	least := slices.Min(values)
	step := (slices.Max(values) - least) / steps
	baskets := &apriori.Baskets{Starts: []int32{0}}
	for i, place := range r.places {
		for item, s := range items {
			if s.holds(place) {
				baskets.Items = append(baskets.Items, int32(item))
			}
		}
		baskets.Starts, weights = append(baskets.Starts, int32(len(baskets.Items))), append(weights, uint16(math.Round((values[i]-least)/step)))
	}
	return baskets, weights, func(set apriori.Set) float64 {
		return float64(float64(set.Weight)*step) + float64(float64(set.Count)*least)
	}
}

// polish fits each condition again among the rows that meet the others, and drops one that does not earn its place.
func (r *round) polish(spans []span) []span {
	for i := len(spans) - 1; i >= 0; i-- {
		others := slices.Delete(slices.Clone(spans), i, i+1)
		inside, _ := meeting(r.places, others)
		bounds := boundsOf(others)
		found := spans[i].rate(inside, r.values, func(s span, t tally) float64 { return r.merit(t, bounds+s.bounds()) })
		if len(found) == 0 || found[0].merit <= r.merit(tallyOf(inside, r.values), bounds) {
			spans = others
		} else {
			spans[i] = found[0].span
		}
	}
	if len(spans) == 0 {
		return nil
	}
	return spans
}

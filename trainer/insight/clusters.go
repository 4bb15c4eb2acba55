package insight

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/stat"

	"podium/kernels/kmeans"
	"podium/kernels/parallel"
	"podium/kernels/points"
	"podium/trainer/features"
	"podium/trainer/neighbors"
)

const (
	// MaxClusterRows is how many rows the error by cluster looks at. A larger table is sampled.
	MaxClusterRows = 100_000
	// MostMarkedClusters is as many as one can read about. More get no marks.
	MostMarkedClusters       = 50
	markingRows              = 10_000
	mostMarks, mostWordMarks = 4, 6
	// k-means starts several times where that is cheap.
	manyStarts, manyStartsRows = 4, 20_000
)

// A Cluster is one of the groups of rows that k-means found.
type Cluster struct {
	Rows  int           `json:"rows"`
	Marks []ClusterMark `json:"marks" doc:"What most sets its rows apart from the others."`
}

func (c Cluster) String() string {
	parts := []string{english.Plural(c.Rows, "row", "")}
	for _, mark := range c.Marks {
		parts = append(parts, mark.String())
	}
	return strings.Join(parts, "; ")
}

// A ClusterMark is a condition, with the share of the rows inside and outside a cluster that meet it.
type ClusterMark struct {
	Condition
	Inside  float64 `json:"inside"`
	Outside float64 `json:"outside"`
}

// A Clustering divides a subject's rows. The largest cluster comes first.
type Clustering struct {
	*kmeans.Result
	Space    *neighbors.Space
	Points   *points.Set
	Clusters []Cluster
}

// Cluster runs k-means on a subject's rows. With no number of starts, a small table gets several.
func (w *Work) Cluster(ctx context.Context, subject Subject, scaling string, settings kmeans.Options) (c *Clustering, err error) {
	c = new(Clustering)
	if c.Space, err = subject.space(scaling, w.Threads); err != nil {
		return nil, err
	}
	if c.Points, err = c.Space.Points(subject.Table, subject.Rows, w.Threads); err != nil {
		return nil, err
	}
	if settings.Starts == 0 && len(subject.Rows) <= manyStartsRows {
		settings.Starts = manyStarts
	}
	if c.Result, err = w.kMeans(ctx, c.Points, settings); err != nil {
		return nil, err
	}
	c.sortBySize()
	return c, nil
}

func (w *Work) kMeans(ctx context.Context, set *points.Set, settings kmeans.Options) (*kmeans.Result, error) {
	start := time.Now()
	found, err := neighbors.Cluster(ctx, set, settings, w.Options)
	if err == nil {
		w.record(start, found.Transfer)
	}
	return found, err
}

func (c *Clustering) sortBySize() {
	sizes, order := make([]int, c.Centres.K), features.Sequence(c.Centres.K)
	for _, label := range c.Labels {
		sizes[label]++
	}
	slices.SortStableFunc(order, func(a, b int32) int { return sizes[b] - sizes[a] })
	renamed, centres := make([]int32, len(order)), make([]float32, 0, len(c.Centres.Values))
	for place, label := range order {
		renamed[label], centres = int32(place), append(centres, c.Centres.Centre(int(label))...)
		c.Clusters = append(c.Clusters, Cluster{Rows: sizes[label], Marks: []ClusterMark{}})
	}
	c.Labels, c.Centres.Values = features.Pick(renamed, c.Labels), centres
}

// Mark finds what marks each cluster of the subject that was clustered.
func (w *Work) Mark(c *Clustering, subject Subject) {
	if len(c.Clusters) > MostMarkedClusters {
		return
	}
	subject, places := subject.sample(markingRows)
	facets, labels, all := subject.facets(w.Threads), features.Pick(c.Labels, places), features.Sequence(len(places))
	parallel.For(w.Threads, len(c.Clusters), func(label int) {
		member := make([]float64, len(labels))
		for place := range member {
			if int(labels[place]) == label {
				member[place] = 1
			}
		}
		c.Clusters[label].Marks = marksOf(facets, all, member)
	})
}

func marksOf(facets []*facet, all []int32, member []float64) []ClusterMark {
	// Among many conditions, some hold for a few rows of a small cluster by chance.
	const leastMerit, leastMarked = 0.05, 8
	whole := tallyOf(all, member)
	shares := func(t tally) (inside, outside float64) {
		return t.sum / max(whole.sum, 1), (t.rows - t.sum) / max(whole.rows-whole.sum, 1)
	}
	var found []rated
	for _, f := range facets {
		best, most := f.rate(all, member, func(s span, t tally) float64 {
			inside, outside := shares(t)
			if t.sum < min(leastMarked, whole.sum/2) {
				return 0
			}
			gap := max(inside-outside, 0)
			rarity := gap / (inside + outside)
			if f.words == nil {
				return float64(gap*rarity) - float64(leastMerit*float64(s.bounds()))
			}
			// Long texts have more of every word, so a word must above all be rare elsewhere: "coffee", not "that".
			return float64(gap*squared(squared(rarity))) - leastMerit/5
		}), 1
		if f.words != nil {
			most = mostWordMarks
		}
		found = append(found, best[:min(len(best), most)]...)
	}
	slices.SortStableFunc(found, byMerit)
	marks := []ClusterMark{}
	for _, one := range found {
		if whole.sum < whole.rows && (len(marks) < mostMarks || one.words != nil && len(marks) < mostWordMarks) {
			inside, outside := shares(one.tally)
			marks = append(marks, ClusterMark{one.condition(), inside, outside})
		}
	}
	return marks
}

// ClusterErrors is a model's loss by cluster.
type ClusterErrors struct {
	Loss     string         `json:"loss" doc:"What is measured on each row."`
	Mean     float64        `json:"mean" doc:"The mean loss on all examined rows."`
	Examined int            `json:"examined"`
	Clusters []ClusterError `json:"clusters" doc:"The largest first."`
}

// A ClusterError is a cluster with its mean loss.
type ClusterError struct {
	Cluster
	Loss          float64 `json:"loss"`
	StandardError float64 `json:"standard_error"`
}

// ErrorsByCluster clusters rows without looking at their losses, and then measures each cluster.
func (w *Work) ErrorsByCluster(ctx context.Context, subject Subject, losses Losses, k int) (*ClusterErrors, error) {
	subject, places := subject.sample(MaxClusterRows)
	c, err := w.Cluster(ctx, subject, neighbors.Standard, kmeans.Options{K: k})
	if err != nil {
		return nil, err
	}
	w.Mark(c, subject)
	loss, byCluster := features.Pick(losses.Of, places), make([][]float64, len(c.Clusters))
	for place, label := range c.Labels {
		byCluster[label] = append(byCluster[label], loss[place])
	}
	result := &ClusterErrors{Loss: losses.Name, Mean: stat.Mean(loss, nil), Examined: len(places)}
	for label, cluster := range c.Clusters {
		mean, variance := stat.MeanVariance(byCluster[label], nil)
		result.Clusters = append(result.Clusters, ClusterError{cluster, finiteOrZero(mean), finiteOrZero(math.Sqrt(variance / float64(cluster.Rows)))})
	}
	return result, nil
}

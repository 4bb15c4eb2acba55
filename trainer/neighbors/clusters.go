package neighbors

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"podium/kernels/kmeans"
	"podium/kernels/points"
	"podium/trainer/table"
)

// MaxClusters is the most that k-means is asked for.
const MaxClusters = 10_000

// Clusters are k-means centres among a table's rows.
type Clusters struct {
	Space   Space
	Centres kmeans.Centres
}

// FitClusters clusters a lesson's rows, under Standard. There are fewer than k if there are fewer distinct rows.
func FitClusters(ctx context.Context, lesson Lesson, k int, seed uint64, options Options) (*Clusters, error) {
	space, err := NewSpace(lesson, Standard, options.Threads)
	if err != nil {
		return nil, err
	}
	set, err := space.Points(lesson.Table, lesson.Rows, options.Threads)
	if err != nil {
		return nil, err
	}
	found, err := Cluster(ctx, set, kmeans.Options{K: k, Seed: seed}, options)
	if err != nil {
		return nil, err
	}
	return &Clusters{Space: *space, Centres: *found.Centres}, nil
}

// Cluster is k-means within the limits.
func Cluster(ctx context.Context, set *points.Set, settings kmeans.Options, options Options) (*kmeans.Result, error) {
	if settings.K < 1 || settings.K > MaxClusters {
		return nil, fmt.Errorf("the number of clusters must be from 1 to %d, not %d", MaxClusters, settings.K)
	}
	return kmeans.Fit(ctx, options.Open(), set, settings)
}

// Apply returns the nearest centre, and a column of distances for each centre, for some rows of a table, or for
// all of them when rows is nil.
func (c *Clusters) Apply(ctx context.Context, t *table.Table, rows []int32, options Options) (cluster []int32, distances [][]float64, _ error) {
	set, err := c.Space.Points(t, rows, options.Threads)
	if err != nil {
		return nil, nil, err
	}
	k, all := c.Centres.K, c.Centres.Squared(set, options.Threads)
	distances = makeColumns(k, set.Rows)
	inBatches(options.Threads, set.Rows, func(_, row int) {
		for centre, square := range all[row*k:][:k] {
			distances[centre][row] = math.Sqrt(float64(square))
		}
	})
	return Nearest(all, k), distances, ctx.Err()
}

// Nearest returns each row's nearest centre, from its squared distances to k of them.
func Nearest(squared []float32, k int) (labels []int32) {
	for row := range slices.Chunk(squared, k) {
		labels = append(labels, int32(slices.Index(row, slices.Min(row))))
	}
	return labels
}

// Validate checks Clusters that were read from a file.
func (c *Clusters) Validate() error {
	centres := c.Centres
	if err := c.Space.holds(centres.Dims, centres.Columns); err != nil {
		return err
	}
	if centres.K < 1 || centres.K > MaxClusters || len(centres.Values) != centres.K*(centres.Dims+centres.Columns) ||
		slices.ContainsFunc(centres.Values, func(value float32) bool { return !usable(float64(value)) }) {
		return errors.New("the clusters' centres are damaged")
	}
	return nil
}

package check

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"podium/kernels"
	"podium/kernels/apriori"
	"podium/kernels/kmeans"
	"podium/kernels/nearest"
	"podium/kernels/spring"
	"podium/kernels/synthetic"
)

const (
	neighboursGroup = "nearest neighbours of dense, sparse and mixed rows, with ties and extreme values"
	clustersGroup   = "k-means on such rows"
	itemSetsGroup   = "frequent item sets, with and without weights"
	mapsGroup       = "spring maps, from points and from a matrix"
)

// An algorithm returns everything that it finds on a device, and no times.
type algorithm func(ctx context.Context, device kernels.Device) (any, error)

func (a algorithm) fingerprints(ctx context.Context, devices []kernels.Device) ([]string, error) {
	var fingerprints []string
	for _, device := range devices {
		hash := sha256.New()
		found, err := a(ctx, device)
		if err == nil {
			err = json.NewEncoder(hash).Encode(found)
		}
		if err != nil {
			return nil, fmt.Errorf("on %s: %w", device.Info().ID, err)
		}
		fingerprints = append(fingerprints, fmt.Sprintf("%x", hash.Sum(nil)))
	}
	return fingerprints, nil
}

// A size is the rows and columns of some points, the neighbours or clusters to find, and the number of queries.
type size struct{ rows, dims, columns, k, queries int }

// Algorithms returns the cases for neighbours, k-means, item sets and the spring map.
// The larger ones pass the sizes at which a device cuts its work into parts.
func Algorithms() []Case {
	var cases []Case
	add := func(group string, run func(synthetic.Shape, size) algorithm, kinds []synthetic.Kind, sizes ...size) {
		for _, kind := range kinds {
			for _, s := range sizes {
				shape := synthetic.Shape{Kind: kind, Rows: s.rows, Dims: s.dims, Columns: s.columns}
				cases = append(cases, Case{Group: group, Name: fmt.Sprintf("%v, k=%d", shape, s.k), algorithm: run(shape, s)})
			}
		}
	}
	all, blobs := synthetic.Kinds, []synthetic.Kind{synthetic.Blobs}
	add(neighboursGroup, neighbours, all, size{5000, 37, 0, 9, 41}, size{2500, 3, 0, 70, 131}, size{700, 5, 90, 1, 35})
	add(neighboursGroup, neighbours, blobs, size{1, 1, 0, 3, 1}, size{140_000, 2, 0, 5, 1100}, size{70_000, 0, 20, 3, 20},
		size{9000, 17, 0, nearest.MaxK, 7}, size{60, 4, 0, 2, 17_000}, size{300, 0, 1_000_000, 4, 70})
	add(clustersGroup, clusters, all, size{rows: 2300, dims: 3, k: 7}, size{rows: 600, dims: 21, columns: 50, k: 35})
	add(clustersGroup, clusters, blobs, size{rows: 1, dims: 1, k: 2}, size{rows: 1500, columns: 3000, k: 6}, size{rows: 900, dims: 70, k: 130})
	for _, s := range []struct{ baskets, items, minCount, weightBits int }{{1, 9, 1, 0}, {513, 40, 5, 16}, {40_000, 2000, 60, 0}, {9000, 200, 30, 3}} {
		name := fmt.Sprintf("%d baskets of %d items, at least %d times", s.baskets, s.items, s.minCount)
		cases = append(cases, Case{Group: itemSetsGroup, Name: name, algorithm: itemSets(s.baskets, s.items, s.minCount, s.weightBits)})
	}
	add(mapsGroup, mapOfPoints, all, size{rows: 67, dims: 2}, size{rows: 141, dims: 19, columns: 40})
	add(mapsGroup, mapOfMatrix, blobs, size{rows: 1, dims: 1}, size{rows: 5, dims: 5}, size{rows: 301, dims: 301})
	return cases
}

func neighbours(shape synthetic.Shape, s size) algorithm {
	return func(ctx context.Context, device kernels.Device) (any, error) {
		queries := shape
		queries.Rows = s.queries
		found, err := nearest.Search(ctx, device, shape.Points(1), queries.Points(2), s.k)
		if err == nil {
			found.Transfer = 0
		}
		return found, err
	}
}

func clusters(shape synthetic.Shape, s size) algorithm {
	return func(ctx context.Context, device kernels.Device) (any, error) {
		found, err := kmeans.Fit(ctx, device, shape.Points(1), kmeans.Options{K: s.k, Starts: 2})
		if err == nil {
			found.Transfer = 0
		}
		return found, err
	}
}

func itemSets(baskets, items, minCount, weightBits int) algorithm {
	return func(ctx context.Context, device kernels.Device) (any, error) {
		rows := synthetic.Shape{Kind: synthetic.Grid, Rows: baskets, Columns: items}.Points(1).Sparse
		weights := make([]uint16, baskets)
		for i := range weights {
			weights[i] = uint16(kernels.Hash(uint64(i)) % (1 << weightBits))
		}
		return apriori.Mine(ctx, device, &apriori.Baskets{Starts: rows.Starts, Items: rows.Indices}, apriori.Options{MinCount: minCount, Weights: weights})
	}
}

func mapOfPoints(shape synthetic.Shape, _ size) algorithm {
	return func(ctx context.Context, device kernels.Device) (any, error) {
		return untimed(spring.FromPoints(ctx, device, shape.Points(1), spring.Options{}))
	}
}

// mapOfMatrix takes the squares of a square set's values as distances.
func mapOfMatrix(shape synthetic.Shape, _ size) algorithm {
	return func(ctx context.Context, device kernels.Device) (any, error) {
		distances := shape.Points(1).Dense
		for i := range distances {
			distances[i] *= distances[i]
		}
		return untimed(spring.FromMatrix(ctx, device, shape.Rows, distances, spring.Options{}))
	}
}

func untimed(m *spring.Map, err error) (any, error) {
	if err == nil {
		m.Transfer = 0
	}
	return m, err
}

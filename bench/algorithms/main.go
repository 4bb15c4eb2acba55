// Command algorithms is Podium's half of algorithms.py. It reads a job and its arrays from a folder, writes the
// result's arrays there, and prints the seconds of each repeat. It needs the tag cuda for a GPU.
//
//	algorithms FOLDER
package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"time"

	"podium/kernels"
	"podium/kernels/apriori"
	"podium/kernels/devices"
	"podium/kernels/kmeans"
	"podium/kernels/nearest"
	"podium/kernels/points"
	"podium/kernels/spring"
)

type job struct {
	Algorithm, Device                   string
	Dims, Columns, K, MinCount, Repeats int
}

type arrays = map[string]any

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: algorithms FOLDER")
	}
	check(os.Chdir(os.Args[1]))
	var j job
	check(json.Unmarshal(must(os.ReadFile("job.json")), &j))
	ctx := context.Background()
	run := j.prepare(ctx, must(devices.Open(must(devices.Resolve(ctx, j.Device)), 0)))
	for seed := range j.Repeats {
		start := time.Now()
		results := run(uint64(seed))
		fmt.Println(time.Since(start).Seconds())
		for name, values := range results {
			check(os.WriteFile(fmt.Sprint(name, seed), must(binary.Append(nil, binary.LittleEndian, values)), 0o600))
		}
	}
}

func (j *job) prepare(ctx context.Context, device kernels.Device) func(seed uint64) arrays {
	rows, others := j.points("rows"), j.points("others")
	return func(seed uint64) arrays {
		switch j.Algorithm {
		case "neighbours":
			found := must(nearest.Search(ctx, device, rows, others, j.K))
			return arrays{"rows": found.Rows, "squared": found.Squared}
		case "k-means":
			return arrays{"inertia": must(kmeans.Fit(ctx, device, rows, kmeans.Options{K: j.K, Seed: seed})).Inertia}
		case "refine":
			found := must(kmeans.Refine(ctx, device, rows, others))
			return arrays{"inertia": found.Inertia, "labels": found.Labels}
		case "matrix map":
			m := must(spring.FromMatrix(ctx, device, rows.Rows, rows.Dense, spring.Options{}))
			return arrays{"x": m.X, "y": m.Y}
		case "point map":
			m := must(spring.FromPoints(ctx, device, rows, spring.Options{}))
			return arrays{"x": m.X, "y": m.Y}
		case "item sets":
			baskets := &apriori.Baskets{Starts: rows.Sparse.Starts, Items: rows.Sparse.Indices}
			var flat []int32
			for _, set := range must(apriori.Mine(ctx, device, baskets, apriori.Options{MinCount: j.MinCount})) {
				flat = append(append(flat, int32(set.Count), int32(len(set.Items))), set.Items...)
			}
			return arrays{"sets": flat}
		}
		log.Fatalf("unknown algorithm %q", j.Algorithm)
		return nil
	}
}

func (j *job) points(name string) *points.Set {
	sparse := points.Sparse{
		Columns: j.Columns, Starts: array[int32](name + ".starts"),
		Indices: array[int32](name + ".indices"), Values: array[float32](name + ".values"),
	}
	return &points.Set{Rows: len(sparse.Starts) - 1, Dims: j.Dims, Dense: array[float32](name + ".dense"), Sparse: sparse}
}

func array[T int32 | float32](path string) []T {
	bytes := must(os.ReadFile(path))
	values := make([]T, len(bytes)/4)
	must(binary.Decode(bytes, binary.LittleEndian, values))
	return values
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

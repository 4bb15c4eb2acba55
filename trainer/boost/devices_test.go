package boost

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"podium/kernels"
	"podium/kernels/cpu"
	"podium/kernels/devices"
	"podium/kernels/parallel"
	"podium/trainer/params"
)

// deviceUnderTest is the GPU in a build with the tag "cuda", and otherwise the CPU with its assembly.
func deviceUnderTest(t testing.TB) kernels.Device {
	info := kernels.Info{ID: "gpu:0", Kind: "gpu"}
	if !devices.Native(info) {
		return cpu.New(0)
	}
	device, err := devices.Open(info, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { device.Close() })
	return device
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomCase(t testing.TB, seed uint64) (Input, map[string]any) {
	random := rand.New(rand.NewPCG(seed, 1))
	classes := pick(random, 0, 0, 2, 2, 3, 6)
	bins := make([]int, pick(random, 1, 3, 9, 20, 45))
	for i := range bins {
		bins[i] = pick(random, 2, 2, 5, 16, 16, 100, 256, 256, 257, 700)
	}
	in := synthetic(seed, pick(random, 1, 7, 100, 1001, 5003, 9000), pick(random, 0, 1, 1300), classes, bins...)
	constrained := random.IntN(4) == 0
	for i := range in.Columns {
		c := &in.Columns[i]
		c.Missing, c.OneHot, c.Penalty = random.IntN(3) == 0, random.IntN(5) == 0, pick[float32](random, 0, 0, 0.3)
		for row := range c.Narrow {
			if seed%2 == 0 && i%8 > 0 && random.IntN(12) > 0 { // mostly one bin
				c.Narrow[row] = uint8(i % c.Bins)
			}
		}
		if constrained {
			c.Groups = pick[uint64](random, 0, 1, 2, 3, 1<<40)
		}
		if constrained && classes <= 2 && !c.OneHot {
			c.Monotone = pick(random, -1, 0, 1)
		}
	}
	if random.IntN(3) == 0 {
		for row := range in.Rows {
			in.Weight = append(in.Weight, pick(random, 0, 0.1, 1, 1, 30)+float64(max(1-row, 0)))
		}
	}

	changes := map[string]any{
		"iterations": 4, "random_seed": random.Uint32(), "depth": pick(random, 1, 3, 5, 7),
		"grow_policy": pick(random, params.SymmetricTree, params.Depthwise, params.Lossguide),
		"l2_leaf_reg": pick(random, 0, 3), "l1_leaf_reg": pick(random, 0, 0, 0.5), "min_split_gain": pick(random, 0, 0, 1),
		"min_data_in_leaf": pick(random, 1, 1, 15), "min_child_weight": pick(random, 0, 0, 2), "random_strength": pick(random, 0, 1),
		"leaf_estimation_iterations": pick(random, 1, 1, 3), "nan_mode": pick(random, params.NanLearn, params.NanMin, params.NanMax),
		"colsample_bytree": pick(random, 1, 1, 0.7), "rsm": pick(random, 1, 1, 0.7), "colsample_bynode": pick(random, 1, 1, 0.7),
		"bootstrap_type": pick(random, params.NoBootstrap, params.Bernoulli, params.Bayesian, params.MVS),
	}
	if kind := changes["bootstrap_type"]; kind == params.Bernoulli || kind == params.MVS {
		changes["subsample"] = pick(random, 0.2, 0.8)
	}
	if changes["grow_policy"] != params.SymmetricTree {
		changes["max_leaves"] = pick(random, 0, 11)
	}
	if random.IntN(6) == 0 {
		changes["boosting_type"], changes["drop_rate"], changes["skip_drop"] = params.DART, 0.5, 0.1
	}
	if classes > 2 {
		changes["multi_strategy"] = pick(random, params.MultiOutputTree, params.OneOutputPerTree)
	}
	if classes == 0 {
		loss := pick(random, params.RMSE, params.MAE, params.Quantile, params.Huber, params.Poisson, params.Tweedie)
		changes["loss_function"] = loss
		for row, y := range in.Target {
			if loss == params.Poisson || loss == params.Tweedie {
				in.Target[row] = math.Round(y*y) + float64(max(1-row, 0))
			}
		}
	}
	t.Logf("%d+%d rows, %d classes, bins %v, constrained %v, %v", in.TrainRows, in.Rows-in.TrainRows, classes, bins, constrained, changes)
	return in, changes
}

func requireSame(t *testing.T, what string, want, got *Result) {
	t.Helper()
	for i := range min(len(want.Trees), len(got.Trees)) {
		// Printing compares bits: it tells the two zeros apart, and takes nil for empty.
		if a, b := fmt.Sprintf("%+v", want.Trees[i]), fmt.Sprintf("%+v", got.Trees[i]); a != b {
			at := 0
			for a[at] == b[at] {
				at++
			}
			t.Fatalf("%s: tree %d differs at %d:\nwant %.300s\ngot  %.300s", what, i, at, a[max(at-100, 0):], b[max(at-100, 0):])
		}
	}
	if len(want.Trees) != len(got.Trees) || !reflect.DeepEqual(want.TrainLoss, got.TrainLoss) || !reflect.DeepEqual(want.ValidLoss, got.ValidLoss) {
		t.Fatalf("%s: want %d trees and curves %v %v, got %d and %v %v", what,
			len(want.Trees), want.TrainLoss, want.ValidLoss, len(got.Trees), got.TrainLoss, got.ValidLoss)
	}
}

// TestDevicesEqualPlainGo compares every split, value, count and curve point with the definition's.
func TestDevicesEqualPlainGo(t *testing.T) {
	device := deviceUnderTest(t)
	for seed := range uint64(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			in, changes := randomCase(t, seed)
			options := Options{Params: resolved(t, in.Classes, changes)}
			want := train(t, cpu.NewPlain(1), in, options)
			requireSame(t, device.Info().Name, want, train(t, device, in, options))
			requireSame(t, "five threads", want, train(t, cpu.New(5), in, options))
			options.HistogramBytes = []int64{1, 600_000, 3_000_000}[seed%3]
			requireSame(t, "in tiles", want, train(t, device, in, options))
		})
	}
}

// TestLookingAheadNeverChangesALeafwiseTree compares threads, which divide leaves early, with one, which does not.
func TestLookingAheadNeverChangesALeafwiseTree(t *testing.T) {
	for seed := range uint64(40) {
		in, changes := randomCase(t, seed)
		in = synthetic(seed, 20_000, 500, in.Classes, repeated(30, 9)...)
		delete(changes, "loss_function")
		changes["grow_policy"], changes["max_leaves"], changes["depth"] = params.Lossguide, 5+seed, seed%2*5
		options := Options{Params: resolved(t, in.Classes, changes)}
		requireSame(t, fmt.Sprint("seed ", seed), train(t, cpu.New(1), in, options), train(t, cpu.New(2), in, options))
	}
}

func TestACheckpointResumesOnAnyDevice(t *testing.T) {
	device := deviceUnderTest(t)
	for seed := range uint64(30) {
		in, changes := randomCase(t, seed)
		changes["iterations"], changes["early_stopping_rounds"] = 40, seed%2*6
		var saved [][]byte
		options := Options{Params: resolved(t, in.Classes, changes), Checkpoint: func(save func() ([]byte, error)) error {
			state, err := save()
			saved = append(saved, state)
			return err
		}}
		want := train(t, device, in, options)
		options.Checkpoint, options.Resume = nil, saved[len(saved)/2]
		requireSame(t, "from the middle", want, train(t, device, in, options))
		requireSame(t, "on the CPU", want, train(t, cpu.New(1), in, options))
		options.Resume = saved[len(saved)-1]
		requireSame(t, "from the end", want, train(t, device, in, options))
	}
}

// TestLargeTablesEqualPlainGo reaches the paths that divide one leaf among many threads or blocks.
func TestLargeTablesEqualPlainGo(t *testing.T) {
	device := deviceUnderTest(t)
	for i, policy := range []string{params.SymmetricTree, params.Depthwise, params.Lossguide} {
		in := synthetic(7, 150_001, 20_000, []int{3, 2, 0}[i], append(repeated(255, 33), 3, 1025, 40_000)[i*10:]...)
		changes := map[string]any{"iterations": 2, "grow_policy": policy, "depth": 4, "min_data_in_leaf": 1 + 10*i}
		options := Options{Params: resolved(t, in.Classes, changes)}
		requireSame(t, policy, train(t, cpu.NewPlain(2), in, options), train(t, device, in, options))
	}
}

// TestManyColumnsEqualPlainGo reaches each way of cutting columns into slabs, passes and slices, with
// threads that take over each other's rows.
func TestManyColumnsEqualPlainGo(t *testing.T) {
	device, policies := deviceUnderTest(t), []string{params.SymmetricTree, params.Depthwise, params.Lossguide}
	for i, table := range []struct {
		bins, columns, classes int
		sparse                 bool
	}{
		{255, 75, 2, false}, {40, 150, 5, false}, {256, 18, 2, false},
		{255, 170, 0, true}, {2, 260, 3, true}, {30, 90, 2, true},
		{600, 20, 0, false}, {1025, 35, 2, false}, {3000, 10, 3, false}, {6000, 6, 0, false},
	} {
		t.Run(fmt.Sprint(table), func(t *testing.T) {
			in, random := synthetic(uint64(i), 30_011, 700, table.classes, repeated(table.bins, table.columns)...), rand.New(rand.NewPCG(1, 2))
			for c := 2; c < table.columns && table.sparse; c++ {
				for row := range in.Rows {
					if row%1000 > 0 && random.IntN(15) > 0 {
						in.Columns[c].Narrow[row] = uint8(c % table.bins)
					}
				}
			}
			changes := map[string]any{"iterations": 2, "grow_policy": policies[i%3], "depth": 4, "min_data_in_leaf": 1 + i%2*30}
			options := Options{Params: resolved(t, in.Classes, changes)}
			want := train(t, cpu.NewPlain(1), in, options)
			requireSame(t, device.Info().Name, want, train(t, device, in, options))
			requireSame(t, "seven threads", want, train(t, cpu.New(7), in, options))
		})
	}
}

// TestFitsSideBySideEqualOneAlone lets fits gain threads as those beside them end.
func TestFitsSideBySideEqualOneAlone(t *testing.T) {
	in, shared := synthetic(3, 20_000, 500, 2, repeated(60, 20)...), cpu.New(4)
	policies := []string{params.SymmetricTree, params.Depthwise, params.Lossguide}
	fit := func(device kernels.Device, i int) *Result {
		return train(t, device, in, Options{Params: resolved(t, 2, map[string]any{"iterations": 5 + 10*i, "grow_policy": policies[i]})})
	}
	together := make([]*Result, len(policies))
	parallel.For(len(policies), len(policies), func(i int) { together[i] = fit(shared, i) })
	for i, policy := range policies {
		requireSame(t, policy, fit(cpu.New(1), i), together[i])
	}
}

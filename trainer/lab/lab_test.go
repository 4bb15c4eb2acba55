package lab

import (
	"slices"
	"strings"
	"testing"

	"podium/kernels"
	"podium/kernels/cpu"
	"podium/kernels/devices"
	"podium/trainer/params"
)

var (
	someCPU = kernels.Info{ID: "cpu", Kind: "cpu", Name: "a CPU", Threads: 8}
	someGPU = kernels.Info{ID: "gpu:0", Kind: "gpu", Name: "a GPU", Multiprocessors: 100}
)

func emptyCache(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
}

func TestExercisesAreRightOnEveryDevice(t *testing.T) {
	all := []kernels.Device{cpu.New(3), cpu.NewPlain(2)}
	if gpu := (kernels.Info{ID: "gpu:0", Kind: "gpu"}); devices.Native(gpu) {
		device, err := devices.Open(gpu, 0)
		if err != nil {
			t.Fatal(err)
		}
		defer device.Close()
		all = append(all, device)
	}
	supplies := newSupplies()
	for _, device := range all {
		for kind := kernels.SAXPY; kind <= kernels.UnfusedResidual; kind++ {
			for _, size := range []int{64, 1088} {
				e := supplies.exercise(kind, size)
				trial := device.Prepare(e)
				trial.Upload()
				trial.Compute()
				trial.Compute()
				trial.Download()
				if err := trial.Wait(); err != nil || verify(e) != nil || trial.Close() != nil {
					t.Errorf("%s, kind %d, size %d: %v, %v", device.Info().ID, kind, size, err, verify(e))
				}
				clear(e.Out)
				if clear(e.Counts); verify(e) == nil {
					t.Errorf("kind %d: an empty result passes", kind)
				}
			}
		}
	}
}

func TestCrossoverIsWhereTheLinesLastCross(t *testing.T) {
	report := func(device kernels.Info, seconds ...float64) *Report {
		series := Series{Name: "saxpy"}
		for i, size := range []int{10, 100, 10_000} {
			series.Points = append(series.Points, Point{size, seconds[i], seconds[i+3]})
		}
		return &Report{Device: device, Series: []Series{series}}
	}
	got := Compare([]*Report{report(someCPU, 5, 1, 100, 5, 1, 100), report(someGPU, 4, 10, 10, 4, 20, 200)}).Crossovers
	if want := []Crossover{{"gpu:0", "saxpy", 1000, 0}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestChoiceFollowsSizeQueueAndMeasurements(t *testing.T) {
	emptyCache(t)
	choose := func(rows int, gpu Offer) (string, string) {
		gpu.Device = someGPU
		offers := []Offer{{Device: someCPU}, gpu}
		best, reason := Choose(offers, Boosting{Rows: rows, Columns: 20, Fits: 1, Params: params.Default(), StopsEarly: true})
		return offers[best].Device.ID, reason
	}
	expect := func(rows int, gpu Offer, device, words string) {
		t.Helper()
		if got, reason := choose(rows, gpu); got != device || !strings.Contains(reason, words) {
			t.Errorf("%d rows: got %s because %q; want %s and %q", rows, got, reason, device, words)
		}
	}
	expect(200, Offer{Starting: 0.5}, "cpu", "0.5 s of it to start")
	expect(1_000_000, Offer{Starting: 0.5}, "gpu:0", "typical speeds")
	expect(1_000_000, Offer{Waiting: 3600}, "cpu", "60 min of it in the queue")

	slow := typical(someGPU)
	for i := range slow.Series[0].Points {
		slow.Series[0].Points[i].Seconds *= 1000
		slow.Series[0].Points[i].WithTransfer *= 1000
	}
	if slow.Save() != nil || typical(someCPU).Save() != nil {
		t.Fatal("the reports were not saved")
	}
	expect(1_000_000, Offer{}, "cpu", "by their measurements")
}

package lab

import (
	"context"
	"fmt"
	"math"
	"time"

	"podium/kernels"
	"podium/kernels/parallel"
	"podium/trainer/boost"
	"podium/trainer/params"
)

// The series that estimates read.
const (
	boostingSeries = "boosting"
	uploadSeries   = "to_device"
)

// Boosting is measured on a table of this shape, and reported for so many rounds.
const (
	boostedColumns = 32
	boostedDepth   = 6
	boostedBins    = 255
	reportedRounds = 100
)

var boostedRows = []int{200, 2000, 20_000, 200_000, 2_000_000}

type meter struct {
	ctx      context.Context
	device   kernels.Device
	supplies *supplies
}

type measurement struct {
	Series
	sizes   []int
	measure func(size int) (Point, error)
}

func (m *meter) measurements() []measurement {
	all := []measurement{
		{Series{Name: boostingSeries, Title: "Boosting, 100 trees of depth 6 on 32 columns", Unit: "rows"}, boostedRows, m.boost},
		{Series{Name: "saxpy", Title: "SAXPY", Unit: "elements"}, elementCounts, m.exercise(kernels.SAXPY)},
		{Series{Name: "histogram", Title: "Histogram of 256 bins", Unit: "values"}, elementCounts, m.exercise(kernels.Histogram)},
		{Series{Name: "matrix_add", Title: "Addition of square matrices", Unit: "rows"}, matrixSides, m.exercise(kernels.MatrixAdd)},
		{Series{Name: "residual_fused", Title: "|y − Hx|² on 64 columns, fused", Unit: "rows"}, residualRows, m.exercise(kernels.FusedResidual)},
		{Series{Name: "residual_unfused", Title: "|y − Hx|² on 64 columns, unfused", Unit: "rows"}, residualRows, m.exercise(kernels.UnfusedResidual)},
	}
	if m.device.Info().Kind == "cpu" {
		return all
	}
	return append(all,
		measurement{Series{Name: uploadSeries, Title: "Host to device", Unit: "bytes"}, byteCounts, m.transfer(kernels.Trial.Upload)},
		measurement{Series{Name: "from_device", Title: "Device to host", Unit: "bytes"}, byteCounts, m.transfer(kernels.Trial.Download)})
}

// Measure takes a few seconds, and tells progress the share of them that has passed.
func Measure(ctx context.Context, device kernels.Device, progress func(done float64)) (*Report, error) {
	report := &Report{Device: device.Info(), MeasuredAt: time.Now().UTC()}
	all := (&meter{ctx, device, newSupplies()}).measurements()
	for i, m := range all {
		for j, size := range m.sizes {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			point, err := m.measure(size)
			if err != nil {
				return nil, fmt.Errorf("%s with %d %s on %s: %w", m.Title, size, m.Unit, report.Device.ID, err)
			}
			point.Size = size
			m.Points = append(m.Points, point)
			progress((float64(i) + float64(j+1)/float64(len(m.sizes))) / float64(len(all)))
		}
		report.Series = append(report.Series, m.Series)
	}
	return report, nil
}

// shortest returns the least seconds that work takes, over at least three tries and ten milliseconds.
func shortest(work func()) float64 {
	least := math.Inf(1)
	for begun, tries := time.Now(), 0; tries < 3 || time.Since(begun) < 10*time.Millisecond; tries++ {
		start := time.Now()
		work()
		least = min(least, max(time.Since(start), time.Nanosecond).Seconds())
	}
	return least
}

func (m *meter) boost(rows int) (Point, error) {
	input := boost.Input{Rows: rows, TrainRows: rows, Classes: 2, Columns: make([]kernels.Column, boostedColumns), Target: make([]float64, rows)}
	parallel.For(m.device.Info().Threads, boostedColumns, func(c int) {
		input.Columns[c] = kernels.Column{Narrow: randomBytes(uint64(c), rows), Bins: boostedBins + 1}
	})
	for row, noise := range randomBytes(boostedColumns, rows) {
		sum := 4 * int(noise)
		for c := range 12 {
			sum += int(input.Columns[c].Narrow[row])
		}
		input.Target[row] = float64(sum / (8 * 256))
	}

	// A CPU's rounds on large tables are long enough to tell from a few.
	rounds := reportedRounds
	if m.device.Info().Kind == "cpu" {
		rounds = min(max(4_000_000/rows, 8), reportedRounds)
	}
	p, err := params.Parse(map[string]any{
		"loss_function": params.Logloss, "iterations": rounds, "depth": boostedDepth, "learning_rate": 0.1,
		"bootstrap_type": params.NoBootstrap, "leaf_estimation_iterations": 1,
	})
	seconds, transfer := math.Inf(1), math.Inf(1)
	for try := 0; try < 2 && err == nil; try++ {
		var result *boost.Result
		if result, err = boost.Train(m.ctx, m.device, input, boost.Options{Params: p}); err == nil {
			seconds = min(seconds, result.Boost.Seconds()*reportedRounds/float64(rounds))
			transfer = min(transfer, result.Transfer.Seconds())
		}
	}
	return Point{Seconds: seconds, WithTransfer: seconds + transfer}, err
}

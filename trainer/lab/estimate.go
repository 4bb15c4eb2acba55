package lab

import (
	"cmp"
	"math"

	"podium/kernels"
	"podium/trainer/params"
)

// Work is something whose time on a device can be foreseen from the device's report.
type Work interface {
	seconds(r *Report) float64
}

// reportOf returns a device's saved report, or else one that goes by its size.
func reportOf(device kernels.Info) (_ *Report, measured bool) {
	if report := Saved(device); report != nil && len(report.Points(boostingSeries)) > 1 {
		return report, true
	}
	return typical(device), false
}

// searchRows rows take as long to sum as the search of a tree like the measured ones does.
const searchRows = 16_000

// typical stands in for a device that has not been measured. It scales the rates of a recent x86 core and of an H100.
func typical(device kernels.Info) *Report {
	latency, perRow := 0.0, 60e-9/math.Pow(float64(max(device.Threads, 1)), 0.9)
	if device.Kind == "gpu" {
		latency, perRow = 200e-6, 0.2e-9*132/float64(cmp.Or(device.Multiprocessors, 132))
	}
	series := Series{Name: boostingSeries}
	for _, rows := range boostedRows {
		seconds := latency + perRow*float64(rows+searchRows)
		if device.Kind == "cpu" {
			// Small tables keep few threads busy.
			seconds = max(seconds, 15e-9*float64(min(rows, 20_000)+searchRows))
		}
		seconds *= reportedRounds
		series.Points = append(series.Points, Point{rows, seconds, seconds + 1e-3 + 10e-9*float64(rows)})
	}
	return &Report{Device: device, Series: []Series{series}}
}

// at reads a series at a size, along straight lines between its points and beyond them.
func at(points []Point, size float64, value func(Point) float64) float64 {
	i := 1
	for i < len(points)-1 && float64(points[i].Size) < size {
		i++
	}
	a, b := points[i-1], points[i]
	return max(value(a)+(value(b)-value(a))*(size-float64(a.Size))/float64(b.Size-a.Size), 0)
}

// Boosting is some fits of trees on one table.
type Boosting struct {
	Rows, Columns int
	// Classes is 0 for regression.
	Classes int
	Fits    int
	Params  params.Params
	// StopsEarly says that the fits have rows to validate on.
	StopsEarly bool
}

func (b Boosting) seconds(r *Report) float64 {
	p, points, rows := b.Params, r.Points(boostingSeries), float64(b.Rows)
	levels := float64(cmp.Or(p.Depth, boostedDepth))
	leaves, steps := math.Exp2(levels), levels
	if p.GrowPolicy == params.Lossguide {
		leaves = float64(cmp.Or(p.MaxLeaves, 31))
		levels, steps = 1.3*math.Log2(leaves), leaves
	}
	trees, planes := 1.0, 1.0
	if b.Classes > 2 && p.MultiStrategy == params.OneOutputPerTree {
		trees = float64(b.Classes)
	} else if b.Classes > 2 {
		planes = 0.6 * float64(b.Classes)
	}

	// A tree costs what one on a measured table with so many rows would.
	search := searchRows * min(leaves, rows) / (1 << boostedDepth) * min(float64(p.BorderCount), rows) / boostedBins
	width := float64(b.Columns) / boostedColumns
	likeRows := (rows*levels/boostedDepth+search)*width*planes - searchRows
	tree := at(points, max(likeRows, float64(points[0].Size)), func(p Point) float64 { return p.Seconds })
	if r.Device.Kind == "gpu" {
		tree += points[0].Seconds * (steps/boostedDepth - 1) // each step has its launches
	} else if likeRows < 0 {
		tree *= 1 + 0.75*likeRows/searchRows // a quarter of the shortest tree is fixed cost
	}
	transfer := at(points, rows*width, func(p Point) float64 { return p.WithTransfer - p.Seconds })
	return float64(b.Fits*p.SeedCount) * (transfer + b.rounds()*trees*tree/reportedRounds)
}

// rounds guesses where early stopping ends: later on longer tables.
func (b Boosting) rounds() float64 {
	p, guess := b.Params, min(max(12*math.Sqrt(float64(b.Rows)), 800), 5000)
	switch {
	case !p.IsSet("iterations"):
		return guess
	case b.StopsEarly && (p.EarlyStoppingRounds > 0 || !p.IsSet("early_stopping_rounds")):
		return min(float64(p.Iterations), guess)
	}
	return float64(p.Iterations)
}

// Arithmetic is work that is plain computing, as for neighbours, clusters, item sets and maps.
type Arithmetic struct {
	// Terms counts its multiply-adds or the like, Bytes what a GPU must be sent, and Launches how often the host waits.
	Terms, Bytes, Launches float64
}

// termsPerRow terms take a device about as long as a row of the measured table does in a tree.
const termsPerRow = 1000

func (a Arithmetic) seconds(r *Report) float64 {
	points := r.Points(boostingSeries)
	largest := points[len(points)-1]
	seconds := a.Terms / termsPerRow * largest.Seconds / reportedRounds / float64(largest.Size)
	if r.Device.Kind == "cpu" {
		return seconds
	}
	const launchSeconds, typicalBytesASecond = 30e-6, 6e9
	upload := a.Bytes / typicalBytesASecond
	if points := r.Points(uploadSeries); len(points) > 1 {
		upload = at(points, a.Bytes, func(p Point) float64 { return p.Seconds })
	}
	return seconds + upload + (a.Launches+10)*launchSeconds
}

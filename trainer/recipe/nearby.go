package recipe

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"podium/trainer/formula"
	"podium/trainer/neighbors"
	"podium/trainer/table"
)

func nearbySignature(name string, most int, example, help string, options ...string) formula.Signature {
	return formula.Signature{Name: name, Family: "Neighbours", Least: 1, Most: most, Options: append(options, "k"), Example: example, Help: help}
}

var nearbySteps = []step{
	{Signature: nearbySignature("neighbor_mean", 1, "neighbor_mean(target, near=[a, b], k=10)", "The mean over the k nearest other rows.", "near"),
		needs: []string{"near"}, takesOutcome: true, method: neighboring{averages: true}},
	{Signature: nearbySignature("neighbor_distance", formula.Many, "neighbor_distance(a, b, k=10)", "The mean distance to the k nearest other rows."),
		method: neighboring{}},
	{Signature: nearbySignature("cluster", formula.Many, "cluster(a, b, k=8)", "The row's k-means cluster, as a category."), method: clustering{}},
	{Signature: nearbySignature("cluster_distance", formula.Many, "cluster_distance(a, b, k=8, to=1)",
		"The distance to one cluster's centre, or without to, to the row's own.", "to"), method: clustering{measures: true}},
}

const (
	usualNeighbors = 10
	usualClusters  = 8
)

// points returns a lesson on the columns that place a row.
func (e *evaluation) points(nodes []*formula.Node) (neighbors.Lesson, error) {
	columns, err := e.keys(nodes)
	if err != nil {
		return neighbors.Lesson{}, err
	}
	t := &table.Table{Rows: e.table.Rows}
	for i, column := range columns {
		named := *column
		named.Name, t.Columns = fmt.Sprintf("%d: %s", i+1, nodes[i]), append(t.Columns, &named)
	}
	return neighbors.Lesson{Table: t, Columns: t.Names()}, nil
}

func (o Options) forNeighbors() neighbors.Options {
	return neighbors.Options{Device: o.Device, Threads: o.Threads}
}

// neighboring describes a row's nearest training rows: by their mean of a value, or by their distance.
type neighboring struct{ averages bool }

func (n neighboring) points(e *evaluation, call *formula.Node) (neighbors.Lesson, error) {
	if n.averages {
		return e.points(call.Option("near").Items())
	}
	return e.points(call.Args)
}

// feature picks from what neighbors.Nearby makes for a regression.
func (n neighboring) feature(features [][]float64) []float64 {
	if n.averages {
		return features[0]
	}
	return features[1]
}

func (n neighboring) learn(e *evaluation, call *formula.Node) (*table.Column, *state, error) {
	k, err := call.Option("k").Whole(usualNeighbors, 1, neighbors.MaxK)
	if err != nil {
		return nil, nil, err
	}
	lesson, err := n.points(e, call)
	if err != nil {
		return nil, nil, err
	}
	if lesson.Target = make([]float64, e.table.Rows); n.averages {
		lesson.Target, err = e.numbers(call.Args[0], e.inFold(call))
	}
	values := make([]float64, e.table.Rows)
	if err != nil || e.table.Rows == 0 {
		return formula.Numbers(values), nil, err
	}
	if e.inFold(call) {
		lesson.Target = only(lesson.Target, e.train)
	}
	var others []int32
	lesson.Rows = []int32{}
	for row, value := range lesson.Target {
		if value-value == 0 {
			lesson.Rows = append(lesson.Rows, int32(row))
		} else {
			others = append(others, int32(row))
		}
	}
	nearby, features, err := neighbors.FitNearby(e.ctx, lesson, k, e.forNeighbors())
	if err != nil {
		return nil, nil, cmp.Or(e.ctx.Err(), call.Errorf("%v", err))
	}
	place := func(rows []int32, features [][]float64) {
		for i, row := range rows {
			values[row] = n.feature(features)[i]
		}
	}
	if place(lesson.Rows, features); len(others) > 0 {
		if features, err = nearby.Apply(e.ctx, lesson.Table, others, e.forNeighbors()); err != nil {
			return nil, nil, err
		}
		place(others, features)
	}
	return formula.Numbers(values), &state{Nearby: nearby}, nil
}

func (n neighboring) apply(e *evaluation, call *formula.Node, learned *state) (*table.Column, error) {
	if learned.Nearby == nil || learned.Nearby.Validate() != nil {
		return nil, errDamaged
	}
	lesson, err := n.points(e, call)
	if err != nil {
		return nil, err
	}
	features, err := learned.Nearby.Apply(e.ctx, lesson.Table, nil, e.forNeighbors())
	if err != nil {
		return nil, err
	}
	return formula.Numbers(n.feature(features)), nil
}

// clustering gives a row's cluster, or measures its distance from a centre.
type clustering struct{ measures bool }

func (c clustering) learn(e *evaluation, call *formula.Node) (*table.Column, *state, error) {
	k, err := call.Option("k").Whole(usualClusters, 1, neighbors.MaxClusters)
	if err != nil {
		return nil, nil, err
	}
	if _, err := call.Option("to").Whole(0, 1, k); err != nil {
		return nil, nil, err
	}
	lesson, err := e.points(call.Args)
	if err != nil || e.table.Rows == 0 {
		return c.column(nil, nil, 0), nil, err
	}
	// The lines for one clustering's several centres share it.
	key := fmt.Sprint(k, lesson.Columns)
	if e.states[key] == nil {
		clusters, err := neighbors.FitClusters(e.ctx, lesson, k, 0, e.forNeighbors())
		if err != nil {
			return nil, nil, cmp.Or(e.ctx.Err(), call.Errorf("%v", err))
		}
		e.states[key] = &state{Clusters: clusters}
	}
	values, err := c.apply(e, call, e.states[key])
	return values, e.states[key], err
}

func (c clustering) apply(e *evaluation, call *formula.Node, learned *state) (*table.Column, error) {
	if learned.Clusters == nil || learned.Clusters.Validate() != nil {
		return nil, errDamaged
	}
	to, err := call.Option("to").Whole(0, 1, neighbors.MaxClusters)
	if err != nil {
		return nil, err
	}
	lesson, err := e.points(call.Args)
	if err != nil {
		return nil, err
	}
	nearest, distances, err := learned.Clusters.Apply(e.ctx, lesson.Table, nil, e.forNeighbors())
	if err != nil {
		return nil, err
	}
	return c.column(nearest, distances, to), nil
}

// column counts centres from 1. A table with few distinct rows has fewer centres than were asked for.
func (c clustering) column(nearest []int32, distances [][]float64, to int) *table.Column {
	if !c.measures {
		column := &table.Column{Kind: table.Categorical, Codes: append([]int32{}, nearest...)}
		for centre := range distances {
			column.Levels = append(column.Levels, strconv.Itoa(centre+1))
		}
		return column
	}
	values := slices.Repeat([]float64{math.NaN()}, len(nearest))
	for row, own := range nearest {
		if centre := cmp.Or(to, int(own)+1); centre <= len(distances) {
			values[row] = distances[centre-1][row]
		}
	}
	return formula.Numbers(values)
}

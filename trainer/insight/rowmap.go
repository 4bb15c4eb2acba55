package insight

import (
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"podium/kernels/kmeans"
	"podium/kernels/points"
	"podium/kernels/spring"
	"podium/trainer/features"
	"podium/trainer/neighbors"
	"podium/trainer/table"
)

// A RowMap is a sample of rows on a plane, where those that are alike lie near each other.
type RowMap struct {
	Stress   float64   `json:"stress" doc:"How far the lengths on the map are from the distances: 0 is a perfect map."`
	Loss     string    `json:"loss" doc:"What is measured on each row, if a run was named."`
	Columns  []string  `json:"columns" doc:"The columns whose cells each row shows."`
	Clusters []Cluster `json:"clusters" doc:"Of the rows of train on the map."`
	Rows     []MapRow  `json:"rows"`
}

// A MapRow is one point of a RowMap.
type MapRow struct {
	X       float32  `json:"x"`
	Y       float32  `json:"y"`
	Name    string   `json:"name" doc:"The row's id, or its number from 1."`
	Test    bool     `json:"test"`
	Cluster int      `json:"cluster"`
	Target  string   `json:"target" doc:"Empty in test."`
	Loss    *float64 `json:"loss,omitempty"`
	Cells   []string `json:"cells"`
}

// A RowSurvey says what to put on a RowMap.
type RowSurvey struct {
	Train Subject
	// Test may be nil, and Losses empty.
	Test           *table.Table
	Losses         Losses
	Targets        []string
	Rows, Clusters int
}

// MapRows maps a sample of train, and a third as many rows of test.
func (w *Work) MapRows(ctx context.Context, survey RowSurvey) (*RowMap, error) {
	const shownColumns = 6
	test := Subject{Table: survey.Test, ID: survey.Train.ID}
	if survey.Test != nil {
		test.Rows = neighbors.Sample(features.Sequence(survey.Test.Rows), survey.Rows/4)
	}
	train, places := survey.Train.sample(survey.Rows - len(test.Rows))
	c, err := w.Cluster(ctx, train, neighbors.Standard, kmeans.Options{K: survey.Clusters})
	if err != nil {
		return nil, err
	}
	w.Mark(c, train)
	m := &RowMap{Loss: survey.Losses.Name, Columns: train.Columns[:min(len(train.Columns), shownColumns)], Clusters: c.Clusters}
	for i, row := range train.Rows {
		one := train.mapRow(row, m.Columns)
		if one.Cluster, one.Target = int(c.Labels[i]), train.spell(survey.Targets, row); survey.Losses.Of != nil {
			one.Loss = &survey.Losses.Of[places[i]]
		}
		m.Rows = append(m.Rows, one)
	}
	if survey.Test != nil {
		set, err := c.Space.Points(test.Table, test.Rows, w.Threads)
		if err != nil {
			return nil, err
		}
		for i, label := range neighbors.Nearest(c.Centres.Squared(set, w.Threads), c.Centres.K) {
			one := test.mapRow(test.Rows[i], m.Columns)
			one.Test, one.Cluster = true, int(label)
			m.Rows = append(m.Rows, one)
			c.Points.AddRow(set, i)
		}
	}
	set, err := w.flatten(ctx, c, survey.Clusters)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	laid, err := spring.FromPoints(ctx, w.Open(), set, spring.Options{})
	if err != nil {
		return nil, err
	}
	w.record(start, laid.Transfer)
	m.Stress = laid.Stress
	for i := range m.Rows {
		m.Rows[i].X, m.Rows[i].Y = float32(laid.X[i]), float32(laid.Y[i])
	}
	return m, nil
}

// flatten returns points that a plane can show. Outliers are pulled in, or they would leave the rest a speck.
// Documents are all about equally far apart, which would make an even disc, so they are placed by their topics.
func (w *Work) flatten(ctx context.Context, c *Clustering, clusters int) (*points.Set, error) {
	const farthest, leastTopics = 3, 8
	if slices.ContainsFunc(c.Space.Inputs, func(in neighbors.Input) bool { return in.Kind != table.Text }) {
		for i, value := range c.Points.Dense {
			c.Points.Dense[i] = min(max(value, -farthest), farthest)
		}
		return c.Points, nil
	}
	topics := c.Result
	if clusters < leastTopics {
		var err error
		if topics, err = w.kMeans(ctx, c.Points, kmeans.Options{K: leastTopics}); err != nil {
			return nil, err
		}
	}
	k := topics.Centres.K
	return leanings(&points.Set{Rows: c.Points.Rows, Dims: k, Dense: topics.Centres.Squared(c.Points, w.Threads)}), nil
}

// leanings turns each row's squared distances to some centres into the direction in which they differ from the usual.
func leanings(set *points.Set) *points.Set {
	usual, lean := make([]float64, set.Dims), make([]float64, set.Dims)
	for i, value := range set.Dense {
		usual[i%set.Dims] += float64(value) / float64(set.Rows)
	}
	for row := range slices.Chunk(set.Dense, set.Dims) {
		for i, value := range row {
			lean[i] = float64(value) - usual[i]
		}
		floats.AddConst(-stat.Mean(lean, nil), lean)
		length := floats.Norm(lean, 2)
		for i := range row {
			row[i] = float32(finiteOrZero(lean[i] / length))
		}
	}
	return set
}

func (s Subject) mapRow(row int32, columns []string) MapRow {
	const lengthOfAll = 240
	one := MapRow{Name: s.Name(row)}
	for _, column := range s.columns(columns) {
		one.Cells = append(one.Cells, excerpt(column.String(int(row)), lengthOfAll/len(columns)))
	}
	return one
}

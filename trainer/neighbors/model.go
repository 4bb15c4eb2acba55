package neighbors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"podium/kernels/nearest"
	"podium/kernels/points"
	"podium/trainer/features"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// MaxK is the most neighbours that a prediction can ask.
const MaxK = 256

// The ways to weigh neighbours.
const (
	Uniform    = "uniform"
	ByDistance = "distance"
)

// leastSmoothing only keeps probabilities off 0 and 1.
const leastSmoothing = 0.01

// Settings shape a model. Empty ones mean Uniform and Standard.
type Settings struct {
	// K is the number of neighbours. With 0, it and the smoothing are chosen on the training rows.
	K       int
	Weights string
	Scaling string
}

// A Model predicts a row from the targets of the nearest training rows.
type Model struct {
	Space Space
	// Points, Target and Weight describe the training rows. Weight may be empty.
	Points         points.Set
	Target, Weight []float64
	Classes        int
	K              int
	ByDistance     bool
	// Smoothing is how many neighbours' worth of the classes' overall shares join a vote.
	Smoothing float64
}

// Fit remembers a lesson's rows.
func Fit(ctx context.Context, lesson Lesson, settings Settings, options Options) (*Model, error) {
	if settings.K < 0 || settings.K > MaxK {
		return nil, fmt.Errorf("the number of neighbours must be from 1 to %d, not %d", MaxK, settings.K)
	}
	if !slices.Contains([]string{"", Uniform, ByDistance}, settings.Weights) {
		return nil, fmt.Errorf("unknown weights %q: choose %s or %s", settings.Weights, Uniform, ByDistance)
	}
	m, _, err := remember(lesson, cmp.Or(settings.Scaling, Standard), options.Threads)
	if err != nil {
		return nil, err
	}
	if m.K, m.ByDistance = min(settings.K, m.Points.Rows), settings.Weights == ByDistance; m.K == 0 {
		err = m.tune(ctx, options)
	}
	return m, err
}

// remember also returns each point's place among the lesson's rows. Ties go to the first point, so the rows are
// shuffled: a table sorted by its target would otherwise tilt every tie one way.
func remember(lesson Lesson, scaling string, threads int) (m *Model, places []int32, _ error) {
	space, err := NewSpace(lesson, scaling, threads)
	if err != nil {
		return nil, nil, err
	}
	rows := rowsOr(lesson.Rows, lesson.Table)
	places = Shuffled(features.Sequence(len(rows)))
	rows = features.Pick(rows, places)
	set, err := space.Points(lesson.Table, rows, threads)
	if err != nil {
		return nil, nil, err
	}
	return &Model{
		Space: *space, Points: *set, Target: features.Pick(lesson.Target, rows), Weight: features.Pick(lesson.Weight, rows),
		Classes: lesson.Classes, Smoothing: leastSmoothing,
	}, places, nil
}

// Predict predicts some rows of a table, or all of them when rows is nil.
func (m *Model) Predict(ctx context.Context, t *table.Table, rows []int32, options Options) (metric.Predictions, error) {
	queries, err := m.Space.Points(t, rows, options.Threads)
	if err != nil {
		return metric.Predictions{}, err
	}
	prior := m.prior()
	predictions := metric.Predictions{Width: len(prior), Values: make([]float64, queries.Rows*len(prior))}
	return predictions, search(ctx, &m.Points, queries, m.K, options, func(query int, near []int32, squared []float32) {
		into := predictions.Row(query)
		m.smooth(into, m.vote(into, near, squared), prior, m.Smoothing)
	})
}

// search visits each query's neighbours, from several threads. It holds a bounded number of them at a time.
func search(ctx context.Context, reference, queries *points.Set, k int, options Options, visit func(query int, near []int32, squared []float32)) error {
	const neighboursAtOnce = 1 << 24
	first := 0
	for rows := range slices.Chunk(features.Sequence(queries.Rows), neighboursAtOnce/k) {
		batch := queries
		if len(rows) < queries.Rows {
			batch = queries.Take(rows)
		}
		found, err := nearest.Search(ctx, options.Open(), reference, batch, k)
		if err != nil {
			return err
		}
		if options.Transfer != nil {
			*options.Transfer += found.Transfer
		}
		inBatches(options.Threads, len(rows), func(_, i int) {
			visit(first+i, found.Rows[i*found.K:][:found.K], found.Squared[i*found.K:][:found.K])
		})
		first += len(rows)
	}
	return nil
}

// width is that of a row of metric.Predictions.
func (m *Model) width() int {
	if m.Classes > 2 {
		return m.Classes
	}
	return 1
}

// vote writes the neighbours' weighted mean target, or their classes' shares, and returns how many
// equally weighted neighbours would say as much.
func (m *Model) vote(into []float64, near []int32, squared []float32) (worth float64) {
	clear(into)
	var total, squares float64
	for i, row := range near {
		weight := 1.0
		if len(m.Weight) > 0 {
			weight = m.Weight[row]
		}
		if m.ByDistance && squared != nil {
			weight /= max(math.Sqrt(float64(squared[i])), 1e-12)
		}
		if total, squares = total+weight, squares+float64(weight*weight); m.Classes > 2 {
			into[int(m.Target[row])] += weight
		} else {
			into[0] += float64(weight * m.Target[row])
		}
	}
	if squares == 0 {
		return 0
	}
	for i := range into {
		into[i] /= total
	}
	return total * total / squares
}

// prior is the vote of all training rows, with a row more for each class, since the training rows may lack one.
func (m *Model) prior() []float64 {
	prior := make([]float64, m.width())
	worth := m.vote(prior, features.Sequence(m.Points.Rows), nil)
	if m.Classes > 0 {
		for i, share := range prior {
			prior[i] = (float64(share*worth) + 1) / (worth + float64(m.Classes))
		}
	}
	return prior
}

func (m *Model) smooth(vote []float64, worth float64, prior []float64, smoothing float64) {
	if m.Classes == 0 && worth > 0 {
		return
	}
	for i, share := range vote {
		vote[i] = (float64(share*worth) + float64(prior[i]*smoothing)) / (worth + smoothing)
	}
}

// Validate checks a Model that was read from a file.
func (m *Model) Validate() error {
	if err := cmp.Or(m.Space.holds(m.Points.Dims, m.Points.Sparse.Columns), m.Points.Check()); err != nil {
		return err
	}
	rows := m.Points.Rows
	badTarget := func(value float64) bool {
		return !usable(value) || m.Classes > 0 && (value < 0 || value >= float64(m.Classes))
	}
	badWeight := func(weight float64) bool { return !usable(weight) || weight < 0 }
	if m.K < 1 || m.K > min(MaxK, rows) || m.Classes < 0 || m.Classes > table.MaxClasses || !(m.Smoothing > 0) ||
		len(m.Target) != rows || len(m.Weight) != rows && len(m.Weight) != 0 ||
		slices.ContainsFunc(m.Target, badTarget) || slices.ContainsFunc(m.Weight, badWeight) {
		return errors.New("the neighbours' targets or settings are damaged")
	}
	return nil
}

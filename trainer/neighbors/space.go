// Package neighbors turns a table's rows into points, and learns from which of them lie near each other:
// the k nearest neighbours trainer, neighbour and cluster features, and duplicates between two tables.
//
// Its results have the same bits on every device and with any number of threads.
package neighbors

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"podium/kernels"
	"podium/kernels/cpu"
	"podium/kernels/parallel"
	"podium/trainer/features"
	"podium/trainer/table"
)

// Options say where to work. They never change a result.
type Options struct {
	// Device is the CPU when nil.
	Device kernels.Device
	// Threads are for the work around the device. Not positive means all.
	Threads int
	// Transfer, unless nil, gains the time that searches spend copying to and from the device.
	Transfer *time.Duration
}

// Open returns the device to work on.
func (o Options) Open() kernels.Device {
	if o.Device == nil {
		return cpu.New(o.Threads)
	}
	return o.Device
}

// A Lesson is the part of a table to learn from.
type Lesson struct {
	Table   *table.Table
	Columns []string
	// Rows are the training rows. Nil means all.
	Rows []int32
	// Target and Weight have a value for each row of the table. Weight may be nil.
	Target, Weight []float64
	// Classes is 0 for regression.
	Classes int
}

// The ways to scale columns.
const (
	// Standard gives every column the same say: numbers get a standard deviation of 1.
	Standard = "standard"
	// Relevance is Standard, with each column's say then set by how well it alone predicts the target.
	Relevance = "relevance"
	// Unscaled keeps numbers in their own units, and dates in days.
	Unscaled = "none"
)

// A Space says how rows become points. Under Standard, two rows' squared distance gains 2 on average from each
// number, 2 from each category that differs, and twice the cosine distance from each text.
type Space struct {
	Inputs []Input
}

// An Input is one column's part of a Space.
type Input struct {
	Name string
	// Kind is the column's ReadAs.
	Kind table.Kind
	// Weight multiplies all of the column's coordinates.
	Weight float64

	// A number or date becomes (value - Centre) * Scale, and a missing one becomes Fill.
	Centre, Scale, Fill float64
	// MarksMissing adds a coordinate that is 1 where the number is missing.
	MarksMissing bool

	// Levels are the known categories or words, sorted, and Rarity the words' inverse document frequencies.
	Levels []string
	Rarity []float32
}

func (in *Input) isNumber() bool { return in.Kind != table.Categorical && in.Kind != table.Text }

// NewSpace measures the lesson's columns on its rows. Only Relevance reads the target.
func NewSpace(lesson Lesson, scaling string, threads int) (*Space, error) {
	if !slices.Contains([]string{Standard, Relevance, Unscaled}, scaling) {
		return nil, fmt.Errorf("unknown scaling %q: choose %s, %s or %s", scaling, Standard, Relevance, Unscaled)
	}
	rows := rowsOr(lesson.Rows, lesson.Table)
	if len(lesson.Columns) == 0 || len(rows) == 0 {
		return nil, errors.New("distances need at least one column and one row")
	}
	s := &Space{Inputs: make([]Input, len(lesson.Columns))}
	for i, name := range lesson.Columns {
		s.Inputs[i] = Input{Name: name, Weight: 1}
	}
	columns, err := s.columns(lesson.Table)
	if err != nil {
		return nil, err
	}
	parallel.For(threads, len(columns), func(i int) {
		in, column := &s.Inputs[i], columns[i]
		switch in.Name, in.Kind = column.Name, column.ReadAs(); in.Kind {
		case table.Text:
			in.learnWords(column, rows, threads)
		case table.Categorical:
			in.learnLevels(column, rows)
		default:
			in.learnScale(column, rows, scaling)
		}
	})
	if scaling == Relevance {
		s.weigh(lesson, columns, rows, threads)
	}
	return s, nil
}

func rowsOr(rows []int32, t *table.Table) []int32 {
	if rows == nil {
		return features.Sequence(t.Rows)
	}
	return rows
}

func (s *Space) columns(t *table.Table) ([]*table.Column, error) {
	columns := make([]*table.Column, len(s.Inputs))
	for i, in := range s.Inputs {
		if columns[i] = t.Column(in.Name); columns[i] == nil {
			return nil, fmt.Errorf("the table has no column %q", in.Name)
		}
	}
	return columns, nil
}

// usable leaves out what is missing, and what is so large that its square would not be finite.
func usable(value float64) bool { return math.Abs(value) < 1e150 }

func (in *Input) learnScale(column *table.Column, rows []int32, scaling string) {
	var count, sum, squares float64
	least, most := math.Inf(1), math.Inf(-1)
	for _, row := range rows {
		if value := column.Number(int(row)); usable(value) {
			count, sum = count+1, sum+value
			if value < least {
				least = value
			}
			if value > most {
				most = value
			}
		}
	}
	in.MarksMissing = count > 0 && int(count) < len(rows)
	if least >= most {
		return
	}
	mean := sum / count
	if scaling == Unscaled {
		// A whole centre keeps whole numbers exact, and spares large ones the rounding to 32 bits.
		if in.Centre, in.Scale = math.Round(mean), 1; column.Kind == table.Date {
			in.Scale = 1.0 / table.SecondsPerDay
		}
		in.Fill = (mean - in.Centre) * in.Scale
		return
	}
	for _, row := range rows {
		if value := column.Number(int(row)); usable(value) {
			squares += float64((value - mean) * (value - mean))
		}
	}
	if squares > 0 {
		in.Centre, in.Scale = mean, 1/math.Sqrt(squares/count)
	}
}

func (in *Input) learnLevels(column *table.Column, rows []int32) {
	for code, count := range CountLevels(column, rows) {
		if count > 0 {
			in.Levels = append(in.Levels, column.Levels[code])
		}
	}
	slices.Sort(in.Levels)
}

// CountLevels returns how many of the rows have each of a column's levels.
func CountLevels(column *table.Column, rows []int32) []int32 {
	counts := make([]int32, len(column.Levels))
	for _, row := range rows {
		if code := column.Codes[row]; code >= 0 {
			counts[code]++
		}
	}
	return counts
}

// Validate checks a Space that was read from a file.
func (s *Space) Validate() error {
	for _, in := range s.Inputs {
		if in.Kind == table.Text && len(in.Rarity) != len(in.Levels) || !usable(in.Weight) || !usable(in.Centre) || !usable(in.Fill) || math.IsNaN(in.Scale) {
			return fmt.Errorf("the distance over column %q is damaged", in.Name)
		}
	}
	if len(s.Inputs) == 0 {
		return errors.New("the distance has no columns")
	}
	return nil
}

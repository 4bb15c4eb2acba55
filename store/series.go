package store

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// Bits hold any float, NaN too, as an integer that sorts like it.
type Bits int64

// BitsOf encodes a float.
func BitsOf(value float64) Bits { return Bits(math.Float64bits(value)).mirrored() }

// Float undoes BitsOf.
func (b Bits) Float() float64 { return math.Float64frombits(uint64(b.mirrored())) }

// mirrored turns the order of negative numbers round, and is its own inverse.
func (b Bits) mirrored() Bits { return b ^ (b>>63)&math.MaxInt64 }

// A Point is one value of a metric. Its time is the client's, in milliseconds since 1970.
type Point struct {
	Time, Step int64
	Bits       Bits
}

// CompareSteps orders points so that the last is the one that a run shows.
func CompareSteps(a, b Point) int {
	return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(a.Time, b.Time), cmp.Compare(a.Bits, b.Bits))
}

// A LoggedPoint is a point as it arrives. If it names a model, that gets it too.
type LoggedPoint struct {
	Key string
	Point
	Model                      Key
	DatasetName, DatasetDigest string
}

// A Series sums up one metric of a logged run.
type Series struct {
	RunID int64
	Key   string
	// Point is the last.
	Point
	// Lowest and Highest are nil while no value is finite.
	Lowest, Highest *float64
	// Calls counts the points that were sent, repeats too.
	Calls int64
}

func (s *Series) add(point Point) {
	if s.Calls++; s.Calls == 1 || CompareSteps(point, s.Point) > 0 {
		s.Point = point
	}
	if value := point.Bits.Float(); !math.IsNaN(value) && !math.IsInf(value, 0) {
		s.Lowest, s.Highest = new(min(value, *cmp.Or(s.Lowest, &value))), new(max(value, *cmp.Or(s.Highest, &value)))
	}
}

// seriesOf returns some runs' series in the order of their keys: those with some keys, or all for nil.
// Unless they are to be whole, they have only their last points.
func seriesOf(db *gorm.DB, runs []int64, keys []string, whole bool) (map[int64][]Series, error) {
	var s Series
	columns, into := "run_id, key, time, step, bits", []any{&s.RunID, &s.Key, &s.Time, &s.Step, (*int64)(&s.Bits)}
	if whole {
		columns, into = columns+", lowest, highest, calls", append(into, &s.Lowest, &s.Highest, &s.Calls)
	}
	wanted := gorm.Expr("TRUE")
	if keys != nil {
		wanted = gorm.Expr("key IN ?", keys)
	}
	query := db.Raw("SELECT "+columns+" FROM series WHERE ? AND ? ORDER BY run_id, key", among("run_id", runs), wanted)
	found := make(map[int64][]Series, len(runs))
	return found, eachRow(query, into, func() { found[s.RunID] = append(found[s.RunID], s) })
}

func (tx *transaction) addPoints(run Key, points []LoggedPoint) error {
	if len(points) == 0 {
		return nil
	}
	byKey := map[string]*Series{}
	for _, point := range points {
		if byKey[point.Key] == nil {
			byKey[point.Key] = &Series{RunID: run.ID, Key: point.Key}
		}
	}
	known, err := seriesOf(tx.DB, []int64{run.ID}, slices.Collect(maps.Keys(byKey)), true)
	if err != nil {
		return err
	}
	for _, series := range known[run.ID] {
		*byKey[series.Key] = series
	}
	for _, point := range points {
		byKey[point.Key].add(point.Point)
	}
	ids, err := tx.saveSeries(byKey)
	if err != nil {
		return err
	}
	// Integers are safe to spell out, and one statement of them is much faster than thousands of arguments.
	insert := []byte("INSERT INTO points VALUES ")
	for _, point := range points {
		separator := byte('(')
		for _, number := range [...]int64{ids[point.Key], point.Time, point.Step, int64(point.Bits)} {
			insert, separator = strconv.AppendInt(append(insert, separator), number, 10), ','
		}
		insert = append(insert, "),"...)
	}
	if _, err := tx.Statement.ConnPool.ExecContext(tx.Statement.Context, string(insert[:len(insert)-1])+" ON CONFLICT DO NOTHING"); err != nil {
		return err
	}
	return tx.addModelPoints(run, points)
}

// saveSeries returns the ids by key.
func (tx *transaction) saveSeries(byKey map[string]*Series) (map[string]int64, error) {
	var rows [][]any
	for _, s := range byKey {
		rows = append(rows, []any{s.RunID, s.Key, s.Time, s.Step, int64(s.Bits), s.Lowest, s.Highest, s.Calls})
	}
	upsert := tx.Raw(`INSERT INTO series (run_id, key, time, step, bits, lowest, highest, calls) VALUES ?
		ON CONFLICT (run_id, key) DO UPDATE SET time = excluded.time, step = excluded.step, bits = excluded.bits,
		lowest = excluded.lowest, highest = excluded.highest, calls = excluded.calls RETURNING key, id`, valueRows(rows))
	var key string
	var id int64
	ids := make(map[string]int64, len(byKey))
	return ids, eachRow(upsert, []any{&key, &id}, func() { ids[key] = id })
}

// valueRows is the argument of VALUES.
type valueRows [][]any

func (rows valueRows) Build(builder clause.Builder) {
	for i, row := range rows {
		if i > 0 {
			_ = builder.WriteByte(',')
		}
		builder.AddVar(builder, row)
	}
}

// History returns a metric's points by time, step and value: all for a limit of 0, or else so many from an offset.
func (s *Store) History(ctx context.Context, run int64, key string, offset, limit int) (points []Point, err error) {
	query := s.read(ctx).Table("points").Select("time, step, bits").Order("time, step, bits").
		Where("series_id = (SELECT id FROM series WHERE run_id = ? AND key = ?)", run, key).Offset(offset).Limit(cmp.Or(limit, math.MaxInt))
	var point Point
	err = eachRow(query, []any{&point.Time, &point.Step, (*int64)(&point.Bits)}, func() { points = append(points, point) })
	return points, err
}

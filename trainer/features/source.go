package features

import (
	"math"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"podium/kernels"
	"podium/trainer/table"
)

// A Source is a table with the work that needs no target cached, so that folds and runs share it.
// It is safe for concurrent use.
type Source struct {
	table   *table.Table
	columns map[string]*table.Column
	// parent, if set, does the work for the columns that it has too.
	parent *Source

	derived memo[Field, numbers]
	keyed   memo[Field, []uint64]
	corpora memo[Field, *corpus]

	mutex sync.Mutex
	// Only the latest border count is kept, so that a sweep over it does not pile up bins.
	borderCount int
	binned      *memo[Field, *binned]
}

// NewSource wraps a table, which must not change afterwards.
func NewSource(t *table.Table) *Source {
	s := &Source{table: t, columns: make(map[string]*table.Column, len(t.Columns))}
	for _, column := range t.Columns {
		s.columns[column.Name] = column
	}
	return s
}

// Extend returns the source of a table that has this one's columns and some more. The two share their work.
func (s *Source) Extend(wider *table.Table) *Source {
	extended := NewSource(wider)
	extended.parent = s
	return extended
}

// owner returns the source that caches a field's work.
func (s *Source) owner(field Field) *Source {
	for s.parent != nil && s.parent.columns[field.Column] != nil {
		s = s.parent
	}
	return s
}

// column is table.Column, without a search through the thousands of columns of a wide table.
func (s *Source) column(name string) *table.Column {
	if column := s.columns[name]; column != nil {
		return column
	}
	return s.table.Column(name)
}

// A memo computes each key's value once, however many goroutines ask.
type memo[K comparable, V any] struct{ entries sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	entry, _ := m.entries.LoadOrStore(key, sync.OnceValue(compute))
	return entry.(func() V)()
}

// numbers holds values in one of two precisions. NaN is missing.
type numbers struct {
	single []float32
	double []float64
}

func (n numbers) at(row int32) float64 {
	if n.single != nil {
		return float64(n.single[row])
	}
	return n.double[row]
}

func (s *Source) numbers(field Field) numbers {
	column := s.column(field.Column)
	if field.View == "" {
		return numbers{column.Float32, column.Float64}
	}
	return s.owner(field).derived.get(field, func() numbers {
		if holdsStrings(field.Kind) {
			return numbers{double: table.MapLevels(column, math.NaN(), stringMeasures[field.View])}
		}
		return numbers{single: mapDates(column, dateParts[field.View])}
	})
}

func mapDates(column *table.Column, part func(time.Time) int) []float32 {
	const latest = 1e13 // seconds; conversions of larger values differ between machines
	values := make([]float32, column.Len())
	for row := range values {
		if seconds := column.Number(row); math.Abs(seconds) < latest {
			values[row] = float32(part(time.Unix(int64(math.Floor(seconds)), 0).UTC()))
		} else {
			values[row] = float32(math.NaN())
		}
	}
	return values
}

// keys returns a hash of each row's value. Missing is a value like any other. The field's name
// goes into the hash, so the sum of several fields' keys is a key for their combination.
func (s *Source) keys(field Field) []uint64 {
	return s.owner(field).keyed.get(field, func() []uint64 {
		salt := xxhash.Sum64String(field.String())
		missing := kernels.Hash(salt)
		if !field.isNumber() {
			part := stringParts[field.View]
			return table.MapLevels(s.column(field.Column), missing, func(level string) uint64 {
				return kernels.Hash(salt, xxhash.Sum64String(part(level)))
			})
		}
		values, keys := s.numbers(field), make([]uint64, s.table.Rows)
		for row := range keys {
			value := values.at(int32(row))
			if value != math.Trunc(value) {
				value = float64(float32(value)) // 0.1 is one category in files of either precision
			}
			keys[row] = missing
			if !math.IsNaN(value) {
				keys[row] = kernels.Hash(salt, sortKey(value))
			}
		}
		return keys
	})
}

// groupKeys returns the rows' keys for a combination of fields.
func (s *Source) groupKeys(fields []Field, rows []int32) []uint64 {
	sums := make([]uint64, len(rows))
	for _, field := range fields {
		keys := s.keys(field)
		for i, row := range rows {
			sums[i] += keys[row]
		}
	}
	return sums
}

// bins returns the borders of a numeric field, found from all of the table's rows, and every row's bin.
func (s *Source) bins(field Field, borderCount int) *binned {
	s = s.owner(field)
	s.mutex.Lock()
	if s.borderCount != borderCount {
		s.borderCount, s.binned = borderCount, &memo[Field, *binned]{}
	}
	cache := s.binned
	s.mutex.Unlock()
	return cache.get(field, func() *binned {
		values := s.numbers(field)
		if values.single != nil {
			return quantize(values.single, borderCount)
		}
		return quantize(values.double, borderCount)
	})
}

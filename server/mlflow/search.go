package mlflow

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A query filters and orders records of any kind.
type query struct {
	filter []comparison
	order  []ordering
}

// parse reads a query. The usual clauses settle what its own order leaves tied.
func (v vocabulary) parse(filter string, order []string, usual ...string) (q query, err error) {
	if q.filter, err = v.parseFilter(filter); err == nil {
		q.order, err = v.parseOrder(append(order, usual...))
	}
	return q, err
}

// keys lists the keys that a query reads of an entity.
func (q query) keys(of entity) (keys []string) {
	note := func(f field) {
		if f.entity == of {
			keys = append(keys, f.key)
		}
	}
	for _, term := range q.filter {
		note(term.field)
	}
	for _, key := range q.order {
		note(key.field)
	}
	return keys
}

// passing keeps the records for which the whole filter holds.
func passing[Record any](records []Record, filter []comparison, read func(Record, field) []value) []Record {
	return slices.DeleteFunc(records, func(record Record) bool {
		return slices.ContainsFunc(filter, func(term comparison) bool { return !term.holds(read(record, term.field)) })
	})
}

// sorted orders records, reading each key once. Whatever the direction, NaN comes after numbers, and then what lacks the key.
func sorted[Record any](records []Record, order []ordering, read func(record Record, key int) []value) []Record {
	type row struct {
		record Record
		keys   [][]value
	}
	rows := make([]row, len(records))
	for i, record := range records {
		rows[i] = row{record, make([][]value, len(order))}
		for key := range order {
			rows[i].keys[key] = read(record, key)
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int {
		for key, by := range order {
			if result := by.compare(a.keys[key], b.keys[key]); result != 0 {
				return result
			}
		}
		return 0
	})
	for i, row := range rows {
		records[i] = row.record
	}
	return records
}

func search[Record any](records []Record, q query, read func(Record, field) []value) []Record {
	return sorted(passing(records, q.filter, read), q.order, func(record Record, key int) []value { return read(record, q.order[key].field) })
}

func (o ordering) compare(a, b []value) int {
	if lateness(a) > 0 || lateness(b) > 0 {
		return lateness(a) - lateness(b)
	}
	if o.descending {
		a, b = b, a
	}
	return cmp.Or(cmp.Compare(a[0].number, b[0].number), strings.Compare(a[0].text, b[0].text))
}

func lateness(values []value) int {
	switch {
	case len(values) == 0:
		return 2
	case math.IsNaN(values[0].number):
		return 1
	}
	return 0
}

func aText(text string) []value { return []value{{text: text}} }

func aNumber[Number int64 | float64](number Number) []value {
	return []value{{number: float64(number)}}
}

// textIf returns a text, or no value if it was not found.
func textIf(text string, found bool) []value {
	if !found {
		return nil
	}
	return aText(text)
}

package table

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"podium/kernels/parallel"
)

// csvColumn is where a pass over the file puts one column: numbers, codes, or, with neither, nowhere.
type csvColumn struct {
	numbers []float64
	// notPlain is set by any cell that is neither a plain number nor missing.
	notPlain atomic.Bool

	codes []int32
	parts []part // what the codes mean in each chunk
}

// decode parses plain numbers straight into their columns, and gives every other column its distinct cells.
// A second pass is needed only if a column started as plain numbers and did not stay so.
func (f *csvFile) decode(wanted []Kind) (*Table, error) {
	rows, err := f.divide()
	if err = cmp.Or(err, checkShape(int64(rows), len(wanted))); err != nil {
		return nil, err
	}
	t := &Table{Columns: make([]*Column, len(wanted)), Rows: rows, Notices: f.notices}
	for first := true; slices.Contains(t.Columns, nil); first = false {
		columns := make([]csvColumn, len(wanted))
		parallel.For(f.threads, len(columns), func(i int) {
			switch {
			case t.Columns[i] != nil:
			case first && (wanted[i] == inferred || wanted[i] == Numeric) && f.startsPlain(i):
				columns[i].numbers = make([]float64, rows)
			default:
				columns[i].codes, columns[i].parts = make([]int32, rows), make([]part, len(f.chunks))
			}
		})
		if err := f.parseChunks(columns); err != nil {
			return nil, err
		}
		parallel.For(f.threads, len(columns), func(i int) {
			if c := &columns[i]; c.codes != nil {
				t.Columns[i] = f.merge(c)
			} else if c.numbers != nil && !c.notPlain.Load() {
				t.Columns[i] = &Column{Kind: Numeric, Float64: c.numbers}
			}
		})
	}
	return t, nil
}

func (f *csvFile) startsPlain(column int) bool {
	return !slices.ContainsFunc(f.sample, func(r record) bool {
		if column >= len(r.cells) {
			return false
		}
		_, plain := f.plainNumber(r.cells[column])
		return !plain
	})
}

// plainNumber reads a cell that is missing, or that is a number and could not be an id.
func (f *csvFile) plainNumber(cell string) (value float64, plain bool) {
	if cell = strings.TrimSpace(cell); isMissing(cell) {
		return math.NaN(), true
	}
	value, end, likeID := scanNumber(cell, 0, f.mark)
	return value, end == len(cell) && !likeID
}

func (f *csvFile) parseChunks(columns []csvColumn) error {
	spare := sync.Pool{New: func() any { return new(make([]dictionary, len(columns))) }}
	errs := make([]error, len(f.chunks))
	parallel.For(f.threads, len(errs), func(index int) {
		dictionaries := spare.Get().(*[]dictionary)
		defer spare.Put(dictionaries)
		errs[index] = f.parse(f.chunks[index], columns, *dictionaries)
		for i := range columns {
			if columns[i].parts != nil {
				columns[i].parts[index] = (*dictionaries)[i].drain()
			}
		}
	})
	return cmp.Or(errs...)
}

// parse fills in one chunk's rows.
func (f *csvFile) parse(c chunk, columns []csvColumn, dictionaries []dictionary) error {
	s := f.scanner
	s.pos = c.start
	text, separator, mark := s.text, s.separator, f.mark
	for row := c.firstRow; row < c.firstRow+c.rows; {
		start, last := s.pos, false
		if s.skipEmptyRow() {
			continue
		}
		for i := range columns {
			column := &columns[i]
			if last {
				return f.brokenRecord(start)
			}
			if column.numbers != nil && mark != separator {
				// Most cells end here: the number's end is the cell's, so its bytes are read only once.
				value, end, likeID := scanNumber(text, s.pos, mark)
				if end > s.pos && !likeID && (text[end] == separator || text[end] == '\n') {
					column.numbers[row], s.pos, last = value, end+1, text[end] == '\n'
					continue
				}
			}
			var cell string
			if cell, last = s.cell(); len(cell) > MaxCellBytes {
				return f.errorAt(start, errLongCell)
			}
			if column.codes != nil {
				column.codes[row] = dictionaries[i].code(cell)
			} else if column.numbers != nil {
				var plain bool
				if column.numbers[row], plain = f.plainNumber(cell); !plain && !column.notPlain.Load() {
					column.notPlain.Store(true)
				}
			}
		}
		if !last && !s.skipEmptyRow() { // empty cells may trail
			return f.brokenRecord(start)
		}
		row++
	}
	return nil
}

// merge joins the chunks' dictionaries in file order, and copies the levels so that the text can be freed.
func (f *csvFile) merge(column *csvColumn) *Column {
	whole, recodes := mergeParts(column.parts)
	parallel.For(f.threads, len(f.chunks), func(i int) {
		codes := column.codes[f.chunks[i].firstRow:][:f.chunks[i].rows]
		for row, code := range codes {
			codes[row] = recodes[i][code]
		}
	})
	joined := strings.Join(append(whole, " "), "") // Join copies only when there are several
	for i, level := range whole {
		whole[i], joined = joined[:len(level)], joined[len(level):]
	}
	return &Column{Codes: column.codes, Levels: whole}
}

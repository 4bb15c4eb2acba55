package table

import (
	"cmp"
	"math"
	"slices"
	"strings"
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
	columns := make([]csvColumn, len(wanted))
	parallel.For(f.threads, len(columns), func(i int) {
		if (wanted[i] == inferred || wanted[i] == Numeric) && f.startsPlain(i) {
			columns[i].numbers = []float64{}
		} else {
			columns[i].codes = []int32{}
		}
	})
	if err := f.parseAsItArrives(columns); err != nil {
		return nil, err
	}
	f.noteEmptyRows()
	t := &Table{Columns: make([]*Column, len(wanted)), Rows: f.rows, Notices: f.notices}
	for {
		parallel.For(f.threads, len(columns), func(i int) {
			if c := &columns[i]; c.codes != nil {
				t.Columns[i] = f.merge(c)
			} else if c.numbers != nil && !c.notPlain.Load() {
				t.Columns[i] = &Column{Kind: Numeric, Float64: slices.Clip(c.numbers)}
			}
		})
		if !slices.Contains(t.Columns, nil) {
			return t, nil
		}
		columns = make([]csvColumn, len(wanted))
		for i, finished := range t.Columns {
			if finished == nil {
				columns[i].codes = []int32{}
			}
		}
		if err := f.parseChunks(columns, 0, f.rows, f.threads); err != nil {
			return nil, err
		}
	}
}

// parseAsItArrives parses each block of a packed file while the next is unpacked.
func (f *csvFile) parseAsItArrives(columns []csvColumn) error {
	parseNew := func(complete bool, textRoom, threads int) error {
		first := len(f.chunks)
		if err := f.divide(complete, threads); err != nil || f.rows == 0 && !complete {
			return err
		}
		if err := checkShape(int64(f.rows), len(columns)); err != nil {
			return err
		}
		room := f.rows
		if !complete {
			room = int(float64(f.rows) * float64(textRoom) / float64(f.chunks[len(f.chunks)-1].end))
		}
		return f.parseChunks(columns, first, room, threads)
	}
	// With every core in use, the scheduler hands the unpacking one over as soon as it is free.
	besideUnpacking := parallel.Threads(f.threads)
	if besideUnpacking < parallel.Threads(0) {
		besideUnpacking = max(1, besideUnpacking-1)
	}
	// The first block waits for the second, which for a plain file is all the rest.
	for first := true; !f.feed.done; first = false {
		var readErr, parseErr error
		textRoom := cap(f.feed.data)
		parallel.For(f.threads, 2, func(task int) {
			if task == 0 {
				readErr = f.feed.more()
			} else if !first {
				parseErr = parseNew(false, textRoom, besideUnpacking)
			}
		})
		if err := cmp.Or(parseErr, readErr); err != nil {
			return err
		}
		if f.text = f.feed.text(); f.feed.done {
			f.cutFooter()
		}
	}
	return parseNew(true, 0, f.threads)
}

// lengthen gives values a length. If that takes new memory, it takes enough for room of them.
func lengthen[T int32 | float64](values []T, length, room int) []T {
	if length > cap(values) {
		values = append(make([]T, 0, max(length, room)), values...)
	}
	return values[:length]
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

// parseChunks parses the chunks from first on. room is the number of rows that the file may come to have.
func (f *csvFile) parseChunks(columns []csvColumn, first, room, threads int) error {
	errs := make([]error, len(f.chunks)-first)
	parallel.For(threads, len(columns), func(i int) {
		if c := &columns[i]; c.numbers != nil {
			c.numbers = lengthen(c.numbers, f.rows, room)
		} else if c.codes != nil {
			c.codes, c.parts = lengthen(c.codes, f.rows, room), append(c.parts, make([]part, len(f.chunks)-len(c.parts))...)
		}
	})
	parallel.For(threads, len(errs), func(i int) {
		dictionaries, reused := f.spareDictionaries.Get().(*[]dictionary)
		if !reused {
			dictionaries = new(make([]dictionary, len(columns)))
		}
		defer f.spareDictionaries.Put(dictionaries)
		errs[i] = f.parse(f.chunks[first+i], columns, *dictionaries)
		for column := range columns {
			if columns[column].codes != nil {
				columns[column].parts[first+i] = (*dictionaries)[column].drain()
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
	return &Column{Codes: slices.Clip(column.codes), Levels: whole}
}

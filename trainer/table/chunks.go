package table

import (
	"fmt"
	"strings"

	"podium/kernels/parallel"
)

// chunkBytes is fixed, so that nothing about a table can depend on the number of threads.
const chunkBytes = 1 << 20

// chunk is a stretch of whole records that one thread parses.
type chunk struct {
	start, end     int
	firstRow, rows int
	lines, endLine int
	// Empty rows as wide as the header could have been meant as missing values, so they are reported.
	emptyRows, firstEmpty int
	// broken is where a record that cannot be a row starts, or 0.
	broken int
}

// divide cuts the rows into chunks and counts them. Threads guess that any line starts a record; where the
// chunk before proves a guess wrong, as line breaks inside quotes can, that chunk is measured again.
func (f *csvFile) divide() (rows int, err error) {
	starts := []int{f.pos}
	for start := f.pos; start < len(f.text); {
		start = min(start+chunkBytes, len(f.text)-1)
		start += strings.IndexByte(f.text[start:], '\n') + 1
		starts = append(starts, start)
	}
	guesses := make([]chunk, len(starts)-1)
	parallel.For(f.threads, len(guesses), func(i int) { guesses[i] = f.measure(starts[i], starts[i+1]) })

	start, line, emptyRows, firstEmpty := f.pos, f.lineAt(f.pos), 0, 0
	for i, c := range guesses {
		if c.start != start {
			c = f.measure(start, starts[i+1])
		}
		if c.broken > 0 {
			return 0, f.brokenRecord(c.broken)
		}
		if emptyRows == 0 {
			firstEmpty = c.firstEmpty
		}
		c.firstRow, c.endLine = rows, line+c.lines
		f.chunks = append(f.chunks, c)
		start, line, rows, emptyRows = c.end, c.endLine, rows+c.rows, emptyRows+c.emptyRows
	}
	if emptyRows > 0 {
		f.notices = append(f.notices, fmt.Sprintf("empty rows are skipped: %d, from line %d on", emptyRows, f.lineAt(firstEmpty)))
	}
	return rows, nil
}

// measure counts the records that start from start to before limit.
func (f *csvFile) measure(start, limit int) chunk {
	c, s := chunk{start: start}, f.scanner
	for s.pos = start; s.pos < limit; {
		record := s.pos
		if s.skipEmptyRow() {
			if strings.Count(s.text[record:s.pos], string(s.separator)) == len(f.names)-1 {
				if c.emptyRows++; c.emptyRows == 1 {
					c.firstEmpty = record
				}
			}
			continue
		}
		// A record has a byte for each cell at least, which keeps the columns' memory in proportion to the file.
		if s.skipRecord(); s.openQuote || s.pos-record < len(f.names) {
			c.broken = record
			break
		}
		c.rows++
	}
	c.end, c.lines = s.pos, strings.Count(s.text[start:s.pos], "\n")
	return c
}

// brokenRecord says what is wrong with the record at pos.
func (f *csvFile) brokenRecord(pos int) error {
	s := f.scanner
	s.pos = pos
	cells := len(s.record().cells)
	switch {
	case s.openQuote:
		return f.errorAt(pos, errOpenQuote)
	case cells > MaxColumns:
		return f.errorAt(pos, errManyColumns)
	case cells < len(f.names):
		return f.errorAt(pos, fmt.Errorf("the row has %d of the header's %d cells: is the file cut short?", cells, len(f.names)))
	}
	return f.errorAt(pos, fmt.Errorf("the row has %d cells and the header %d: put quotes around a value that has a %q", cells, len(f.names), f.separator))
}

// place names a row's line.
func (f *csvFile) place(row int) string {
	s, ahead := f.scanner, row
	for _, c := range f.chunks {
		if c.firstRow <= row {
			s.pos, ahead = c.start, row-c.firstRow
		}
	}
	for {
		if s.skipEmptyRow() {
			continue
		}
		if ahead == 0 {
			return fmt.Sprintf("line %d", f.lineAt(s.pos))
		}
		s.skipRecord()
		ahead--
	}
}

package table

import (
	"cmp"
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

// divide cuts into chunks the rows that have arrived since it was last called, and counts them. Threads guess that any
// line starts a record; where the chunk before proves a guess wrong, as line breaks inside quotes can, that chunk is
// measured again. Unless the text is complete, it leaves for later what may be a footer or a record's first half.
func (f *csvFile) divide(complete bool, threads int) error {
	start, end := f.pos, len(f.text)
	if len(f.chunks) > 0 {
		start = f.chunks[len(f.chunks)-1].end
	}
	for lines := 0; !complete && lines < mostMarginLines && end > start; lines++ {
		end = strings.LastIndexByte(f.text[:end-1], '\n') + 1
	}
	starts := []int{start}
	for next := start; next < end; {
		next = min(next+chunkBytes, end-1)
		next += strings.IndexByte(f.text[next:], '\n') + 1
		starts = append(starts, next)
	}
	guesses := make([]chunk, len(starts)-1)
	parallel.For(threads, len(guesses), func(i int) { guesses[i] = f.measure(starts[i], starts[i+1]) })

	line := f.lineAt(start)
	for i, c := range guesses {
		if c.start != start {
			c = f.measure(start, starts[i+1])
		}
		if c.broken > 0 && (complete || len(f.text)-c.end > blockBytes) {
			return f.brokenRecord(c.broken)
		} else if c.broken > 0 {
			break
		}
		c.firstRow, c.endLine = f.rows, line+c.lines
		f.chunks = append(f.chunks, c)
		start, line, f.rows = c.end, c.endLine, f.rows+c.rows
	}
	return nil
}

func (f *csvFile) noteEmptyRows() {
	count, first := 0, 0
	for _, c := range f.chunks {
		count, first = count+c.emptyRows, cmp.Or(first, c.firstEmpty)
	}
	if count > 0 {
		f.notices = append(f.notices, fmt.Sprintf("empty rows are skipped: %d, from line %d on", count, f.lineAt(first)))
	}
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

package table

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"
)

var (
	errOpenQuote   = errors.New(`a cell opens a quote that is not closed at its end: write a quote inside quotes as ""`)
	errManyColumns = fmt.Errorf("there are more than %d columns, which is the limit", MaxColumns)
	errLongCell    = fmt.Errorf("a cell is longer than %d MiB, which is the limit", MaxCellBytes>>20)
)

// scanner walks over CSV text that ends with a line feed. Unlike encoding/csv it can start at any record and
// copies nothing, which is what lets the threads share one file.
type scanner struct {
	text      string
	pos       int
	separator byte
	padded    bool // whether spaces follow each separator
	openQuote bool // whether some cell's quotes were broken across lines
}

// cell returns the next cell, and whether it ends its record.
func (s *scanner) cell() (cell string, last bool) {
	cell, quoted, last := s.rawCell()
	if quoted {
		cell = strings.ReplaceAll(strings.ReplaceAll(cell, `""`, `"`), "\r\n", "\n")
	}
	return cell, last
}

// rawCell is cell without undoing the escapes inside quotes.
func (s *scanner) rawCell() (cell string, quoted, last bool) {
	text, start, end := s.text, s.pos, s.pos
	for text[end] == ' ' {
		end++
	}
	if text[end] == '"' {
		if cell, ok := s.quoted(end + 1); ok {
			return cell, true, text[s.pos-1] == '\n'
		}
	}
	if s.padded {
		start = end
	}
	end = s.cellEnd(end)
	s.pos, last = end+1, text[end] == '\n'
	if last && end > start && text[end-1] == '\r' {
		end--
	}
	return text[start:end], false, last
}

// cellEnd finds the next separator or line feed. Testing eight bytes at once saves a mispredicted branch on most cells.
func (s *scanner) cellEnd(pos int) int {
	for ; pos+8 <= len(s.text); pos += 8 {
		word := wordAt(s.text, pos)
		separators, lineFeeds := word^uint64(s.separator)*everyByte, word^'\n'*everyByte
		if zeros := ((separators-everyByte)&^separators | (lineFeeds-everyByte)&^lineFeeds) & (0x80 * everyByte); zeros != 0 {
			return pos + bits.TrailingZeros64(zeros)/8
		}
	}
	for s.text[pos] != s.separator && s.text[pos] != '\n' {
		pos++
	}
	return pos
}

// everyByte, multiplied by a byte, repeats it across a word.
const everyByte = 0x0101010101010101

// wordAt is eight bytes with the first one lowest. It compiles to one load.
func wordAt(text string, pos int) uint64 {
	b := text[pos : pos+8]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// quoted reads a cell whose opening quote is just before start. It declines one such as `"Big" Joe`, whose quotes are just text.
func (s *scanner) quoted(start int) (cell string, ok bool) {
	text, end := s.text, start
	for {
		offset := strings.IndexByte(text[end:], '"')
		if offset < 0 {
			s.openQuote = true
			return "", false
		}
		if end += offset; text[end+1] != '"' {
			break
		}
		end += 2
	}
	next := end + 1
	for text[next] == ' ' || text[next] == '\r' {
		next++
	}
	if text[next] != s.separator && text[next] != '\n' {
		s.openQuote = s.openQuote || strings.Contains(text[start:end], "\n")
		return "", false
	}
	s.pos = next + 1
	return text[start:end], true
}

// skipRecord moves to the next record.
func (s *scanner) skipRecord() {
	line := s.text[s.pos : s.pos+strings.IndexByte(s.text[s.pos:], '\n')+1]
	if strings.IndexByte(line, '"') < 0 {
		s.pos += len(line)
		return
	}
	for last := false; !last; {
		_, _, last = s.rawCell()
	}
}

// skipEmptyRow moves past a line that has only spaces and separators, if it is at one.
func (s *scanner) skipEmptyRow() bool {
	for end := s.pos; ; end++ {
		switch c := s.text[end]; {
		case c == '\n':
			s.pos = end + 1
			return true
		case c != s.separator && c != ' ' && c != '\r' && c != '\t':
			return false
		}
	}
}

// record is one record's cells and where it starts.
type record struct {
	start int
	cells []string
}

// record reads a whole record, but keeps at most one cell more than a table may have.
func (s *scanner) record() record {
	r := record{start: s.pos}
	for last := false; !last; {
		var cell string
		if cell, last = s.cell(); len(r.cells) <= MaxColumns {
			r.cells = append(r.cells, cell)
		}
	}
	return r
}

// count is the number of cells that pass the test once trimmed.
func (r record) count(test func(cell string) bool) (count int) {
	for _, cell := range r.cells {
		if test(strings.TrimSpace(cell)) {
			count++
		}
	}
	return count
}

func isFilled(cell string) bool { return cell != "" }

package table

import (
	"fmt"
	"slices"
	"strings"
)

// noteSkipped reports a line around the table that is no part of it.
func (f *csvFile) noteSkipped(r record, what string) {
	line, _, _ := strings.Cut(f.text[r.start:], "\n")
	line = strings.TrimRight(line, "\r "+string(f.separator))
	f.notices = append(f.notices, fmt.Sprintf("line %d, %s, is skipped as %s", f.lineAt(r.start), quote(line), what))
}

// skipToNames moves to the first line that has all of some names, in any case.
func (f *csvFile) skipToNames(names []string) error {
	if names == nil {
		return nil
	}
	f.separator = ','
	for range mostMarginLines {
		line, _, found := strings.Cut(f.text[f.pos:], "\n")
		cells := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(separators+"\"\r", r) })
		for i := range cells {
			cells[i] = tidy(cells[i])
		}
		if !slices.ContainsFunc(names, func(name string) bool { return Find(cells, name) < 0 }) {
			return nil
		}
		if !found {
			break
		}
		if len(cells) > 0 {
			f.noteSkipped(record{start: f.pos}, "a title")
		}
		f.pos += len(line) + 1
	}
	return fmt.Errorf("%w %s", ErrNoHeader, strings.Join(names, ", "))
}

// skipTitles drops comments and mostly empty lines from the sample's start, if a likely header follows them.
func (f *csvFile) skipTitles() {
	width, _ := commonestWidth(f.sample)
	fullest := 0
	for _, r := range f.sample {
		fullest = max(fullest, r.count(isFilled))
	}
	header := slices.IndexFunc(f.sample, func(r record) bool {
		filled := r.count(isFilled)
		if len(r.cells) > 1 && r.cells[0] == "" && r.cells[1] != "" {
			filled++ // an index column's name
		}
		comment := strings.HasPrefix(r.cells[0], "#") && len(r.cells) != width
		return !comment && 2*filled > fullest
	})
	if header <= 0 || header > mostMarginLines || isNumber(strings.TrimSpace(f.sample[header].cells[0])) {
		return
	}
	for _, r := range f.sample[:header] {
		f.noteSkipped(r, "a title")
	}
	f.sample = f.sample[header:]
}

// numbersBelow reports whether a column of the sample has some numbers, and otherwise only missing values, from a row on.
func (f *csvFile) numbersBelow(row, column int) bool {
	found := false
	for _, r := range f.sample[row:] {
		if column >= len(r.cells) {
			continue
		}
		if cell := strings.TrimSpace(r.cells[column]); isNumber(cell) {
			found = true
		} else if !isMissing(cell) {
			return false
		}
	}
	return found
}

// skipUnits drops a first row that has no number, and has words above several columns of numbers.
func (f *csvFile) skipUnits() {
	if len(f.sample) < 3 || f.sample[0].count(isNumber) > 0 {
		return
	}
	units := 0
	for column, cell := range f.sample[0].cells {
		if !isMissing(strings.TrimSpace(cell)) && f.numbersBelow(1, column) {
			units++
		}
	}
	if units >= 2 {
		f.noteSkipped(f.sample[0], "a row of units")
		f.sample, f.pos = f.sample[1:], f.sample[1].start
	}
}

// cutFooter drops notes and a totals row from the end. It stops at any line with a quote, which could end a long cell.
func (f *csvFile) cutFooter() {
	var tail []record // last line first; an empty row has no cells
	for end := len(f.text); end > f.pos && len(tail) < mostMarginLines; {
		s := f.scanner
		s.pos = strings.LastIndexByte(f.text[:end-1], '\n') + 1
		if strings.Contains(f.text[s.pos:end], `"`) {
			break
		}
		if end = s.pos; s.skipEmptyRow() {
			tail = append(tail, record{start: end})
		} else {
			tail = append(tail, s.record())
		}
	}
	for i, r := range tail {
		switch {
		case r.cells == nil:
		case f.isTotals(r):
			f.noteSkipped(r, "a row of totals")
		case f.isNote(r) || f.isNoteBlock(tail[i:]):
			f.noteSkipped(r, "a footer")
		default:
			return
		}
		f.text = f.text[:r.start]
		f.sample = slices.DeleteFunc(f.sample, func(row record) bool { return row.start >= r.start })
	}
}

// isNote tells a lone comment or sentence from a row that was cut short.
func (f *csvFile) isNote(r record) bool {
	first := r.cells[0]
	sentence := len(r.cells) == 1 && strings.Count(first, " ") >= 2
	return len(r.cells) < len(f.names) && (sentence || strings.HasPrefix(first, "#") || strings.HasPrefix(first, "```"))
}

// isNoteBlock reports whether these lines, going up to an empty row, all start with a word and fill at most half a row.
func (f *csvFile) isNoteBlock(upwards []record) bool {
	for _, r := range upwards {
		if r.cells == nil {
			return true
		}
		if isNumber(r.cells[0]) || len(r.cells) >= len(f.names) && r.count(isFilled) > 1 || 2*r.count(isFilled) > len(f.names) {
			return false
		}
	}
	return false
}

// isTotals reports whether a row is labelled as totals, holds nothing else but numbers, and is unlike the first rows.
func (f *csvFile) isTotals(r record) bool {
	label := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(r.cells[0])), ":")
	if !slices.Contains([]string{"total", "totals", "grand total", "sum"}, label) || r.count(isNumber) != r.count(isFilled)-1 {
		return false
	}
	return !slices.ContainsFunc(f.sample, func(row record) bool { return row.start != r.start && row.cells[0] == r.cells[0] })
}

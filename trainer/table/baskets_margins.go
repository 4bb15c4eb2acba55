package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const codeFence = "```"

func isComment(r record) bool {
	return r.cells[0] == "#" || strings.HasPrefix(r.cells[0], "# ") || strings.HasPrefix(r.cells[0], codeFence)
}

// skipBasketMargins drops comments and titles at the top, and a header that only numbers the columns: item 1, item 2.
func (f *csvFile) skipBasketMargins() {
	if body, fenced := strings.CutSuffix(strings.TrimRight(f.text, "\r\n"), "\n"+codeFence); fenced {
		f.text = f.text[:len(body)+1]
	}
	records := f.firstRecords()
	titles := f.countTitles(records)
	for i, r := range records[:max(len(records)-1, 0)] {
		switch {
		case i < titles || isComment(r):
			f.noteSkipped(r, "a title")
		case isNumberedHeader(r, records[i+1:]):
			f.noteSkipped(r, "a header")
		default:
			return
		}
		f.pos = records[i+1].start
	}
}

// countTitles takes the first few records for titles if the only empty row follows them, and none of their cells recurs.
func (f *csvFile) countTitles(records []record) (titles int) {
	const mostTitles = 5
	for i := 1; i < len(records); i++ {
		s := f.scanner
		s.pos = records[i-1].start
		if s.skipRecord(); s.pos == records[i].start {
			continue
		}
		if titles > 0 || i > mostTitles || 2*i >= len(records) {
			return 0
		}
		titles = i
	}
	for _, title := range records[:titles] {
		recurs := func(cell string) bool {
			return cell != "" && title.count(func(own string) bool { return own == cell }) > 0
		}
		if slices.ContainsFunc(records[titles:], func(r record) bool { return r.count(recurs) > 0 }) {
			return 0
		}
	}
	return titles
}

func isNumberedHeader(header record, below []record) bool {
	stem := strings.TrimSuffix(strings.TrimSpace(header.cells[0]), "1")
	for i, cell := range header.cells {
		if strings.TrimSpace(cell) != stem+strconv.Itoa(i+1) {
			return false
		}
	}
	isAlike := func(cell string) bool { return strings.HasPrefix(cell, stem) }
	return len(header.cells) > 1 && !slices.ContainsFunc(below, func(r record) bool { return r.count(isAlike) > 0 })
}

// doubt notes what may have been misread, and refuses a table with a column for each item.
func (f *csvFile) doubt(b *Baskets) error {
	if twins := nearTwins(&Column{Name: "items", Levels: b.Items}); twins != "" {
		f.notices = append(f.notices, twins)
	}
	// Items are numbered as they appear, so those of the first basket come first.
	first := b.Starts[1]
	if len(b.Starts) <= 3 || slices.ContainsFunc(b.Codes[first:], func(code int32) bool { return int(code) < first }) {
		return nil
	}
	isItem := func(item string) bool {
		return !slices.Contains([]string{"0", "1", "True", "False", "Yes", "No"}, item)
	}
	if !slices.ContainsFunc(b.Items[first:], isItem) {
		return errors.New("it has a column for each item: write each basket's items on a line instead")
	}
	f.notices = append(f.notices, fmt.Sprintf("the first basket, with %s, shares no item with another: remove it if it is a title or a header", quote(b.Items[0])))
	return nil
}

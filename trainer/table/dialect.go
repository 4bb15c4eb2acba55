package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
)

const (
	separators    = "\t;|,"
	sampleRecords = 200
	sampleBytes   = 256 << 10
	// mostMarginLines is how many lines of titles, or of footnotes, a table may have.
	mostMarginLines = 20
)

// csvFile is CSV text, and what its first and last lines showed.
type csvFile struct {
	scanner    // at the first row; once the feed is done, its text stops after the last
	feed       *feed
	names      []string
	sample     []record // the first rows
	mark       byte     // the likelier decimal mark
	markProven bool
	notices    []string
	chunks     []chunk
	rows       int // in the chunks
	threads    int

	spareDictionaries sync.Pool
}

func (f *csvFile) header() []string { return f.names }

func (f *csvFile) conventions() conventions {
	return conventions{f.mark, f.markProven, f.place}
}

func openCSV(content *feed, options Options) (source, error) {
	if err := content.start(); err != nil {
		return nil, err
	}
	f := &csvFile{feed: content, threads: options.Threads, scanner: scanner{text: content.text()}}
	f.pos = len(f.text) - len(strings.TrimPrefix(f.text, "\uFEFF"))
	if err := f.skipToNames(options.Needed); err != nil {
		return nil, err
	}
	f.findSeparator()
	f.sample = f.firstRecords()
	if len(f.sample) == 0 {
		return nil, errors.New("the file is empty")
	}
	if options.Needed == nil {
		f.skipTitles()
	}
	if err := f.takeHeader(); err != nil {
		return nil, err
	}
	f.skipUnits()
	if content.done {
		f.cutFooter()
	}
	f.findDecimalMark()
	return f, nil
}

// findSeparator takes Excel's sep= line, else the separator that gives the most records one width.
func (f *csvFile) findSeparator() {
	line, _, _ := strings.Cut(f.text[f.pos:], "\n")
	if stated, ok := strings.CutPrefix(strings.Trim(line, "\"\r"), "sep="); ok && len(stated) == 1 {
		f.separator, f.pos = stated[0], f.pos+len(line)+1
		return
	}
	best, bestShare, bestWidth := byte(','), 0.0, 0
	for _, f.separator = range []byte(separators) {
		records := f.firstRecords()
		width, count := commonestWidth(records)
		if share := float64(count) / float64(len(records)); width > 1 && (share > bestShare || share == bestShare && width > bestWidth) {
			best, bestShare, bestWidth = f.separator, share, width
		}
	}
	f.separator = best
}

// firstRecords reads ahead without moving.
func (f *csvFile) firstRecords() (records []record) {
	for s := f.scanner; s.pos < len(s.text) && len(records) < sampleRecords && (s.pos-f.pos < sampleBytes || len(records) < 2); {
		if !s.skipEmptyRow() {
			records = append(records, s.record())
		}
	}
	return records
}

func commonestWidth(records []record) (width, count int) {
	counts := map[int]int{}
	for _, r := range records {
		own := len(r.cells)
		if counts[own]++; counts[own] > count || counts[own] == count && own > width {
			width, count = own, counts[own]
		}
	}
	return width, count
}

func (f *csvFile) takeHeader() error {
	header := f.sample[0]
	f.names, f.sample, f.pos = header.cells, f.sample[1:], header.start
	f.skipRecord()
	if f.openQuote {
		return f.errorAt(header.start, errOpenQuote)
	}
	// Whole numbers make fair names, as pandas gives to an array's columns.
	if header.count(isNumber) == len(f.names) && header.count(func(cell string) bool { return strings.ContainsAny(cell, ".,") }) > 0 {
		return f.errorAt(header.start, errors.New("there are only numbers where the column names should be: add a header"))
	}
	f.padded = len(f.names) > 1 && !slices.ContainsFunc(f.names[1:], func(name string) bool { return name != "" && name[0] != ' ' })
	return nil
}

// findDecimalMark takes the mark that more of the first cells need in order to be numbers. If neither leads,
// semicolons hint at a comma, since spreadsheets use them where the comma is taken.
func (f *csvFile) findDecimalMark() {
	lead := 0
	for _, r := range f.sample {
		lead += r.count(func(cell string) bool { return !math.IsNaN(parseFormatted(cell, '.')) })
		lead -= r.count(func(cell string) bool { return !math.IsNaN(parseFormatted(cell, ',')) })
	}
	f.mark, f.markProven = '.', lead != 0
	if lead < 0 || lead == 0 && f.separator == ';' {
		f.mark = ','
	}
}

// lineAt counts lines from 1.
func (f *csvFile) lineAt(pos int) int {
	line, start := 1, 0
	for _, c := range f.chunks {
		if c.end <= pos {
			line, start = c.endLine, c.end
		}
	}
	return line + strings.Count(f.text[start:pos], "\n")
}

func (f *csvFile) errorAt(pos int, err error) error {
	return fmt.Errorf("line %d: %w", f.lineAt(pos), err)
}

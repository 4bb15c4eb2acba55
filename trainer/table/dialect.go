package table

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podium/kernels/parallel"
)

const (
	sampleRecords = 200
	sampleBytes   = 256 << 10
	// mostMarginLines is how many lines of titles, or of footnotes, a table may have.
	mostMarginLines = 20
)

// csvFile is CSV text, and what its first and last lines showed.
type csvFile struct {
	scanner    // at the first row; its text stops after the last
	names      []string
	sample     []record // the first rows
	mark       byte     // the likelier decimal mark
	markProven bool
	notices    []string
	chunks     []chunk
	threads    int
}

func (f *csvFile) header() []string { return f.names }

func (f *csvFile) conventions() conventions {
	return conventions{f.mark, f.markProven, f.place}
}

func openCSV(data []byte, threads int) (source, error) {
	f := &csvFile{threads: threads}
	if err := f.setText(data); err != nil {
		return nil, err
	}
	f.findSeparator()
	f.sample = f.firstRecords()
	if len(f.sample) == 0 {
		return nil, errors.New("the file is empty")
	}
	f.skipTitles()
	if err := f.takeHeader(); err != nil {
		return nil, err
	}
	f.skipUnits()
	f.cutFooter()
	f.findDecimalMark()
	return f, nil
}

func (f *csvFile) setText(data []byte) (err error) {
	if !isUTF8(data, f.threads) {
		if data, _, err = transform.Bytes(unicode.BOMOverride(charmap.Windows1252.NewDecoder()), data); err != nil {
			return err
		}
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	head := data[:min(len(data), sampleBytes)]
	if firstLine, _, _ := bytes.Cut(head, []byte("\n")); bytes.IndexByte(firstLine, 0) >= 0 {
		return errors.New("it is not CSV text or Parquet: save it as CSV in UTF-8")
	}
	if bytes.Count(head, []byte("\r")) > 2*bytes.Count(head, []byte("\n")) { // classic Mac line ends, as Excel still writes them
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	if !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, '\n')
	}
	f.text = unsafe.String(&data[0], len(data)) // nothing writes to data again
	return nil
}

// isUTF8 is utf8.Valid on all threads.
func isUTF8(data []byte, threads int) bool {
	runeStart := func(pos int) int {
		for pos > 0 && pos < len(data) && !utf8.RuneStart(data[pos]) {
			pos++
		}
		return min(pos, len(data))
	}
	valid := make([]bool, len(data)/readBlockBytes+1)
	parallel.For(threads, len(valid), func(block int) {
		valid[block] = utf8.Valid(data[runeStart(block*readBlockBytes):runeStart((block+1)*readBlockBytes)])
	})
	return !slices.Contains(valid, false)
}

// findSeparator takes Excel's sep= line, else the separator that gives the most records one width.
func (f *csvFile) findSeparator() {
	line, _, _ := strings.Cut(f.text, "\n")
	if stated, ok := strings.CutPrefix(strings.Trim(line, "\"\r"), "sep="); ok && len(stated) == 1 {
		f.separator, f.pos = stated[0], len(line)+1
		return
	}
	best, bestShare, bestWidth := byte(','), 0.0, 0
	for _, f.separator = range []byte("\t;|,") {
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

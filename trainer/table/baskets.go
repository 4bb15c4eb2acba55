package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"podium/kernels/parallel"
)

// Baskets are lists of items. A basket holds an item once, however often its line names it.
type Baskets struct {
	// Items are distinct, in order of first appearance, and spelled as Canonical gives them.
	Items []string
	// Basket i is Codes[Starts[i]:Starts[i+1]], in ascending order.
	Starts  []int
	Codes   []int32
	Notices []string
}

// ReadBaskets reads a basket a line. Items are separated by tabs, semicolons, bars or commas, or else by spaces.
func ReadBaskets(path string, options Options) (*Baskets, error) {
	text, err := readText(path, options.Threads)
	f := &csvFile{threads: options.Threads, scanner: scanner{text: text}}
	var baskets *Baskets
	if err == nil {
		baskets, err = f.baskets()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", options.nameFor(path), err)
	}
	for _, notice := range f.notices[:min(len(f.notices), maxNotices)] {
		baskets.Notices = append(baskets.Notices, options.nameFor(path)+": "+notice)
	}
	return baskets, nil
}

func (f *csvFile) baskets() (*Baskets, error) {
	f.findItemSeparator()
	f.skipBasketMargins()
	spans := f.lineSpans()
	pieces := make([]basketPiece, len(spans))
	parallel.For(f.threads, len(spans), func(i int) { pieces[i] = f.parseBaskets(spans[i][0], spans[i][1]) })

	// Cells that differ only in spelling become one item.
	var items dictionary
	recodes := make([][]int32, len(pieces))
	for i, piece := range pieces {
		if piece.err != nil {
			return nil, piece.err
		}
		for _, cell := range piece.cells.levels {
			code := int32(-1)
			if item := Canonical(cell); !isMissing(item) {
				code = items.code(item)
			}
			recodes[i] = append(recodes[i], code)
		}
	}
	parallel.For(f.threads, len(pieces), func(i int) { pieces[i].recode(recodes[i]) })
	b, cells := &Baskets{Items: items.levels, Starts: []int{0}}, 0
	for _, piece := range pieces {
		cells += len(piece.codes)
	}
	b.Codes = make([]int32, 0, cells)
	for _, piece := range pieces {
		for _, end := range piece.ends {
			b.Starts = append(b.Starts, len(b.Codes)+end)
		}
		b.Codes = append(b.Codes, piece.codes...)
	}
	if len(b.Codes) == 0 {
		return nil, errors.New("the file has no baskets")
	}
	return b, f.doubt(b)
}

// findItemSeparator takes Excel's sep= line, else the separator that splits the most of the first lines.
func (f *csvFile) findItemSeparator() {
	if f.findSeparator(); f.pos > 0 {
		return
	}
	best, most := byte(' '), 0
	for _, f.separator = range []byte(separators) {
		split := 0
		for _, r := range f.firstRecords() {
			if len(r.cells) > 1 && !isComment(r) {
				split++
			}
		}
		if split > most {
			best, most = f.separator, split
		}
	}
	f.separator = best
}

// lineSpans divides the text among threads. Quotes could hide line ends, so a file with any stays whole.
func (f *csvFile) lineSpans() (spans [][2]int) {
	if strings.Contains(f.text, `"`) {
		return [][2]int{{f.pos, len(f.text)}}
	}
	for start := f.pos; start < len(f.text); {
		end := min(start+chunkBytes, len(f.text)-1)
		end += strings.IndexByte(f.text[end:], '\n') + 1
		spans, start = append(spans, [2]int{start, end}), end
	}
	return spans
}

// A basketPiece is the baskets of one span of lines.
type basketPiece struct {
	cells dictionary
	codes []int32
	ends  []int
	err   error
}

func (f *csvFile) parseBaskets(from, to int) (piece basketPiece) {
	s := f.scanner
	for s.pos = from; s.pos < to; {
		start := s.pos
		for last := false; !last; {
			var cell string
			if cell, last = s.cell(); len(cell) > MaxCellBytes {
				piece.err = f.errorAt(start, errLongCell)
			}
			piece.codes = append(piece.codes, piece.cells.code(cell))
		}
		if s.openQuote {
			piece.err = cmp.Or(piece.err, f.errorAt(start, errOpenQuote))
		}
		if piece.err != nil {
			break
		}
		piece.ends = append(piece.ends, len(piece.codes))
	}
	return piece
}

// recode turns cells into items, and drops what is missing, repeated or empty.
func (p *basketPiece) recode(items []int32) {
	codes, ends, start := p.codes[:0], p.ends[:0], 0
	for _, end := range p.ends {
		first := len(codes)
		for _, cell := range p.codes[start:end] {
			if items[cell] >= 0 {
				codes = append(codes, items[cell])
			}
		}
		slices.Sort(codes[first:])
		if codes = codes[:first+len(slices.Compact(codes[first:]))]; len(codes) > first {
			ends = append(ends, len(codes))
		}
		start = end
	}
	p.codes, p.ends = codes, ends
}

package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"podium/kernels/parallel"
)

// cells is a column's raw text. Its kind is decided from the distinct cells, so each is parsed once.
type cells struct {
	*Column
	conventions
	threads int
	strict  bool
	// counts has the rows of each level, or 0 for a placeholder; filled is their sum.
	counts []int32
	filled int
}

// interpret turns a decoded column into the wanted kind, or the one that its cells suggest.
func interpret(decoded *Column, wanted Kind, file conventions, options Options) (c *Column, notice string, err error) {
	wantsDate := wanted == Date || wanted == DateDayFirst || wanted == DateMonthFirst
	if decoded.Kind != "" && (wanted == inferred || wanted == decoded.Kind || wantsDate && decoded.Kind == Date) {
		return decoded, "", nil
	}
	raw := &cells{Column: decoded.Categories(), conventions: file, threads: options.Threads, strict: options.Strict}
	switch wanted {
	case verbatim:
		return respell(raw.Column, Categorical, func(cell string) string { return cell }, func(level string) bool { return level == "" }), "", nil
	case Categorical, Text:
		return raw.levels(wanted), "", nil
	}
	raw.count()
	switch {
	case wanted == Numeric:
		return raw.force(raw.numbers())
	case wantsDate:
		layouts, _ := bestLayouts(raw.probe())
		return raw.force(raw.dates(layouts, wanted))
	}
	c, notice = raw.infer()
	return c, notice, nil
}

func (c *cells) count() {
	c.counts = make([]int32, len(c.Levels))
	for _, code := range c.Codes {
		if code >= 0 {
			c.counts[code]++
		}
	}
	for code, level := range c.Levels {
		if isPlaceholder(strings.TrimSpace(level)) {
			c.counts[code] = 0
		}
		c.filled += int(c.counts[code])
	}
}

func (c *cells) levels(kind Kind) *Column {
	if kind == Text {
		return respell(c.Column, Text, tidy, func(level string) bool { return level != "?" && isMissing(level) }) // someone may write just that
	}
	return respell(c.Column, Categorical, Canonical, isMissing)
}

// probe returns a few cells that stand for all the filled rows: a level comes up as often as its rows do.
func (c *cells) probe() (probe record) {
	const size = 64
	step, passed := c.filled/size+1, 0
	for code, level := range c.Levels {
		for passed += int(c.counts[code]); len(probe.cells)*step < passed; {
			probe.cells = append(probe.cells, level)
		}
	}
	return probe
}

func (c *cells) infer() (column *Column, notice string) {
	var r reading
	probe := c.probe()
	if 4*probe.count(isNumber) > len(probe.cells) {
		r = c.numbers()
	} else if layouts, fits := bestLayouts(probe); 4*fits > len(probe.cells) {
		r = c.dates(layouts, Date)
	}
	switch id := c.firstID(r); {
	case r.values == nil || 2*r.strayRows >= c.filled:
	case r.doubt != "":
		notice = r.doubt + "; for now it is categorical"
	case id >= 0:
		notice = fmt.Sprintf("column %s is categorical so that values such as %s keep every digit; make it numeric if they are quantities",
			quote(c.Name), c.example(id))
	case c.tolerates(r):
		return c.columnOf(r)
	case 5*r.strayRows <= c.filled:
		notice = fmt.Sprintf("column %s is categorical because %s; make it %s to read such cells as missing", quote(c.Name), c.strays(r), r.kind)
	}
	if looksLikeText(c.Levels, c.filled) {
		return c.levels(Text), notice
	}
	column = c.levels(Categorical)
	return column, cmp.Or(notice, nearTwins(column))
}

// reading is one attempt to understand the cells as numbers or dates.
type reading struct {
	kind, dateOrder Kind
	values          []float64 // by level; NaN for a placeholder or a stray
	// Strays are cells that are neither values nor placeholders.
	strayRows, strayLevels, firstStray int
	// guess is a notice about a choice that the cells did not settle, and doubt is one that must be left to the user.
	guess, doubt string
}

// attempt parses every level.
func (c *cells) attempt(kind Kind, parse func(cell string) float64) reading {
	const block = 4096
	r := reading{kind: kind, values: make([]float64, len(c.Levels))}
	parallel.For(c.threads, (len(c.Levels)+block-1)/block, func(i int) {
		for code := i * block; code < min((i+1)*block, len(c.Levels)); code++ {
			r.values[code] = parse(strings.TrimSpace(c.Levels[code]))
		}
	})
	for code := len(c.Levels) - 1; code >= 0; code-- {
		if math.IsNaN(r.values[code]) && c.counts[code] > 0 {
			r.strayRows, r.strayLevels, r.firstStray = r.strayRows+int(c.counts[code]), r.strayLevels+1, code
		}
	}
	return r
}

// firstDifference finds a level that both readings understand, but differently, or gives -1.
func firstDifference(a, b reading) int {
	for code, value := range a.values {
		if value < b.values[code] || value > b.values[code] {
			return code
		}
	}
	return -1
}

// numbers reads with the decimal mark that suits more cells. The rest of the file settles a tie such as 1,234.
func (c *cells) numbers() reading {
	mark, other := byte('.'), byte(',')
	if c.decimalMark == other {
		mark, other = other, mark
	}
	r := c.attempt(Numeric, func(cell string) float64 { return parseFormatted(cell, mark) })
	if r.strayRows == 0 && c.markProven {
		return r
	}
	rival := c.attempt(Numeric, func(cell string) float64 { return parseFormatted(cell, other) })
	code := firstDifference(r, rival)
	switch {
	case rival.strayRows < r.strayRows:
		return rival
	case rival.strayRows == r.strayRows && !c.markProven && code >= 0 && (mark == ',' || strings.Contains(c.Levels[code], ",")):
		r.guess = fmt.Sprintf("column %s has %s, which is read as %s; if %s was meant, save the file with commas between cells, decimal points and no thousands marks",
			quote(c.Name), c.example(code), FormatNumber(r.values[code]), FormatNumber(rival.values[code]))
	}
	return r
}

// firstID finds a level that reading as a number would damage, or gives -1.
func (c *cells) firstID(r reading) int {
	if r.kind != Numeric {
		return -1
	}
	for code, level := range c.Levels {
		level = strings.TrimSpace(level)
		if value, end, likeID := scanNumber(level, 0, '.'); likeID && end == len(level) && FormatNumber(value) != level {
			return code
		}
	}
	return -1
}

// tolerates reports whether the strays are slips: one cell, one in a hundred, or one word among many different values.
func (c *cells) tolerates(r reading) bool {
	const manyValues = 20
	return r.strayRows <= max(1, c.filled/100) || r.strayLevels == 1 && len(c.Levels) > manyValues
}

// force gives the column of a kind that was asked for, unless that would lose most of it.
func (c *cells) force(r reading) (column *Column, notice string, err error) {
	switch {
	case r.doubt != "":
		return nil, "", errors.New(r.doubt)
	case c.strict && r.guess != "":
		return nil, "", errors.New(r.guess)
	case c.strict && r.strayRows > 0, 2*r.strayRows > c.filled && (r.strayLevels > 1 || r.strayRows == len(c.Codes)):
		return nil, "", fmt.Errorf("column %s should be %s, but %s", quote(c.Name), r.kind, c.strays(r))
	}
	column, notice = c.columnOf(r)
	return column, notice, nil
}

func (c *cells) columnOf(r reading) (column *Column, notice string) {
	column = &Column{Name: c.Name, Kind: r.kind, Float64: make([]float64, len(c.Codes)), dateOrder: r.dateOrder}
	for row, code := range c.Codes {
		if column.Float64[row] = math.NaN(); code >= 0 {
			column.Float64[row] = r.values[code]
		}
	}
	if r.strayRows == 0 {
		return column, r.guess
	}
	notice = fmt.Sprintf("in column %s, %s; such cells are read as missing", quote(c.Name), c.strays(r))
	return column, strings.TrimSuffix(notice+"; "+r.guess, "; ")
}

func (c *cells) strays(r reading) string {
	noun := "number"
	if r.kind == Date {
		noun = "date like the others"
	}
	if r.strayRows == 1 {
		return fmt.Sprintf("%s is not a %s", c.example(r.firstStray), noun)
	}
	return fmt.Sprintf("%s is not a %s, nor are %d more of its %d cells", c.example(r.firstStray), noun, r.strayRows-1, len(c.Codes))
}

// example quotes a level and says where it first appears.
func (c *cells) example(code int) string {
	row := firstRow(c.Column, func(row int) bool { return int(c.Codes[row]) == code })
	return fmt.Sprintf("%s (%s)", quote(strings.TrimSpace(c.Levels[code])), c.place(row))
}

package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"podium/kernels/parallel"
)

// Limits on what is read. Each is checked before memory is spent on it.
const (
	MaxUnpackedBytes = 32 << 30 // of a CSV file, or of what an archive holds
	MaxRows          = math.MaxInt32
	MaxColumns       = 100_000
	MaxCells         = 20_000_000_000
	MaxCellBytes     = 4 << 20
	MaxClasses       = 1000

	maxNotices = 30
)

// Errors that Read wraps.
var (
	ErrNoRows   = errors.New("there is a header but no rows")
	ErrNoHeader = errors.New("no line names the columns") // of Options.Needed
)

// Options adjust Read. The zero value infers everything and uses every core.
type Options struct {
	// Name is what messages call the file; the default is the last part of its path.
	Name string
	// Kinds overrides inference for the named columns. Names that the file lacks are ignored.
	Kinds map[string]Kind
	// Verbatim names columns, such as ids, to keep as Categorical with exactly the file's spelling.
	Verbatim []string
	// Strict refuses a cell that is not of the kind that Kinds gives its column, or that could be read in two ways.
	Strict bool
	// Needed names columns by which a CSV file's header is known, whatever stands above it.
	Needed []string
	// MaxMiB, unless it is 0, lowers the limit on a CSV file's size and on what an archive unpacks to.
	MaxMiB int
	// Threads is the most cores to use; 0 means all. The result does not depend on it.
	Threads int
}

// verbatim is the kind asked of a column in Options.Verbatim, and inferred is that of a column that no option names.
const (
	verbatim Kind = "verbatim"
	inferred Kind = ""
)

// Read reads a CSV or Parquet file, which may be gzipped or alone in a zip archive. The content tells which.
func Read(path string, options Options) (*Table, error) {
	return ReadWith(path, options, func([]string, *Options) {})
}

// ReadWith is Read for a caller whose Kinds and Verbatim depend on the header: adjust sees the names before any row is read.
func ReadWith(path string, options Options, adjust func(names []string, options *Options)) (t *Table, err error) {
	err = withSource(path, options, func(src source, names []string) (err error) {
		adjust(names, &options)
		t, err = read(src, names, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, notice := range t.Notices {
		t.Notices[i] = options.nameFor(path) + ": " + notice
	}
	return t, nil
}

// Parse is Read for a file that is already in memory. Its errors and notices do not name the file.
func Parse(content []byte, options Options) (*Table, error) {
	src, err := open(bytes.NewReader(content), int64(len(content)), options)
	if err != nil {
		return nil, err
	}
	names, err := columnNames(src.header())
	if err != nil {
		return nil, err
	}
	return read(src, names, options)
}

// Header returns a file's column names from its start alone. It includes unnamed columns that Read may leave out.
// name is for messages and may be empty.
func Header(path, name string) (header []string, err error) {
	err = withSource(path, Options{Name: name}, func(_ source, names []string) error {
		header = names
		return nil
	})
	return header, err
}

func (o Options) nameFor(path string) string { return cmp.Or(o.Name, filepath.Base(path)) }

// A source is an opened file of one format.
type source interface {
	header() []string
	// decode returns a column for each name of the header. Where it leaves Kind empty, Levels hold the cells as they were written.
	decode(wanted []Kind) (*Table, error)
	conventions() conventions
}

// conventions are what a file says about its cells beyond their text.
type conventions struct {
	// decimalMark is the likelier of '.' and ','; markProven is whether the file's first rows showed it.
	decimalMark byte
	markProven  bool
	// place names a row for a message.
	place func(row int) string
}

// withSource opens a file for use, and puts the file's name before any error.
func withSource(path string, options Options, use func(src source, names []string) error) (err error) {
	defer func() {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = fmt.Errorf("%s: %w", cmp.Or(options.Name, path), pathError.Err)
		} else if err != nil {
			err = fmt.Errorf("%s: %w", options.nameFor(path), err)
		}
	}()
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, size, err := contentOf(file)
	if err != nil {
		return err
	}
	src, err := open(content, size, options)
	if err != nil {
		return err
	}
	names, err := columnNames(src.header())
	if err != nil {
		return err
	}
	return use(src, names)
}

func read(src source, names []string, options Options) (*Table, error) {
	wanted, err := options.wanted(names)
	if err != nil {
		return nil, err
	}
	t, err := src.decode(wanted)
	if err != nil {
		return nil, err
	}
	notices, errs := make([]string, len(names)), make([]error, len(names))
	parallel.For(options.Threads, len(names), func(i int) {
		t.Columns[i].Name = names[i]
		t.Columns[i], notices[i], errs[i] = interpret(t.Columns[i], wanted[i], src.conventions(), options)
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	t.Notices = append(t.Notices, slices.DeleteFunc(notices, func(notice string) bool { return notice == "" })...)
	t.noteDoubtfulNumbers(wanted)
	t.dropUnnamed(wanted)
	if extra := len(t.Notices) - maxNotices; extra > 1 {
		t.Notices = append(t.Notices[:maxNotices], fmt.Sprintf("%d more notices are not shown", extra))
	}
	return t, nil
}

func checkShape(rows int64, columns int) error {
	switch {
	case rows <= 0:
		return ErrNoRows
	case rows > MaxRows || rows*int64(columns) > MaxCells:
		return fmt.Errorf("%d rows of %d columns is beyond the limits of %d rows and %d cells", rows, columns, MaxRows, MaxCells)
	}
	return nil
}

// UnnamedColumn is the name given to a column, counted from 0, whose header cell is empty.
func UnnamedColumn(position int) string { return fmt.Sprintf("Unnamed: %d", position) }

func columnNames(header []string) ([]string, error) {
	if len(header) > MaxColumns {
		return nil, errManyColumns
	}
	names, positions := make([]string, len(header)), map[string]int{}
	for i, cell := range header {
		if len(cell) > MaxCellBytes {
			return nil, errLongCell
		}
		names[i] = cmp.Or(strings.Clone(tidy(cell)), UnnamedColumn(i))
		if first, repeated := positions[names[i]]; repeated {
			return nil, fmt.Errorf("columns %d and %d are both named %s: rename one", first+1, i+1, quote(names[i]))
		}
		positions[names[i]] = i
	}
	return names, nil
}

// wanted gives each column the kind that the options ask of it.
func (o Options) wanted(names []string) ([]Kind, error) {
	asked := map[string]Kind{}
	for name, kind := range o.Kinds {
		if !slices.Contains([]Kind{inferred, Numeric, Categorical, Text, Date, DateDayFirst, DateMonthFirst}, kind) {
			return nil, fmt.Errorf("column %s cannot be %q: choose numeric, categorical, text, date, %s or %s", quote(name), kind, DateDayFirst, DateMonthFirst)
		}
		asked[name] = kind
	}
	wanted := make([]Kind, len(names))
	for i, name := range names {
		wanted[i] = asked[name]
		delete(asked, name)
	}
	for _, name := range slices.Sorted(maps.Keys(asked)) {
		if i := Find(names, name); i >= 0 {
			wanted[i] = asked[name]
		}
	}
	for _, name := range o.Verbatim {
		if i := Find(names, name); i >= 0 {
			wanted[i] = verbatim
		}
	}
	return wanted, nil
}

// dropUnnamed leaves out what saving added to the table, unless the options name it: a row index, and empty columns.
func (t *Table) dropUnnamed(wanted []Kind) {
	var kept []*Column
	for i, c := range t.Columns {
		unnamed := wanted[i] == inferred && (c.Name == UnnamedColumn(i) || c.Name == "__index_level_0__")
		switch {
		case unnamed && c.isEmpty():
			t.Notices = append(t.Notices, fmt.Sprintf("column %d has no name and no values, and is left out", i+1))
		case unnamed && (i == 0 || c.Name != UnnamedColumn(i)) && isRowIndex(c):
			t.Notices = append(t.Notices, fmt.Sprintf("column %d has no name and holds row numbers, so it is left out", i+1))
		default:
			kept = append(kept, c)
		}
	}
	t.Columns = kept
}

// isRowIndex reports whether the column holds whole numbers only. They may repeat, as after pandas' concat.
func isRowIndex(c *Column) bool {
	return c.Kind == Numeric && firstRow(c, func(row int) bool { return c.Number(row) != math.Floor(math.Abs(c.Number(row))) }) < 0
}

// firstRow finds the first row that passes the test, or -1.
func firstRow(c *Column, test func(row int) bool) int {
	for row := range c.Len() {
		if test(row) {
			return row
		}
	}
	return -1
}

// quote fits a cell or a name into a one-line message.
func quote(text string) string { return fmt.Sprintf("%q", shorten(text, 60)) }

package table

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
)

// MaxClasses is the most classes that a target may have.
const MaxClasses = 1000

// Options adjust Read. The zero value infers everything and uses every core.
type Options struct {
	// Name is what messages call the file; the default is the last part of its path.
	Name string
	// Kinds overrides inference for the named columns. Names that the file lacks are ignored.
	Kinds map[string]Kind
	// Verbatim names columns, such as ids, to keep as Categorical with exactly the file's spelling.
	Verbatim []string
	// Threads is the most cores to use; 0 means all. The result does not depend on it.
	Threads int
}

// Read reads a CSV file, plain or gzipped.
func Read(path string, options Options) (*Table, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var source io.Reader = bytes.NewReader(data)
	if unpacked, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		source = unpacked
	}
	records, err := csv.NewReader(source).ReadAll()
	if err != nil {
		return nil, err
	}
	t := &Table{Rows: len(records) - 1}
	for i, name := range records[0] {
		c, codes := &Column{Name: name, Kind: Numeric}, map[string]int32{"": -1, "NA": -1, "?": -1}
		for _, record := range records[1:] {
			code, known := codes[record[i]]
			if !known {
				code = int32(len(c.Levels))
				codes[record[i]], c.Levels = code, append(c.Levels, record[i])
			}
			value, err := strconv.ParseFloat(record[i], 64)
			if code < 0 {
				value = math.NaN()
			} else if err != nil {
				c.Kind = Categorical
			}
			c.Codes, c.Float64 = append(c.Codes, code), append(c.Float64, value)
		}
		if kind := options.Kinds[name]; kind == Text || kind == Categorical {
			c.Kind = kind
		}
		if slices.Contains(options.Verbatim, name) {
			c.Kind = Categorical
		}
		if c.Kind == Numeric {
			c.Codes, c.Levels = nil, nil
		} else {
			c.Float64 = nil
		}
		t.Columns = append(t.Columns, c)
	}
	return t, nil
}

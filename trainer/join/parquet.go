package join

import (
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"podium/kernels/parallel"
	"podium/trainer/table"
)

const (
	// groupCells bounds what the writer holds in memory.
	groupCells = 1 << 24
	batchRows  = 1 << 12
)

// WriteParquet saves a table so that table.Read gives it back, if it is told which columns are categories, text or ids.
func WriteParquet(w io.Writer, t *table.Table) error {
	return writeGroups(w, t, max(batchRows, groupCells/len(t.Columns)))
}

func writeGroups(w io.Writer, t *table.Table, groupRows int) error {
	root := orderedGroup{Group: parquet.Group{}}
	for _, column := range t.Columns {
		root.Group[column.Name] = parquet.Optional(nodeOf(column))
		root.fields = append(root.fields, parquet.Group{column.Name: root.Group[column.Name]}.Fields()[0])
	}
	writer := parquet.NewWriter(w, parquet.NewSchema("table", root), parquet.Compression(&parquet.Snappy), parquet.PageBufferSize(1<<16))
	errs := make([]error, len(t.Columns))
	for first := 0; first < t.Rows; first += groupRows {
		parallel.For(0, len(t.Columns), func(i int) {
			errs[i] = writeCells(writer.ColumnWriters()[i], t.Columns[i], i, first, min(first+groupRows, t.Rows))
		})
		if err := cmp.Or(append(slices.Clip(errs), writer.Flush())...); err != nil {
			return err
		}
	}
	return writer.Close()
}

// An orderedGroup keeps its columns in order, where parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func nodeOf(c *table.Column) parquet.Node {
	switch {
	case c.Codes != nil && 2*len(c.Levels) < len(c.Codes):
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	case c.Codes != nil:
		return parquet.String()
	case c.Kind == table.Date:
		return parquet.Timestamp(parquet.Microsecond)
	case c.Float32 != nil:
		return parquet.Leaf(parquet.FloatType)
	}
	return parquet.Leaf(parquet.DoubleType)
}

func writeCells(w *parquet.ColumnWriter, c *table.Column, position, first, end int) error {
	values := make([]parquet.Value, 0, min(batchRows, end-first))
	for ; first < end; first += batchRows {
		values = values[:0]
		for row := first; row < min(first+batchRows, end); row++ {
			if c.Missing(row) {
				values = append(values, parquet.NullValue().Level(0, 0, position))
			} else {
				values = append(values, valueOf(c, row).Level(0, 1, position))
			}
		}
		if _, err := w.WriteRowValues(values); err != nil {
			return err
		}
	}
	return w.Close()
}

func valueOf(c *table.Column, row int) parquet.Value {
	switch {
	case c.Codes != nil:
		return parquet.ByteArrayValue([]byte(c.Spelling(c.Codes[row])))
	case c.Kind == table.Date:
		return parquet.Int64Value(int64(math.Round(c.Float64[row] * 1e6)))
	case c.Float32 != nil:
		return parquet.FloatValue(c.Float32[row])
	}
	return parquet.DoubleValue(c.Float64[row])
}

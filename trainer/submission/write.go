package submission

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"podium/kernels/parallel"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// Content is what goes into a submission.
type Content struct {
	Predictions metric.Predictions
	// Thresholds are from the metric's FitThresholds, and may be nil.
	Thresholds []float64
	// IDs has each predicted row's id; read it as Verbatim to keep its bytes. It is nil for a table without ids.
	IDs *table.Column
	// Order is the sample's column of ids, or nil. If set, these ids are written, in this order.
	// Without IDs, its rows are taken to be the predicted rows.
	Order *table.Column
}

// blockCells is about how many cells a thread formats at a time.
const blockCells = 1 << 15

// Write writes a submission as CSV. Nothing is written if the content does not fit the layout.
func Write(w io.Writer, layout Layout, content Content) error {
	rows, err := content.rows()
	if err != nil {
		return err
	}
	fill, err := layout.filler(content)
	if err != nil {
		return err
	}
	ids := cmp.Or(content.Order, content.IDs)
	if ids == nil && layout.ID != "" {
		return fmt.Errorf("the submission needs ids, but the table has no column %q", layout.ID)
	}
	record := func(cells []string, line int) []string {
		if cells = fill(cells[:0], int(rows[line])); ids == nil {
			return cells
		}
		return layout.withID(cells, ids.String(line))
	}
	header := layout.withID(slices.Clone(layout.Columns), strings.TrimPrefix(layout.ID, table.UnnamedColumn(0)))
	if err := csv.NewWriter(w).WriteAll([][]string{header}); err != nil {
		return err
	}
	return writeRecords(w, len(rows), max(1, blockCells/len(header)), record)
}

func (l Layout) withID(cells []string, id string) []string {
	switch {
	case l.ID == "":
		return cells
	case l.IDLast:
		return append(cells, id)
	}
	return slices.Insert(cells, 0, id)
}

// rows gives the predicted row for each line of the file.
func (c Content) rows() ([]int32, error) {
	if c.Order != nil && c.IDs != nil && !sameIDs(c.Order, c.IDs) {
		return MatchRows(c.Order, c.IDs, "the sample submission", "the test table")
	}
	rows := make([]int32, c.Predictions.Rows())
	if ids := cmp.Or(c.Order, c.IDs); ids != nil && ids.Len() != len(rows) {
		return nil, fmt.Errorf("there are %d ids in column %q, but %d rows were predicted", ids.Len(), ids.Name, len(rows))
	}
	for row := range rows {
		rows[row] = int32(row)
	}
	return rows, nil
}

func sameIDs(a, b *table.Column) bool {
	return a.Codes != nil && slices.Equal(a.Codes, b.Codes) && slices.Equal(a.Levels, b.Levels)
}

// filler returns a function that appends a row's predictions as cells.
func (l Layout) filler(content Content) (func(cells []string, row int) []string, error) {
	if len(l.Parts) > 0 {
		return l.severalFiller(content)
	}
	p := content.Predictions
	if l.Task == metric.Multiclass && p.Width != len(l.Classes) || l.Task != metric.Multiclass && p.Width != 1 {
		return nil, fmt.Errorf("predictions of %d values a row do not fit a %s submission with %d classes", p.Width, l.Task, len(l.Classes))
	}
	if bad := slices.IndexFunc(p.Values, func(value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) }); bad >= 0 {
		return nil, fmt.Errorf("the prediction for row %d is %v", bad/p.Width+1, p.Values[bad])
	}
	switch l.Form {
	case ClassProbabilities:
		return func(cells []string, row int) []string {
			for _, class := range l.ColumnClasses {
				cells = append(cells, table.FormatNumber(p.Probability(row, class)))
			}
			return cells
		}, nil
	case TopLabels:
		return func(cells []string, row int) []string {
			var labels []string
			for _, class := range p.TopClasses(row, l.TopK) {
				labels = append(labels, l.Classes[class])
			}
			return append(cells, strings.Join(labels, " "))
		}, nil
	case Label:
		m, err := metric.Lookup(l.Metric)
		if err != nil {
			return nil, err
		}
		p.Values = m.Labels(l.Task, p, content.Thresholds)
		if l.Task != metric.Regression {
			return func(cells []string, row int) []string { return append(cells, l.Classes[int(p.Values[row])]) }, nil
		}
	}
	return func(cells []string, row int) []string { return append(cells, table.FormatNumber(p.Values[row])) }, nil
}

// writeRecords formats a block of lines on each thread, and writes the blocks in order.
func writeRecords(w io.Writer, lines, blockLines int, record func(cells []string, line int) []string) error {
	blocks := make([]bytes.Buffer, parallel.Threads(0))
	for first := 0; first < lines; first += len(blocks) * blockLines {
		parallel.For(0, len(blocks), func(i int) {
			writer, start := csv.NewWriter(&blocks[i]), first+i*blockLines
			var cells []string
			for line := start; line < min(start+blockLines, lines); line++ {
				cells = record(cells, line)
				_ = writer.Write(cells) // a bytes.Buffer takes everything
			}
			writer.Flush()
		})
		for i := range blocks {
			if _, err := blocks[i].WriteTo(w); err != nil {
				return err
			}
		}
	}
	return nil
}

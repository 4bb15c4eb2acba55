package setup

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"podium/store"
	"podium/trainer/folds"
	"podium/trainer/metric"
	"podium/trainer/submission"
	"podium/trainer/table"
)

const foldColumn = "fold"

// RowIDs returns a table's ids, or its row numbers from 0 if it has none.
func RowIDs(t *table.Table, data store.Data) *table.Column {
	if ids := t.Column(data.ID); ids != nil {
		return ids
	}
	numbers := &table.Column{Name: "row", Kind: table.Categorical}
	for row := range t.Rows {
		numbers.Codes, numbers.Levels = append(numbers.Codes, int32(row)), append(numbers.Levels, strconv.Itoa(row))
	}
	return numbers
}

// WriteFolds writes the fold that validates each row, from 1, or 0 for none. Where a fold does not
// train on all the other rows, as with time, a column for each fold says which rows it trains on.
func WriteFolds(w io.Writer, ids *table.Column, splits []folds.Split) error {
	header, foldOf := []string{ids.Name, foldColumn}, make([]int, ids.Len())
	partial := slices.ContainsFunc(splits, func(split folds.Split) bool { return len(split.Train)+len(split.Valid) < ids.Len() })
	var trains [][]bool
	for fold, split := range splits {
		for _, row := range split.Valid {
			foldOf[row] = fold + 1
		}
		if partial {
			header, trains = append(header, fmt.Sprintf("train_%d", fold+1)), append(trains, make([]bool, ids.Len()))
			for _, row := range split.Train {
				trains[fold][row] = true
			}
		}
	}
	records := csv.NewWriter(w)
	// The writer keeps its first error for the end.
	_ = records.Write(header)
	for row, fold := range foldOf {
		record := []string{ids.String(row), strconv.Itoa(fold)}
		for _, trained := range trains {
			record = append(record, strconv.FormatBool(trained[row]))
		}
		_ = records.Write(record)
	}
	records.Flush()
	return records.Error()
}

// An Outside is a file of predictions that another library made, and the table whose rows it predicts.
type Outside struct {
	Path, Name string
	TableName  string
	IDs        *table.Column
	// Rows lists the rows that need a prediction, or is nil for all. The file may hold just those, or all.
	Rows []int32
}

// Read returns the predictions in the order of the table's rows, and what reading had to say.
func (o Outside) Read(data store.Data) (p metric.Predictions, notices []string, err error) {
	var idName string
	file, err := table.ReadWith(o.Path, table.Options{Name: o.Name}, func(names []string, options *table.Options) {
		idName = names[max(0, cmp.Or(table.Find(names, o.IDs.Name)+1, table.Find(names, data.Layout.ID)+1)-1)]
		options.Verbatim = []string{idName}
	})
	if err != nil {
		return p, nil, Refusal{err}
	}
	ids := file.Column(idName)
	columns, err := o.predictionColumns(file, idName, data)
	if err != nil {
		return p, nil, err
	}
	wanted, whole := o.IDs, o.Rows == nil || file.Rows >= o.IDs.Len()
	if !whole {
		wanted = wanted.Take(o.Rows)
	}
	rows, err := submission.MatchRows(wanted, ids, o.TableName, o.Name)
	if err != nil {
		return p, nil, Refusal{err}
	}
	if whole && o.Rows != nil {
		for i, row := range o.Rows {
			rows[i] = rows[row]
		}
		rows = rows[:len(o.Rows)]
	}
	p.Width = len(columns)
	for i, row := range rows {
		for _, column := range columns {
			p.Values = append(p.Values, column.Number(int(row)))
		}
		if problem := checkRow(p.Row(i), data.Task); problem != "" {
			return p, nil, refuse("%s: id %q %s", o.Name, ids.String(int(row)), problem)
		}
	}
	return p, file.Notices, nil
}

// predictionColumns picks a column for each class, or the only one beside the id, a row index, the fold and the true target.
func (o Outside) predictionColumns(file *table.Table, idName string, data store.Data) ([]*table.Column, error) {
	if len(data.Targets) > 1 {
		return o.targetColumns(file, data.Targets)
	}
	names := file.Names()
	for _, other := range []string{idName, table.UnnamedColumn(0), foldColumn, data.Targets[0]} {
		if position := table.Find(names, other); position >= 0 && len(names) > 1 {
			names = slices.Delete(names, position, position+1)
		}
	}
	positions := submission.MatchColumns(data.Classes, names)
	switch missing := slices.Index(positions, -1); {
	case len(file.Columns) < 2:
		return nil, refuse("%s needs a column of ids, %q, beside its predictions", o.Name, o.IDs.Name)
	case data.Task == metric.Multiclass && missing >= 0:
		return nil, refuse("%s needs a column of probabilities named for each class, and has none for %q", o.Name, data.Classes[missing])
	case data.Task == metric.Binary && missing < 0:
		positions = positions[1:]
	case data.Task != metric.Multiclass && len(names) > 1:
		return nil, refuse("%s has %d columns that could be the prediction, such as %q and %q; keep one", o.Name, len(names), names[0], names[1])
	case data.Task != metric.Multiclass:
		positions = []int{0}
	}
	var columns []*table.Column
	for _, position := range positions {
		columns = append(columns, file.Column(names[position]))
	}
	return columns, nil
}

func (o Outside) targetColumns(file *table.Table, targets []string) (columns []*table.Column, _ error) {
	for _, target := range targets {
		if columns = append(columns, file.Column(target)); file.Column(target) == nil {
			return nil, refuse("%s needs a column of predictions named for each target, and has none for %q", o.Name, target)
		}
	}
	return columns, nil
}

// checkRow says what is wrong with a row's predictions, if anything. It evens out probabilities that were rounded.
func checkRow(row []float64, task metric.Task) string {
	var total float64
	for _, value := range row {
		switch total += value; {
		case math.IsNaN(value) || math.IsInf(value, 0):
			return "has a prediction that is not a finite number; give values or probabilities, not labels"
		case task != metric.Regression && (value < 0 || value > 1):
			return fmt.Sprintf("has the prediction %v, which is not a probability", value)
		}
	}
	if off := math.Abs(total - 1); task == metric.Multiclass && off > 0.05 {
		return fmt.Sprintf("has probabilities that add up to %.4g, not 1", total)
	} else if task == metric.Multiclass && off > 1e-9 {
		for class := range row {
			row[class] /= total
		}
	}
	return ""
}

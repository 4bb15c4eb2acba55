package recipe

import (
	"context"
	"maps"
	"slices"

	"podium/trainer/group"
	"podium/trainer/table"
)

// A PreviewColumn shows the first cells of a column that a recipe reads or makes.
type PreviewColumn struct {
	Name     string     `json:"name"`
	Kind     table.Kind `json:"kind" enum:"numeric,categorical,text,date"`
	Origin   string     `json:"origin" enum:"table,recipe,fold" doc:"fold marks a new column that is learned from the target inside each fold."`
	Cells    []string   `json:"cells" doc:"Empty where the value is missing."`
	Missing  float64    `json:"missing" doc:"The share of all rows."`
	Distinct int        `json:"distinct"`
}

const (
	previewRows    = 20
	previewLetters = 100
)

// Preview works a recipe out as a fit on some training rows would, and shows the new columns and then those that they come from.
func (r *Recipe) Preview(ctx context.Context, t *table.Table, schema Schema, train []int32) ([]PreviewColumn, error) {
	prepared, err := r.Prepare(ctx, t, schema, Options{})
	if err != nil {
		return nil, err
	}
	_, learned, err := prepared.Fit(ctx, train, Options{})
	if err != nil {
		return nil, err
	}
	made, read := &table.Table{Columns: slices.Concat(prepared.Columns(), learned)}, newReach()
	var columns []PreviewColumn
	for _, name := range r.Names() {
		reached, origin := prepared.shared.plan.reaches[r.places[name]], "recipe"
		if read.add(reached); reached.learned != nil {
			origin, read.columns[schema.Target] = "fold", true
		}
		columns = append(columns, previewOf(made.Column(name), origin))
	}
	for _, name := range slices.Sorted(maps.Keys(read.columns)) {
		columns = append(columns, previewOf(t.Column(name), "table"))
	}
	return columns, nil
}

func previewOf(column *table.Column, origin string) PreviewColumn {
	groups := group.By(column)
	shown := PreviewColumn{Name: column.Name, Kind: column.Kind, Origin: origin, Distinct: groups.Count}
	for row, of := range groups.Of {
		if of < 0 {
			shown.Missing++
		}
		if row < previewRows {
			letters := []rune(column.String(row))
			shown.Cells = append(shown.Cells, string(letters[:min(len(letters), previewLetters)]))
		}
	}
	shown.Missing /= float64(max(column.Len(), 1))
	return shown
}

package join

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"podium/trainer/table"
)

func TestParquetGivesTheTableBack(t *testing.T) {
	text := bytes.NewBufferString("z id,when,answer,code,amount,nothing\n")
	for row := range 3 * batchRows {
		fmt.Fprintf(text, "%05d,2024-03-01 10:00:%02d.25,%s,%d,%s,\n", row, row%60, []string{"YES", "", "NO"}[row%3], row/100, []string{"0.1", "", "-inf"}[row/2%3])
	}
	options := table.Options{Verbatim: []string{"z id"}, Kinds: map[string]table.Kind{"code": table.Categorical}}
	want, err := table.Parse(text.Bytes(), options)
	if err != nil {
		t.Fatal(err)
	}
	var saved bytes.Buffer
	if err := writeGroups(&saved, want, batchRows+100); err != nil {
		t.Fatal(err)
	}
	got, err := table.Parse(saved.Bytes(), options)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got.Names(), want.Names()) || got.Rows != want.Rows || got.Column("answer").Spelling(0) != "YES" {
		t.Fatalf("%d rows of %q", got.Rows, got.Names())
	}
	for i, column := range want.Columns {
		for row := range want.Rows {
			if back := got.Columns[i]; back.Kind != column.Kind || back.String(row) != column.String(row) {
				t.Fatalf("row %d of %s is the %s %q, want %q", row, column.Name, back.Kind, back.String(row), column.String(row))
			}
		}
	}
}

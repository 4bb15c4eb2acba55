package recipe

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"podium/trainer/formula"
	"podium/trainer/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readCSV(t testing.TB, text string) *table.Table {
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return must(table.Read(path, table.Options{}))
}

func schemaOf(t *table.Table) Schema {
	schema := Schema{Kinds: map[string]table.Kind{}, Target: "y", Outcomes: []string{"y", "late"}}
	for _, column := range t.Columns {
		schema.Kinds[column.Name] = column.Kind
	}
	return schema
}

// fitOne fits a recipe of one column, and passes what it learned through its bytes.
func fitOne(t *testing.T, text string, data *table.Table, train []int32) (*table.Column, *Fitted) {
	prepared := must(must(Parse(text)).Prepare(t.Context(), data, schemaOf(data), Options{}))
	fitted, columns, err := prepared.Fit(t.Context(), train, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if fitted == nil {
		fitted, columns = prepared.Fitted(), prepared.Columns()
	}
	saved, loaded := must(fitted.MarshalBinary()), new(Fitted)
	if err := loaded.UnmarshalBinary(saved); err != nil || !bytes.Equal(saved, must(loaded.MarshalBinary())) {
		t.Fatalf("%s does not survive saving: %v", text, err)
	}
	return columns[0], loaded
}

func spell(column *table.Column) string {
	cells := make([]string, column.Len())
	for row := range cells {
		if cells[row] = column.String(row); column.Missing(row) {
			cells[row] = "_"
		} else if column.Kind == table.Numeric {
			cells[row] = strconv.FormatFloat(column.Number(row), 'g', 6, 64)
		}
	}
	return strings.Join(cells, ",")
}

const shop = `day,store,unit price,n,paid,y,late
2024-01-03,a/1,0.29,3,True,30,1
2024-01-01,a/1,12.5,-1,False,10,1
2024-01-02,b/2,,4,True,5,0
2024-01-02,a/1,250,0,,20,0
2024-01-06,b/2,7,4,False,7,1`

func TestLinesGiveTheirColumns(t *testing.T) {
	data := readCSV(t, shop)
	for text, want := range map[string]string{
		"-n^2 + 2*3 - 1 - 1":      "-5,3,-12,4,-12",
		"2 ** -1 + 2^3^0":         "2.5,2.5,2.5,2.5,2.5",
		"`unit price` / n":        "0.0966667,-12.5,_,_,1.75",
		"n % 3":                   "0,2,1,0,1",
		"round(`unit price`)":     "0,12,_,250,7",
		"round(`unit price`, -2)": "0,0,_,200,0",
		"digit(`unit price`, -2) + digit(`unit price`, 1)":             "9,1,_,5,0",
		"clip(n, 0, 3) + max(n, 1, 2)":                                 "6,2,7,2,7",
		"paid and not n > 3":                                           "1,0,0,_,0",
		"paid or n == 0":                                               "1,0,1,1,0",
		`where(store == "a/1", "near", store)`:                         "near,near,b/2,near,b/2",
		"fill(`unit price`, n) + missing(paid, n)":                     "0.29,12.5,4,251,7",
		"concat(part(store, '/', 1), n)":                               "a | 3,a | -1,b | 4,a | 0,b | 4",
		"number(part(store, '/', -1)) + length(store)":                 "4,4,5,4,5",
		`day - date("2024-01-01") + 10 * weekday(day)`:                 "22,0,11,11,55",
		"count(cluster(n > 3, store, k=2))":                            "3,3,2,3,2",
		"cluster_distance(store, k=2) + neighbor_distance(store, k=1)": "0,0,0,0,0",
		"count(store, n)":                                              "1,1,2,1,2",
		"n - mean(n,\n by=store) # spans two lines":                    "2.33333,-1.66667,0,-0.666667,0",
		"std(n, by=[store])":                                           "2.08167,2.08167,0,2.08167,0",
		"quantile(n, 0.25, by=store) + max(n)":                         "3.5,3.5,8,3.5,8",
		"distinct(paid, by=n > 3)":                                     "2,2,2,2,2",
		"lag(n, by=store, time=day)":                                   "0,_,_,-1,4",
		"lead(store, 2, time=day)":                                     "_,a/1,a/1,b/2,_",
		"rolling_sum(n, 2, time=day, skip=0)":                          "3,-1,3,4,7",
		"rolling_mean(target, by=store, time=day)":                     "15,_,_,10,5",
		"lag(y - late, time=day) / count(category(n) == 4)":            "6.66667,_,4.5,1.66667,14.5",
	} {
		if got, _ := fitOne(t, "x = "+text, data, rowsBelow(data.Rows)); spell(got) != want {
			t.Errorf("%s gives %s, want %s", text, spell(got), want)
		}
	}
}

func TestMistakesHaveTheirPlace(t *testing.T) {
	schema := schemaOf(readCSV(t, shop))
	for text, want := range map[string]string{
		"a = 1\nb = stor":                       "2:5 did you mean store?",
		"a = unit + 1":                          "1:5 did you mean `unit price`?",
		"a = unit price":                        "1:10 expected an operator",
		"é = (n + 1":                            "1:5 never closed",
		"n + 1":                                 "1:1 name = formula",
		"a =":                                   "1:4 expected a column",
		"a = 0 < n < 3":                         "1:11 with and",
		"a = maen(n)":                           "1:5 no function maen",
		"a = mean(n, by=store, paid)":           "1:23 in a list",
		"a = mean(n, over=store)":               "1:13 no option over",
		"a = lag(n)":                            "1:5 needs time=",
		"a = lag(n, 0, time=day)":               "1:12 whole number from 1",
		"a = lag(n, time=store)":                "1:17 dates or numbers",
		"a = b\nb = 1":                          "1:5 made later",
		"a = 1\nA = 2":                          "2:1 line 1 already",
		"Store = 1":                             "1:1 already has a column",
		"a = year(n)":                           "1:10 not a date",
		`a = "n" * 2`:                           "1:5 backticks",
		"a = " + strings.Repeat("-", 200) + "n": "1:105 nest",
		"a = n + y":                             "1:9 not known for the rows to predict",
		"a = late":                              "1:5 not known for the rows to predict",
		"_l = log(target)\na = _l":              "2:5 not known for the rows to predict",
		"a = y - mean(y, by=store)":             "1:5 not known for the rows to predict",
		"a = mean(n, by=y)":                     "1:16 cannot take it here",
		"a = count(store, y > 3)":               "1:18 cannot take it here",
		"a = lag(n, time=y)":                    "1:17 cannot take it here",
		"a = lead(y, time=day)":                 "1:10 cannot take it here",
		"a = rolling_max(y, time=day, skip=0)":  "1:35 its own target",
		"a = lag(y, time=day)\nb = lead(a,time=n)": "2:10 its own back",
		"a = mean(mean(y, by=n), by=store)":        "1:10 its own back",
	} {
		r, err := Parse(text)
		if err == nil {
			err = r.Check(schema)
		}
		place, words, _ := strings.Cut(want, " ")
		mistake, ok := errors.AsType[*formula.Mistake](err)
		if !ok || fmt.Sprintf("%d:%d", mistake.Line, mistake.Column) != place || !strings.Contains(mistake.Message, words) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func randomTable(rows int) *table.Table {
	random, t := rand.New(rand.NewPCG(1, 2)), &table.Table{Rows: rows}
	order := random.Perm(rows)
	for _, name := range []string{"g", "t", "x", "y"} {
		t.Columns = append(t.Columns, &table.Column{Name: name, Kind: table.Numeric})
	}
	for row := range rows {
		for i, cell := range []int{random.IntN(rows / 4), order[row], random.IntN(20), random.IntN(20)} {
			t.Columns[i].Float64 = append(t.Columns[i].Float64, float64(cell))
		}
	}
	t.Column("x").Float64[3], t.Column("x").Float64[rows-2] = math.NaN(), math.NaN()
	return t
}

func TestNoRowSeesItsOwnTargetOrAValidationRows(t *testing.T) {
	const rows, training = 90, 60
	for _, text := range []string{
		"mean(y, by=g)", "std(y, by=g, smooth=0)", "quantile(y * 2, 0.9, by=g)", "max(y)", "mean(y - mean(x, by=g), by=g) + x",
		"lag(y, by=g, time=t)", "lag(fill(y, 0), 2, time=t)", "rolling_mean(y, 5, time=t)", "rolling_max(y, by=g, time=t)",
		"neighbor_mean(y, near=[x, category(g)], k=3)",
	} {
		data := randomTable(rows)
		before, _ := fitOne(t, "a = "+text, data, rowsBelow(training))
		matters := false
		for row := range rows {
			data.Column("y").Float64[row] += 1000
			after, _ := fitOne(t, "a = "+text, data, rowsBelow(training))
			data.Column("y").Float64[row] -= 1000
			changed := spell(after) != spell(before)
			if matters = matters || changed; after.String(row) != before.String(row) || row >= training && changed {
				t.Fatalf("%s leaks the target of row %d", text, row)
			}
		}
		if !matters {
			t.Errorf("%s ignores the target", text)
		}
	}
}

func TestARowToPredictGetsWhatItWouldHaveInTheTable(t *testing.T) {
	const rows, training = 90, 70
	data, train := randomTable(rows), rowsBelow(training)
	for _, text := range []string{
		"count(g)", "sum(x, by=g)", "mean(x, by=g)", "std(x, by=g)", "min(x, by=g)", "median(x, by=g)", "quantile(x, 1, by=g)",
		"quantile(x, 0.3, by=g)", "distinct(x, by=g)", "mean(x, by=category(x > 5))", "mean(y, by=g)", "median(y, by=[g, x])",
		"lag(x, by=g, time=t)", "lead(category(x), time=t)", "rolling_std(x, 4, time=t)", "lag(y, time=t)", "rolling_min(y, 3, time=t)",
		"neighbor_mean(y, near=[x, t], k=3)",
	} {
		_, fitted := fitOne(t, "a = "+text, data.Take(train), train)
		for row := int32(training); row < rows; row++ {
			whole, _ := fitOne(t, "a = "+text, data.Take(append(slices.Clone(train), row)), train)
			alone := data.Take([]int32{row})
			alone.Columns = slices.DeleteFunc(alone.Columns, func(c *table.Column) bool { return fitted.Kinds()[c.Name] == "" })
			got := must(fitted.Apply(t.Context(), alone, Options{}))[0]
			if want := whole.Take([]int32{training}); spell(got) != spell(want) {
				t.Errorf("%s, row %d: got %s, want %s", text, row, spell(got), spell(want))
			}
		}
	}
}

func TestRowsToPredictSeeEachOtherInNewGroupsAndInTime(t *testing.T) {
	data := readCSV(t, shop)
	later := readCSV(t, "day,store,n\n2024-01-08,a/1,9\n2024-01-07,c,1\n2024-01-07,a/1,8\n2024-01-09,c,2\n2024-01-02,a/1,0")
	for text, want := range map[string]string{
		"mean(n, by=store)":             "2.75,1.5,2.5,1.5,0.5",
		"lag(n, by=store, time=day)":    "8,_,3,1,-1",
		"lag(y, 2, by=store, time=day)": "30,_,20,_,_",
	} {
		// The first row is held out, and still a part of the past.
		_, fitted := fitOne(t, "x = "+text, data, []int32{1, 2, 3, 4})
		if got := spell(must(fitted.Apply(t.Context(), later, Options{}))[0]); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
	prepared := must(must(Parse("x = lag(y, 2, by=store, time=day)")).Prepare(t.Context(), data, schemaOf(data), Options{}))
	blind, _, _ := prepared.Fit(t.Context(), []int32{1, 2, 3, 4}, Options{Blind: true})
	if got := spell(must(blind.Apply(t.Context(), later, Options{}))[0]); got != "_,_,20,_,_" {
		t.Errorf("a blind fit gives %s", got)
	}
}

func BenchmarkSteps(b *testing.B) {
	data := randomTable(1_000_000)
	for _, text := range []string{"log1p(x) / (t + 1)", "concat(g, x)", "std(x, by=g)", "median(x, by=g)", "mean(y, by=g)", "rolling_mean(y, 28, by=g, time=t)"} {
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				prepared := must(must(Parse("a = "+text)).Prepare(b.Context(), data, schemaOf(data), Options{}))
				if _, _, err := prepared.Fit(b.Context(), rowsBelow(data.Rows*4/5), Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

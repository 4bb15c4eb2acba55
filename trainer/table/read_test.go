package table

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func save(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustRead(t testing.TB, content string, options Options) *Table {
	t.Helper()
	table, err := Read(save(t, content), options)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func showCells(c *Column) string {
	cells := make([]string, c.Len())
	for row := range cells {
		cells[row] = c.String(row)
	}
	return fmt.Sprintf("%s %s", c.Kind, strings.Join(cells, "|"))
}

func show(t *Table) (text string) {
	for _, c := range t.Columns {
		text += c.Name + " " + showCells(c) + "\n"
	}
	return text
}

// checkNotice wants no notice if want is empty.
func checkNotice(t *testing.T, table *Table, want string) {
	t.Helper()
	if got := strings.Join(table.Notices, "\n"); !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("notices %q, want %q", got, want)
	}
}

func gzipped(content string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	must(writer.Write([]byte(content)))
	must(0, writer.Close())
	return packed.String()
}

func zipped(content string, names ...string) string {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, name := range names {
		must(must(writer.Create(name)).Write([]byte(content)))
	}
	must(0, writer.Close())
	return packed.String()
}

const (
	cleanHeader = "id,price,city,sold\n"
	cleanRows   = "1,1234.5,Zürich,2024-01-31\n2,,Oslo,2024-02-01\n3,-0.25,Oslo,\n"
	clean       = cleanHeader + cleanRows
	cleanShown  = "id numeric 1|2|3\nprice numeric 1234.5||-0.25\ncity categorical Zürich|Oslo|Oslo\nsold date 2024-01-31|2024-02-01|\n"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	encode := func(e encoding.Encoding) string { return must(e.NewEncoder().String(clean)) }
	for name, c := range map[string]struct{ content, notice string }{
		"clean":              {clean, ""},
		"gzip":               {gzipped(clean), ""},
		"zip from a Mac":     {zipped(clean, "data/t.csv", "__MACOSX/data/._t.csv"), ""},
		"BOM":                {"\uFEFF" + clean, ""},
		"UTF-16 LE":          {encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), ""},
		"UTF-16 BE":          {encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)), ""},
		"Windows-1252":       {encode(charmap.Windows1252), ""},
		"padded with NULs":   {replace("Oslo,2", "Oslo\x00\x00,2"), ""},
		"CR CR LF":           {replace("\n", "\r\r\n"), ""},
		"separate accent":    {replace("ü", "u\u0308"), ""},
		"CRLF":               {replace("\n", "\r\n"), ""},
		"CR":                 {replace("\n", "\r"), ""},
		"no last line end":   {strings.TrimSpace(clean), ""},
		"tabs":               {replace(",", "\t"), ""},
		"bars":               {replace(",", "|"), ""},
		"decimal commas":     {replace(",", ";", ".", ","), ""},
		"thousands points":   {replace(",", ";", "1234.5", "1.234,5", ".", ","), ""},
		"stated separator":   {"sep=;\n" + replace(",", ";"), ""},
		"spaces":             {replace(",", ", ", "\n", " \n"), ""},
		"all quoted":         {strings.TrimSuffix(`"`+replace(",", `", "`, "\n", "\"\r\n\""), `"`), ""},
		"NA":                 {replace(",,", ",NA,", ",\n", ",n/a\n"), ""},
		"blank lines":        {"\n" + replace("\n", "\n  \n") + ",,,\n,,,\n", ""},
		"trailing in rows":   {cleanHeader + strings.ReplaceAll(cleanRows, "\n", ",\n"), ""},
		"trailing separator": {replace("\n", ",\n"), "column 5 has no name and no values"},
		"empty row":          {replace("\n3", "\n,,,\n3"), "empty rows are skipped: 1, from line 4"},
		"index":              {replace("id,", ",id,", "\n1", "\n7,1", "\n2", "\n0,2", "\n3", "\n4,3"), "column 1 has no name and holds row numbers"},
		"title":              {"Sales,,,\n,,,\n" + clean, `t.csv: line 1, "Sales", is skipped as a title`},
		"comments":           {"# one, two, three\n# four\n" + clean, `line 2, "# four", is skipped`},
		"units":              {cleanHeader + "no.,EUR,,\n" + cleanRows, "line 2, \"no.,EUR\", is skipped as a row of units"},
		"totals":             {clean + "Total,1234.25,,\n", "line 5, \"Total,1234.25\", is skipped as a row of totals"},
		"footer":             {clean + "\nSource: shop, 2024\n", "line 6, \"Source: shop, 2024\", is skipped as a footer"},
	} {
		t.Run(name, func(t *testing.T) {
			table := mustRead(t, c.content, Options{})
			if got := show(table); got != cleanShown {
				t.Errorf("got\n%swant\n%s", got, cleanShown)
			}
			checkNotice(t, table, c.notice)
		})
	}
}

func TestRowsThatOnlyLookOdd(t *testing.T) {
	for content, want := range map[string]string{
		"a,b\n\"x, \"\"y\"\"\r\nz\",1\n":          "a categorical x, \"y\"\nz\nb numeric 1\n",
		"a,b\n5\" nail,1\n\"Big\" Joe,2\n":        "a categorical 5\" nail|\"Big\" Joe\nb numeric 1|2\n",
		"x\n1\n\"\"\n3\n":                         "x numeric 1||3\n",
		"0,1\n0.5,2\n":                            "0 numeric 0.5\n1 numeric 2\n",
		"# of polls,b\n1,2\n":                     "# of polls numeric 1\nb numeric 2\n",
		",x\nAl,1\nBo,2\n":                        "Unnamed: 0 categorical Al|Bo\nx numeric 1|2\n",
		"a,b\nTotal,1\nPart,2\nTotal,3\n":         "a categorical Total|Part|Total\nb numeric 1|2|3\n",
		"a,b\n1,\"one\n\nthe end of it\"\n":       "a numeric 1\nb categorical one\n\nthe end of it\n",
		"a,b\nx;y,1\nz;w,2\n":                     "a categorical x;y|z;w\nb numeric 1|2\n",
		"a,b\n\"1,5\",1\n\"2,25\",2\n3,3\n":       "a numeric 1.5|2.25|3\nb numeric 1|2|3\n",
		"a;b\n1.234;0,5\n12.500;1,5\n7;2\n":       "a numeric 1234|12500|7\nb numeric 0.5|1.5|2\n",
		"a;b;c\n1.5;0,5;0,1\n2.25;1,5;0,2\n":      "a numeric 1.5|2.25\nb numeric 0.5|1.5\nc numeric 0.1|0.2\n",
		"a\tb\n1,234\t0.5\n12,500\t1.5\n7\t2\n":   "a numeric 1234|12500|7\nb numeric 0.5|1.5|2\n",
		"a,b\r\n1,2.5\r\n3,4\n5,1e3\r\n6,-.5\r\n": "a numeric 1|3|5|6\nb numeric 2.5|4|1000|-0.5\n",
	} {
		if got := show(mustRead(t, content, Options{})); got != want {
			t.Errorf("%q: got\n%swant\n%s", content, got, want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	var bomb bytes.Buffer
	writer := zip.NewWriter(&bomb)
	must(writer.CreateRaw(&zip.FileHeader{Name: "t.csv", Method: zip.Deflate, UncompressedSize64: 1 << 30}))
	must(0, writer.Close())
	for want, content := range map[string]string{
		"t.csv: the file is empty":                "\n\n",
		"a header but no rows":                    cleanHeader,
		"line 5: the row has 2 of the header's 4": clean + "4,1.5",
		"line 3: the row has 3 cells":             "a,b\n1,2\n3,4,5\n6,7\n",
		"line 2: the row has 3 cells":             "id,y\n1,0,5\n2,0,25\n",
		"line 2: a cell opens a quote":            "a,b\n\"x,1\ny,2\n\"z\",3\n",
		`columns 1 and 3 are both named "a"`:      "a,b,a\n1,2,3\n",
		"line 1: there are only numbers":          "1.5,2\n3,4\n",
		"not CSV text or Parquet":                 "\x7fELF\x00\x00\x01",
		"save the sheet as CSV":                   zipped("", "xl/workbook.xml"),
		"holds 2 files":                           zipped(clean, "train.csv", "test.csv"),
		"cut short: unexpected EOF":               gzipped(clean)[:40],
		"damaged or cut short, or is Parquet":     "PAR1 and no more",
		"more than 500 times its size":            bomb.String(),
		"more than 100000 columns":                strings.Repeat("a,", MaxColumns) + "a\n",
		"line 2: a cell is longer than 4 MiB":     "a,b\n1," + strings.Repeat("x", MaxCellBytes+1),
	} {
		if _, err := Read(save(t, content), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Read(filepath.Join(t.TempDir(), "absent"), Options{Name: "train.csv"}); err == nil || !strings.HasPrefix(err.Error(), "train.csv: ") {
		t.Errorf("an absent file gave %v", err)
	}
}

func TestOptions(t *testing.T) {
	table := mustRead(t, ",ID,n,x\n0,1.0,1.0,a\n1,NA,2.50,b\n2, 007,1,c\n", Options{
		Verbatim: []string{"id"},
		Kinds:    map[string]Kind{"N": Categorical, "x": Text, "absent": Date, UnnamedColumn(0): Numeric},
	})
	if got, want := show(table), "Unnamed: 0 numeric 0|1|2\nID categorical 1.0|NA| 007\nn categorical 1|2.50|1\nx text a|b|c\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got := show(table.Take([]int32{2, 0})); !strings.Contains(got, "numeric 2|0\nID categorical  007|1.0\n") {
		t.Errorf("took\n%s", got)
	}
	if got := must(Header(save(t, "Sales\n"+clean), "")); strings.Join(got, ",")+"\n" != cleanHeader {
		t.Errorf("the header is %q", got)
	}
	if _, err := Read(save(t, clean), Options{Kinds: map[string]Kind{"id": "integer"}}); err == nil {
		t.Error("accepted an unknown kind")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Add("sep=;\nTitle\n\"a\";b\r\n\"1\"\"\n\";1.234,5\n01/02/03 4:05 PM;(5%)\n\nTotal;1")
	f.Fuzz(func(t *testing.T, content string) {
		table, err := Parse([]byte(content), Options{})
		if err != nil {
			return
		}
		for _, c := range table.Columns {
			if Profile(c).Rows != table.Rows {
				t.Errorf("column %q has %d of %d rows", c.Name, c.Len(), table.Rows)
			}
		}
	})
}

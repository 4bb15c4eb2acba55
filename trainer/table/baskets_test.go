package table

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func savedAs(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "saved.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBasketsAsPeopleSaveThem(t *testing.T) {
	const clean = "[jam milk] [007] [007 jam milk]"
	for text, want := range map[string]string{
		"milk,jam\n007\njam,007,milk\n":                            clean,
		"\uFEFFmilk;jam;\r\n;;\r\n007;;\r\njam;007;milk":           clean,
		"milk\tjam\tmilk\n\n007\tNA\njam\t007\tmilk\n":             clean,
		"milk jam \n007\njam  007 milk\n":                          clean,
		"# Monday, till 2\nmilk, jam\n007\njam, \"007\", milk\n":   clean,
		"Item 1,Item 2,Item 3\nmilk,jam,\n007,,\njam,007,milk\n":   clean,
		"Sales of May,,\n,,\nmilk,jam\n007\njam,007,milk\n":        clean,
		"milk,jam\n\n007\njam,007,milk\n":                          clean,
		"```csv\nmilk,jam\n007\njam,007,milk\n```\n":               clean,
		"milk,jam\n1,0\n0,1\n1,1\n":                                "saved.csv: it has a column for each item",
		"item1,item2\nitem2,item3\n":                               "[item1 item2] [item2 item3]",
		"whole milk;\"jam; red\"\nham, sliced;whole milk\n":        "[jam; red whole milk] [ham, sliced whole milk]",
		"milk,jam\n\"tea,jam\nmilk,tea\n":                          "saved.csv: line 2: a cell opens a quote",
		"\n \n":                                                    "saved.csv: the file has no baskets",
		strings.Repeat("milk,jam\n", 150_000) + "tea,milk,toast\n": strings.Repeat("[jam milk] ", 150_000) + "[milk tea toast]",
	} {
		var got []string
		b, err := ReadBaskets(savedAs(t, text), Options{})
		for i := 1; err == nil && i < len(b.Starts); i++ {
			var items []string
			for _, code := range b.Codes[b.Starts[i-1]:b.Starts[i]] {
				items = append(items, b.Items[code])
			}
			slices.Sort(items)
			got = append(got, "["+strings.Join(items, " ")+"]")
		}
		if strings.Join(got, " ") != want && !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%.60q gives %.200s and %v", text, strings.Join(got, " "), err)
		}
	}
}

func TestDistancesAsPeopleSaveThem(t *testing.T) {
	const clean = "[a b 007] [0 1.5 2 1.5 0 3 2 3 0]"
	for text, want := range map[string]string{
		",a,b,007\na,0,1.5,2\nb,1.5,0,3\n007,2,3,0\n":             clean,
		"name;a;b;007\r\na;0;1,5;2\r\nb;1,5;0;3\r\n007;2;3;0\r\n": clean,
		",a,b,007\na,,,\nb,1.5,,\n007,2,3,\n":                     clean,
		",a,b,007\na,0,1.5,2\nb,,0,3\n007,,,0\n":                  clean,
		"city,007,A,B\na,2,0,1.5\nb,3,1.5,0\n007,0,2,3\n":         clean,
		",a,b,007\na,0,1,2\nb,2,0,3\n007,2,3,0\n":                 `"b" and "a" is 1 one way and 2 the other`,
		",a,b,c\na,0,1,2\nb,1,0,3\n":                              "2 rows and 3 columns of distances",
		",a,b\na,0,1\nc,1,0\n":                                    `row 2 is named "c", and no column is`,
		",a,b\na,0,1\na,1,0\n":                                    `two rows are named "a"`,
		",a,b\na,0,1\nb,-1,0\n":                                   `between "a" and "b" is -1`,
		",a,b,c\na,0,,2\nb,,0,3\nc,2,3,0\n":                       `between "a" and "b" is missing`,
		",a,b\na,1,0.2\nb,0.2,1\n":                                "distances, not similarities",
		",a,b,c\na,0,1,2\nb,1,0,far\nc,2,3,0\n":                   "line 3",
		",a,b,c,d\na,0,1,1,1\nb,1,0,1,1\nc,1,1,0,1\nd,1,1,1,0\n":  "4 points, and a map can have at most 3",
	} {
		d, err := ReadDistances(savedAs(t, text), 3, Options{})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(d.Names, d.Values, d.Notices)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

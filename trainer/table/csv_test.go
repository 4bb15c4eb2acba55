package table

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
)

func TestNumbersRoundAsStrconvDoes(t *testing.T) {
	texts := []string{"0", "-0.0", "+5.", ".5", "1e400", "1e-400", "4.9e-324", "9007199254740993", "9007199254740993.0001", "18446744073709551616",
		"0.000000000000000000000000000", "0.00000000000000000000000000123", "4503599627370496.5", "4503599627370497.5", "1e99999999999999999999"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		value := random.NormFloat64() * math.Pow10(random.IntN(40)-20)
		texts = append(texts, strconv.FormatFloat(value, "efg"[random.IntN(3)], random.IntN(23)-1, 64))
	}
	for _, text := range texts {
		want, _ := strconv.ParseFloat(text, 64)
		// What follows a number decides whether its last digits are read eight at a time.
		for _, rest := range []string{"", ",12345678"} {
			if got, end, _ := scanNumber(text+rest, 0, '.'); math.Float64bits(got) != math.Float64bits(want) || end != len(text) {
				t.Fatalf("%s: got %v after %d bytes, want %v", text, got, end, want)
			}
		}
	}
	for _, text := range []string{"", "-", ".", "e5", "1e", "1e+", "1.2.3", "--1", "+-inf", "1_0", "0x10", "1.5é2345678"} {
		if value := ParseNumber(text); !math.IsNaN(value) {
			t.Errorf("%q is %v", text, value)
		}
	}
}

// The notes span lines and imitate rows, so that threads guess wrongly where their chunks start.
func TestChunksAgreeWithEncodingCSVOnAnyThreads(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	records := [][]string{{"x", "note", "level"}}
	for range 30_000 {
		note := strings.Repeat("1,\"a\",b\n", random.IntN(25)) + "end"
		records = append(records, []string{FormatNumber(random.NormFloat64()), note, fmt.Sprint("level", random.IntN(5000))})
	}
	const strayRow = 29_000
	records[1+strayRow][0] = "oops"
	var content strings.Builder
	must(0, csv.NewWriter(&content).WriteAll(records))
	before, _, _ := strings.Cut(content.String(), "oops")
	line := 1 + strings.Count(before, "\n")
	records[1+strayRow][0] = ""

	var first *Table
	for _, threads := range []int{1, 2, 7} {
		table := mustRead(t, content.String(), Options{Threads: threads})
		checkNotice(t, table, fmt.Sprintf(`"oops" (line %d)`, line))
		for row, record := range records[1:] {
			for i, want := range record {
				if got := table.Columns[i].String(row); got != want {
					t.Fatalf("row %d on %d threads: got %q, want %q", row, threads, got, want)
				}
			}
		}
		if first = cmp.Or(first, table); !reflect.DeepEqual(first.Columns[1:], table.Columns[1:]) {
			t.Errorf("the levels differ on %d threads", threads)
		}
	}
}

func BenchmarkReadCSV(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	var content strings.Builder
	content.WriteString("id,single,double,cents,level,day\n")
	for row := range 500_000 {
		fmt.Fprintf(&content, "%d,%v,%v,%.2f,level%d,2024-01-%02d\n",
			row, float32(random.NormFloat64()), random.NormFloat64(), 100*random.ExpFloat64(), random.IntN(300), 1+random.IntN(31))
	}
	path := save(b, content.String())
	b.SetBytes(int64(content.Len()))
	for b.Loop() {
		must(Read(path, Options{}))
	}
}

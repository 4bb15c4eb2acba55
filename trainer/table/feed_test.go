package table

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
)

// severalBlocks has cells that span the ends of blocks, and keeps its surprises for the last one.
func severalBlocks() (content string, rows int) {
	random := rand.New(rand.NewPCG(5, 6))
	var text strings.Builder
	text.WriteString("x,note,city\n")
	for ; text.Len() < 3*blockBytes; rows++ {
		fmt.Fprintf(&text, "%v,\"%s\",Zürich\n", random.NormFloat64(), strings.Repeat("1,\"\"a\"\",b\n", random.IntN(300)))
	}
	return text.String() + "oops,end,Zürich\n,,\n5,end,Zürich\n\nSource: the shop\n", rows + 2
}

func TestPackedFilesReadAsPlainOnesDo(t *testing.T) {
	content, rows := severalBlocks()
	want := mustRead(t, content, Options{})
	if want.Rows != rows || len(want.Notices) != 3 {
		t.Fatalf("%d of %d rows, and the notices %q", want.Rows, rows, want.Notices)
	}
	numbers := showCells(want.Columns[0])
	for name, saved := range map[string]string{
		"gzip":              gzipped(content),
		"zip":               zipped(content, "t.csv"),
		"UTF-16":            must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)),
		"CR":                gzipped(strings.ReplaceAll(content, "\n", "\r")),
		"a line in Latin-1": gzipped(strings.Replace(content, "5,end,Zürich", "5,end,Z\xfcrich", 1)),
	} {
		for _, threads := range []int{1, 3} {
			got := mustRead(t, saved, Options{Threads: threads})
			if showCells(got.Columns[0]) != numbers || !reflect.DeepEqual(got.Columns[1:], want.Columns[1:]) || !slices.Equal(got.Notices, want.Notices) {
				t.Errorf("%s on %d threads: %d rows, and the notices %q", name, threads, got.Rows, got.Notices)
			}
		}
	}
	packed := gzipped(content)
	if _, err := Parse([]byte(packed), Options{MaxMiB: 8}); err == nil || !strings.Contains(err.Error(), "more than 8 MiB") {
		t.Errorf("a lower limit gave %v", err)
	}
	cut := save(t, packed[:len(packed)*3/4])
	if _, err := Read(cut, Options{}); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("three quarters of an archive gave %v", err)
	}
	if names, err := Header(cut, ""); err != nil || len(names) != 3 {
		t.Errorf("its header is %q, %v", names, err)
	}
}

func TestWhatIsBeyondALimitIsNotUnpacked(t *testing.T) {
	// gzip's members follow one another, so a few megabytes stand for 8 GiB.
	bomb := func(start, repeated string, level int) string {
		var member bytes.Buffer
		writer := must(gzip.NewWriterLevel(&member, level))
		must(writer.Write(bytes.Repeat([]byte(repeated), 8<<20/len(repeated))))
		must(0, writer.Close())
		return gzipped(start) + strings.Repeat(member.String(), 1024)
	}
	random := rand.New(rand.NewPCG(7, 8))
	var noise strings.Builder
	for range 20_000 {
		fmt.Fprintf(&noise, "%x", random.Uint64())
	}
	for want, content := range map[string]string{
		"more than 500 times its size": bomb("a,b\n", "0,0\n", gzip.BestCompression),
		"more than 100000 columns":     bomb(noise.String(), "a,", gzip.BestSpeed),
		"a cell is longer than 4 MiB":  bomb(noise.String(), "a", gzip.BestSpeed),
	} {
		path := save(t, content)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(path, Options{})
		runtime.ReadMemStats(&after)
		if taken := (after.TotalAlloc - before.TotalAlloc) >> 20; err == nil || !strings.Contains(err.Error(), want) || taken > 400 {
			t.Errorf("got %v after taking %d MiB, want %s", err, taken, want)
		}
	}
}

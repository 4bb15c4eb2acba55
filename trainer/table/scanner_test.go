package table

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
)

// FuzzScanner writes cells with encoding/csv, and wants them back. It also scans the raw input, where skipping a
// record must stop where reading it does, since chunks are counted in one way and parsed in the other.
func FuzzScanner(f *testing.F) {
	f.Add("a|b c|\"d\"|e,f|g\nh", byte(0))
	f.Add(" lead|trail |;|\t|\"\"|12345678,12345678", byte(1))
	f.Add("\"open\n\"Big\" Joe,\"x\" \r\n", byte(3))
	f.Fuzz(func(t *testing.T, content string, choice byte) {
		separator := separators[int(choice)%len(separators)]
		reading := scanner{text: content + "\n", separator: separator, padded: choice >= 128}
		for skipping := reading; reading.pos < len(reading.text); {
			reading.record()
			if skipping.skipRecord(); skipping != reading {
				t.Fatalf("skipping stops at %d and reading at %d", skipping.pos, reading.pos)
			}
		}

		cells := strings.Split(strings.ReplaceAll(content, "\r", ""), "|")
		var written strings.Builder
		writer := csv.NewWriter(&written)
		writer.Comma, writer.UseCRLF = rune(separator), choice&4 != 0
		must(0, writer.WriteAll([][]string{cells}))
		s := scanner{text: written.String(), separator: separator}
		if got := s.record().cells; len(cells) <= MaxColumns && !slices.Equal(got, cells) || s.pos != len(s.text) || s.openQuote {
			t.Errorf("%q gave %q, want %q", s.text, got, cells)
		}
	})
}

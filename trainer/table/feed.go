package table

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/charmap"

	"podium/kernels/parallel"
)

// A feed turns a file's bytes into whole lines of UTF-8, a block at a time, so that parsing can overlap unpacking.
type feed struct {
	read    blockReader
	threads int

	data []byte
	// ready is the end of the whole lines. Nothing writes to data before it again.
	ready int
	done  bool
	// macLineEnds are lone carriage returns, as Excel for Mac still writes them.
	macLineEnds bool
}

func (f *feed) text() string { return unsafe.String(unsafe.SliceData(f.data), f.ready) }

// readText returns all of a text file as UTF-8 that ends with a line feed, for a reader of something other than a table.
func readText(path string, threads int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, size, err := contentOf(file)
	if err != nil {
		return "", err
	}
	f := &feed{threads: threads}
	if f.read, _, err = unpack(content, size, threads); err != nil {
		return "", err
	}
	for err = f.start(); err == nil && !f.done; {
		err = f.more()
	}
	return strings.TrimPrefix(f.text(), "\uFEFF"), err
}

// start reads until there is a whole line.
func (f *feed) start() (err error) {
	if f.data, f.done, err = f.read(nil); err != nil {
		return err
	}
	head := f.data[:min(len(f.data), sampleBytes)]
	if firstLine, _, _ := bytes.Cut(head, []byte("\n")); bytes.IndexByte(firstLine, 0) >= 0 {
		return errors.New("it is not CSV text or Parquet: save it as CSV in UTF-8")
	}
	f.macLineEnds = bytes.Count(head, []byte("\r"))-bytes.Count(head, []byte("\r\r\n")) > 2*bytes.Count(head, []byte("\n"))
	for f.takeLines(0); f.ready == 0 && err == nil; {
		// Refused here, such a line is never read to its end.
		if slices.ContainsFunc([]byte(separators), func(separator byte) bool { return bytes.Count(f.data, []byte{separator}) > MaxColumns }) {
			return errManyColumns
		}
		if !bytes.ContainsAny(f.data[max(0, len(f.data)-MaxCellBytes-1):], separators) {
			return errLongCell
		}
		err = f.more()
	}
	return err
}

func (f *feed) more() (err error) {
	start := len(f.data)
	if f.data, f.done, err = f.read(f.data); err == nil {
		f.takeLines(start)
	}
	return err
}

// takeLines makes ready the lines that end in the bytes from start on.
func (f *feed) takeLines(start int) {
	if f.macLineEnds {
		copy(f.data[start:], bytes.ReplaceAll(f.data[start:], []byte("\r"), []byte("\n")))
	}
	if f.done && !bytes.HasSuffix(f.data, []byte("\n")) {
		f.data = append(f.data, '\n')
	}
	last := bytes.LastIndexByte(f.data[start:], '\n')
	if last < 0 {
		return
	}
	lines, rest := f.data[f.ready:start+last+1], f.data[start+last+1:]
	if !isUTF8(lines, f.threads) {
		f.data = append(f.data[:f.ready], append(fromWindows1252(lines), rest...)...)
	}
	f.ready = len(f.data) - len(rest)
}

// fromWindows1252 converts the lines that are not UTF-8. The others stay, as when two programs wrote one file.
func fromWindows1252(lines []byte) []byte {
	converted, decoder := make([]byte, 0, len(lines)+len(lines)/8), charmap.Windows1252.NewDecoder()
	for line := range bytes.Lines(lines) {
		if !utf8.Valid(line) {
			line, _ = decoder.Bytes(line) // every byte has a character
		}
		converted = append(converted, line...)
	}
	return converted
}

// isUTF8 is utf8.Valid on all threads.
func isUTF8(data []byte, threads int) bool {
	const span = 2 * blockBytes
	runeStart := func(pos int) int {
		for pos > 0 && pos < len(data) && !utf8.RuneStart(data[pos]) {
			pos++
		}
		return min(pos, len(data))
	}
	valid := make([]bool, len(data)/span+1)
	parallel.For(threads, len(valid), func(i int) { valid[i] = utf8.Valid(data[runeStart(i*span):runeStart((i+1)*span)]) })
	return !slices.Contains(valid, false)
}

package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podium/kernels/memory"
	"podium/kernels/parallel"
)

const (
	// Past its first 64 MiB, an archive may unpack to 500 times its size. Tables of mostly zeros stay well below that.
	freelyUnpackedBytes = 64 << 20
	maxPackingRatio     = 500
	// Beyond trustedRatio no room is made in advance, since an archive's start may promise more than it holds.
	trustedRatio = 32

	// blockBytes is what is read at a time. The first block holds the sample, even if the longest cell ends it.
	blockBytes = sampleBytes + MaxCellBytes
)

// contentOf gives a file's bytes. A pipe can only be read from start to end, so it is taken into memory.
func contentOf(file *os.File) (content io.ReaderAt, size int64, err error) {
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	if info.Mode().IsRegular() {
		return file, info.Size(), nil
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxUnpackedBytes+1))
	return bytes.NewReader(data), int64(len(data)), err
}

// open tells the format from the first bytes.
func open(content io.ReaderAt, size int64, options Options) (source, error) {
	if startsWith(content, "PAR1") {
		return openParquet(content, size, options.Threads)
	}
	read, isParquet, err := unpack(content, size, options.Threads)
	if err != nil {
		return nil, err
	}
	if options.MaxMiB > 0 {
		read = read.limited(options.MaxMiB)
	}
	if isParquet {
		return openPackedParquet(read, options.Threads)
	}
	return openCSV(&feed{read: read, threads: options.Threads}, options)
}

// unpack undoes gzip, zip and UTF-16, and says whether what it finds inside is Parquet.
func unpack(content io.ReaderAt, size int64, threads int) (read blockReader, isParquet bool, err error) {
	packed := &watchedFile{content: content, size: size}
	var stream io.Reader = io.NewSectionReader(packed, 0, size)
	switch {
	case startsWith(content, "\x1f\x8b"):
		stream, err = gzip.NewReader(stream)
		err = damaged(err)
	case startsWith(content, "PK\x03\x04"):
		stream, err = openOnlyFile(packed)
	case size > MaxUnpackedBytes:
		err = CheckUnpacked(size, size)
	case !isUTF16(content):
		return plainReader(content, size, threads), false, nil
	}
	if err != nil {
		return nil, false, err
	}
	buffered := bufio.NewReader(stream)
	start, _ := buffered.Peek(4) // an error comes up again when the rest is read
	if stream = buffered; isUTF16(bytes.NewReader(start)) {
		stream = transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
	}
	return streamReader(stream, packed), string(start) == "PAR1", nil
}

func isUTF16(content io.ReaderAt) bool {
	return startsWith(content, "\xff\xfe") || startsWith(content, "\xfe\xff")
}

func startsWith(content io.ReaderAt, magic string) bool {
	start := make([]byte, len(magic))
	n, _ := content.ReadAt(start, 0) // an error comes up again when the file is read
	return string(start[:n]) == magic
}

func damaged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("it is damaged or cut short: %w", err)
}

// CheckUnpacked refuses content that is beyond the limits, by its size and the size that it was unpacked from.
func CheckUnpacked(unpacked, packed int64) error {
	switch {
	case unpacked > MaxUnpackedBytes:
		return fmt.Errorf("it holds more than %d GiB, which is the limit for all but plain Parquet files", MaxUnpackedBytes>>30)
	case unpacked > freelyUnpackedBytes && unpacked/maxPackingRatio > packed:
		return fmt.Errorf("it unpacks to more than %d times its size, which is the limit: unpack it first", maxPackingRatio)
	}
	return nil
}

// A blockReader appends the next part of a file's content to data, and says whether that was the last.
type blockReader func(data []byte) (_ []byte, last bool, err error)

func (read blockReader) limited(mebibytes int) blockReader {
	return func(data []byte) ([]byte, bool, error) {
		data, last, err := read(data)
		if len(data) > mebibytes<<20 {
			err = fmt.Errorf("it holds more than %d MiB, which is the limit", mebibytes)
		}
		return data, last, err
	}
}

// plainReader gives one block, which is all that a header needs, and then the rest on all threads.
func plainReader(content io.ReaderAt, size int64, threads int) blockReader {
	var offset int64
	return func(data []byte) ([]byte, bool, error) {
		length := size - offset
		if offset == 0 {
			length = min(length, blockBytes)
		}
		data = withRoom(data, len(data)+int(length)+1) // for a last line end
		part := data[len(data):][:length]
		errs := make([]error, (length+blockBytes-1)/blockBytes)
		parallel.For(threads, len(errs), func(block int) {
			start := block * blockBytes
			_, errs[block] = content.ReadAt(part[start:min(start+blockBytes, len(part))], offset+int64(start))
		})
		offset += length
		return data[:len(data)+len(part)], offset == size, cmp.Or(errs...)
	}
}

// A watchedFile counts the bytes that are read from it, which tells how far unpacking has come.
type watchedFile struct {
	content    io.ReaderAt
	size, used int64
}

func (w *watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := w.content.ReadAt(p, offset)
	w.used += int64(n)
	return n, err
}

// streamReader gives what a file unpacks to, a block at a time.
func streamReader(stream io.Reader, packed *watchedFile) blockReader {
	return func(data []byte) ([]byte, bool, error) {
		// Nothing is handed on to be parsed while the archive looks as if it will be refused.
		for first := true; first || int64(len(data))/maxPackingRatio > packed.used; first = false {
			if len(data) > 0 && cap(data)-len(data) < blockBytes+bytes.MinRead {
				likely := 1.1 * float64(len(data)) / float64(packed.used) * float64(packed.size)
				if likely > trustedRatio*float64(packed.size) {
					likely = 0
				}
				data = withRoom(data, max(int(min(likely, MaxUnpackedBytes)), 2*len(data))+2*blockBytes)
			}
			buffer := bytes.NewBuffer(withRoom(data, int(min(trustedRatio*packed.size, blockBytes))+bytes.MinRead))
			_, err := io.CopyN(buffer, stream, blockBytes)
			if data = buffer.Bytes(); errors.Is(err, io.EOF) {
				return data, true, nil
			}
			if err := cmp.Or(damaged(err), CheckUnpacked(int64(len(data)), packed.used)); err != nil {
				return nil, false, err
			}
		}
		return data, false, nil
	}
}

// withRoom returns data with at least a capacity. Unlike slices.Grow, it does not touch the memory that it adds.
func withRoom(data []byte, capacity int) []byte {
	if cap(data) >= capacity {
		return data
	}
	return append(memory.Make[byte](capacity)[:0], data...)
}

func openPackedParquet(read blockReader, threads int) (_ source, err error) {
	var data []byte
	for last := false; !last; {
		if data, last, err = read(data); err != nil {
			return nil, err
		}
	}
	return openParquet(bytes.NewReader(data), int64(len(data)), threads)
}

func openOnlyFile(packed *watchedFile) (io.Reader, error) {
	archive, err := zip.NewReader(packed, packed.size)
	if err != nil {
		return nil, damaged(err)
	}
	files := slices.DeleteFunc(slices.Clone(archive.File), func(f *zip.File) bool {
		return f.FileInfo().IsDir() || strings.HasPrefix(path.Base(f.Name), ".")
	})
	switch {
	case slices.ContainsFunc(files, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" || f.Name == "content.xml" }):
		return nil, errors.New("it is a spreadsheet: save the sheet as CSV")
	case len(files) != 1:
		return nil, fmt.Errorf("the archive holds %d files, not one: unpack it and choose a table", len(files))
	}
	if err := CheckUnpacked(int64(min(files[0].UncompressedSize64, MaxUnpackedBytes+1)), packed.size); err != nil {
		return nil, err
	}
	return files[0].Open()
}

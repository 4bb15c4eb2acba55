package table

import (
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

	"podium/kernels/parallel"
)

const (
	// Past its first 64 MiB, an archive may unpack to 500 times its size. Tables of mostly zeros stay well below that.
	freelyUnpackedBytes = 64 << 20
	maxPackingRatio     = 500
	// usualRatio sizes the buffer to unpack into, since an archive may overstate what it holds.
	usualRatio = 5

	readBlockBytes = 4 << 20
)

// open tells the format from the first bytes.
func open(file *os.File, threads int) (source, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() { // a pipe can only be read from start to end
		data, err := readAll(file, 0, func(size int64) error { return checkUnpacked(size, size) })
		if err != nil {
			return nil, err
		}
		return openContent(bytes.NewReader(data), int64(len(data)), threads)
	}
	return openContent(file, info.Size(), threads)
}

func openContent(content io.ReaderAt, size int64, threads int) (source, error) {
	var data []byte
	var err error
	switch {
	case startsWith(content, "PAR1"):
		return openParquet(content, size, threads)
	case startsWith(content, "\x1f\x8b"):
		data, err = gunzip(io.NewSectionReader(content, 0, size))
	case startsWith(content, "PK\x03\x04"):
		data, err = unzip(content, size)
	default:
		data, err = readInParallel(content, size, threads)
	}
	if err != nil {
		return nil, err
	}
	if unpacked := bytes.NewReader(data); startsWith(unpacked, "PAR1") {
		return openParquet(unpacked, unpacked.Size(), threads)
	}
	return openCSV(data, threads)
}

func startsWith(content io.ReaderAt, magic string) bool {
	start := make([]byte, len(magic))
	n, _ := content.ReadAt(start, 0) // an error comes up again when the file is read
	return string(start[:n]) == magic
}

func checkUnpacked(unpacked, packed int64) error {
	switch {
	case unpacked > MaxUnpackedBytes:
		return fmt.Errorf("it holds more than %d GiB, which is the limit for all but plain Parquet files", MaxUnpackedBytes>>30)
	case unpacked > freelyUnpackedBytes && unpacked/maxPackingRatio > packed:
		return fmt.Errorf("it unpacks to more than %d times its size, which is the limit: unpack it first", maxPackingRatio)
	}
	return nil
}

func readInParallel(content io.ReaderAt, size int64, threads int) ([]byte, error) {
	if err := checkUnpacked(size, size); err != nil {
		return nil, err
	}
	data := make([]byte, size, size+1) // room for a last line end
	errs := make([]error, (size+readBlockBytes-1)/readBlockBytes)
	parallel.For(threads, len(errs), func(block int) {
		start := block * readBlockBytes
		_, errs[block] = content.ReadAt(data[start:min(start+readBlockBytes, len(data))], int64(start))
	})
	return data, cmp.Or(errs...)
}

// readAll reads to the end, asking check about the size so far after each block.
func readAll(reader io.Reader, expected int64, check func(size int64) error) ([]byte, error) {
	data := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	for {
		_, err := io.CopyN(data, reader, readBlockBytes)
		if errors.Is(err, io.EOF) {
			return data.Bytes(), nil
		}
		if err != nil {
			return nil, fmt.Errorf("it is damaged or cut short: %w", err)
		}
		if err := check(int64(data.Len())); err != nil {
			return nil, err
		}
	}
}

func gunzip(packed *io.SectionReader) ([]byte, error) {
	reader, err := gzip.NewReader(packed)
	if err != nil {
		return nil, fmt.Errorf("it is damaged or cut short: %w", err)
	}
	return readAll(reader, min(usualRatio*packed.Size(), MaxUnpackedBytes), func(size int64) error {
		used, err := packed.Seek(0, io.SeekCurrent)
		return cmp.Or(err, checkUnpacked(size, used))
	})
}

func unzip(content io.ReaderAt, size int64) ([]byte, error) {
	archive, err := zip.NewReader(content, size)
	if err != nil {
		return nil, fmt.Errorf("it is damaged or cut short: %w", err)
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
	// The reader fails on anything beyond the declared size, so checking that is enough.
	declared := int64(min(files[0].UncompressedSize64, MaxUnpackedBytes+1))
	if err := checkUnpacked(declared, size); err != nil {
		return nil, err
	}
	reader, err := files[0].Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return readAll(reader, min(declared, usualRatio*size), func(int64) error { return nil })
}

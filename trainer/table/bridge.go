package table

import (
	"bytes"
	"io"
)

// What baskets.go calls until it uses readText.

const readBlockBytes = blockBytes

var checkUnpacked = CheckUnpacked

func gunzip(packed *io.SectionReader) ([]byte, error) { return io.ReadAll(packed) }

func unzip(content io.ReaderAt, size int64) ([]byte, error) {
	return gunzip(io.NewSectionReader(content, 0, size))
}

func (f *csvFile) setText(data []byte) (err error) {
	whole := &feed{threads: f.threads}
	if whole.read, _, err = unpack(bytes.NewReader(data), int64(len(data)), f.threads); err != nil {
		return err
	}
	for err = whole.start(); err == nil && !whole.done; {
		err = whole.more()
	}
	f.text = string(bytes.TrimPrefix([]byte(whole.text()), []byte("\uFEFF")))
	return err
}

package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"

	"podium/kernels/parallel"
)

// parquetFile reads page by page into the final columns, so it needs little memory beyond them.
type parquetFile struct {
	file    *parquet.File
	columns []*parquet.Column
	notices []string
	threads int
}

func openParquet(content io.ReaderAt, size int64, threads int) (_ source, err error) {
	defer reportDamage(&err)
	file, err := parquet.OpenFile(content, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	f := &parquetFile{file: file, threads: threads}
	for _, column := range file.Root().Columns() {
		if column.Leaf() && !column.Repeated() {
			f.columns = append(f.columns, column)
		} else {
			f.notices = append(f.notices, fmt.Sprintf("column %s holds lists or records, and is left out", quote(column.Name())))
		}
	}
	return f, nil
}

// reportDamage words the library's errors, and the panics that it raises on some damaged files.
func reportDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
	if *err != nil {
		*err = fmt.Errorf("it is damaged or cut short, or is Parquet of a kind that cannot be read: %w", *err)
	}
}

func (f *parquetFile) header() []string {
	names := make([]string, len(f.columns))
	for i, column := range f.columns {
		names[i] = column.Name()
	}
	return names
}

func (f *parquetFile) conventions() conventions {
	return conventions{place: func(row int) string { return fmt.Sprintf("row %d", row+1) }}
}

func (f *parquetFile) decode([]Kind) (*Table, error) {
	if err := checkShape(f.file.NumRows(), len(f.columns)); err != nil {
		return nil, err
	}
	t := &Table{Columns: make([]*Column, len(f.columns)), Rows: int(f.file.NumRows()), Notices: f.notices}
	errs := make([]error, len(f.columns))
	parallel.For(f.threads, len(errs), func(i int) {
		defer reportDamage(&errs[i])
		t.Columns[i], errs[i] = f.decodeColumn(f.columns[i])
	})
	return t, cmp.Or(errs...)
}

// A pageDecoder appends the values of a page that has neither nulls nor a dictionary.
type pageDecoder[T any] func(values []T, page parquet.Page) []T

// readPages gathers a column from all row groups.
func readPages[T any](file *parquet.File, column *parquet.Column, null T, decode pageDecoder[T]) ([]T, error) {
	values := make([]T, 0, file.NumRows())
	for _, group := range file.RowGroups() {
		var err error
		if values, err = appendChunk(values, group.ColumnChunks()[column.Index()], null, decode); err != nil {
			return nil, err
		}
	}
	if int64(len(values)) != file.NumRows() {
		return nil, fmt.Errorf("column %s has %d of %d rows", quote(column.Name()), len(values), file.NumRows())
	}
	return values, nil
}

func appendChunk[T any](values []T, chunk parquet.ColumnChunk, null T, decode pageDecoder[T]) ([]T, error) {
	pages := chunk.Pages()
	defer pages.Close()
	var known []T
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if err != nil {
			return nil, err
		}
		start := len(values)
		switch dictionary := page.Dictionary(); {
		case page.NumNulls() == page.NumValues():
		case dictionary == nil:
			values = decode(values, page)
		default:
			if known == nil {
				known = decode(nil, dictionary.Page())
			}
			indexes := page.Data()
			for _, index := range indexes.Int32() {
				values = append(values, known[index])
			}
		}
		if page.NumNulls() > 0 {
			values = insertNulls(values, start, int(page.NumValues()), page.DefinitionLevels(), null)
		}
		parquet.Release(page)
	}
}

// insertNulls spreads the values from start on over a page's rows, from the last back so that it works in place.
func insertNulls[T any](values []T, start, rows int, defined []byte, null T) []T {
	next := len(values)
	values = values[:start+rows]
	for row := rows - 1; row >= 0; row-- {
		if next == start || defined[row] == 0 {
			values[start+row] = null
		} else {
			next--
			values[start+row] = values[next]
		}
	}
	return values
}

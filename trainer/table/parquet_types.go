package table

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// decodeColumn keeps numbers and dates as they are. All else becomes the text that a CSV file would hold, and is understood like it.
func (f *parquetFile) decodeColumn(column *parquet.Column) (*Column, error) {
	var logical format.LogicalTypeValue
	if declared := column.Type().LogicalType(); declared != nil {
		logical = declared.Value
	}
	switch logical := logical.(type) {
	case *format.NullType:
		return &Column{Kind: Numeric, Float64: slices.Repeat([]float64{math.NaN()}, int(f.file.NumRows()))}, nil
	case *format.DateType:
		return f.numbers(column, Date, eachInteger(func(days int64) float64 { return float64(days * SecondsPerDay) }))
	case *format.TimestampType:
		unit := int64(logical.Unit.Value.Duration())
		perSecond := int64(time.Second) / unit
		return f.numbers(column, Date, eachInteger(func(ticks int64) float64 {
			return unixSeconds(time.Unix(ticks/perSecond, ticks%perSecond*unit))
		}))
	case *format.TimeType:
		return f.texts(column, eachInteger(func(ticks int64) string {
			return time.Time{}.Add(time.Duration(ticks) * logical.Unit.Value.Duration()).Format("15:04:05.999999999")
		}))
	case *format.DecimalType:
		return f.texts(column, decimals(column.Type().Kind(), logical.Scale))
	case *format.UUIDType:
		return f.texts(column, eachBytes(func(b []byte) string { return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]) }))
	case *format.IntType:
		return f.integers(column, logical.IsSigned)
	}
	return f.decodePhysical(column)
}

func (f *parquetFile) decodePhysical(column *parquet.Column) (*Column, error) {
	switch column.Type().Kind() {
	case parquet.Float:
		values, err := readPages(f.file, column, float32(math.NaN()), func(values []float32, page parquet.Page) []float32 {
			data := page.Data()
			return append(values, data.Float()...)
		})
		return &Column{Kind: Numeric, Float32: values}, err
	case parquet.Double:
		return f.numbers(column, Numeric, func(values []float64, page parquet.Page) []float64 {
			data := page.Data()
			return append(values, data.Double()...)
		})
	case parquet.Int32, parquet.Int64:
		return f.integers(column, true)
	case parquet.Int96:
		return f.numbers(column, Date, sparkTimestamps)
	case parquet.Boolean:
		return f.texts(column, booleans)
	case parquet.ByteArray:
		return f.texts(column, eachBytes(func(b []byte) string { return strings.ToValidUTF8(string(b), "\uFFFD") }))
	}
	if column.Type().Length() == 2 {
		return nil, fmt.Errorf("column %s holds 16-bit floats: save it as float32", quote(column.Name()))
	}
	return f.texts(column, eachBytes(hex.EncodeToString))
}

func (f *parquetFile) numbers(column *parquet.Column, kind Kind, decode pageDecoder[float64]) (*Column, error) {
	values, err := readPages(f.file, column, math.NaN(), decode)
	return &Column{Kind: kind, Float64: values}, err
}

// integers are read again as text if a float64 might not hold one of them.
func (f *parquetFile) integers(column *parquet.Column, signed bool) (*Column, error) {
	const exactLimit = 1 << 53
	mask, exact := int64(-1), true
	if !signed && column.Type().Kind() == parquet.Int32 {
		mask = math.MaxUint32
	}
	c, err := f.numbers(column, Numeric, eachInteger(func(value int64) float64 {
		value &= mask
		exact = exact && value <= exactLimit && value >= -exactLimit && (signed || value >= 0)
		return float64(value)
	}))
	if exact || err != nil {
		return c, err
	}
	return f.texts(column, eachInteger(func(value int64) string {
		if signed {
			return strconv.FormatInt(value, 10)
		}
		return strconv.FormatUint(uint64(value), 10)
	}))
}

// texts numbers the levels as the rows meet them, whatever order and unused entries the file's dictionaries have.
func (f *parquetFile) texts(column *parquet.Column, decode pageDecoder[string]) (*Column, error) {
	var seen dictionary
	var cells []string
	codes, err := readPages(f.file, column, -1, func(codes []int32, page parquet.Page) []int32 {
		cells = decode(cells[:0], page)
		for _, cell := range cells {
			codes = append(codes, seen.code(cell))
		}
		return codes
	})
	c, recode := &Column{Codes: codes}, slices.Repeat([]int32{-1}, len(seen.levels))
	for row, code := range codes {
		if code < 0 {
			continue
		}
		if recode[code] < 0 {
			recode[code], c.Levels = int32(len(c.Levels)), append(c.Levels, seen.levels[code])
		}
		codes[row] = recode[code]
	}
	return c, err
}

func eachInteger[T any](convert func(int64) T) pageDecoder[T] {
	return func(values []T, page parquet.Page) []T {
		data := page.Data()
		if page.Type().Kind() == parquet.Int32 {
			for _, value := range data.Int32() {
				values = append(values, convert(int64(value)))
			}
			return values
		}
		for _, value := range data.Int64() {
			values = append(values, convert(value))
		}
		return values
	}
}

func eachBytes(convert func([]byte) string) pageDecoder[string] {
	return func(values []string, page parquet.Page) []string {
		data := page.Data()
		if page.Type().Kind() == parquet.FixedLenByteArray {
			for value := range slices.Chunk(data.FixedLenByteArray()) {
				values = append(values, convert(value))
			}
			return values
		}
		bytes, offsets := data.ByteArray()
		for i := 1; i < len(offsets); i++ {
			values = append(values, convert(bytes[offsets[i-1]:offsets[i]]))
		}
		return values
	}
}

func booleans(values []string, page parquet.Page) []string {
	data := page.Data()
	packed := data.Boolean()
	for i := range page.NumValues() - page.NumNulls() {
		values = append(values, [2]string{"False", "True"}[packed[i/8]>>(i%8)&1])
	}
	return values
}

// sparkTimestamps are nanoseconds of the day, and a Julian day.
func sparkTimestamps(values []float64, page parquet.Page) []float64 {
	const julianDayOf1970 = 2440588
	data := page.Data()
	for _, value := range data.Int96() {
		values = append(values, unixSeconds(time.Unix((int64(value[2])-julianDayOf1970)*SecondsPerDay, value.Int64())))
	}
	return values
}

// decimals are whole numbers, in big-endian two's complement if they are bytes, with the point moved left by scale.
func decimals(physical parquet.Kind, scale int32) pageDecoder[string] {
	const longestScale = 76
	scale = min(scale, longestScale)
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	spell := func(digits *big.Int) string { return new(big.Rat).SetFrac(digits, divisor).FloatString(int(scale)) }
	if physical == parquet.Int32 || physical == parquet.Int64 {
		return eachInteger(func(value int64) string { return spell(big.NewInt(value)) })
	}
	return eachBytes(func(b []byte) string {
		digits := new(big.Int).SetBytes(b)
		if b[0] >= 0x80 {
			digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
		return spell(digits)
	})
}

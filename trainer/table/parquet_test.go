package table

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

type parquetRow struct {
	Single *float32 `parquet:"single"`
	Double float64  `parquet:"double,dict"`
	Count  *uint32  `parquet:"count"`
	ID     int64    `parquet:"id"`
	Flag   *bool    `parquet:"flag"`
	City   *string  `parquet:"city,dict"`
	Day    int32    `parquet:"day,date"`
	Moment int64    `parquet:"moment,timestamp(millisecond)"`
	Price  int64    `parquet:"price,decimal(2:10)"`
	Tags   []string `parquet:"tags,list"`
}

func parquetExample() string {
	var content strings.Builder
	must(0, parquet.Write(&content, []parquetRow{
		{new(float32(0.1)), 1, new(uint32(4e9)), 1234567890123456789, new(true), new("Oslo "), 19724, 1704164645678, -125, nil},
		{nil, math.Inf(1), nil, 1234567890123456788, nil, nil, 0, -500, 0, []string{"a"}},
		{new(float32(2)), 1, new(uint32(1)), 5, new(false), new("Bern"), -1, 0, 10050, nil},
	}, parquet.MaxRowsPerRowGroup(2)))
	return content.String()
}

func TestParquetReadsAsTheSameCSVDoes(t *testing.T) {
	const csv = `single,double,count,id,flag,city,day,moment,price
0.1,1.0,4000000000,1234567890123456789,true,Oslo,2024-01-02,2024-01-02 03:04:05.678,-1.25
,inf,,1234567890123456788,,,1970-01-01,1969-12-31 23:59:59.5,0
2.0,1.0,1,5,FALSE,Bern,1969-12-31,1970-01-01,100.50
`
	for _, options := range []Options{{}, {Kinds: map[string]Kind{"single": Categorical, "count": Categorical, "day": DateDayFirst}, Verbatim: []string{"id"}}} {
		want := show(mustRead(t, csv, options))
		for _, content := range []string{parquetExample(), zipped(parquetExample(), "t.parquet")} {
			if got := show(mustRead(t, content, options)); got != want {
				t.Errorf("got\n%swant\n%s", got, want)
			}
		}
	}
	table := mustRead(t, parquetExample(), Options{})
	checkNotice(t, table, `column "tags" holds lists or records`)
	if single := table.Column("single"); single.Float64 != nil || single.Float32[0] != 0.1 || !slices.Equal(table.Column("city").Codes, []int32{0, -1, 1}) {
		t.Errorf("got %+v and %+v", single, table.Column("city"))
	}
}

func TestDamagedParquetNeverCrashes(t *testing.T) {
	content, refused := []byte(parquetExample()), 0
	for i := 4; i < len(content)-8; i += 7 {
		damaged := slices.Clone(content)
		damaged[i] ^= 0x55
		if _, err := Read(save(t, string(damaged)), Options{}); err != nil {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

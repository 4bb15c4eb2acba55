package table

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// withColumn makes a file whose column x has the cells between the bars.
func withColumn(cells string) string {
	content := "row,x\n"
	for row, cell := range strings.Split(cells, "|") {
		content += fmt.Sprintf("%d,\"%s\"\n", row, cell)
	}
	return content
}

func TestKinds(t *testing.T) {
	for _, c := range []struct {
		cells        string
		wanted       Kind
		want, notice string
	}{
		{"1|inf|-Infinity|NaN|?|None|-", "", "numeric 1|+Inf|-Inf||||", ""},
		{"1,234.5|(2)|3-|−4|$5|81%|１２|1 000", "", "numeric 1234.5|-2|-3|-4|5|0.81|12|1000", ""},
		{"1,234|5,678", "", "numeric 1234|5678", `"1,234" (line 2), which is read as 1234; if 1.234 was meant`},
		{"1|2|oops|4", "", "numeric 1|2||4", `in column "x", "oops" (line 4) is not a number`},
		{"0|1|2|3+|0|1|2|3+|0|1", "", "categorical 0|1|2|3+|0|1|2|3+|0|1", `categorical because "3+" (line 5) is not a number, nor are 1 more`},
		{"007|12", "", "categorical 007|12", `"007" (line 2) keep every digit`},
		{"1234567890123456789|1234567890123456788", "", "categorical 1234567890123456789|1234567890123456788", "keep every digit"},
		{"1700000000000000000|01", "", "numeric 1700000000000000000|1", ""},
		{"0002_01|0x1p2|1_000", "", "categorical 0002_01|0x1p2|1_000", ""},
		{"TRUE|true|False|NA| None", "", "categorical True|True|False||None", ""},
		{"Oslo|oslo|Bern", "", "categorical Oslo|oslo|Bern", `both "Oslo" and "oslo"`},
		{"|NA", "", "numeric |", ""},
		{"2024-01-31|2024-02-01T10:30:00.5+01:00|2024-2-3 7:05 pm", "", "date 2024-01-31|2024-02-01 09:30:00.5|2024-02-03 19:05:00", ""},
		{"31 Jan 2024|1 FEB 2024", "", "date 2024-01-31|2024-02-01", ""},
		{"01/02/2024|13/02/2024", "", "date 2024-02-01|2024-02-13", ""},
		{"1/2/24|2/13/24", "", "date 2024-01-02|2024-02-13", ""},
		{"2024-01-01|2024-01-02|soon", "", "date 2024-01-01|2024-01-02|", `"soon" (line 4) is not a date`},
		{"01/02/2024|03/04/2024", "", "categorical 01/02/2024|03/04/2024", "none shows whether the day or the month is first"},
		{"13/01/2024|01/13/2024|01/01/2024", "", "categorical 13/01/2024|01/13/2024|01/01/2024", `the month first in "01/13/2024" (line 3)`},
		{"01/02/2024", DateDayFirst, "date 2024-02-01", ""},
		{"01/02/2024", DateMonthFirst, "date 2024-01-02", ""},
		{"2024-01-02", DateDayFirst, "date 2024-01-02", ""},
		{"01/13/2024", DateDayFirst, "date 2024-01-13", "is read as date_month_first"},
		{"007|8", Numeric, "numeric 7|8", ""},
		{"1.0|-2.00|1|1.5|10|1,000", Categorical, "categorical 1|-2|1|1.5|10|1,000", ""},
	} {
		t.Run(c.cells, func(t *testing.T) {
			table := mustRead(t, withColumn(c.cells), Options{Kinds: map[string]Kind{"x": c.wanted}})
			if got := showCells(table.Column("x")); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			checkNotice(t, table, c.notice)
		})
	}
}

func TestPointsAmongSemicolonsAreReported(t *testing.T) {
	table := mustRead(t, "a;x\n1;733\n2;1.389\n", Options{})
	checkNotice(t, table, `"1.389" (line 3), which is read as 1389; if 1.389 was meant`)
	if table = mustRead(t, "a;x\n0.5;733\n2;1.389\n", Options{}); table.Column("x").Number(1) != 1.389 {
		t.Errorf("got\n%s", show(table))
	}
}

func TestAKindThatCannotBeHadIsRefused(t *testing.T) {
	for cells, wanted := range map[string]Kind{"red|green|1": Numeric, "red": Numeric, "45306|45307": Date, "01/02/2024": Date} {
		if _, err := Read(save(t, withColumn(cells)), Options{Kinds: map[string]Kind{"x": wanted}}); err == nil || !strings.Contains(err.Error(), "(line 2)") {
			t.Errorf("%s as %s: %v", cells, wanted, err)
		}
	}
}

func TestATestTableFollowsItsTrainTable(t *testing.T) {
	train := mustRead(t, "day,code,flag,note\n1/13/2024,A1,true,\n1/14/2024,7.0,false,\n1/15/2024,B2,true,\n", Options{})
	test := mustRead(t, "DAY,code,flag,note\n1/2/2024,7,TRUE,new\n", Options{Kinds: train.Kinds()})
	if got, want := show(test), "DAY date 2024-01-02\ncode categorical 7\nflag categorical True\nnote categorical new\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if flag := train.Column("flag"); flag.Levels[0] != "True" || flag.Spelling(0) != "true" || train.Column("code").Levels[1] != "7" {
		t.Errorf("train is\n%s", show(train))
	}
}

func TestTextIsToldFromCategories(t *testing.T) {
	for _, c := range []struct {
		pattern  string
		distinct int
		want     Kind
	}{
		{"Anna%d Smith", 100, Text},
		{"I would buy this %d more times at least", 60, Text},
		{"这个产品非常好用%d", 100, Text},
		{"New York %d", 10, Categorical},
		{"user_%d", 100, Categorical},
		{"PC %d", 100, Categorical},
	} {
		cells := make([]string, 100)
		for row := range cells {
			cells[row] = fmt.Sprintf(c.pattern, row%c.distinct)
		}
		if got := mustRead(t, withColumn(strings.Join(cells, "|")), Options{}).Column("x").Kind; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestProfile(t *testing.T) {
	s := Profile(mustRead(t, withColumn("1|3|3||inf|5"), Options{}).Column("x"))
	if s.Rows != 6 || s.Missing != 1 || s.Infinite != 1 || s.Distinct != 4 || *s.Min != 1 || *s.Mean != 3 || *s.Max != 5 || !slices.Equal(s.Histogram, []int{1, 0, 2, 0, 1}) {
		t.Errorf("got %+v", s)
	}
	if s = Profile(mustRead(t, withColumn("-1.7e308|1.7e308"), Options{}).Column("x")); *s.Mean != 0 || s.Histogram[0] != 1 {
		t.Errorf("got %+v", s)
	}
	s = Profile(mustRead(t, withColumn("no|yes|YES|"), Options{}).Column("x"))
	if s.Missing != 1 || s.Mean != nil || !slices.Equal(s.Top, []ValueCount{{"yes", 2}, {"no", 1}}) {
		t.Errorf("got %+v", s)
	}
}

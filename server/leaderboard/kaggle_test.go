package leaderboard

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"podium/store"
)

const sentRows = "ref,fileName,date,description,status,publicScore,privateScore\r\n" +
	"4,b.csv,2026-09-09 10:00:00,,SubmissionStatus.PENDING,,\r\n" +
	"3,b.csv,2026-09-08 10:00:00,oops,SubmissionStatus.ERROR,,\r\n" +
	"2,a.csv,2026-09-07 09:06:04.067000,\"deep, \"\"slow\"\"\",SubmissionStatus.COMPLETE,0.81,0.8\r\n"

func TestKagglesListIsReadAsEachClientAndShellSavesIt(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sentRows)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain":       sentRows,
		"stray lines": "Warning: Looks like you're using an outdated \"API\" Version, please consider updating\nUsing competition: shop\n" + sentRows,
		"PowerShell":  wide,
		"Windows":     strings.ReplaceAll(sentRows, "\n", "\r\n"),
		"a spreadsheet": "My entries;;;;;\nFILENAME;DATE;DESCRIPTION;STATUS;PUBLICSCORE;PRIVATESCORE\nb.csv;29.09.2026 10:00;;pending;;\n;;;;;\n" +
			"b.csv;08.09.2026 10:00;oops;error;;\na.csv;07.09.2026 09:06:04;\"deep, \"\"slow\"\"\";complete;0,81;0,8\n",
		"older": "fileName,date,description,status,publicScore,privateScore\nb.csv,2026-09-09 10:00:00,,pending,None,None\n" +
			"b.csv,2026-09-08 10:00:00,oops,error,None,None\na.csv,2026-09-07 09:06:04,\"deep, \"\"slow\"\"\",complete,0.81,0.8\n",
	} {
		sent, failed, err := ReadSent(strings.NewReader(text))
		if err != nil || failed != 1 || len(sent) != 2 {
			t.Fatalf("%s: %d rows, %d failed, %v", name, len(sent), failed, err)
		}
		if last := sent[1]; sent[0].Public != nil || *last.Public != 0.81 || *last.Private != 0.8 || last.Description != `deep, "slow"` || last.Date.Second() != 4 {
			t.Errorf("%s: %+v", name, sent)
		}
	}
	if sent, _, err := ReadSent(strings.NewReader("No submissions found\n")); err != nil || len(sent) > 0 {
		t.Errorf("an empty list gave %v, %v", sent, err)
	}
	for want, text := range map[string]string{
		"--csv":                                 "fileName  date  publicScore\n",
		`"high" (line 5) is not a number`:       sentRows + "1,c.csv,2026-09-01 10:00:00,,complete,high,\r\n",
		"if 1.234 was meant":                    "fileName;date;publicScore\na.csv;2026-09-01 10:00:00;1.234\n",
		"whether the day or the month is first": "fileName,date,publicScore\na.csv,1/9/2026 10:00,0.5\n",
	} {
		if _, _, err := ReadSent(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNamesakesAreMatchedByTimeAndOnlyOnce(t *testing.T) {
	day := func(day int) time.Time { return time.Date(2026, 9, day, 0, 0, 0, 0, time.UTC) }
	var all []*store.Submission
	for _, made := range []int{2, 4, 6} {
		all = append(all, &store.Submission{Name: "sub.csv", CreatedAt: day(made)})
	}
	row := func(name string, date int) Sent {
		return Sent{Name: name, Date: day(date), Scores: store.Scores{Public: new(float64(date))}}
	}
	sent := []Sent{row("sub.csv", 3), row("sub.csv", 5), row("other.csv", 1), row("other.csv", 1)}
	edited, merged := Merge(all, sent)
	if merged.Matched != 2 || merged.Added != 1 || len(merged.Notices) != 1 || *all[0].Reported.Public != 3 || *all[1].Reported.Public != 5 || all[2].SubmittedAt != nil {
		t.Fatalf("got %+v", merged)
	}
	sent[0].Scores = store.Scores{Private: new(9.0)}
	if _, again := Merge(append(all, edited[2]), sent[:3]); again.Known != 3 || again.Matched+again.Added+len(again.Notices) > 0 {
		t.Errorf("the second import gave %+v", again)
	}
	if first := all[0].Reported; *first.Public != 3 || *first.Private != 9 {
		t.Errorf("the scores became %v and %v", *first.Public, *first.Private)
	}
}

func TestRanksAndMedals(t *testing.T) {
	rmse := lookup(t, "rmse")
	board := func(teams int, preamble string) store.Leaderboard {
		text := []string{preamble + "Rank,TeamId,TeamName,LastSubmissionDate,Score,SubmissionCount,TeamMemberUserNames", "0,0,benchmark,,0.5,1,"}
		for team := 1; team <= teams; team++ {
			text = append(text, fmt.Sprintf(`%d,%[1]d,team,,%[1]d,1,"a,b"`, team))
		}
		if _, err := ReadLeaderboard(strings.NewReader(strings.Join(text, "\n")), lookup(t, "auc")); err == nil {
			t.Error("a leaderboard in the wrong direction was taken")
		}
		read, err := ReadLeaderboard(strings.NewReader(strings.Join(text, "\n")), rmse)
		if err != nil {
			t.Fatal(err)
		}
		return *read
	}
	for teams, lastRanks := range map[int][3]int{50: {5, 10, 20}, 200: {10, 40, 80}, 500: {11, 50, 100}, 5000: {20, 250, 500}} {
		whole, medals := board(teams, "\ufeff"), []string{"gold", "silver", "bronze", ""}
		for i, last := range lastRanks {
			if at, past := *Stand(whole, float64(last), rmse), *Stand(whole, float64(last)+0.5, rmse); at != (Standing{last, medals[i]}) || past != (Standing{last + 1, medals[i+1]}) {
				t.Errorf("of %d teams: %+v, then %+v", teams, at, past)
			}
		}
	}
	if top := board(20, "Next Page Token = abc\n"); *Stand(top, 1, rmse) != (Standing{Rank: 1}) || Stand(top, 21, rmse) != nil {
		t.Error("a first page gave a medal, or a rank below its end")
	}
	if tied := Stand(store.Leaderboard{Scores: []float64{1, 2, 2, 2, 3}}, 2, rmse); tied.Rank != 4 {
		t.Errorf("a tie gave %+v", tied)
	}
}

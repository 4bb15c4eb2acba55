// Package leaderboard reads Kaggle's exports, and works out which submissions to trust.
package leaderboard

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"podium/store"
	"podium/trainer/metric"
	"podium/trainer/table"
)

const maxExportMiB = 32

// An export is a table that Kaggle's client printed, perhaps after some lines of its own.
type export struct{ *table.Table }

func readExport(content io.Reader, options table.Options) (export, error) {
	raw, err := io.ReadAll(io.LimitReader(content, maxExportMiB<<20+1))
	if err != nil {
		return export{}, err
	}
	if len(raw) > maxExportMiB<<20 {
		return export{}, fmt.Errorf("it holds more than %d MiB, which is the limit", maxExportMiB)
	}
	options.Strict, options.MaxMiB = true, maxExportMiB
	t, err := table.Parse(raw, options)
	switch noHeader := errors.Is(err, table.ErrNoHeader); {
	case errors.Is(err, table.ErrNoRows), noHeader && saysEmpty(raw):
		return export{&table.Table{}}, nil
	case noHeader:
		return export{}, fmt.Errorf("%w; save what Kaggle's client prints with --csv", err)
	case err != nil:
		return export{}, err
	}
	for _, name := range options.Needed {
		if t.Column(name) == nil {
			return export{}, fmt.Errorf("it lacks the column %q", name)
		}
	}
	return export{t}, nil
}

// saysEmpty knows what the client prints in place of a table without rows, also as PowerShell saves it, in UTF-16.
func saysEmpty(raw []byte) bool {
	text := bytes.ReplaceAll(raw, []byte{0}, nil)
	return bytes.Contains(text, []byte("No submissions found")) || bytes.Contains(text, []byte("No results found"))
}

func (e export) text(row int, name string) string {
	if column := e.Column(name); column != nil {
		return strings.TrimSpace(column.String(row))
	}
	return ""
}

// score returns nil for a cell that holds none.
func (e export) score(row int, name string) (*float64, error) {
	column := e.Column(name)
	if column == nil || column.Missing(row) {
		return nil, nil
	}
	if math.IsInf(column.Number(row), 0) {
		return nil, fmt.Errorf("row %d has an infinite score", row+1)
	}
	return new(column.Number(row)), nil
}

// A Sent is one row of Kaggle's list of a team's submissions.
type Sent struct {
	Name, Description string
	Date              time.Time
	store.Scores
}

// ReadSent reads the output of "kaggle competitions submissions --csv". It counts and leaves out the rows that Kaggle refused.
func ReadSent(content io.Reader) (sent []Sent, failed int, err error) {
	e, err := readExport(content, table.Options{
		Needed:   []string{"fileName", "date", "publicScore"},
		Verbatim: []string{"fileName", "description", "status"},
		Kinds:    map[string]table.Kind{"date": table.Date, "publicScore": table.Numeric, "privateScore": table.Numeric},
	})
	if err != nil {
		return nil, 0, err
	}
	for row := range e.Rows {
		if strings.HasSuffix(strings.ToLower(e.text(row, "status")), "error") {
			failed++
			continue
		}
		one, dates := Sent{Name: e.text(row, "fileName"), Description: e.text(row, "description")}, e.Column("date")
		if one.Name == "" || dates.Missing(row) {
			return nil, 0, fmt.Errorf("row %d lacks its file name or its date", row+1)
		}
		one.Date = time.UnixMicro(int64(math.Round(dates.Number(row) * 1e6))).UTC()
		var publicErr, privateErr error
		one.Public, publicErr = e.score(row, "publicScore")
		one.Private, privateErr = e.score(row, "privateScore")
		if err := cmp.Or(publicErr, privateErr); err != nil {
			return nil, 0, err
		}
		sent = append(sent, one)
	}
	return sent, failed, nil
}

// ReadLeaderboard reads the output of "kaggle competitions leaderboard --show --csv", or the archive that --download saves.
func ReadLeaderboard(content io.Reader, m metric.Metric) (*store.Leaderboard, error) {
	e, err := readExport(content, table.Options{
		Needed: []string{"teamName", "score"},
		Kinds:  map[string]table.Kind{"score": table.Numeric, "rank": table.Categorical},
	})
	if err != nil {
		return nil, err
	}
	// A notice quotes each line above the header.
	board := &store.Leaderboard{Partial: slices.ContainsFunc(e.Notices, func(notice string) bool { return strings.Contains(notice, "Next Page Token") })}
	for row := range e.Rows {
		score, err := e.score(row, "score")
		if err != nil {
			return nil, err
		}
		if isBenchmark := e.text(row, "rank") == "0"; score != nil && !isBenchmark {
			board.Scores = append(board.Scores, *score)
		}
	}
	if len(board.Scores) == 0 {
		return nil, errors.New("it lists no team with a score")
	}
	if first, last := board.Scores[0], board.Scores[len(board.Scores)-1]; m.Better(last, first) {
		return nil, errors.New("by the competition's metric it lists the worst team first; correct the metric on the Data page")
	}
	return board, nil
}

// Package leaderboard reads Kaggle's exports, and works out which submissions to trust.
package leaderboard

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podium/store"
	"podium/trainer/metric"
)

const maxExportBytes = 32 << 20

// An export is a CSV table that Kaggle's client printed, perhaps after some lines of its own.
type export struct {
	preamble string
	columns  []string
	rows     [][]string
}

// readExport takes the first line that has all the needed columns, given in lower case, as the header.
func readExport(content io.Reader, needed ...string) (*export, error) {
	text, err := readText(content)
	if err != nil {
		return nil, err
	}
	start := 0
	for line := range bytes.Lines(text) {
		columns := strings.Split(strings.ToLower(strings.ReplaceAll(strings.TrimSpace(string(line)), `"`, "")), ",")
		if !slices.ContainsFunc(needed, func(name string) bool { return !slices.Contains(columns, name) }) {
			// On Windows the client's CRLF is written as CR CR LF.
			rows, err := csv.NewReader(bytes.NewReader(bytes.ReplaceAll(text[start:], []byte("\r\r\n"), []byte("\n")))).ReadAll()
			if err != nil {
				return nil, fmt.Errorf("counting from the header, %w", err)
			}
			return &export{preamble: string(text[:start]), columns: columns, rows: rows[1:]}, nil
		}
		start += len(line)
	}
	if bytes.Contains(text, []byte("No submissions found")) || bytes.Contains(text, []byte("No results found")) {
		return &export{}, nil
	}
	return nil, fmt.Errorf("no line names the columns %s with commas between; save what Kaggle's client prints with --csv", strings.Join(needed, ", "))
}

// readText returns a file, or the one in a zip archive, as UTF-8.
func readText(content io.Reader) ([]byte, error) {
	raw, err := readLimited(content)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(raw, []byte("PK\x03\x04")) {
		if raw, err = unzip(raw); err != nil {
			return nil, err
		}
	}
	// PowerShell saves a command's output as UTF-16.
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	return text, err
}

func readLimited(content io.Reader) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(content, maxExportBytes+1))
	if len(raw) > maxExportBytes {
		return nil, fmt.Errorf("it holds more than %d MiB, which is the limit", maxExportBytes>>20)
	}
	return raw, err
}

func unzip(raw []byte) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return nil, err
	}
	if len(archive.File) != 1 {
		return nil, fmt.Errorf("the archive holds %d files; unpack it and choose one", len(archive.File))
	}
	content, err := archive.File[0].Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return readLimited(content)
}

func (e *export) cell(row int, column string) string {
	if i := slices.Index(e.columns, column); i >= 0 && i < len(e.rows[row]) {
		return strings.TrimSpace(e.rows[row][i])
	}
	return ""
}

// score returns nil for a cell that holds none.
func (e *export) score(row int, column string) (*float64, error) {
	cell := e.cell(row, column)
	if cell == "" || cell == "None" {
		return nil, nil
	}
	score, err := strconv.ParseFloat(cell, 64)
	if err != nil || math.IsNaN(score) || math.IsInf(score, 0) {
		return nil, fmt.Errorf("row %d has %.40q for a score", row+1, cell)
	}
	return &score, nil
}

// A Sent is one row of Kaggle's list of a team's submissions.
type Sent struct {
	Name, Description string
	Date              time.Time
	store.Scores
}

// ReadSent reads the output of "kaggle competitions submissions --csv". It counts and leaves out the rows that Kaggle refused.
func ReadSent(content io.Reader) (sent []Sent, failed int, err error) {
	e, err := readExport(content, "filename", "date", "publicscore")
	if err != nil {
		return nil, 0, err
	}
	for row := range e.rows {
		if strings.HasSuffix(strings.ToLower(e.cell(row, "status")), "error") {
			failed++
			continue
		}
		one := Sent{Name: e.cell(row, "filename"), Description: e.cell(row, "description")}
		if one.Date, err = time.Parse(time.DateTime, e.cell(row, "date")); err != nil {
			return nil, 0, fmt.Errorf("row %d has the date %.40q, not one like 2026-09-07 09:06:04", row+1, e.cell(row, "date"))
		}
		var publicErr, privateErr error
		one.Public, publicErr = e.score(row, "publicscore")
		one.Private, privateErr = e.score(row, "privatescore")
		if err := cmp.Or(publicErr, privateErr); err != nil {
			return nil, 0, err
		}
		sent = append(sent, one)
	}
	return sent, failed, nil
}

// ReadLeaderboard reads the output of "kaggle competitions leaderboard --show --csv", or the archive that --download saves.
func ReadLeaderboard(content io.Reader, m metric.Metric) (*store.Leaderboard, error) {
	e, err := readExport(content, "teamname", "score")
	if err != nil {
		return nil, err
	}
	board := &store.Leaderboard{Partial: strings.Contains(e.preamble, "Next Page Token")}
	for row := range e.rows {
		score, err := e.score(row, "score")
		if err != nil {
			return nil, err
		}
		if isBenchmark := e.cell(row, "rank") == "0"; score != nil && !isBenchmark {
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

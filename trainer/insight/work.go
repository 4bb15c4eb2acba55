// Package insight shows where models fail and how they differ, with clusters, item sets, neighbours and spring maps.
package insight

import (
	"strconv"
	"strings"
	"time"

	"podium/kernels"
	"podium/trainer/features"
	"podium/trainer/neighbors"
	"podium/trainer/table"
)

// Work says where to work, and keeps the time.
type Work struct {
	neighbors.Options
	Seconds WorkSeconds
}

// WorkSeconds is wall time by phase. Read and Start are left for the caller that reads and starts.
type WorkSeconds struct {
	Read     float64 `json:"read"`
	Start    float64 `json:"start"`
	Prepare  float64 `json:"prepare" doc:"All that the host does around the algorithm."`
	Transfer float64 `json:"transfer"`
	Compute  float64 `json:"compute" doc:"The algorithm on the device, without transfer."`
	Total    float64 `json:"total"`
}

// A Timing says where some work was done, and how long it took.
type Timing struct {
	Device       string      `json:"device"`
	DeviceName   string      `json:"device_name"`
	DeviceReason string      `json:"device_reason,omitempty" hidden:"true"` // only commands give it here
	Seconds      WorkSeconds `json:"seconds"`
}

// Finish takes the time that has passed in all, and returns its phases.
func (w *Work) Finish(device kernels.Info, total time.Duration) Timing {
	s := w.Seconds
	s.Total, s.Prepare = total.Seconds(), max(0, total.Seconds()-s.Read-s.Start-s.Transfer-s.Compute)
	return Timing{Device: device.ID, DeviceName: device.Name, Seconds: s}
}

// record adds the time of an algorithm that has just ended.
func (w *Work) record(start time.Time, transfer time.Duration) {
	w.Seconds.Transfer += transfer.Seconds()
	w.Seconds.Compute += (time.Since(start) - transfer).Seconds()
}

// A Subject is the part of a table under study. Whatever goes with it, such as losses, follows the order of Rows.
type Subject struct {
	Table   *table.Table
	Columns []string
	Rows    []int32
	// ID names the column that names rows, if there is one.
	ID string
}

// sample keeps at most so many rows, and returns their places among the old ones.
func (s Subject) sample(most int) (_ Subject, places []int32) {
	places = neighbors.Sample(features.Sequence(len(s.Rows)), most)
	s.Rows = features.Pick(s.Rows, places)
	return s, places
}

func (s Subject) space(scaling string, threads int) (*neighbors.Space, error) {
	return neighbors.NewSpace(neighbors.Lesson{Table: s.Table, Columns: s.Columns, Rows: s.Rows}, scaling, threads)
}

// Name is a row's id, or else its number from 1.
func (s Subject) Name(row int32) string {
	if s.ID != "" {
		if ids := s.Table.Column(s.ID); ids != nil {
			return ids.String(int(row))
		}
	}
	return strconv.Itoa(int(row) + 1)
}

// excerpt shortens a cell for a page.
func excerpt(text string, most int) string {
	for i := range text {
		if most--; most < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// spell joins a row's cells in some columns.
func (s Subject) spell(columns []string, row int32) string {
	const length = 80
	var cells []string
	for _, column := range s.columns(columns) {
		cells = append(cells, column.String(int(row)))
	}
	return excerpt(strings.Join(cells, ", "), length)
}

func (s Subject) columns(names []string) (columns []*table.Column) {
	for _, name := range names {
		columns = append(columns, s.Table.Column(name))
	}
	return columns
}

// Package lab measures devices, and says which of them will finish some work first.
package lab

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"podium/kernels"
	"podium/kernels/devices"
)

// A Report holds one device's measurements.
type Report struct {
	Device     kernels.Info `json:"device"`
	MeasuredAt time.Time    `json:"measured_at"`
	Series     []Series     `json:"series"`
}

// A Series is one computation at several sizes.
type Series struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Unit  string `json:"unit" doc:"What a point's size counts."`
	// Points ascend in size.
	Points []Point `json:"points"`
}

// A Point is the shortest of several times.
type Point struct {
	Size         int     `json:"size"`
	Seconds      float64 `json:"seconds" doc:"With the data already on the device."`
	WithTransfer float64 `json:"with_transfer" doc:"Seconds from the host's memory and back to it."`
}

// Points returns the points of the series with a name, or nil.
func (r *Report) Points(name string) []Point {
	if i := slices.IndexFunc(r.Series, func(s Series) bool { return s.Name == name }); i >= 0 {
		return r.Series[i].Points
	}
	return nil
}

// reportPath is the same for devices of one model and thread count, so that equal machines share a report.
func reportPath(device kernels.Info) (string, error) {
	cache, err := os.UserCacheDir()
	if device.Kind == "gpu" {
		device.Threads = 0
	}
	key := sha256.Sum256(fmt.Append(nil, device.Name, device.Driver, device.Threads, devices.Version()))
	return filepath.Join(cache, "podium", fmt.Sprintf("device-%x.json", key[:8])), err
}

// Save keeps a report in the user's cache folder.
func (r *Report) Save() error {
	path, pathErr := reportPath(r.Device)
	content, err := json.Marshal(r)
	if err := errors.Join(pathErr, err); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

// Saved returns a device's last report, or nil if there is none that can be read.
func Saved(device kernels.Info) *Report {
	path, err := reportPath(device)
	if err != nil {
		return nil
	}
	var report Report
	if content, err := os.ReadFile(path); err != nil || json.Unmarshal(content, &report) != nil {
		return nil
	}
	report.Device = device
	return &report
}

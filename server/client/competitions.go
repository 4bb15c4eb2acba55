package client

import (
	"context"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"podium/server/api"
	"podium/server/setup"
)

// FindTables returns the files to import from a folder, or the path itself if it is a file, with their total size.
func FindTables(path string) (paths []string, size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.IsDir() {
		return []string{path}, info.Size(), nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, 0, err
	}
	for _, entry := range entries {
		file := filepath.Join(path, entry.Name())
		// Unlike the entry's own, this follows a link.
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && setup.IsTable(entry.Name()) {
			paths, size = append(paths, file), size+info.Size()
		}
	}
	if len(paths) == 0 {
		return nil, 0, fmt.Errorf("%s has no CSV, Parquet or zip file", path)
	}
	return paths, size, nil
}

// Import makes a competition from files and the upload's text fields. What it sends is also written to progress.
// Where the dashboard would keep a competition for correction, Import deletes it and returns the problem.
func (c *Client) Import(ctx context.Context, paths []string, fields map[string]string, progress io.Writer) (*api.CompetitionDetail, error) {
	var competition api.CompetitionDetail
	err := c.Upload(ctx, "/competitions", func(form *multipart.Writer) error {
		for name, value := range fields {
			if err := form.WriteField(name, value); err != nil {
				return err
			}
		}
		for _, path := range paths {
			if err := attach(form, path, progress); err != nil {
				return err
			}
		}
		return nil
	}, &competition)
	if err != nil || competition.Problem == "" {
		return &competition, err
	}
	if err := c.Call(ctx, http.MethodDelete, fmt.Sprintf("/competitions/%d", competition.ID), nil, nil); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%s (--target, --id, --task and --metric overrule what is inferred)", competition.Problem)
}

func attach(form *multipart.Writer, path string, progress io.Writer) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	part, err := form.CreateFormFile("files", filepath.Base(path))
	if err == nil {
		_, err = io.Copy(io.MultiWriter(part, progress), file)
	}
	return err
}

// CompetitionNamed finds a competition by its name.
func (c *Client) CompetitionNamed(ctx context.Context, name string) (*api.Competition, error) {
	var competitions []api.Competition
	if err := c.Call(ctx, http.MethodGet, "/competitions", nil, &competitions); err != nil {
		return nil, err
	}
	var names []string
	for _, competition := range competitions {
		if competition.Name == name {
			return &competition, nil
		}
		names = append(names, competition.Name)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("there is no competition named %q; make it with podium import", name)
	}
	return nil, fmt.Errorf("there is no competition named %q; the server has %q", name, names)
}

// QueueRuns queues a run, or a grid of them.
func (c *Client) QueueRuns(ctx context.Context, competition int64, request api.NewRuns) (runs []api.Run, err error) {
	err = c.Call(ctx, http.MethodPost, fmt.Sprintf("/competitions/%d/runs", competition), request, &runs)
	return runs, err
}

// Runs lists a competition's runs, newest first.
func (c *Client) Runs(ctx context.Context, competition int64) (runs []api.Run, err error) {
	err = c.Call(ctx, http.MethodGet, fmt.Sprintf("/competitions/%d/runs", competition), nil, &runs)
	return runs, err
}

// Run returns a run as soon as it has ended, or as it is after some patience.
func (c *Client) Run(ctx context.Context, id int64, patience time.Duration) (run *api.RunDetail, err error) {
	err = c.Call(ctx, http.MethodGet, fmt.Sprintf("/runs/%d?wait=%g", id, patience.Seconds()), nil, &run)
	return run, err
}

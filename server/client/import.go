package client

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"mime/multipart"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"podium/server/api"
	"podium/server/setup"
)

// FindTables returns the files to import from a folder, or the path itself if it is a file, with their total size.
// Folders within it are searched only for a train table that it lacks, since they often hold results.
func FindTables(path string) (paths []string, size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.IsDir() {
		return []string{path}, info.Size(), nil
	}
	if paths, size, err = tablesIn(path, 0); err == nil && !slices.ContainsFunc(uploadNames(paths), setup.SuggestsTrain) {
		const deepest = 2
		deeper, deeperSize, err := tablesIn(path, deepest)
		if err == nil && (len(paths) == 0 || slices.ContainsFunc(uploadNames(deeper), setup.SuggestsTrain)) {
			paths, size = deeper, deeperSize
		}
	}
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s has no CSV, Parquet or zip file", path)
	}
	return paths, size, err
}

// Skipped lists the files directly in a folder that FindTables passes over. Anything but a folder has none.
func Skipped(folder string) (names []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !entry.IsDir() && setup.IsSkipped(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func tablesIn(folder string, depth int) (paths []string, size int64, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() && (strings.Count(name, "/") >= depth || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if !setup.IsTable(entry.Name()) {
			return nil
		}
		// Unlike the entry's own, this follows a link.
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			paths, size = append(paths, path), size+info.Size()
		}
		return nil
	})
	return paths, size, err
}

// uploadNames names files for an upload. Their folders only count where they tell them apart.
func uploadNames(paths []string) (names []string) {
	nameOf := filepath.Base
	if slices.ContainsFunc(paths, func(path string) bool { return filepath.Dir(path) != filepath.Dir(paths[0]) }) {
		nameOf = setup.FlatName
	}
	for _, path := range paths {
		names = append(names, nameOf(path))
	}
	return names
}

// Import makes a competition from files and the upload's text fields. What it sends is also written to progress.
// Where the dashboard would keep a competition for correction, Import returns the problem.
func (c *Client) Import(ctx context.Context, paths []string, fields map[string]string, progress io.Writer) (*api.CompetitionDetail, error) {
	return c.sendTables(ctx, "/competitions?ready=true", paths, fields, progress)
}

// Update is Import for a competition that exists. There may be no files.
func (c *Client) Update(ctx context.Context, id int64, paths []string, fields map[string]string, progress io.Writer) (*api.CompetitionDetail, error) {
	return c.sendTables(ctx, fmt.Sprintf("/competitions/%d/files", id), paths, fields, progress)
}

func (c *Client) sendTables(ctx context.Context, path string, paths []string, fields map[string]string, progress io.Writer) (competition *api.CompetitionDetail, err error) {
	err = c.Upload(ctx, path, func(form *multipart.Writer) error {
		for name, value := range fields {
			if err := form.WriteField(name, value); err != nil {
				return err
			}
		}
		for i, name := range uploadNames(paths) {
			if err := attach(form, paths[i], name, progress); err != nil {
				return err
			}
		}
		return nil
	}, &competition)
	return competition, err
}

func attach(form *multipart.Writer, path, name string, progress io.Writer) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	part, err := form.CreateFormFile("files", name)
	if err == nil {
		_, err = io.Copy(io.MultiWriter(part, progress), file)
	}
	return err
}

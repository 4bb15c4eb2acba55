package runner

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"podium/store"
)

// A fileSource gives a worker the path of a file of the server's.
type fileSource interface {
	fetch(ctx context.Context, hash string, download func(io.Writer) error) (path string, err error)
}

// serverFiles is the server's own folder of files, which its own workers read in place.
type serverFiles string

func (folder serverFiles) fetch(_ context.Context, hash string, _ func(io.Writer) error) (string, error) {
	path := filepath.Join(string(folder), filepath.Base(hash))
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("the file %s has been deleted", hash)
	}
	return path, nil
}

const (
	diskCacheBytes = 20 << 30
	// A file that was fetched within openPatience may not have been opened yet.
	openPatience = time.Minute
)

// A diskCache keeps downloaded files under their hashes, for all the workers of a machine. A file's time is its last use.
type diskCache struct {
	folder string
	budget int64
}

func (c diskCache) fetch(ctx context.Context, hash string, download func(io.Writer) error) (string, error) {
	path := filepath.Join(c.folder, filepath.Base(hash))
	touch := func() bool { return os.Chtimes(path, time.Time{}, time.Now()) == nil }
	if touch() {
		return path, nil
	}
	if err := os.MkdirAll(c.folder, 0o700); err != nil {
		return "", err
	}
	// One worker downloads, and the others then find the file.
	lock := flock.New(c.folder + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	if touch() {
		return path, nil
	}
	err := errors.Join(c.shrink(c.budget), c.add(path, download))
	if store.DiskFull(err) {
		err = errors.Join(c.shrink(0), c.add(path, download))
	}
	if err != nil {
		return "", fmt.Errorf("fetching a file into the worker's cache: %w", err)
	}
	return path, nil
}

func (c diskCache) add(path string, download func(io.Writer) error) error {
	file, err := os.Create(filepath.Join(c.folder, "partial"))
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	digest := sha256.New()
	if err := errors.Join(download(io.MultiWriter(file, digest)), file.Sync(), file.Close()); err != nil {
		return err
	}
	if hex.EncodeToString(digest.Sum(nil)) != filepath.Base(path) {
		return fmt.Errorf("what the server sent does not have the hash %s", filepath.Base(path))
	}
	return os.Rename(file.Name(), path)
}

// shrink deletes the least recently used files until the rest fit a budget.
func (c diskCache) shrink(budget int64) error {
	entries, err := os.ReadDir(c.folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if file, err := entry.Info(); err == nil {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if budget -= file.Size(); budget < 0 && time.Since(file.ModTime()) > openPatience {
			err = errors.Join(err, os.Remove(filepath.Join(c.folder, file.Name())))
		}
	}
	return err
}

package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

// namedFiles selects the hash of every file that a record names, with repeats and empty strings.
const namedFiles = `SELECT output AS hash FROM jobs
	UNION ALL SELECT checkpoint_hash FROM jobs
	UNION ALL SELECT hash FROM run_files
	UNION ALL SELECT hash FROM artifacts
	UNION ALL SELECT hash FROM submissions
	UNION ALL SELECT hash FROM fold_schemes
	UNION ALL SELECT hash FROM data_files
	UNION ALL SELECT hash FROM competition_files`

// fileFolder holds each file once, under the SHA-256 of its content.
type fileFolder struct {
	kept, temporary string

	mutex sync.Mutex
	// held counts the open batches that hold a file, which no record may name yet.
	held map[string]int
}

func (f *fileFolder) open(folder string) error {
	f.kept, f.temporary, f.held = filepath.Join(folder, "files"), filepath.Join(folder, "incoming"), map[string]int{}
	return errors.Join(os.RemoveAll(f.temporary), os.Mkdir(f.temporary, 0o700), os.MkdirAll(f.kept, 0o700))
}

// Path returns where the file with a hash lies. Whatever the argument, that is inside the data folder.
func (s *Store) Path(hash string) string {
	return filepath.Join(s.files.kept, filepath.Base(filepath.Clean("/"+hash)))
}

// Files returns the folder in which each file lies under its hash.
func (s *Store) Files() string { return s.files.kept }

// Scratch returns a folder for temporary files, which the next Open empties.
func (s *Store) Scratch() string { return s.files.temporary }

// A Batch stores files for records that are about to be written.
type Batch struct {
	store  *Store
	hashes []string
}

// NewBatch starts a batch, which the caller closes once its records are committed or given up.
func (s *Store) NewBatch() *Batch { return &Batch{store: s} }

// Put stores content, and returns once it would survive a power cut.
func (b *Batch) Put(content io.Reader) (hash string, size int64, err error) {
	if err := b.store.reserve.hold(); err != nil {
		return "", 0, err
	}
	folder := &b.store.files
	file, err := os.CreateTemp(folder.temporary, "")
	if err != nil {
		return "", 0, err
	}
	defer os.Remove(file.Name())
	digest := sha256.New()
	if size, err = io.Copy(io.MultiWriter(file, digest), content); err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return "", 0, err
	}
	hash = hex.EncodeToString(digest.Sum(nil))

	folder.mutex.Lock()
	folder.held[hash]++
	folder.mutex.Unlock()
	b.hashes = append(b.hashes, hash)
	if err := os.Rename(file.Name(), b.store.Path(hash)); err != nil {
		return "", 0, err
	}
	return hash, size, syncFolder(folder.kept)
}

// Close deletes the batch's files that no record names.
func (b *Batch) Close() {
	folder := &b.store.files
	folder.mutex.Lock()
	for _, hash := range b.hashes {
		if folder.held[hash]--; folder.held[hash] == 0 {
			delete(folder.held, hash)
		}
	}
	folder.mutex.Unlock()
	b.store.collect(b.hashes)
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot sync a folder, and NTFS journals the rename.
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// Sweep deletes the files that a crash left without a record.
func (s *Store) Sweep(ctx context.Context) error {
	entries, err := os.ReadDir(s.files.kept)
	for some := range slices.Chunk(entries, filesAtOnce) {
		if ctx.Err() != nil {
			break
		}
		var hashes []string
		for _, entry := range some {
			hashes = append(hashes, entry.Name())
		}
		s.collect(hashes)
	}
	return err
}

// filesAtOnce bounds the files that one query looks for, and so how long storing a file can be held up.
const filesAtOnce = 100

// collect deletes those of some files that no record names and no batch holds. A failure only costs
// disk space until the next Sweep.
func (s *Store) collect(hashes []string) {
	for some := range slices.Chunk(slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool { return hash == "" }), filesAtOnce) {
		if err := s.deleteUnnamed(some); err != nil {
			slog.Warn("could not delete unused files", "error", err)
		}
	}
}

func (s *Store) deleteUnnamed(hashes []string) (err error) {
	s.files.mutex.Lock()
	defer s.files.mutex.Unlock()
	if s.inDoubt.Load() {
		return nil
	}
	var named []string
	if err := s.readers.Raw("SELECT hash FROM ("+namedFiles+") AS named WHERE hash IN ?", hashes).Scan(&named).Error; err != nil {
		return err
	}
	for _, hash := range hashes {
		if s.files.held[hash] == 0 && !slices.Contains(named, hash) {
			if failure := os.Remove(s.Path(hash)); !errors.Is(failure, fs.ErrNotExist) {
				err = errors.Join(err, failure)
			}
		}
	}
	return err
}

package store

import (
	"archive/tar"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// Restore makes a workspace from a backup, in a new or empty folder and, unless database is empty, in an empty
// PostgreSQL database. It overwrites nothing, and if it fails it leaves the folder empty.
func Restore(ctx context.Context, folder, database string, from io.Reader) (contents Contents, err error) {
	if database != "" && !isPostgres(database) {
		return contents, errNotAURL
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return contents, err
	}
	if entries, err := os.ReadDir(folder); err != nil {
		return contents, err
	} else if len(entries) > 0 {
		return contents, fmt.Errorf("%s is not empty, and restoring overwrites nothing; name a new folder with --data", folder)
	}
	// Of two that restore at once, this stops the second before it has anything to clean up.
	if err := os.Mkdir(filepath.Join(folder, "files"), 0o700); err != nil {
		return contents, err
	}
	if contents, err = unpack(ctx, folder, from); err == nil {
		err = adopt(ctx, folder, database)
	}
	if err != nil {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			err = errors.Join(err, os.RemoveAll(filepath.Join(folder, entry.Name())))
		}
	}
	return contents, err
}

// IsBackup reports whether a file starts as a backup does.
func IsBackup(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	unpacker, err := zstd.NewReader(file)
	if err != nil {
		return false
	}
	defer unpacker.Close()
	entry, err := tar.NewReader(unpacker).Next()
	return err == nil && (entry.Name == sqliteFile || storedHash(entry.Name) != "")
}

// adopt brings unpacked records up to date, in the database that is to keep them.
func adopt(ctx context.Context, folder, database string) error {
	if database == "" {
		s, err := Open(ctx, folder)
		if err != nil {
			return err
		}
		return s.Close()
	}
	if err := Move(ctx, folder, database); err != nil {
		return err
	}
	return os.Remove(filepath.Join(folder, MovedFile))
}

// storedHash returns the hash in a stored file's path within a data folder, or "" for any other path.
func storedHash(path string) string {
	hash, isFile := strings.CutPrefix(path, "files/")
	if digest, err := hex.DecodeString(hash); !isFile || err != nil || len(digest) != sha256.Size {
		return ""
	}
	return hash
}

// unpack gives the records their name last, so that a folder that has them is whole.
func unpack(ctx context.Context, folder string, from io.Reader) (contents Contents, err error) {
	unpacker, err := zstd.NewReader(from)
	if err != nil {
		return contents, err
	}
	defer unpacker.Close()
	archive, records := tar.NewReader(damageReporter{unpacker}), ""
	for ctx.Err() == nil {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return contents, err
		}
		var path string
		if hash := storedHash(entry.Name); hash != "" {
			path, contents.Files = filepath.Join(folder, "files", hash), contents.Files+1
		} else if entry.Name == sqliteFile {
			records = filepath.Join(folder, sqliteFile+".restoring")
			path = records
		} else {
			return contents, fmt.Errorf("it is not a Podium backup: it holds %.80q", entry.Name)
		}
		if err := createDurably(path, archive); err != nil {
			return contents, err
		}
		contents.Bytes += entry.Size
	}
	if ctx.Err() != nil {
		return contents, ctx.Err()
	}
	// The checksum of the whole comes at the very end.
	if _, err := io.Copy(io.Discard, damageReporter{unpacker}); err != nil {
		return contents, err
	}
	if records == "" {
		return contents, errors.New("it is not a whole Podium backup: it holds no records")
	}
	return contents, errors.Join(syncFolder(filepath.Join(folder, "files")), os.Rename(records, filepath.Join(folder, sqliteFile)), syncFolder(folder))
}

// damageReporter tells a backup's faults from those of the disk that it is unpacked to.
type damageReporter struct{ io.Reader }

func (d damageReporter) Read(p []byte) (int, error) {
	n, err := d.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("it is not a Podium backup, or is damaged or cut short: %w", err)
	}
	return n, err
}

func createDurably(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}

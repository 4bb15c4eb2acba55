package store

import (
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
)

// Unavailable says whether an error means that the database cannot be reached just now, as during its restart.
func Unavailable(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		const connectionException, shuttingDown, tooManyConnections = "08", "57P", "53300"
		return strings.HasPrefix(refusal.Code, connectionException) || strings.HasPrefix(refusal.Code, shuttingDown) || refusal.Code == tooManyConnections
	}
	return errors.As(err, new(*pgconn.ConnectError)) || errors.As(err, new(*net.OpError)) ||
		errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, io.ErrUnexpectedEOF) ||
		sqliteSays(err, "database is locked")
}

// DiskFull says whether an error means that a disk has no room left.
func DiskFull(err error) bool {
	const diskFull = "53100"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code == diskFull
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) ||
		sqliteSays(err, "database or disk is full") || sqliteSays(err, syscall.ENOSPC.Error())
}

// sqliteSays goes by the words, since SQLite's error type exists only in builds with cgo.
func sqliteSays(err error, words string) bool {
	return err != nil && strings.Contains(err.Error(), words)
}

// reserveBytes is enough for the records of hundreds of failures and deletions.
const reserveBytes = 4 << 20

// A reserve is a file that is given up when the disk is full, so that SQLite can still record that runs failed,
// and delete things. No file is stored until the reserve is back.
type reserve struct {
	mutex sync.Mutex
	path  string
	held  bool
}

func (r *reserve) open(folder string) error {
	r.path = filepath.Join(folder, "reserve")
	return r.release()
}

func (r *reserve) hold() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.held {
		return nil
	}
	if err := os.WriteFile(r.path, make([]byte, reserveBytes), 0o600); err != nil {
		return errors.Join(err, os.RemoveAll(r.path))
	}
	r.held = true
	return nil
}

func (r *reserve) release() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.held = false
	return os.RemoveAll(r.path)
}

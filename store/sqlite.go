package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
)

const sqliteFile = "podium.db"

type sqliteEngine struct{ path string }

func (sqliteEngine) admit(folder string) error {
	if _, err := os.Stat(filepath.Join(folder, bindingFile)); err == nil {
		return errors.New("its records are in PostgreSQL; name that database with --database")
	}
	return nil
}

// bind has nothing to do, since the database lies in the folder.
func (sqliteEngine) bind(context.Context, *sql.DB, string) error { return nil }

func (e sqliteEngine) writer() (*sql.DB, error) {
	return e.connect("_synchronous=FULL&_txlock=immediate", 1)
}

func (e sqliteEngine) readers() (*sql.DB, error) { return e.connect("_query_only=on", 4) }

func (e sqliteEngine) workerQueue() (*sql.DB, riverdriver.Driver[*sql.Tx], error) {
	// Taking a ticket need not survive a power cut: the job would only be queued still.
	db, err := e.connect("mode=rw&_synchronous=NORMAL&_txlock=immediate", 1)
	return db, e.river(db), err
}

func (e sqliteEngine) workspace(context.Context, *sql.DB) (string, error) {
	path, err := filepath.Abs(e.path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", fmt.Errorf("%w, or the podium.db of a server on this machine", errNotAURL)
	}
	return path, nil
}

func (e sqliteEngine) connect(options string, connections int) (*sql.DB, error) {
	escaped := (&url.URL{Path: filepath.ToSlash(e.path)}).EscapedPath()
	db, err := sql.Open(sqlite.DriverName, "file:"+escaped+"?_journal_mode=WAL&_busy_timeout=10000&_foreign_keys=on&_stmt_cache_size=64&"+options)
	if err != nil {
		return nil, err
	}
	return limit(db, connections), nil
}

func limit(db *sql.DB, connections int) *sql.DB {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db
}

func (sqliteEngine) gorm(db *sql.DB) gorm.Dialector { return sqlite.New(sqlite.Config{Conn: db}) }

func (sqliteEngine) river(db *sql.DB) riverdriver.Driver[*sql.Tx] { return riversqlite.New(db) }

func (sqliteEngine) goose() (goose.Dialect, string) { return goose.DialectSQLite3, "sqlite" }

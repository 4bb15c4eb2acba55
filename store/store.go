// Package store keeps Podium's records and job queue in a database, and its files by content hash.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"podium/migrations"
)

// ErrNotFound is wrapped by the error for a record that does not exist.
var ErrNotFound = errors.New("does not exist")

// A Conflict is a change that the records' present state rules out.
type Conflict string

func (c Conflict) Error() string { return string(c) }

// A Store is an open data folder. Only one can be open on a folder at a time.
type Store struct {
	// Database is the file that workers open for the queue.
	Database string

	writer, readers *gorm.DB
	queue           *river.Client[*sql.Tx]
	files           fileFolder
	changes         Signal
	closers         []func() error
}

// Open locks a data folder, creating it if need be, and brings its schema up to date.
func Open(ctx context.Context, folder string) (*Store, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	s := &Store{Database: filepath.Join(folder, "podium.db")}
	if err := s.open(ctx, folder); err != nil {
		return nil, errors.Join(fmt.Errorf("data folder %s: %w", folder, err), s.Close())
	}
	return s, nil
}

func (s *Store) open(ctx context.Context, folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return errors.New("another podium serve is using it; stop that one, or choose another folder with --data")
	}
	s.closers = append(s.closers, lock.Unlock)
	if err := s.files.open(folder); err != nil {
		return err
	}

	writer, err := connect(s.Database, "_synchronous=FULL&_txlock=immediate", 1)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, writer.Close)
	if err := migrate(ctx, writer); err != nil {
		return err
	}
	readers, err := connect(s.Database, "_query_only=on", 4)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, readers.Close)

	if s.writer, err = wrap(writer); err != nil {
		return err
	}
	if s.readers, err = wrap(readers); err != nil {
		return err
	}
	// River drops a notification that follows another within the cooldown.
	s.queue, err = river.NewClient(riversqlite.New(writer), &river.Config{FetchCooldown: river.FetchCooldownMin})
	return err
}

// Close closes the database and unlocks the folder.
func (s *Store) Close() error {
	var err error
	for i := len(s.closers) - 1; i >= 0; i-- {
		err = errors.Join(err, s.closers[i]())
	}
	return err
}

// Changed returns a channel that closes when the records next change.
func (s *Store) Changed() <-chan struct{} { return s.changes.Next() }

func connect(path, options string, connections int) (*sql.DB, error) {
	escaped := (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	db, err := sql.Open(sqlite.DriverName, "file:"+escaped+"?_journal_mode=WAL&_busy_timeout=10000&_foreign_keys=on&"+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

func wrap(db *sql.DB) (*gorm.DB, error) {
	return gorm.Open(sqlite.New(sqlite.Config{Conn: db}), &gorm.Config{
		Logger:                 logger.Discard,
		TranslateError:         true,
		SkipDefaultTransaction: true,
		CreateBatchSize:        200,
		NowFunc:                now,
	})
}

func now() time.Time { return time.Now().UTC() }

func migrate(ctx context.Context, db *sql.DB) error {
	folder, err := fs.Sub(migrations.Files, "sqlite")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, folder)
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > latest {
		return fmt.Errorf("a newer Podium wrote it (schema %d, where this one knows %d); upgrade Podium", current, latest)
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	migrator, err := rivermigrate.New(riversqlite.New(db), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

func (s *Store) read(ctx context.Context) *gorm.DB { return s.readers.WithContext(ctx) }

// A transaction is one durable change.
type transaction struct {
	*gorm.DB
	queue *river.Client[*sql.Tx]
	// released lists the files that the change stops naming.
	released []string
}

// write commits a change, wakes those who wait for one, and deletes the files that it left unnamed.
func (s *Store) write(ctx context.Context, change func(*transaction) error) error {
	tx := &transaction{queue: s.queue}
	err := s.writer.WithContext(ctx).Transaction(func(db *gorm.DB) error {
		tx.DB = db
		return change(tx)
	})
	if err != nil {
		return err
	}
	s.collect(tx.released)
	s.changes.Raise()
	return nil
}

// find loads the record with an id. The noun names it if there is none.
func find[Record any](db *gorm.DB, noun string, id int64) (*Record, error) {
	var record Record
	err := db.Take(&record, id).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = fmt.Errorf("%s %d %w", noun, id, ErrNotFound)
	}
	return &record, err
}

// NameTaken refuses a second record of one name.
func NameTaken(noun, name string) error {
	return Conflict(fmt.Sprintf("there is already a %s named %q; choose another name", noun, name))
}

// explainDuplicate turns the database's error for a repeated name into NameTaken.
func explainDuplicate(err error, noun, name string) error {
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return NameTaken(noun, name)
	}
	return err
}

// Package store keeps Podium's records and job queue in a database, and its files by content hash.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river"
	"gorm.io/gorm"
)

// ErrNotFound is wrapped by the error for a record that does not exist.
var ErrNotFound = errors.New("does not exist")

// A Conflict is a change that the records' present state rules out.
type Conflict string

func (c Conflict) Error() string { return string(c) }

// A Store is an open data folder. Only one can be open on a folder, or on a database, at a time.
type Store struct {
	// Database is what workers open for the queue: SQLite's file, or PostgreSQL's URL, which may hold a password.
	Database string
	// Workspace lets a worker check that its database is its server's.
	Workspace string

	// The writer has one connection, so that a change sees no other change between its reads and its writes.
	writer, readers *gorm.DB
	queue           *river.Client[*sql.Tx]
	files           fileFolder
	reserve         reserve
	changes         Signal
	// jobChanges lets the reports of many workers share a commit.
	jobChanges *Tracker
	// inDoubt is set from a commit that lost its connection, and so may yet take effect, until the next that succeeds.
	inDoubt atomic.Bool
	closers []func() error
}

// Open locks a data folder that keeps its records in SQLite, creating it if need be, and brings its schema up to date.
func Open(ctx context.Context, folder string) (*Store, error) { return OpenOn(ctx, folder, "") }

// OpenOn is Open with the records in the PostgreSQL database at a URL, unless that is empty.
func OpenOn(ctx context.Context, folder, database string) (*Store, error) {
	if database != "" && !isPostgres(database) {
		return nil, errNotAURL
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	s := &Store{Database: cmp.Or(database, filepath.Join(folder, sqliteFile))}
	s.jobChanges = s.NewTracker()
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
	if err := errors.Join(s.reserve.open(folder), s.files.open(folder)); err != nil {
		return err
	}
	s.closers = append(s.closers, s.reserve.release)
	engine := engineOf(s.Database)
	if err := engine.admit(folder); err != nil {
		return err
	}

	writer, err := engine.writer()
	if err != nil {
		return err
	}
	s.closers = append(s.closers, writer.Close)
	if err := migrate(ctx, engine, writer); err != nil {
		return err
	}
	if err := engine.bind(ctx, writer, folder); err != nil {
		return err
	}
	if s.Workspace, err = engine.workspace(ctx, writer); err != nil {
		return err
	}
	readers, err := engine.readers()
	if err != nil {
		return err
	}
	s.closers = append(s.closers, readers.Close)

	if s.writer, err = wrap(engine, writer); err != nil {
		return err
	}
	if s.readers, err = wrap(engine, readers); err != nil {
		return err
	}
	// River drops a notification that follows another within the cooldown.
	s.queue, err = river.NewClient(engine.river(writer), &river.Config{FetchCooldown: river.FetchCooldownMin})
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

// IsShared says whether workers on other machines can reach the queue.
func (s *Store) IsShared() bool { return isPostgres(s.Database) }

// Changed returns a channel that closes when the records next change.
func (s *Store) Changed() <-chan struct{} { return s.changes.Next() }

// now has the precision that both databases keep.
func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

func (s *Store) read(ctx context.Context) *gorm.DB { return s.readers.WithContext(ctx) }

// A transaction is one durable change.
type transaction struct {
	*gorm.DB
	queue *river.Client[*sql.Tx]
	// released lists the files that the change stops naming.
	released []string
}

// write commits a change, and wakes those who wait for one.
func (s *Store) write(ctx context.Context, change func(*transaction) error) error {
	if err := s.commit(ctx, change); err != nil {
		return err
	}
	s.changes.Raise()
	return nil
}

// commit makes a change durable, and deletes the files that it left unnamed.
func (s *Store) commit(ctx context.Context, change func(*transaction) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	tx := &transaction{queue: s.queue}
	// Once begun it is seen through: a caller that left during the commit could not know its outcome.
	err := s.writer.WithContext(context.WithoutCancel(ctx)).Transaction(func(db *gorm.DB) error {
		tx.DB = db
		return change(tx)
	})
	switch {
	case Unavailable(err):
		s.inDoubt.Store(true)
		return err
	case DiskFull(err):
		return errors.Join(err, s.reserve.release())
	case err != nil:
		return err
	}
	s.inDoubt.Store(false)
	s.collect(tx.released)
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

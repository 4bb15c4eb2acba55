package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// MovedFile is what a data folder's SQLite file is called once its records are in PostgreSQL. Nothing reads it.
const MovedFile = sqliteFile + ".moved"

// Move puts the records of a SQLite data folder into an empty PostgreSQL database. The files stay where they are.
// If it fails, the folder is as it was.
func Move(ctx context.Context, folder, database string) error {
	if !isPostgres(database) {
		return errNotAURL
	}
	if _, err := os.Stat(filepath.Join(folder, sqliteFile)); err != nil {
		return fmt.Errorf("%s is not a data folder with records in SQLite; name one with --data", folder)
	}
	s, err := Open(ctx, folder)
	if err != nil {
		return err
	}
	if err := errors.Join(s.moveTo(ctx, postgresEngine{url: database}, folder), s.Close()); err != nil {
		return err
	}
	return os.Rename(s.Database, filepath.Join(folder, MovedFile))
}

func (s *Store) moveTo(ctx context.Context, engine postgresEngine, folder string) error {
	writer, err := engine.writer()
	if err != nil {
		return err
	}
	defer writer.Close()
	if err := migrate(ctx, engine, writer); err != nil {
		return fmt.Errorf("the database: %w", err)
	}
	readers, err := s.readers.DB()
	if err != nil {
		return err
	}
	from, err := begin(ctx, readers)
	if err != nil {
		return err
	}
	defer from.end()
	to, err := begin(ctx, writer)
	if err != nil {
		return err
	}
	defer to.end()

	if owners, err := to.texts(ctx, "SELECT id FROM data_folder"); err != nil {
		return err
	} else if len(owners) > 0 {
		return errors.New("the database already holds a workspace; name an empty one")
	}
	if err := copyRecords(ctx, from, to); err != nil {
		return err
	}
	id := rand.Text()
	if _, err := to.ExecContext(ctx, "INSERT INTO data_folder VALUES ($1)", id); err != nil {
		return err
	}
	if err := to.Commit(); err != nil {
		return err
	}
	// The folder turns to PostgreSQL in one step, the rename.
	pending := filepath.Join(s.Scratch(), bindingFile)
	if err := writeDurably(pending, id); err != nil {
		return err
	}
	return errors.Join(os.Rename(pending, filepath.Join(folder, bindingFile)), syncFolder(folder))
}

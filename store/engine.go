package store

import (
	"context"
	"database/sql"
	"log/slog"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// An engine is one database, and all that differs between SQLite and PostgreSQL.
type engine interface {
	// admit refuses a data folder whose records lie in the other kind of database.
	admit(folder string) error
	// bind ties a migrated database to its data folder, or refuses one that belongs to another.
	bind(ctx context.Context, writer *sql.DB, folder string) error

	// writer has one connection, and each transaction of readers sees one snapshot.
	writer() (*sql.DB, error)
	readers() (*sql.DB, error)
	workerQueue() (*sql.DB, riverdriver.Driver[*sql.Tx], error)
	// workspace tells the database from any other.
	workspace(context.Context, *sql.DB) (string, error)

	gorm(*sql.DB) gorm.Dialector
	river(*sql.DB) riverdriver.Driver[*sql.Tx]
	goose() (dialect goose.Dialect, folder string)
}

func engineOf(database string) engine {
	if isPostgres(database) {
		return postgresEngine{url: database}
	}
	return sqliteEngine{path: database}
}

func wrap(engine engine, db *sql.DB) (*gorm.DB, error) {
	return gorm.Open(engine.gorm(db), &gorm.Config{
		Logger:                 logger.Discard,
		TranslateError:         true,
		SkipDefaultTransaction: true,
		DisableAutomaticPing:   true,
		CreateBatchSize:        200,
		NowFunc:                now,
	})
}

func migrate(ctx context.Context, engine engine, db *sql.DB) error {
	provider, err := schemaProvider(engine, db)
	if err != nil {
		return err
	}
	if err := db.PingContext(ctx); err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > latest {
		return errNewerSchema(current, latest)
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	migrator, err := rivermigrate.New(engine.river(db), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

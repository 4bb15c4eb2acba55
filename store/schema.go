package store

import (
	"database/sql"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"podium/migrations"
)

func schemaProvider(engine engine, db *sql.DB) (*goose.Provider, error) {
	dialect, name := engine.goose()
	folder, err := fs.Sub(migrations.Files, name)
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(dialect, db, folder)
}

// latestSchema is the number of the last migration, which is the same in both dialects.
func latestSchema() int64 {
	names, _ := fs.Glob(migrations.Files, "sqlite/*.sql")
	number, _ := goose.NumericComponent(names[len(names)-1])
	return number
}

func errNewerSchema(current, latest int64) error {
	return fmt.Errorf("a newer Podium wrote it (schema %d, where this one knows %d); upgrade Podium", current, latest)
}

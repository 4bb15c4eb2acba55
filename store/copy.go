package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// A recordTable is one of Podium's own tables. River's are left out: a server gives unfinished jobs new tickets.
type recordTable struct {
	name             string
	columns, parents []string
}

// A side is one end of a copy: a transaction, and the connection that it is on.
type side struct {
	*sql.Tx
	connection *sql.Conn
	postgres   bool
}

// begin starts a side, which end finishes. It is rolled back unless it was committed.
func begin(ctx context.Context, db *sql.DB) (*side, error) {
	connection, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	tx, err := connection.BeginTx(ctx, nil)
	if err != nil {
		return nil, errors.Join(err, connection.Close())
	}
	_, postgres := db.Driver().(*stdlib.Driver)
	return &side{tx, connection, postgres}, nil
}

func (s *side) end() {
	_ = s.Rollback()
	_ = s.connection.Close()
}

func (s *side) texts(ctx context.Context, query string, arguments ...any) (texts []string, err error) {
	rows, err := s.QueryContext(ctx, query, arguments...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var text string
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, rows.Err()
}

// copyRecords replaces one database's records by another's. Both have the same schema, and at least one is SQLite.
func copyRecords(ctx context.Context, from, to *side) error {
	described := from
	if from.postgres {
		described = to
	}
	tables, err := described.tables(ctx)
	if err != nil {
		return err
	}
	for _, table := range slices.Backward(tables) {
		if _, err := to.ExecContext(ctx, "DELETE FROM "+quoteNames(table.name)); err != nil {
			return err
		}
	}
	for _, table := range tables {
		if err := copyTable(ctx, table, from, to); err != nil {
			return fmt.Errorf("copying %s: %w", table.name, err)
		}
	}
	_, err = to.ExecContext(ctx, "UPDATE jobs SET river_id = 0")
	return err
}

// tables describes a SQLite database, with each table after those that it refers to.
func (s *side) tables(ctx context.Context) (ordered []recordTable, err error) {
	names, err := s.texts(ctx, `SELECT name FROM sqlite_schema WHERE type = 'table'
		AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'river_*' AND name NOT GLOB 'goose_*' ORDER BY name`)
	if err != nil {
		return nil, err
	}
	left := make([]recordTable, len(names))
	for i, name := range names {
		columns, columnsErr := s.texts(ctx, "SELECT name FROM pragma_table_info(?)", name)
		parents, parentsErr := s.texts(ctx, `SELECT "table" FROM pragma_foreign_key_list(?1) WHERE "table" != ?1`, name)
		if err := errors.Join(columnsErr, parentsErr); err != nil {
			return nil, err
		}
		left[i] = recordTable{name, columns, parents}
	}
	for len(left) > 0 {
		next := slices.IndexFunc(left, func(table recordTable) bool {
			return !slices.ContainsFunc(left, func(other recordTable) bool { return slices.Contains(table.parents, other.name) })
		})
		if next < 0 {
			return nil, errors.New("the tables refer to each other in a circle")
		}
		ordered = append(ordered, left[next])
		left = slices.Delete(left, next, next+1)
	}
	return ordered, nil
}

func quoteNames(names ...string) string { return `"` + strings.Join(names, `", "`) + `"` }

func copyTable(ctx context.Context, table recordTable, from, to *side) error {
	rows, err := from.QueryContext(ctx, "SELECT "+quoteNames(table.columns...)+" FROM "+quoteNames(table.name))
	if err != nil {
		return err
	}
	defer rows.Close()
	values, places := make([]any, len(table.columns)), make([]any, len(table.columns))
	for i := range values {
		places[i] = &values[i]
	}
	// next gives nil after the last row.
	next := func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		return values, rows.Scan(places...)
	}
	if to.postgres {
		err = to.fillPostgres(ctx, table, next)
	} else {
		err = to.fillSQLite(ctx, table, next)
	}
	if err != nil || !slices.Contains(table.columns, "id") {
		return err
	}
	return copyLastID(ctx, table.name, from, to)
}

func (s *side) fillSQLite(ctx context.Context, table recordTable, next func() ([]any, error)) error {
	// A row may refer to a later one of its own table.
	if _, err := s.ExecContext(ctx, "PRAGMA defer_foreign_keys = ON"); err != nil {
		return err
	}
	insert, err := s.PrepareContext(ctx, fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)",
		quoteNames(table.name), quoteNames(table.columns...), strings.Repeat(", ?", len(table.columns)-1)))
	if err != nil {
		return err
	}
	defer insert.Close()
	for {
		values, err := next()
		if values == nil || err != nil {
			return err
		}
		// With a context, the driver would start a goroutine for each row. next ends when the context does.
		if _, err := insert.Exec(values...); err != nil {
			return err
		}
	}
}

func (s *side) fillPostgres(ctx context.Context, table recordTable, next func() ([]any, error)) error {
	source := pgx.CopyFromFunc(func() ([]any, error) {
		values, err := next()
		for i, value := range values {
			if text, isText := value.(string); isText { // SQLite keeps bytes that PostgreSQL refuses in text
				values[i] = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
			}
		}
		return values, err
	})
	return s.connection.Raw(func(connection any) error {
		_, err := connection.(*stdlib.Conn).Conn().CopyFrom(ctx, pgx.Identifier{table.name}, table.columns, source)
		return err
	})
}

// copyLastID carries a table's counter over, so that the id of a deleted record is still never used again.
func copyLastID(ctx context.Context, table string, from, to *side) error {
	read := "SELECT max(seq) FROM sqlite_sequence WHERE name = $1"
	if from.postgres {
		read = "SELECT pg_sequence_last_value(pg_get_serial_sequence($1, 'id'))"
	}
	var counted sql.NullInt64
	if err := from.QueryRowContext(ctx, read, table).Scan(&counted); err != nil {
		return err
	}
	if to.postgres {
		// Without AUTOINCREMENT, SQLite keeps no counter.
		_, err := to.ExecContext(ctx, "SELECT setval(pg_get_serial_sequence($1, 'id'), greatest($2, max(id::bigint))) FROM "+
			quoteNames(table)+" WHERE pg_get_serial_sequence($1, 'id') IS NOT NULL", table, counted)
		return err
	}
	if !counted.Valid {
		return nil
	}
	_, err := to.ExecContext(ctx, "DELETE FROM sqlite_sequence WHERE name = ?; INSERT INTO sqlite_sequence VALUES (?, ?)", table, table, counted)
	return err
}

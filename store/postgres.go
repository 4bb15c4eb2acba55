package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

// bindingFile, in a data folder, holds the id that its PostgreSQL database has in data_folder.
const bindingFile = "postgres-id"

// errNotAURL does not repeat what it was given, which may hold a password.
var errNotAURL = errors.New("the database must be a URL such as postgres://USER:PASSWORD@HOST:5432/NAME, " +
	"with any special characters of the password percent-encoded")

// strayAt finds a password that a slash or the like has cut in two. Its halves would show in errors, as a port and a name.
var strayAt = regexp.MustCompile(`://.*[/?#].*@`)

func isPostgres(database string) bool {
	return strings.HasPrefix(database, "postgres://") || strings.HasPrefix(database, "postgresql://")
}

type postgresEngine struct{ url string }

func (postgresEngine) admit(folder string) error {
	_, unbound := os.Stat(filepath.Join(folder, bindingFile))
	if _, err := os.Stat(filepath.Join(folder, sqliteFile)); err == nil && unbound != nil {
		return errors.New("its records are in SQLite; move them to PostgreSQL with podium move, or choose another folder with --data")
	}
	return nil
}

// bind keeps a database from meeting another's folder, all of whose files it would take for unused and delete.
func (e postgresEngine) bind(ctx context.Context, writer *sql.DB, folder string) error {
	known, err := e.workspace(ctx, writer)
	if err != nil {
		return err
	}
	path := filepath.Join(folder, bindingFile)
	marked, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if known != "" {
		if known != string(marked) {
			return errors.New("the database belongs to another data folder; name that one with --data")
		}
		return nil
	}
	if files, err := os.ReadDir(filepath.Join(folder, "files")); err != nil || len(files) > 0 {
		return errors.Join(err, errors.New("it belongs to another database; name that one with --database"))
	}
	id := rand.Text()
	if err := writeDurably(path, id); err != nil {
		return err
	}
	_, err = writer.ExecContext(ctx, "INSERT INTO data_folder VALUES ($1)", id)
	return err
}

func writeDurably(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Sync(), file.Close(), syncFolder(filepath.Dir(path)))
}

// writer's connection holds a lock for as long as it lasts, which keeps a second server out.
func (e postgresEngine) writer() (*sql.DB, error) {
	// The keepalives free the lock of a server whose machine has vanished.
	settings := map[string]string{"tcp_keepalives_idle": "10", "tcp_keepalives_interval": "5", "tcp_keepalives_count": "3"}
	return e.connect(1, settings, func(ctx context.Context, connection *pgx.Conn) error {
		// The wait is for a connection that has just been dropped.
		_, err := connection.Exec(ctx, "SET LOCAL lock_timeout = '3s'; SELECT pg_advisory_lock(hashtext('podium ' || current_schema()))")
		const lockNotAvailable = "55P03"
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == lockNotAvailable {
			err = errors.New("another podium serve is using the database; stop that one, or choose another with --database")
		}
		if err != nil {
			return errors.Join(err, connection.Close(ctx))
		}
		return nil
	})
}

func (e postgresEngine) readers() (*sql.DB, error) {
	return e.connect(8, map[string]string{"default_transaction_read_only": "on", "default_transaction_isolation": "repeatable read"}, nil)
}

func (e postgresEngine) workerQueue() (*sql.DB, riverdriver.Driver[*sql.Tx], error) {
	// Taking a ticket need not survive a power cut. A worker that freezes inside a transaction must not keep its locks.
	db, err := e.connect(1, map[string]string{"synchronous_commit": "off", "idle_in_transaction_session_timeout": "10s"}, nil)
	if err != nil {
		return nil, nil, err
	}
	config, err := e.config()
	if err != nil {
		return nil, nil, err
	}
	listener, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		return nil, nil, err
	}
	return db, riverdatabasesql.NewWithPgxListener(db, listener), nil
}

func (postgresEngine) workspace(ctx context.Context, db *sql.DB) (id string, err error) {
	err = db.QueryRowContext(ctx, "SELECT coalesce(max(id), '') FROM data_folder").Scan(&id)
	const undefinedTable = "42P01"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == undefinedTable {
		return "", nil
	}
	return id, err
}

func (e postgresEngine) config() (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(e.url)
	if err != nil || strayAt.MatchString(e.url) {
		return nil, errNotAURL
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	return config, nil
}

// connect opens a pool whose connections have some settings, and go through prepare unless that is nil.
func (e postgresEngine) connect(connections int, settings map[string]string, prepare func(context.Context, *pgx.Conn) error) (*sql.DB, error) {
	config, err := e.config()
	if err != nil {
		return nil, err
	}
	maps.Copy(config.ConnConfig.RuntimeParams, settings)
	return limit(stdlib.OpenDB(*config.ConnConfig, stdlib.OptionAfterConnect(func(ctx context.Context, connection *pgx.Conn) error {
		connection.TypeMap().RegisterType(&pgtype.Type{
			Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
		})
		if prepare == nil {
			return nil
		}
		return prepare(ctx, connection)
	})), connections), nil
}

func (postgresEngine) gorm(db *sql.DB) gorm.Dialector { return postgres.New(postgres.Config{Conn: db}) }

func (postgresEngine) river(db *sql.DB) riverdriver.Driver[*sql.Tx] { return riverdatabasesql.New(db) }

func (postgresEngine) goose() (goose.Dialect, string) { return goose.DialectPostgres, "postgres" }

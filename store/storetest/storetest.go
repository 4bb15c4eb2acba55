// Package storetest lets tests run on PostgreSQL as well as on SQLite.
package storetest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Variable names the environment variable that holds the URL of a PostgreSQL database for tests.
const Variable = "PODIUM_TEST_POSTGRES"

// Database returns what store.OpenOn takes for a data folder: a schema of the folder's own, which lasts until
// the test ends, or without Variable the empty string, for SQLite.
func Database(t testing.TB, folder string) string {
	t.Helper()
	server := os.Getenv(Variable)
	if server == "" {
		return ""
	}
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal(Variable, "is not a URL")
	}
	execute := func(statement string) {
		ctx := context.Background()
		connection, err := pgx.Connect(ctx, server)
		if err != nil {
			t.Fatal(err)
		}
		defer connection.Close(ctx)
		if _, err := connection.Exec(ctx, statement); err != nil {
			t.Fatal(err)
		}
	}
	schema := fmt.Sprintf("test_%.8x", sha256.Sum256([]byte(folder)))
	execute("CREATE SCHEMA IF NOT EXISTS " + schema)
	t.Cleanup(func() { execute("DROP SCHEMA IF EXISTS " + schema + " CASCADE") })
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String()
}

// Postgres is Database for a test that only PostgreSQL can pass, and skips it without Variable.
func Postgres(t testing.TB, folder string) string {
	t.Helper()
	database := Database(t, folder)
	if database == "" {
		t.Skip("set", Variable, "to the URL of a PostgreSQL database")
	}
	return database
}

// Package migrations holds the database's schema as goose SQL, a folder for each dialect.
package migrations

import "embed"

// Files holds the dialects' folders.
//
//go:embed sqlite/*.sql postgres/*.sql
var Files embed.FS

// Package web holds the built dashboard, so that running Podium needs no Node.js.
package web

import (
	"embed"
	"io/fs"
)

//go:embed dist
var built embed.FS

// Files is the dashboard's root folder: index.html, and content-hashed files under assets/.
// Sub fails only on a malformed folder name.
var Files, _ = fs.Sub(built, "dist")

package server

import (
	"fmt"
	"io/fs"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"podium/web"
)

// serveDashboard answers every request that no route takes. Paths that name no file are the dashboard's own pages.
func serveDashboard(c *gin.Context) {
	name := strings.TrimPrefix(c.Request.URL.Path, "/")
	info, err := fs.Stat(web.Files, name)
	isFile, isAsset := err == nil && !info.IsDir(), strings.HasPrefix(name, "assets/")
	reads := c.Request.Method == http.MethodGet || c.Request.Method == http.MethodHead
	if !reads || strings.HasPrefix(name, "api/") || isAsset && !isFile {
		abort(c, huma.Error404NotFound(fmt.Sprintf("there is no route for %s %q", c.Request.Method, c.Request.URL.Path)))
		return
	}
	if !isFile {
		name = "index.html"
	}
	c.Header("Cache-Control", "no-cache")
	if isAsset {
		// An asset's name holds its hash.
		c.Header("Cache-Control", "max-age=31536000, immutable")
	}
	http.ServeFileFS(c.Writer, c.Request, web.Files, name)
}

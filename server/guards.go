package server

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"
)

var securityHeaders = map[string]string{
	"Content-Security-Policy":      "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "same-origin",
	"X-Content-Type-Options":       "nosniff",
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func checkLoopback(address string) error {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return fmt.Errorf("%w; --listen takes HOST:PORT, such as 127.0.0.1:8417", err)
	}
	if !isLoopback(host) {
		return fmt.Errorf("will not listen on %q: Podium has no login, so whoever reached that address could read and delete your data; "+
			"listen on 127.0.0.1, and from another machine use ssh -L 8417:127.0.0.1:8417", address)
	}
	return nil
}

// guard keeps other web pages out. The Host check stops a page whose own name has been pointed at this machine.
func guard() gin.HandlerFunc {
	origins := http.NewCrossOriginProtection()
	return func(c *gin.Context) {
		for name, value := range securityHeaders {
			c.Header(name, value)
		}
		if host := (&url.URL{Host: c.Request.Host}).Hostname(); !isLoopback(host) {
			abort(c, huma.Error403Forbidden(fmt.Sprintf("Podium answers to localhost and 127.0.0.1, and not to %q", host)))
		} else if origins.Check(c.Request) != nil {
			abort(c, huma.Error403Forbidden("Podium takes no changes from another site's pages"))
		}
	}
}

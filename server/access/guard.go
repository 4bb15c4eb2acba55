package access

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strings"

	"podium/web"
)

// sessionPath is where the dashboard signs in with POST, signs out with DELETE, and asks with GET whether it has to.
const sessionPath = "/api/session"

var securityHeaders = map[string]string{
	"Content-Security-Policy":      "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "same-origin",
	"X-Content-Type-Options":       "nosniff",
}

type guard struct {
	token   string
	session http.Cookie
	origins *http.CrossOriginProtection
	next    http.Handler
}

func (d *Door) guard(next http.Handler) http.Handler {
	return &guard{token: d.Token, session: sessionCookie(d.Token), origins: http.NewCrossOriginProtection(), next: next}
}

func (g *guard) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	for name, value := range securityHeaders {
		w.Header().Set(name, value)
	}
	host := (&url.URL{Host: request.Host}).Hostname()
	switch {
	case g.token == "" && !isLoopback(host):
		// This stops a page whose own name has been pointed at this machine. A token does that by itself.
		refuse(w, request, http.StatusForbidden,
			fmt.Sprintf("Podium answers to localhost and 127.0.0.1, and not to %q; behind a proxy, serve with --require-token", host))
	case g.origins.Check(request) != nil:
		refuse(w, request, http.StatusForbidden, "Podium takes no changes from another site's pages")
	case !g.admits(request) && !isPublic(request):
		askForToken(w, request)
	case request.URL.Path == sessionPath:
		g.serveSession(w, request)
	default:
		g.next.ServeHTTP(w, request)
	}
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func (g *guard) admits(request *http.Request) bool {
	if g.token == "" || sameSecret(bearer(request), g.token) {
		return true
	}
	cookie, err := request.Cookie(g.session.Name)
	return err == nil && sameSecret(cookie.Value, g.session.Value)
}

// isPublic picks out the health check, and the built files that the sign-in page is made of.
func isPublic(request *http.Request) bool {
	if request.Method != http.MethodGet && request.Method != http.MethodHead {
		return false
	}
	info, err := fs.Stat(web.Files, strings.TrimPrefix(request.URL.Path, "/"))
	return request.URL.Path == "/healthz" || err == nil && !info.IsDir()
}

func (g *guard) serveSession(w http.ResponseWriter, request *http.Request) {
	cookie := g.session
	cookie.Secure = request.TLS != nil || request.Header.Get("X-Forwarded-Proto") == "https"
	switch request.Method {
	case http.MethodPost:
		http.SetCookie(w, &cookie)
	case http.MethodDelete:
		cookie.Value, cookie.MaxAge = "", -1
		http.SetCookie(w, &cookie)
	}
	w.Header().Set("Cache-Control", "no-store")
	writeJSON(w, http.StatusOK, "application/json", map[string]any{"needs_token": g.token != ""})
}

// askForToken gives a browser the dashboard, which then shows its sign-in page, and a program the way to send a token.
func askForToken(w http.ResponseWriter, request *http.Request) {
	w.Header().Set("WWW-Authenticate", `Bearer realm="Podium"`)
	w.Header().Set("Cache-Control", "no-store")
	if request.Method == http.MethodGet && strings.Contains(request.Header.Get("Accept"), "text/html") {
		page, _ := fs.ReadFile(web.Files, "index.html")
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = w.Write(page)
		return
	}
	problem, remedy := "this server needs its token", "set PODIUM_TOKEN, or send it as Authorization: Bearer TOKEN"
	if bearer(request) != "" {
		problem = "that is not this server's token"
	}
	if fromMLflow(request) {
		remedy = "set MLFLOW_TRACKING_TOKEN"
	}
	refuse(w, request, http.StatusUnauthorized, problem+`, which is in the file "token" in its data folder; `+remedy)
}

func fromMLflow(request *http.Request) bool { return strings.Contains(request.URL.Path, "/mlflow") }

// refuse answers in the form that the caller's other errors have.
func refuse(w http.ResponseWriter, request *http.Request, status int, cause string) {
	if fromMLflow(request) {
		code := "PERMISSION_DENIED"
		if status == http.StatusUnauthorized {
			code = "UNAUTHENTICATED"
		}
		writeJSON(w, status, "application/json", map[string]any{"error_code": code, "message": cause})
		return
	}
	writeJSON(w, status, "application/problem+json", map[string]any{"title": http.StatusText(status), "status": status, "detail": cause})
}

func writeJSON(w http.ResponseWriter, status int, contentType string, body map[string]any) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

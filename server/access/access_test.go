package access_test

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podium/server/access"
	"podium/server/client"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func serve(t *testing.T, folder, address string, options access.Options) *access.Door {
	door := must(access.Open(folder, address, options))
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "inside") })}
	go func() { _ = door.Serve(server) }()
	t.Cleanup(func() { server.Close() })
	return door
}

type headers = map[string]string

type answer struct {
	status  int
	body    string
	cookies []*http.Cookie
}

func ask(t *testing.T, caller *http.Client, url, line string, with headers) answer {
	method, path, _ := strings.Cut(line, " ")
	request := must(http.NewRequestWithContext(t.Context(), method, url+path, nil))
	for name, value := range with {
		request.Header.Set(name, value)
	}
	request.Host = with["Host"]
	response, err := caller.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return answer{response.StatusCode, string(must(io.ReadAll(response.Body))), response.Cookies()}
}

func TestOnlyTheTokenOpensAServerOffLoopback(t *testing.T) {
	var logged bytes.Buffer
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	door := serve(t, t.TempDir(), ":0", access.Options{})
	right := "Bearer " + door.Token
	session := ask(t, http.DefaultClient, door.URL, "POST /api/session", headers{"Authorization": right}).cookies[0]
	if !session.HttpOnly || session.SameSite != http.SameSiteStrictMode || strings.Contains(session.String()+logged.String(), door.Token) {
		t.Errorf("the cookie is %s, and the log %s", session, &logged)
	}
	cookie := session.Name + "=" + session.Value
	for _, c := range []struct {
		request string
		headers headers
		status  int
		body    string
	}{
		{"GET /healthz", nil, 200, "inside"},
		{"GET /favicon.svg", nil, 200, "inside"},
		{"POST /favicon.svg", nil, 401, "needs its token"},
		{"GET /assets/../api/v1/competitions", nil, 401, "needs its token"},
		{"GET /competitions/1", headers{"Accept": "text/html"}, 401, "<html"},
		{"GET /api/v1/competitions", nil, 401, "PODIUM_TOKEN"},
		{"GET /api/v1/competitions", headers{"Authorization": "Bearer "}, 401, "needs its token"},
		{"GET /api/v1/competitions", headers{"Authorization": right + "x"}, 401, "not this server's token"},
		{"GET /api/v1/competitions", headers{"Cookie": session.Name + "=guess"}, 401, "needs its token"},
		{"GET /api/v1/worker/files/abc", nil, 401, "needs its token"},
		{"POST /api/session", nil, 401, "needs its token"},
		{"POST /api/2.0/mlflow/runs/create", nil, 401, `"error_code":"UNAUTHENTICATED"`},
		{"POST /api/2.0/mlflow/runs/create", headers{"Authorization": right, "Host": "box.test"}, 200, "inside"},
		{"DELETE /api/v1/runs/1", headers{"Cookie": cookie}, 200, "inside"},
		{"DELETE /api/v1/runs/1", headers{"Cookie": cookie, "Sec-Fetch-Site": "same-site"}, 403, "another site"},
	} {
		for _, url := range []string{door.URL, door.WorkerURL} {
			got := ask(t, http.DefaultClient, url, c.request, c.headers)
			if got.status != c.status || !strings.Contains(got.body, c.body) || strings.Contains(got.body, door.Token) {
				t.Errorf("%s with %v: %d %.200s", c.request, c.headers, got.status, got.body)
			}
		}
	}
	if err := client.New(door.URL).WithToken(door.Token+"\n").Call(t.Context(), http.MethodGet, "/system", nil, nil); err != nil {
		t.Error(err)
	}
}

func TestTheTokenIsMadeOnceAndOnlyWhenNeeded(t *testing.T) {
	folder, required := t.TempDir(), access.Options{RequireToken: true}
	if door := serve(t, folder, "127.0.0.1:0", access.Options{}); door.Token != "" || len(must(os.ReadDir(folder))) > 0 {
		t.Error("loopback has a token")
	}
	first, second := serve(t, folder, "127.0.0.1:0", required), serve(t, folder, "127.0.0.1:0", required)
	path := filepath.Join(folder, "token")
	if mode := must(os.Stat(path)).Mode(); len(first.Token) < 26 || first.Token != second.Token || mode != 0o600 {
		t.Errorf("the tokens are %q and %q, in a file of mode %v", first.Token, second.Token, mode)
	}
	if err := os.WriteFile(path, []byte("hunter2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := access.Open(folder, "127.0.0.1:0", required); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a short token gave %v", err)
	}
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	folder := t.TempDir()
	write := func(kind string, content []byte) string {
		path := filepath.Join(folder, kind)
		if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	options := access.Options{RequireToken: true, Certificate: write("CERTIFICATE", lender.Certificate().Raw)}
	if _, err := access.Open(folder, "127.0.0.1:0", options); err == nil || !strings.Contains(err.Error(), "needs both") {
		t.Errorf("a certificate alone gave %v", err)
	}
	options.Key = write("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)))
	door := serve(t, folder, "127.0.0.1:0", options)

	token := headers{"Authorization": "Bearer " + door.Token}
	if got := ask(t, lender.Client(), door.URL, "POST /api/session", token); !strings.HasPrefix(door.URL, "https://") || !got.cookies[0].Secure {
		t.Errorf("%s gave %+v", door.URL, got)
	}
	if got := ask(t, http.DefaultClient, door.WorkerURL, "GET /api/v1/system", token); got.body != "inside" {
		t.Errorf("a worker got %+v", got)
	}
	for url, advice := range map[string]string{door.URL: "SSL_CERT_FILE", strings.TrimPrefix(door.URL, "https://"): "https://"} {
		if err := client.New(url).Call(t.Context(), http.MethodGet, "/system", nil, nil); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("%s gave %v", url, err)
		}
	}
}

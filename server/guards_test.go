package server_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"reflect"
	"strings"
	"testing"

	"podium/server"
)

func TestGuards(t *testing.T) {
	s := newSite(t)
	type headers = map[string]string
	for _, c := range []struct {
		request string
		headers headers
		status  int
		body    string
	}{
		{"GET /healthz", nil, 200, "ok"},
		{"GET /competitions/1/runs", headers{"Host": "localhost:9000"}, 200, "<html"},
		{"GET /api/v1/competitions", nil, 200, "[]"},
		{"GET /api/v1/openapi.json", nil, 200, `"openapi"`},
		{"GET /api/v1/nothing", nil, 404, "no route"},
		{"GET /assets/old.js", nil, 404, "no route"},
		{"GET /api/v1/runs/first", nil, 422, "path.id"},
		{"GET /api/v1/runs/1/files/features", nil, 422, "path.role"},
		{"GET /api/v1/competitions", headers{"Host": "localhost.other.test"}, 403, "other.test"},
		{"POST /api/v1/competitions/sample", headers{"Origin": "http://other.test"}, 403, "another site"},
		{"POST /api/v1/competitions/sample", headers{"Sec-Fetch-Site": "same-site"}, 403, "another site"},
		{"DELETE /api/v1/runs/1", headers{"Origin": s.url}, 404, "run 1 does not exist"},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		request, err := http.NewRequestWithContext(t.Context(), method, s.url+path, nil)
		s.must(err)
		for name, value := range c.headers {
			request.Header.Set(name, value)
		}
		request.Host = c.headers["Host"]
		response, err := http.DefaultClient.Do(request)
		s.must(err)
		body, err := io.ReadAll(response.Body)
		s.must(err)
		s.must(response.Body.Close())
		policy := response.Header.Get("Content-Security-Policy")
		if response.StatusCode != c.status || !strings.Contains(string(body), c.body) || !strings.HasPrefix(policy, "default-src 'self'") {
			t.Errorf("%s with %v: %s %.200s, under the policy %q", c.request, c.headers, response.Status, body, policy)
		}
	}
}

func TestUploadsThatAreTooLargeOrBreakOff(t *testing.T) {
	s := newSite(t)
	const start = "--b\r\nContent-Disposition: form-data; name=\"files\"; filename=\"train.csv\"\r\n\r\n"
	for _, c := range []struct {
		body           string
		length, status int
	}{
		{"", 1 << 40, http.StatusRequestEntityTooLarge},
		{start + shop()["train.csv"], 1 << 20, http.StatusUnprocessableEntity},
		{start + shop()["train.csv"] + "\r\n--b\r\n", 1 << 20, http.StatusUnprocessableEntity},
	} {
		connection, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
		s.must(err)
		defer connection.Close()
		fmt.Fprintf(connection, "POST /api/v1/competitions HTTP/1.1\r\nHost: localhost\r\n"+
			"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: %d\r\n\r\n%s", c.length, c.body)
		s.must(connection.(*net.TCPConn).CloseWrite())
		response, err := http.ReadResponse(bufio.NewReader(connection), nil)
		s.must(err)
		s.must(response.Body.Close())
		if response.StatusCode != c.status || s.storedFiles() > 0 {
			t.Errorf("got %s and %d files, want %d and none", response.Status, s.storedFiles(), c.status)
		}
	}
}

func TestServeRefuses(t *testing.T) {
	s := newSite(t)
	for cause, options := range map[string]server.Options{
		"takes HOST:PORT":                  {Folder: t.TempDir(), Listen: "8417"},
		"choose another address":           {Folder: t.TempDir(), Listen: strings.TrimPrefix(s.url, "http://")},
		"another podium serve is using it": {Folder: s.folder, Listen: "127.0.0.1:0"},
	} {
		options.Ready = func(string) { t.Fatalf("%+v was served", options) }
		if err := server.Serve(t.Context(), options); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestOpenAPIDocumentIsCurrent(t *testing.T) {
	s := newSite(t)
	text, err := os.ReadFile("../web/openapi.json")
	s.must(err)
	var committed any
	s.must(json.Unmarshal(text, &committed))
	if !reflect.DeepEqual(committed, call[any](s, "GET /openapi.json", nil)) {
		t.Error("web/openapi.json is out of date: run go generate ./server")
	}
}

package runner

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"podium/server/client"
)

func TestFetchOutlastsOutagesChecksTheHashAndKeepsToItsBudget(t *testing.T) {
	contents := map[string]string{"wrong": "abc"}
	hashOf := func(content string) string {
		hash := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
		contents[hash] = content
		return hash
	}
	first, second := hashOf("the first table"), hashOf("the second table")
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		content := contents[filepath.Base(r.URL.Path)]
		switch requests.Add(1) {
		case 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 2:
			w.Header().Set("Content-Length", fmt.Sprint(len(content)))
			_, _ = io.WriteString(w, content[:5])
		default:
			_, _ = io.WriteString(w, content)
		}
	}))
	defer server.Close()
	l := &link{client: client.NewForWorker(server.URL, ""), files: diskCache{folder: filepath.Join(t.TempDir(), "files"), budget: 20}}
	fetch := func(hash string, requestsSoFar int32) {
		t.Helper()
		path, err := l.Fetch(t.Context(), hash)
		if content, _ := os.ReadFile(path); err != nil || string(content) != contents[hash] || requests.Load() != requestsSoFar {
			t.Fatalf("got %q and %v after %d requests, want %d", content, err, requests.Load(), requestsSoFar)
		}
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour+time.Duration(requestsSoFar)*time.Minute)); err != nil {
			t.Fatal(err)
		}
	}
	fetch(first, 3)
	fetch(first, 3)
	fetch(second, 4)
	if _, err := l.Fetch(t.Context(), "wrong"); err == nil || !strings.Contains(err.Error(), "does not have the hash") {
		t.Errorf("other content gave %v", err)
	}
	fetch(second, 5)
	fetch(first, 6)
}

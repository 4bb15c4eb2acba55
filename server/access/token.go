package access

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"
)

const sessionLength = 30 * 24 * time.Hour

// loadToken reads the token's file, and writes it first if it is missing or a crash left it empty.
func loadToken(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	token := strings.TrimSpace(string(content))
	if token == "" {
		token = rand.Text()
		return token, os.WriteFile(path, []byte(token+"\n"), 0o600)
	}
	if !regexp.MustCompile(`^[!-~]{16,}$`).MatchString(token) {
		return "", fmt.Errorf("%s must hold one word of at least 16 ASCII characters; delete it to get a new token", path)
	}
	return token, nil
}

// sessionCookie stands for a token in a browser, without revealing it. Its name depends on the token too, because
// browsers share cookies among a host's ports.
func sessionCookie(token string) http.Cookie {
	derive := func(purpose string) string {
		mac := hmac.New(sha256.New, []byte(token))
		mac.Write([]byte(purpose))
		return hex.EncodeToString(mac.Sum(nil))
	}
	return http.Cookie{
		Name: "podium-" + derive("name")[:8], Value: derive("session"),
		Path: "/", MaxAge: int(sessionLength.Seconds()), HttpOnly: true, SameSite: http.SameSiteStrictMode,
	}
}

func bearer(request *http.Request) string {
	scheme, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

func sameSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// Package client calls a Podium server, for commands and for workers.
package client

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"

	"podium/server/api"
)

// TokenVariable is the environment variable from which commands and workers take the server's token.
// An argument would show in process lists.
const TokenVariable = "PODIUM_TOKEN"

// A Client calls the routes under one address.
type Client struct {
	server, prefix, token string
}

// New returns a client for the API of the server at a URL. The scheme may be left out.
func New(server string) *Client {
	if !strings.Contains(server, "://") {
		server = "http://" + server
	}
	return &Client{server: strings.TrimRight(server, "/"), prefix: api.Prefix}
}

// NewForWorker returns a client for the workers' routes.
func NewForWorker(server, token string) *Client {
	c := New(server).WithToken(token)
	c.prefix = api.WorkerPrefix
	return c
}

// WithToken returns a client that sends a token with every request, unless it is empty.
func (c *Client) WithToken(token string) *Client {
	return &Client{server: c.server, prefix: c.prefix, token: strings.TrimSpace(token)}
}

// An Error is a server's refusal.
type Error struct {
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

func (e *Error) Error() string { return e.Detail }

// Call sends a body as JSON and decodes the answer into result. Either may be nil.
func (c *Client) Call(ctx context.Context, method, path string, body, result any) error {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return err
		}
	}
	return c.send(ctx, method, path, "application/json", &content, decodeInto(result))
}

// Download copies an answer to a writer.
func (c *Client) Download(ctx context.Context, path string, to io.Writer) error {
	return c.send(ctx, http.MethodGet, path, "", nil, func(body io.Reader) error {
		_, err := io.Copy(to, body)
		return err
	})
}

// Upload posts the form that write fills, as it is written, and decodes the answer into result.
func (c *Client) Upload(ctx context.Context, path string, write func(*multipart.Writer) error, result any) error {
	reader, writer := io.Pipe()
	form := multipart.NewWriter(writer)
	written := make(chan error)
	go func() {
		err := write(form)
		if err == nil {
			err = form.Close()
		}
		writer.CloseWithError(err)
		written <- err
	}()
	err := c.send(ctx, http.MethodPost, path, form.FormDataContentType(), reader, decodeInto(result))
	reader.Close()
	if cause := <-written; cause != nil && !errors.Is(cause, io.ErrClosedPipe) {
		return cause
	}
	return err
}

func decodeInto(result any) func(io.Reader) error {
	return func(body io.Reader) error {
		if result == nil {
			return nil
		}
		return json.NewDecoder(body).Decode(result)
	}
}

func (c *Client) send(ctx context.Context, method, path, contentType string, body io.Reader, read func(io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, method, c.server+c.prefix+path, body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", contentType)
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := http.DefaultClient.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		advice := "start it with podium serve, or name another with --server"
		if errors.As(err, new(x509.UnknownAuthorityError)) {
			advice = "to trust a certificate of your own, name its file in SSL_CERT_FILE"
		}
		return fmt.Errorf("no answer from %s://%s (%w); %s", request.URL.Scheme, request.URL.Host, failure.Err, advice)
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusBadRequest {
		return read(response.Body)
	}
	refusal := &Error{Status: response.StatusCode}
	if json.NewDecoder(response.Body).Decode(refusal) != nil || refusal.Detail == "" {
		refusal.Detail = fmt.Sprintf("%s answered %s", request.URL.Redacted(), response.Status)
		if response.StatusCode == http.StatusBadRequest && request.URL.Scheme == "http" {
			refusal.Detail += "; if it serves TLS, start its URL with https://"
		}
	}
	return refusal
}

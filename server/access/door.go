// Package access decides who may reach a server: anyone on this machine, or whoever has its token.
package access

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
)

// Options say how a server is protected. The zero value is plain HTTP, with a token unless the address is loopback.
type Options struct {
	// RequireToken asks for the token on loopback too: behind a proxy, or on a machine with other users.
	RequireToken bool
	// Certificate and Key name PEM files. With them the server speaks TLS.
	Certificate, Key string
}

// A Door is a server's open address, with the rules for coming in.
type Door struct {
	// URL opens the dashboard from this machine.
	URL string
	// WorkerURL is plain HTTP on loopback, so that the server's own workers need not trust its certificate.
	WorkerURL string
	// Token is empty if none is needed.
	Token string

	listeners []net.Listener
}

// Open listens on HOST:PORT. If a token is needed it is read from the data folder, or made there.
func Open(folder, address string, options Options) (*Door, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("%w; --listen takes HOST:PORT, such as 127.0.0.1:8417", err)
	}
	encryption, err := options.encryption()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	if bound.IP.IsUnspecified() {
		host = "localhost"
	}
	scheme := "http://"
	if encryption != nil {
		scheme, listener = "https://", tls.NewListener(listener, encryption)
	}
	door := &Door{URL: scheme + net.JoinHostPort(host, strconv.Itoa(bound.Port)), listeners: []net.Listener{listener}}

	isLocal := bound.IP.IsLoopback()
	if !isLocal || options.RequireToken {
		path := filepath.Join(folder, "token")
		if door.Token, err = loadToken(path); err != nil {
			return nil, errors.Join(err, door.Close())
		}
		slog.Info("every request needs the token", "address", bound, "file", path)
	}
	if !isLocal && encryption == nil {
		slog.Warn("the token and your data cross the network unencrypted; --tls-cert and --tls-key encrypt them")
	}
	if !isLocal || encryption != nil {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return nil, errors.Join(err, door.Close())
		}
		door.listeners = append(door.listeners, listener)
	}
	door.WorkerURL = "http://" + listener.Addr().String()
	return door, nil
}

func (o Options) encryption() (*tls.Config, error) {
	if o.Certificate == "" && o.Key == "" {
		return nil, nil
	}
	if o.Certificate == "" || o.Key == "" {
		return nil, errors.New("TLS needs both --tls-cert and --tls-key")
	}
	pair, err := tls.LoadX509KeyPair(o.Certificate, o.Key)
	if err != nil {
		return nil, fmt.Errorf("cannot use the certificate %s with the key %s: %w", o.Certificate, o.Key, err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, NextProtos: []string{"h2", "http/1.1"}}, nil
}

// Serve puts the door's guard in front of a server's handler, and then acts as the server's own Serve.
func (d *Door) Serve(server *http.Server) error {
	server.Handler = d.guard(server.Handler)
	ended := make(chan error, len(d.listeners))
	for _, listener := range d.listeners {
		go func() { ended <- server.Serve(listener) }()
	}
	return <-ended
}

// Close gives up the address of a door that was never served.
func (d *Door) Close() (err error) {
	for _, listener := range d.listeners {
		err = errors.Join(err, listener.Close())
	}
	return err
}

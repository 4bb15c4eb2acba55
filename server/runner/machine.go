package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/server/api"
	"podium/server/client"
)

// WorkerOptions say what a machine's workers serve.
type WorkerOptions struct {
	// Database is the PostgreSQL URL or the SQLite file that holds the queue. The default is DatabaseVariable's.
	Database string
	Server   string
	// Device is "cpu", "gpu:N", "gpu" for every GPU, or empty for every device.
	Device string
	// Machine is what follows the @ in the names of this machine's devices. The default is its host name.
	Machine string
	// Threads bounds each worker's threads, unless it is 0.
	Threads int
	// Cache is the folder for downloaded tables. The default is in the user's cache folder.
	Cache string
}

func (o WorkerOptions) client() *client.Client {
	return client.NewForWorker(o.Server, os.Getenv(client.TokenVariable))
}

// Work keeps a worker process alive for each chosen device, until ctx ends or the server turns one away.
// Those processes call Work too, and are told apart by their environment.
func Work(ctx context.Context, options WorkerOptions) error {
	options.Database = cmp.Or(options.Database, os.Getenv(DatabaseVariable))
	if text := os.Getenv(briefVariable); text != "" {
		var brief brief
		if err := json.Unmarshal([]byte(text), &brief); err != nil {
			return err
		}
		return runWorker(ctx, options, brief)
	}

	crew, err := options.crew()
	if err != nil {
		return err
	}
	chosen, err := chooseDevices(ctx, options.Device)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	crew.ended = func(end ending) {
		if end.refusal != "" {
			stop(refusal{errors.New(end.refusal)})
		}
		depart(options.client(), end.id, end.Departure)
	}
	var running sync.WaitGroup
	for _, device := range chosen {
		running.Go(func() { crew.keepAlive(ctx, device) })
	}
	running.Wait()
	if turnedAway, ok := errors.AsType[refusal](context.Cause(ctx)); ok {
		return turnedAway
	}
	return nil
}

var machineName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,62}$`)

func (o WorkerOptions) crew() (_ *crew, err error) {
	if o.Database == "" {
		return nil, fmt.Errorf("a worker needs the server's database: give its URL in $%s or with --database", DatabaseVariable)
	}
	if o.Threads < 0 {
		return nil, errors.New("--threads cannot be negative")
	}
	if o.Machine == "" {
		if o.Machine, err = os.Hostname(); err != nil {
			return nil, err
		}
	}
	if o.Machine = strings.ToLower(o.Machine); !machineName.MatchString(o.Machine) || o.Machine == api.OwnMachine {
		return nil, fmt.Errorf("%q cannot name this machine; give --name up to 63 letters, digits, dots and dashes, other than %q", o.Machine, api.OwnMachine)
	}
	if o.Cache == "" {
		if o.Cache, err = os.UserCacheDir(); err != nil {
			return nil, fmt.Errorf("%w; name a folder with --cache", err)
		}
		o.Cache = filepath.Join(o.Cache, "podium")
	}
	// The cache deletes what it finds, so it gets a folder of its own.
	files := filepath.Join(o.Cache, "cached-files")
	if err := os.MkdirAll(files, 0o700); err != nil {
		return nil, fmt.Errorf("%w; name another folder with --cache", err)
	}
	c := &crew{server: o.Server, brief: brief{Machine: o.Machine, Files: files}, environment: []string{DatabaseVariable + "=" + o.Database}}
	if o.Threads > 0 {
		c.environment = append(c.environment, "GOMAXPROCS="+strconv.Itoa(o.Threads))
	}
	return c, nil
}

func chooseDevices(ctx context.Context, name string) (chosen []kernels.Info, _ error) {
	if name = strings.ToLower(name); name != "" && name != "gpu" {
		device, err := devices.Resolve(ctx, name)
		return []kernels.Info{device}, err
	}
	all := devices.List(ctx)
	for _, device := range all {
		if device.Problem == "" && (name == "" || device.Kind == name) {
			chosen = append(chosen, device)
		}
	}
	// A machine that was added for its GPU should not quietly serve without it.
	if _, err := devices.Choose(all, "gpu"); err != nil && name == "gpu" {
		return nil, err
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "serving with the cpu alone:", err)
	}
	return chosen, nil
}

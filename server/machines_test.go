package server_test

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/server"
	"podium/server/api"
	"podium/server/client"
	"podium/server/runner"
	"podium/store"
	"podium/store/storetest"
)

func withoutWorkers(s *site) { s.options.NoWorkers = true }

func checkpointsAtOnce(s *site) { s.options.CheckpointInterval = time.Nanosecond }

// queueDatabase is what the site's workers take as --database.
func (s *site) queueDatabase() string {
	return cmp.Or(s.database, filepath.Join(s.folder, "podium.db"))
}

func (s *site) machine(name string) runner.WorkerOptions {
	return runner.WorkerOptions{Server: s.url, Database: s.queueDatabase(), Device: "cpu", Machine: name, Threads: 1, Cache: s.t.TempDir()}
}

// join runs a machine's workers until leave is called or the test ends.
func (s *site) join(options runner.WorkerOptions) (leave func()) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- runner.Work(ctx, options) }()
	leave = sync.OnceFunc(func() {
		cancel()
		s.must(<-ended)
	})
	s.t.Cleanup(leave)
	s.awaitQueue(options.Machine, func(queue *api.Queue) bool {
		return slices.ContainsFunc(queue.Workers, func(w api.Worker) bool { return w.Machine == options.Machine && w.Problem == "" })
	})
	return leave
}

func TestFoldsSpreadOverMachines(t *testing.T) {
	s, ctx := newSiteWith(t, withoutWorkers), t.Context()
	c := s.create(shop())
	attic := s.machine("attic")
	s.join(attic)
	leave := s.join(s.machine("box"))

	endlessRun := s.queue(c.ID, endless())[0]
	s.awaitQueue("one fold on each worker", func(queue *api.Queue) bool { return len(queue.Workers[0].Jobs) == 1 && len(queue.Workers[1].Jobs) == 1 })
	s.must(s.CancelRun(ctx, endlessRun.ID))

	pinned := quick()
	pinned.Devices = []string{"cpu@box"}
	spread, onOne := s.train(c.ID, quick()), s.train(c.ID, pinned)
	if spread.Fingerprint != onOne.Fingerprint || onOne.Device != "cpu@box" || !strings.Contains(s.log(onOne.ID), "Started on cpu@box") {
		t.Errorf("the fingerprints are %s and %s, and the log:\n%s", spread.Fingerprint, onOne.Fingerprint, s.log(onOne.ID))
	}

	s.must(s.PauseQueue(ctx, true))
	left := s.queue(c.ID, pinned)[0]
	leave()
	s.must(s.PauseQueue(ctx, false))
	if queue := call[api.Queue](s, "GET /queue", nil); queue.Entries[0].Workers != 0 || queue.Workers[1].Problem != "It was stopped." {
		t.Errorf("after a machine left, the queue is %+v", queue)
	}
	s.must(s.Reschedule(ctx, left.ID, api.ScheduleChange{Device: "cpu"}))
	s.ended(left.ID, store.Finished)
	train := c.Files[slices.IndexFunc(c.Files, func(file store.CompetitionFile) bool { return file.Role == store.Train })]
	_, err := os.Stat(filepath.Join(attic.Cache, "cached-files", train.Hash))
	s.must(err)
}

func TestAnotherMachinesGPUCanBeChosen(t *testing.T) {
	s := newSiteWith(t, withoutWorkers)
	c := s.create(shop())
	gpu := api.Presence{ID: "a", Machine: "box", Version: devices.Version(), Device: kernels.Info{ID: "gpu:1", Kind: "gpu", Name: "H100"}}
	s.must(client.NewForWorker(s.url, "").Call(t.Context(), http.MethodPost, "/presence", gpu, nil))

	var offered []string
	for _, device := range call[[]kernels.Info](s, "GET /devices", nil) {
		offered = append(offered, device.ID)
	}
	request := quick()
	request.Devices = []string{"gpu", "GPU:1@box"}
	runs := s.queue(c.ID, request)
	if !slices.Equal(offered, []string{"gpu", "gpu:1@box"}) || runs[0].Device != "gpu" || runs[1].Device != "gpu:1@box" || runs[1].DeviceName != "H100" {
		t.Errorf("%v are offered, and the runs are %+v", offered, runs)
	}

	crash := api.Departure{Cause: "died", Blame: store.Guilty}
	s.must(client.NewForWorker(s.url, "").Call(t.Context(), http.MethodPost, "/presence/a/end", crash, nil))
	if queued := s.queue(c.ID, request); len(queued) != 2 {
		t.Errorf("while its worker is replaced, the GPU takes %+v", queued)
	}
}

func TestUnfitWorkersAreTurnedAway(t *testing.T) {
	s, ctx := newSiteWith(t, withoutWorkers), t.Context()
	old := api.Presence{ID: "a", Machine: "box", Version: "0.0.1", Device: kernels.Info{ID: "cpu", Kind: "cpu"}}
	for _, path := range []string{"/presence", "/jobs/1/1/claim"} {
		s.refused(client.NewForWorker(s.url, "").Call(ctx, http.MethodPost, path, old, nil), http.StatusPreconditionFailed, "the worker is Podium 0.0.1")
	}
	if queue := call[api.Queue](s, "GET /queue", nil); !strings.Contains(queue.Workers[0].Problem, "turned away") {
		t.Errorf("the workers are %+v", queue.Workers)
	}

	newer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"detail": "the server is newer"}`, http.StatusPreconditionFailed)
	}))
	defer newer.Close()
	folder := t.TempDir()
	other, err := store.OpenOn(ctx, folder, storetest.Database(t, folder))
	s.must(err)
	s.must(other.Close())
	for cause, change := range map[string]func(*runner.WorkerOptions){
		"the server is newer":               func(o *runner.WorkerOptions) { o.Server = newer.URL },
		"not the one that this server uses": func(o *runner.WorkerOptions) { o.Database = other.Database },
		"must be a URL":                     func(o *runner.WorkerOptions) { o.Database = "postgres://localhost:1/hunter2@localhost/db" },
		"cannot name this machine":          func(o *runner.WorkerOptions) { o.Machine = api.OwnMachine },
	} {
		options := s.machine("attic")
		change(&options)
		if err := runner.Work(ctx, options); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestADatabaseAndItsFolderStayTogether(t *testing.T) {
	storetest.Postgres(t, t.TempDir())
	s := newSiteWith(t, withoutWorkers)
	s.create(shop())
	files := s.storedFiles()
	refuses := func(cause, folder, database string) {
		t.Helper()
		options := server.Options{Folder: folder, Database: database, Listen: "127.0.0.1:0", Ready: func(string) { t.Fatalf("%s was served", cause) }}
		if err := server.Serve(t.Context(), options); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	refuses("another podium serve is using the database", t.TempDir(), s.database)
	s.stop()
	refuses("belongs to another data folder", t.TempDir(), s.database)
	refuses("belongs to another database", s.folder, storetest.Database(t, t.TempDir()))
	refuses("its records are in PostgreSQL", s.folder, "")
	if s.start(); s.storedFiles() != files {
		t.Errorf("%d of %d files are left", s.storedFiles(), files)
	}
}

// A breaker stands between a site and PostgreSQL, which to them restarts when it is opened and closed.
type breaker struct {
	mutex       sync.Mutex
	open        bool
	connections []net.Conn
}

func (b *breaker) install(s *site) {
	config, err := pgconn.ParseConfig(s.database)
	s.must(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	s.t.Cleanup(func() { listener.Close() })
	address, err := url.Parse(s.database)
	s.must(err)
	address.Host = listener.Addr().String()
	s.database = address.String()
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			b.connect(near, config)
		}
	}()
}

func (b *breaker) connect(near net.Conn, database *pgconn.Config) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.open {
		near.Close()
		return
	}
	network, address := pgconn.NetworkAddress(database.Host, database.Port)
	far, err := net.Dial(network, address)
	if err != nil {
		near.Close()
		return
	}
	b.connections = append(b.connections, near)
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		to.Close()
	}
	go pass(near, far)
	go pass(far, near)
}

func (b *breaker) set(open bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, connection := range b.connections {
		connection.Close()
	}
	b.open, b.connections = open, nil
}

func TestWorkOutlastsADatabaseRestart(t *testing.T) {
	storetest.Postgres(t, t.TempDir())
	var b breaker
	s := newSiteWith(t, b.install)
	c := s.create(shop())
	undisturbed := s.train(c.ID, slow())
	run := s.queue(c.ID, slow())[0]
	sweep := call[api.SweepDetail](s, "POST /competitions/1/sweeps", map[string]any{
		"method": "grid", "params": quick().Params, "space": []any{map[string]any{"name": "l2_leaf_reg", "values": []int{1, 2, 3}}},
	})
	s.firstTree(run.ID)

	b.set(true)
	s.refused(s.try("GET /competitions", nil, nil), http.StatusServiceUnavailable, "cannot be reached")
	time.Sleep(time.Second)
	b.set(false)
	s.awaitQueue("the end of the work", func(queue *api.Queue) bool { return len(queue.Entries) == 0 })
	swept, err := s.Sweep(t.Context(), sweep.ID, patience)
	s.must(err)
	if got := s.ended(run.ID, store.Finished); got.Fingerprint != undisturbed.Fingerprint || swept.State != store.Finished || swept.EndedTrials != 3 {
		t.Errorf("the fingerprints are %s and %s, and the sweep is %+v", got.Fingerprint, undisturbed.Fingerprint, swept.Sweep)
	}
}

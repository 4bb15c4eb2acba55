package server_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"podium/server"
	"podium/server/api"
	"podium/server/client"
	"podium/server/reader"
	"podium/server/runner"
	"podium/store"
	"podium/store/storetest"
)

// patience bounds a wait for an event that should come much sooner.
const patience = 2 * time.Minute

// TestMain makes the test program its servers' worker, since a server starts its own executable.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == reader.Command {
		if err := reader.Serve(); err != nil {
			log.Fatal(err)
		}
		return
	}
	if len(os.Args) < 2 || os.Args[1] != "worker" {
		slog.SetLogLoggerLevel(slog.LevelError)
		m.Run()
		_ = os.RemoveAll(programFolder)
		return
	}
	var options runner.WorkerOptions
	flags := flag.NewFlagSet("worker", flag.ExitOnError)
	flags.StringVar(&options.Server, "server", "", "")
	flags.StringVar(&options.Device, "device", "", "")
	_ = flags.Parse(os.Args[2:])
	// The server points its workers' temporary files into its data folder.
	http.DefaultClient.Transport = &saboteur{folder: filepath.Dir(os.TempDir())}
	if err := runner.Work(context.Background(), options); err != nil {
		log.Fatal(err)
	}
}

// A site is a running server with a folder of its own.
type site struct {
	*client.Client
	t           *testing.T
	url, folder string
	// database is empty for SQLite.
	database string
	options  server.Options
	stop     func()
}

func newSite(t *testing.T) *site { return newSiteWith(t, func(*site) {}) }

func newSiteWith(t *testing.T, adjust func(*site)) *site {
	t.Parallel()
	// The name would break a database URL that was not escaped.
	s := &site{t: t, folder: filepath.Join(t.TempDir(), "my data #1 100%")}
	s.database = storetest.Database(t, s.folder)
	adjust(s)
	s.start()
	t.Cleanup(func() { s.stop() })
	return s
}

func (s *site) start() {
	ctx, cancel := context.WithCancel(context.Background())
	ready, ended := make(chan string), make(chan error)
	options := s.options
	options.Folder, options.Database, options.Listen, options.Ready = s.folder, s.database, "127.0.0.1:0", func(url string) { ready <- url }
	go func() { ended <- server.Serve(ctx, options) }()
	s.stop = func() {
		cancel()
		s.must(<-ended)
	}
	select {
	case s.url = <-ready:
		s.Client = client.New(s.url)
	case err := <-ended:
		s.t.Fatal(err)
	}
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// refused checks that an error is the server's, with a status and a cause.
func (s *site) refused(err error, status int, cause string) {
	s.t.Helper()
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.Status != status || !strings.Contains(refusal.Detail, cause) {
		s.t.Errorf("got %#v, want status %d and %q", err, status, cause)
	}
}

// try sends a request such as "POST /runs/1/cancel".
func (s *site) try(request string, body, result any) error {
	method, path, _ := strings.Cut(request, " ")
	return s.Call(s.t.Context(), method, path, body, result)
}

func call[Result any](s *site, request string, body any) (result Result) {
	s.t.Helper()
	s.must(s.try(request, body, &result))
	return result
}

// A form holds an upload. A key with a dot names a file, and any other a field.
type form map[string]string

func (s *site) upload(path string, parts form) (competition api.CompetitionDetail, err error) {
	err = s.Upload(s.t.Context(), path, func(w *multipart.Writer) error {
		for name, content := range parts {
			create := w.CreateFormField
			if strings.Contains(name, ".") {
				create = func(name string) (io.Writer, error) { return w.CreateFormFile("files", name) }
			}
			part, err := create(name)
			if err == nil {
				_, err = part.Write([]byte(content))
			}
			if err != nil {
				return err
			}
		}
		return nil
	}, &competition)
	return competition, err
}

func (s *site) create(parts form) api.CompetitionDetail {
	s.t.Helper()
	competition, err := s.upload("/competitions", parts)
	s.must(err)
	return competition
}

func (s *site) queue(competition int64, request api.NewRuns) []api.Run {
	s.t.Helper()
	if request.Devices == nil {
		request.Devices = []string{"cpu"}
	}
	runs, err := s.QueueRuns(s.t.Context(), competition, request)
	s.must(err)
	return runs
}

// ended waits for a run's end, which must be in a state.
func (s *site) ended(id int64, state store.State) *api.RunDetail {
	s.t.Helper()
	run, err := s.Run(s.t.Context(), id, patience)
	s.must(err)
	if run.State != state {
		s.t.Fatalf("run %d is %s, want %s: %s\n%s", id, run.State, state, run.Error, s.log(id))
	}
	return run
}

func (s *site) train(competition int64, request api.NewRuns) *api.RunDetail {
	s.t.Helper()
	return s.ended(s.queue(competition, request)[0].ID, store.Finished)
}

// firstTree waits until a run is training.
func (s *site) firstTree(id int64) {
	s.t.Helper()
	run := call[api.RunDetail](s, fmt.Sprintf("GET /runs/%d?until=first_tree&wait=%g", id, patience.Seconds()), nil)
	if run.State != store.Running {
		s.t.Fatalf("run %d is %s, want running: %s", id, run.State, run.Error)
	}
}

func (s *site) download(run int64, role string) []byte {
	s.t.Helper()
	var content bytes.Buffer
	s.must(s.Download(s.t.Context(), fmt.Sprintf("/runs/%d/files/%s", run, role), &content))
	return content.Bytes()
}

func (s *site) rows(run int64, role string) [][]string {
	s.t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(s.download(run, role))).ReadAll()
	s.must(err)
	return rows
}

func (s *site) log(run int64) string {
	s.t.Helper()
	var text strings.Builder
	for _, line := range call[[]store.LogLine](s, fmt.Sprintf("GET /runs/%d/log", run), nil) {
		text.WriteString(line.Message + "\n")
	}
	return text.String()
}

func (s *site) storedFiles() int {
	s.t.Helper()
	kept, err := os.ReadDir(filepath.Join(s.folder, "files"))
	s.must(err)
	return len(kept)
}

// quick asks for a short run with some more settings, as names and values in turn.
func quick(settings ...any) api.NewRuns {
	request := api.NewRuns{Params: map[string]any{"iterations": 20, "learning_rate": 0.3, "depth": 3}}
	for i := 0; i < len(settings); i += 2 {
		request.Params[settings[i].(string)] = settings[i+1]
	}
	return request
}

// endless asks for a run that only ends when it is stopped.
func endless() api.NewRuns {
	return quick("iterations", 1_000_000, "early_stopping_rounds", 0, "learning_rate", 0.001, "depth", 8)
}

const trainRows, testRows = 400, 50

// shop returns a competition in which "bought" follows from x and colour. The sample lists test's ids backwards.
func shop() form {
	random := rand.New(rand.NewPCG(7, 7))
	train, test, sample := "id,x,noise,colour,day,bought\n", "id,x,noise,colour,day\n", ""
	for row := range trainRows + testRows {
		x, colour := random.NormFloat64(), random.IntN(3)
		// Test's days come before train's. After them, the competition would be a forecast.
		day := (row+testRows)%(trainRows+testRows)/10 - testRows/10
		cells := fmt.Sprintf("%04d,%.4f,%.4f,%s,%d", row, x, random.Float64(), []string{"red", "green", "blue"}[colour], day)
		switch {
		case row >= trainRows:
			test, sample = test+cells+"\n", fmt.Sprintf("%04d,0.5\n", row)+sample
		case 2*x+float64(colour-1)+random.NormFloat64() > 0:
			train += cells + ",yes\n"
		default:
			train += cells + ",no\n"
		}
	}
	return form{"train.csv": train, "test.csv": test, "sample_submission.csv": "id,probability\n" + sample}
}

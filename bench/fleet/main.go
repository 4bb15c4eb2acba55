// Command fleet measures work on several workers: a sweep on one and on two workers of one thread each, and the jobs
// a second that simulated workers get. It uses SQLite, or the empty PostgreSQL database in $PODIUM_DATABASE.
//
//	go build -o bin/podium ./cmd/podium && go run ./bench/fleet
package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"podium/server/api"
	"podium/server/client"
	"podium/store"
	"podium/trainer/tune"
)

var (
	program   = flag.String("podium", "bin/podium", "the program to measure")
	trials    = flag.Int("trials", 24, "trials in the sweep; 0 leaves it out")
	repeats   = flag.Int("repeats", 1, "sweeps on each number of workers, of which to take the median")
	simulated = flag.Int("simulated", 100, "simulated workers; 0 leaves them out")
)

func main() {
	flag.Parse()
	folder, err := os.MkdirTemp("", "podium-bench")
	if err != nil {
		log.Fatal(err)
	}
	f := &fleet{folder: folder, database: cmp.Or(os.Getenv("PODIUM_DATABASE"), filepath.Join(folder, "podium.db"))}
	if err := errors.Join(f.measure(context.Background()), os.RemoveAll(folder)); err != nil {
		log.Fatal(err)
	}
}

// A fleet is a server without workers of its own, which has the sample competition.
type fleet struct {
	*client.Client
	folder, database, url string
	competition           int64
}

func (f *fleet) measure(ctx context.Context) error {
	server := exec.Command(*program, "serve", "--data", f.folder, "--listen", "127.0.0.1:0", "--no-workers")
	output, err := server.StdoutPipe()
	if err = errors.Join(err, server.Start()); err != nil {
		return err
	}
	defer stop(server)
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return fmt.Errorf("%s did not start; try it by itself", server)
	}
	f.url = strings.TrimSpace(line[strings.LastIndex(line, " "):])
	f.Client = client.New(f.url)
	var sample api.CompetitionDetail
	if err := f.Call(ctx, http.MethodPost, "/competitions/sample", nil, &sample); err != nil {
		return err
	}
	f.competition = sample.ID
	runs, err := f.Runs(ctx, sample.ID)
	for _, run := range runs {
		err = errors.Join(err, f.CancelRun(ctx, run.ID))
	}
	if err == nil && *trials > 0 {
		err = f.measureSweeps(ctx)
	}
	if err == nil && *simulated > 0 {
		err = f.measureQueue(ctx)
	}
	return err
}

func stop(command *exec.Cmd) {
	_ = command.Process.Signal(os.Interrupt)
	_ = command.Wait()
}

// await polls the queue until it is as wanted.
func (f *fleet) await(ctx context.Context, wanted func(*api.Queue) bool) error {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if queue, err := f.Queue(ctx); err != nil || wanted(queue) {
			return err
		}
	}
	return errors.New("the workers did not come, or did not finish")
}

func (f *fleet) measureSweeps(ctx context.Context) error {
	seconds, scores := map[int][]float64{}, map[float64]bool{}
	for range *repeats {
		for _, workers := range []int{1, 2} {
			took, best, err := f.timeSweep(ctx, workers)
			if err != nil {
				return err
			}
			seconds[workers], scores[best] = append(seconds[workers], took), true
		}
	}
	if len(scores) > 1 {
		return fmt.Errorf("the same sweep gave different best scores: %v", scores)
	}
	one, two := slices.Sorted(slices.Values(seconds[1]))[*repeats/2], slices.Sorted(slices.Values(seconds[2]))[*repeats/2]
	fmt.Printf("a sweep of %d trials: %.1f s on one worker, %.1f s on two, %.2f times as fast\n", *trials, one, two, one/two)
	return nil
}

// timeSweep times a search with the default method and pruning, from the request to its end.
func (f *fleet) timeSweep(ctx context.Context, workers int) (seconds, best float64, err error) {
	for i := range workers {
		name := fmt.Sprint("bench", i)
		worker := exec.Command(*program, "worker", "--server", f.url, "--device", "cpu", "--threads", "1", "--name", name, "--cache", filepath.Join(f.folder, name))
		worker.Env = append(os.Environ(), "PODIUM_DATABASE="+f.database)
		if err := worker.Start(); err != nil {
			return 0, 0, err
		}
		defer stop(worker)
	}
	err = f.await(ctx, func(queue *api.Queue) bool {
		return len(slices.DeleteFunc(queue.Workers, func(w api.Worker) bool { return w.Problem != "" })) == workers
	})
	if err != nil {
		return 0, 0, err
	}
	settings := store.SweepSettings{Trials: *trials, Space: tune.Space{{Name: "depth"}, {Name: "learning_rate"}, {Name: "l2_leaf_reg"}}}
	start, sweep := time.Now(), new(api.SweepDetail)
	if err := f.Call(ctx, http.MethodPost, fmt.Sprintf("/competitions/%d/sweeps", f.competition), settings, sweep); err != nil {
		return 0, 0, err
	}
	if sweep, err = f.Sweep(ctx, sweep.ID, 10*time.Minute); err != nil {
		return 0, 0, err
	}
	if sweep.State != store.Finished {
		return 0, 0, fmt.Errorf("the sweep is %s: %s", sweep.State, sweep.Error)
	}
	return time.Since(start).Seconds(), *sweep.BestScore, nil
}

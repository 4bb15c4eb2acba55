// Command server measures what surrounds training in podium serve: its start, its idle memory, the time from
// a click to the first tree, and a 5-fold run against one fit on all rows. Memory is read from Linux's /proc.
//
//	go build -o bin/podium ./cmd/podium && go run ./bench/server [-device gpu]
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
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
	"podium/trainer"
)

const columns = 28

var (
	program = flag.String("podium", "bin/podium", "the program to measure")
	device  = flag.String("device", "cpu", "the device to train on")
	trees   = flag.Int("trees", 200, "trees in a fit")
	repeats = flag.Int("repeats", 9, "measurements of which to take the median")
)

func main() {
	flag.Parse()
	folder, err := os.MkdirTemp("", "podium-bench")
	if err == nil {
		err = errors.Join(measure(context.Background(), folder), os.RemoveAll(folder))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context, folder string) error {
	var starts []float64
	for i := range *repeats {
		s, err := serve(ctx, filepath.Join(folder, fmt.Sprint("empty", i)))
		if err != nil {
			return err
		}
		starts = append(starts, s.startSeconds)
		s.stop()
	}
	fmt.Printf("first answer, on a new data folder: %.0f ms\n", 1000*median(starts))

	s, err := serve(ctx, filepath.Join(folder, "data"))
	if err != nil {
		return err
	}
	defer s.stop()
	time.Sleep(3 * time.Second)
	resident, proportional := s.memory()
	fmt.Printf("idle, server and workers: %d MB resident, or %d MB with shared pages counted once\n", resident/1000, proportional/1000)

	for _, rows := range []int{20_000, 500_000} {
		if err := s.measureRuns(ctx, filepath.Join(folder, "train.csv"), rows); err != nil {
			return err
		}
	}
	return nil
}

type server struct {
	*client.Client
	process      *exec.Cmd
	startSeconds float64
}

func serve(ctx context.Context, folder string) (*server, error) {
	s := &server{process: exec.Command(*program, "serve", "--data", folder, "--listen", "127.0.0.1:0")}
	output, err := s.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	start := time.Now()
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	if err == nil {
		s.Client = client.New(strings.TrimSpace(line[strings.LastIndex(line, " "):]))
		err = s.Call(ctx, http.MethodGet, "/competitions", nil, nil)
	}
	if s.startSeconds = time.Since(start).Seconds(); err != nil {
		s.stop()
	}
	return s, err
}

func (s *server) stop() {
	_ = s.process.Process.Signal(os.Interrupt)
	_ = s.process.Wait()
}

// memory adds up kilobytes over the server and its children.
func (s *server) memory() (resident, proportional int) {
	pid := fmt.Sprint(s.process.Process.Pid)
	children, _ := exec.Command("pgrep", "-P", pid).Output()
	for _, pid := range append(strings.Fields(string(children)), pid) {
		rollup, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
		_, sizes, _ := strings.Cut(string(rollup), "\n")
		var rss, pss int
		_, _ = fmt.Sscanf(sizes, "Rss: %d kB\nPss: %d kB", &rss, &pss)
		resident, proportional = resident+rss, proportional+pss
	}
	return resident, proportional
}

// measureRuns compares runs, from the request to the finished state, with podium train. Neither side's time
// includes reading the table, but the first run's does.
func (s *server) measureRuns(ctx context.Context, path string, rows int) error {
	if err := writeTable(path, rows); err != nil {
		return err
	}
	competition, err := s.Import(ctx, []string{path}, nil, io.Discard)
	if err != nil {
		return err
	}
	_, firstRun, err := s.timeRun(ctx, competition.ID)
	if err != nil {
		return err
	}
	var firstTrees, runs, ratios, fits, wholeFits []float64
	for range *repeats {
		fit, err := timeFit(path)
		if err != nil {
			return err
		}
		firstTree, run, err := s.timeRun(ctx, competition.ID)
		if err != nil {
			return err
		}
		firstTrees, runs = append(firstTrees, firstTree), append(runs, run)
		fits, wholeFits = append(fits, fit.Total-fit.Read-fit.Start), append(wholeFits, fit.Total)
		ratios = append(ratios, run/fits[len(fits)-1]) // of neighbours in time, since a shared machine's speed drifts
	}
	fmt.Printf("%d rows x %d columns, %d trees, on %s\n", rows, columns, *trees, *device)
	fmt.Printf("  first run, with reading:    %.2f s, %.1f x one fit (%.2f s)\n", firstRun, firstRun/median(wholeFits), median(wholeFits))
	fmt.Printf("  later runs, without:        %.2f s, %.1f x one fit (%.2f s)\n", median(runs), median(ratios), median(fits))
	fmt.Printf("  click to a later run's first tree: %.0f ms\n", 1000*median(firstTrees))
	return nil
}

func (s *server) timeRun(ctx context.Context, competition int64) (firstTree, finished float64, err error) {
	request := api.NewRuns{Devices: []string{*device}, Params: map[string]any{"iterations": *trees, "early_stopping_rounds": 0}}
	start := time.Now()
	runs, err := s.QueueRuns(ctx, competition, request)
	if err != nil {
		return 0, 0, err
	}
	if err := s.Call(ctx, http.MethodGet, fmt.Sprintf("/runs/%d?wait=600&until=first_tree", runs[0].ID), nil, nil); err != nil {
		return 0, 0, err
	}
	firstTree = time.Since(start).Seconds()
	run, err := s.Run(ctx, runs[0].ID, 10*time.Minute)
	if err == nil && run.State != store.Finished {
		err = fmt.Errorf("the run is %s: %s", run.State, run.Error)
	}
	return firstTree, time.Since(start).Seconds(), err
}

func timeFit(path string) (trainer.Seconds, error) {
	var result struct{ Seconds trainer.Seconds }
	command := exec.Command(*program, "train", path, "--target", "y", "--holdout", "0", "--device", *device, "--json", "--set", fmt.Sprint("iterations=", *trees))
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &result)
	}
	return result.Seconds, err
}

func writeTable(path string, rows int) error {
	random := rand.New(rand.NewPCG(1, uint64(rows)))
	var text []byte
	for column := range columns {
		text = fmt.Appendf(text, "x%d,", column)
	}
	text = append(text, "y\n"...)
	for range rows {
		signal, previous := random.NormFloat64(), 1.0
		for column := range columns {
			x := random.NormFloat64()
			signal, previous = signal+(x+x*previous)/float64(1+column), x
			text = fmt.Appendf(text, "%.4f,", x)
		}
		text = fmt.Appendf(text, "%t\n", signal > 0)
	}
	return os.WriteFile(path, text, 0o600)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

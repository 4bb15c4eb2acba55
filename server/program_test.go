package server_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"podium/server/api"
	"podium/server/client"
	"podium/store"
)

// program drives the built podium from a folder of its own.
type program struct {
	site
	path string
}

// programFolder holds the program once a test has needed it.
var programFolder string

var buildProgram = sync.OnceValue(func() (err error) {
	if programFolder, err = os.MkdirTemp("", "podium"); err != nil {
		return err
	}
	if output, err := exec.Command("go", "build", "-ldflags=-w", "-o", programFolder, "podium/cmd/podium").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
})

func newProgram(t *testing.T) *program {
	p := &program{site: site{t: t, folder: t.TempDir()}}
	p.must(buildProgram())
	p.path = filepath.Join(programFolder, "podium")
	return p
}

func (p *program) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(p.t.Context(), p.path, args...)
	command.Dir, command.Env = p.folder, append(os.Environ(), "PODIUM_SERVER="+p.url)
	return command
}

func (p *program) run(result any, args ...string) {
	p.t.Helper()
	output, err := p.command(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		p.t.Fatalf("%v: %s", args, exit.Stderr)
	}
	p.must(err)
	if result != nil {
		p.must(json.Unmarshal(output, result))
	}
}

func (p *program) fails(cause string, args ...string) {
	p.t.Helper()
	_, err := p.command(args...).Output()
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		p.t.Fatalf("%v: got %v, want a failure", args, err)
	}
	if said := string(exit.Stderr); strings.Count(said, "\n") != 1 || !strings.Contains(said, cause) {
		p.t.Errorf("%v: got %q, want one line with %q", args, said, cause)
	}
}

// serve returns the server's process and its CPU worker's id.
func (p *program) serve() (server *exec.Cmd, worker int) {
	server = p.command("serve", "--listen", "127.0.0.1:0")
	output, err := server.StdoutPipe()
	p.must(err)
	server.Stderr = server.Stdout
	p.must(server.Start())
	p.url = ""
	for lines := bufio.NewScanner(output); p.url == "" || worker == 0; {
		if !lines.Scan() {
			p.t.Fatal("the server ended before it gave its address")
		}
		if _, url, ok := strings.Cut(lines.Text(), " is at "); ok {
			p.url, p.Client = url, client.New(url)
		} else if match := regexp.MustCompile(`device=cpu pid=(\d+)`).FindStringSubmatch(lines.Text()); match != nil {
			worker, _ = strconv.Atoi(match[1])
		}
	}
	return server, worker
}

// awaitEnd waits for a process that is not this one's child, so that nothing announces its end.
func (p *program) awaitEnd(pid int) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
		if len(state) == 0 || strings.Contains(string(state), "Z") {
			return
		}
	}
	p.t.Fatalf("worker %d outlived its server", pid)
}

func TestProgramLosesNoRunWhenKilled(t *testing.T) {
	t.Parallel()
	p := newProgram(t)
	for name, content := range shop() {
		p.must(os.WriteFile(filepath.Join(p.folder, name), []byte(content), 0o600))
	}
	server, worker := p.serve()
	p.fails("does not suit", "import", ".", "--name", "shop", "--metric", "rmse")
	p.run(nil, "import", ".", "--name", "shop", "--metric", "auc")
	p.fails(`no competition named "shoe"`, "runs", "shoe")
	p.fails("run 1 failed", "run", "shop", "--set", "weight_column=x", "--wait")
	p.fails("not a run's id", "queue", "retry", "shop")
	p.run(nil, "queue", "pause")
	p.run(nil, "queue", "retry", "1")
	p.run(nil, "queue", "priority", "1", "high")
	var queue api.Queue
	if p.run(&queue, "queue", "--json"); !queue.Paused || len(queue.Entries) != 1 || queue.Entries[0].Priority != store.HighPriority {
		t.Errorf("the queue is %+v", queue)
	}
	p.run(nil, "queue", "resume")

	slow := []string{"run", "shop", "--json", "--device", "cpu", "--set", "iterations=1000", "--set", "early_stopping_rounds=0"}
	var interrupted, undisturbed api.Run
	p.run(&interrupted, slow...)
	p.firstTree(interrupted.ID)
	p.must(server.Process.Kill())
	_ = server.Wait()
	p.awaitEnd(worker)

	server, worker = p.serve()
	p.run(&undisturbed, append(slow, "--wait")...)
	p.ended(interrupted.ID, store.Finished)
	var runs []api.Run
	p.run(&runs, "runs", "shop", "--json")
	if len(runs) != 3 || runs[1].Fingerprint != undisturbed.Fingerprint || !strings.Contains(p.log(interrupted.ID), "restarted") {
		t.Errorf("runs %+v, and the log:\n%s", runs, p.log(interrupted.ID))
	}
	p.must(server.Process.Signal(syscall.SIGTERM))
	p.must(server.Wait())
	p.awaitEnd(worker)
	_, err := os.Stat(filepath.Join(p.folder, "podium-data", "podium.db"))
	p.must(err)
}

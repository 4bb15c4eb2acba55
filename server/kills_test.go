//go:build unix

package server_test

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"podium/server/api"
	"podium/server/client"
	"podium/store"
	"podium/store/storetest"
)

var (
	kills    = flag.Int("kills", 10, "processes that TestRandomKills kills")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of its victims and pauses")
)

// A machine is a podium worker command, and the worker processes that it says it has started.
type machine struct {
	command *exec.Cmd
	workers chan *os.Process
}

func (p *program) startMachine(number int) *machine {
	m := &machine{
		command: p.command("worker", "--device", "cpu", "--threads", "1", "--name", fmt.Sprint("box", number), "--cache", fmt.Sprint("cache", number)),
		workers: make(chan *os.Process, *kills+1),
	}
	m.command.Env = append(m.command.Env, "PODIUM_DATABASE="+p.queueDatabase())
	output, err := m.command.StderrPipe()
	p.must(err)
	p.must(m.command.Start())
	go func() {
		started := regexp.MustCompile(`started a worker .*pid=(\d+)`)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			if match := started.FindStringSubmatch(lines.Text()); match != nil {
				pid, _ := strconv.Atoi(match[1])
				worker, _ := os.FindProcess(pid)
				m.workers <- worker
			}
		}
	}()
	return m
}

func (p *program) serveAlone(address string) *exec.Cmd {
	server := p.command("serve", "--data", ".", "--listen", address, "--no-workers", "--checkpoint-every", "30ms")
	server.Env = append(server.Env, "PODIUM_DATABASE="+p.database)
	output, err := server.StdoutPipe()
	p.must(err)
	var complaints strings.Builder
	server.Stderr = &complaints
	p.must(server.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		p.t.Fatal(server.Wait(), complaints.String())
	}
	_, p.url, _ = strings.Cut(strings.TrimSpace(line), " is at ")
	p.Client = client.New(p.url)
	return server
}

func kill(command *exec.Cmd) {
	_ = command.Process.Kill()
	_ = command.Wait()
}

func TestRandomKills(t *testing.T) {
	t.Parallel()
	p := newProgram(t)
	p.database = storetest.Database(t, p.folder)
	requests := []api.NewRuns{
		quick(), slow("iterations", 800), slow("iterations", 300, "refit", true, "subsample", 0.7),
		slow("iterations", 200, "seed_count", 2), slow("iterations", 300, "grow_policy", "Lossguide", "early_stopping_rounds", 50),
	}
	calm := &site{t: t, folder: t.TempDir()}
	calm.start()
	var undisturbed []string
	for _, request := range requests[:min(len(requests), 2+*kills/10)] {
		if len(undisturbed) == 0 {
			calm.create(shop())
		}
		undisturbed = append(undisturbed, calm.train(1, request).Fingerprint)
	}
	calm.stop()

	server := p.serveAlone("127.0.0.1:0")
	machines := []*machine{p.startMachine(0), p.startMachine(1), p.startMachine(2)}
	defer func() {
		for _, m := range machines {
			kill(m.command)
		}
		kill(server)
	}()
	c, wanted := p.create(shop()), map[int64]string{}
	random, victims := rand.New(rand.NewPCG(*killSeed, 0)), map[string]int{}
	for range *kills {
		queue, err := p.Queue(t.Context())
		p.must(err)
		for range 3 - min(3, len(queue.Entries)) {
			kind := len(wanted) % len(undisturbed)
			wanted[p.queue(c.ID, requests[kind])[0].ID] = undisturbed[kind]
		}
		time.Sleep(time.Duration(random.IntN(600)) * time.Millisecond)
		number := random.IntN(len(machines))
		switch m, dice := machines[number], random.IntN(10); {
		case dice < 2:
			victims["servers"]++
			kill(server)
			server = p.serveAlone(strings.TrimPrefix(p.url, "http://"))
		case dice < 4:
			victims["machines"]++
			worker := <-m.workers
			// A worker ends with its machine even if it is frozen.
			_ = worker.Signal(syscall.SIGSTOP)
			kill(m.command)
			p.awaitEnd(worker.Pid)
			machines[number] = p.startMachine(number)
		default:
			victims["workers"]++
			p.must((<-m.workers).Kill())
		}
	}

	var logs string
	for id, fingerprint := range wanted {
		run, log := p.ended(id, store.Finished), p.log(id)
		isOnce := strings.Count(log, "Finished:") == 1
		for fold := range run.Folds {
			isOnce = isOnce && strings.Count(log, fmt.Sprintf("Fold %d kept", fold+1)) == 1
		}
		if logs += log; run.Fingerprint != fingerprint || !isOnce || len(p.rows(id, store.SubmissionFile)) != testRows+1 {
			t.Errorf("run %d has the fingerprint %s, want %s, and the log:\n%s", id, run.Fingerprint, fingerprint, log)
		}
	}
	runs, err := p.Runs(t.Context(), c.ID)
	if p.must(err); len(runs) != len(wanted) {
		t.Errorf("there are %d runs, of %d queued", len(runs), len(wanted))
	}
	t.Logf("killed %v; %d runs finished; %d jobs started again, and %d starts were from a checkpoint",
		victims, len(runs), strings.Count(logs, "starts again"), strings.Count(logs, "from its checkpoint"))
}

package runner

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/server/api"
	"podium/store"
)

// DatabaseVariable is the environment variable that names the database. An argument would show its password in process lists.
const DatabaseVariable = "PODIUM_DATABASE"

// briefVariable holds a worker process's brief, as JSON.
const briefVariable = "PODIUM_WORKER_BRIEF"

// A worker process prints aliveLine every second, and refusedPrefix before a reason for which it cannot serve.
const (
	aliveLine     = "alive"
	refusedPrefix = "refused: "
)

const (
	maxRestartDelay = 10 * time.Second
	stopPatience    = 2 * time.Second
)

// A brief is what a worker process is told besides its flags.
type brief struct {
	ID, Machine string
	// Files is the folder of the server's files on its own machine, and of the cache on any other.
	Files string
}

func (b brief) fileSource() fileSource {
	if b.Machine == api.OwnMachine {
		return serverFiles(b.Files)
	}
	return diskCache{folder: b.Files, budget: diskCacheBytes}
}

// A crew is one machine's worker processes. They are processes so that a crash or a lack of memory takes nothing else down.
type crew struct {
	server      string
	brief       brief
	environment []string
	ended       func(ending)
}

// An ending is how a worker process ended.
type ending struct {
	api.Departure
	id     string
	device kernels.Info
	// refusal is why it could not serve, if it said so.
	refusal string
	// failedStarts counts the processes in a row, this one included, that never came alive.
	failedStarts int
}

var (
	stopped = api.Departure{Cause: "was stopped"}
	silent  = api.Departure{Cause: fmt.Sprintf("gave no sign of life for %s", silentRounds*roundInterval), Blame: store.Suspect}
)

// keepAlive starts a device's worker again whenever it ends, until ctx ends.
func (c *crew) keepAlive(ctx context.Context, device kernels.Info) {
	for failedStarts := 0; ; {
		p := &process{id: rand.Text()}
		departure := p.run(ctx, c, device)
		if failedStarts++; p.wasAlive.Load() && p.refusal == "" {
			failedStarts = 0
		}
		c.ended(ending{Departure: departure, id: p.id, device: device, refusal: p.refusal, failedStarts: failedStarts})
		if !sleep(ctx, min(time.Duration(1+failedStarts*failedStarts)*50*time.Millisecond, maxRestartDelay)) {
			return
		}
		slog.Warn("restarting a worker", "device", device.ID, "cause", "it "+departure.Cause)
	}
}

// A process is one life of a worker.
type process struct {
	id           string
	wasAlive     atomic.Bool
	silentRounds atomic.Int32
	// lastWords is the line of its output that would best explain its death.
	lastWords, refusal string
}

// run runs a worker to its end.
func (p *process) run(ctx context.Context, c *crew, device kernels.Info) api.Departure {
	oomKills := countOOMKills()
	command, output, err := p.start(ctx, c, device)
	if err != nil {
		return api.Departure{Cause: "could not start: " + err.Error()}
	}
	slog.Info("started a worker", "device", device.ID, "pid", command.Process.Pid)
	watching, stopWatching := context.WithCancel(ctx)
	go p.killIfSilent(watching, command.Process)
	p.relay(output)
	stopWatching()

	err = command.Wait()
	status, _ := command.ProcessState.Sys().(syscall.WaitStatus)
	switch {
	case p.refusal != "":
		return api.Departure{Cause: "was turned away: " + p.refusal}
	case err == nil || ctx.Err() != nil:
		return stopped
	case p.silentRounds.Load() > silentRounds:
		return silent
	case status.Signal() != syscall.SIGKILL:
		return api.Departure{Cause: fmt.Sprintf("died (%s)", cmp.Or(p.lastWords, err.Error())), Blame: store.Guilty}
	case countOOMKills() > oomKills:
		return api.Departure{Cause: "was killed, since its machine ran out of memory", Blame: store.Guilty}
	}
	return api.Departure{Cause: "was killed, as may happen when memory runs out", Blame: store.Suspect}
}

func (p *process) start(ctx context.Context, c *crew, device kernels.Info) (*exec.Cmd, io.Reader, error) {
	program, err := devices.Program(device)
	if err != nil {
		return nil, nil, err
	}
	own := c.brief
	own.ID = p.id
	briefing, err := json.Marshal(own)
	if err != nil {
		return nil, nil, err
	}
	command := exec.CommandContext(ctx, program, "worker", "--server", c.server, "--device", device.ID)
	command.Env = append(append(os.Environ(), c.environment...), briefVariable+"="+string(briefing))
	// The worker ends when this pipe closes, as it does even if this process is killed.
	lifeline, err := command.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	command.Cancel, command.WaitDelay, command.SysProcAttr = lifeline.Close, stopPatience, wakeWhenOrphaned()
	output, err := command.StdoutPipe()
	if err != nil {
		return nil, nil, err
	}
	command.Stderr = command.Stdout
	return command, output, command.Start()
}

// killIfSilent ends a worker that has frozen. It leaves one alone that is still opening its device.
func (p *process) killIfSilent(ctx context.Context, worker *os.Process) {
	for sleep(ctx, roundInterval) {
		if p.wasAlive.Load() && p.silentRounds.Add(1) > silentRounds {
			_ = worker.Kill()
			return
		}
	}
}

// relay copies a worker's output to this process's, but for the lines that are meant for its crew.
func (p *process) relay(output io.Reader) {
	crashed := false
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		line = strings.TrimRight(line, "\r\n")
		if reason, refused := strings.CutPrefix(line, refusedPrefix); refused {
			p.refusal = reason
			continue
		}
		if line == aliveLine {
			p.wasAlive.Store(true)
			p.silentRounds.Store(0)
			continue
		}
		fmt.Fprintln(os.Stderr, line)
		if !crashed {
			p.lastWords = fmt.Sprintf("%.300s", line)
			crashed = strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") || strings.HasPrefix(line, "SIG")
		}
	}
}

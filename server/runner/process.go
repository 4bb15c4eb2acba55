package runner

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/server/client"
	"podium/store"
)

// DatabaseVariable is the environment variable that names the database. An argument would show its password in process lists.
const DatabaseVariable = "PODIUM_DATABASE"

const (
	// readyLine is what a worker prints once it takes jobs.
	readyLine = "ready"
	// After maxFailedStarts in a row, the jobs that wait for the device fail.
	maxFailedStarts = 4
	maxRestartDelay = 10 * time.Second
	stopPatience    = 2 * time.Second
)

// keepAlive starts a device's worker again whenever it ends.
func (s *Supervisor) keepAlive(device kernels.Info) {
	onDevice := func(job *store.Job) bool { return job.Device == device.ID }
	for failedStarts := 0; ; {
		wasReady, death := s.runProcess(device)
		if s.ctx.Err() != nil {
			return
		}
		cause := "its worker was stopped"
		if death != nil {
			cause = "its worker " + death.Error()
			slog.Warn("restarting a worker", "device", device.ID, "cause", death)
		}
		s.report(s.takeBack(onDevice, cause, death != nil))
		if failedStarts++; wasReady {
			failedStarts = 0
		}
		if failedStarts >= maxFailedStarts {
			s.failJobs(func(id string) error {
				if id != device.ID {
					return nil
				}
				return fmt.Errorf("%s cannot be used: %s", id, cause)
			})
		}
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(min(time.Duration(1+failedStarts*failedStarts)*50*time.Millisecond, maxRestartDelay)):
		}
	}
}

// runProcess runs one worker to its end. The error, worded to follow "its worker", says how it died.
func (s *Supervisor) runProcess(device kernels.Info) (wasReady bool, death error) {
	program, err := devices.Program(device)
	if err != nil {
		return false, fmt.Errorf("could not start: %w", err)
	}
	command := exec.CommandContext(s.ctx, program, "worker", "--server", s.server, "--device", device.ID)
	command.Env = append(os.Environ(), client.TokenVariable+"="+s.token, DatabaseVariable+"="+s.store.Database, "TMPDIR="+s.store.Scratch())
	// The worker ends when this pipe closes, as it does even if the server is killed.
	lifeline, err := command.StdinPipe()
	if err != nil {
		return false, fmt.Errorf("could not start: %w", err)
	}
	command.Cancel, command.WaitDelay = lifeline.Close, stopPatience
	output, err := command.StdoutPipe()
	if err == nil {
		command.Stderr = command.Stdout
		err = command.Start()
	}
	if err != nil {
		return false, fmt.Errorf("could not start: %w", err)
	}
	s.mutex.Lock()
	s.kill[device.ID] = func() { _ = command.Process.Kill() }
	s.mutex.Unlock()
	slog.Info("started a worker", "device", device.ID, "pid", command.Process.Pid)

	wasReady, lastWords := relay(output)
	if err = command.Wait(); err == nil {
		return wasReady, nil
	}
	if status, ok := command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signal() == syscall.SIGKILL {
		return wasReady, errors.New("was killed, as the system does when memory runs out")
	}
	return wasReady, fmt.Errorf("died (%s)", cmp.Or(lastWords, err.Error()))
}

// relay copies a worker's output to the server's, and picks the line that would best explain its death.
func relay(output io.Reader) (wasReady bool, lastWords string) {
	crashed := false
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return wasReady, lastWords
		}
		if line = strings.TrimRight(line, "\r\n"); line == readyLine {
			wasReady = true
			continue
		}
		fmt.Fprintln(os.Stderr, line)
		if !crashed {
			lastWords = fmt.Sprintf("%.300s", line)
			crashed = strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") || strings.HasPrefix(line, "SIG")
		}
	}
}

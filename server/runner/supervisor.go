// Package runner does the runs' work. Work keeps a worker process alive for each of a machine's devices.
// A Supervisor, in the server, does the same for its own machine, knows all workers, and takes jobs back from those that die.
package runner

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/server/api"
	"podium/server/client"
	"podium/store"
)

// A job or a worker is given up after silentRounds rounds without a sign of life. Rounds are counted and not timed,
// so that a machine that wakes from sleep blames no one.
const (
	roundInterval = 2 * time.Second
	silentRounds  = 5
)

// After maxFailedStarts of its worker in a row, the jobs that wait for a device fail.
const maxFailedStarts = 4

// SupervisorOptions say how a server's own workers reach it.
type SupervisorOptions struct {
	Server, Token string
	// NoWorkers leaves all work to other machines.
	NoWorkers bool
}

// A Supervisor watches over a server's workers.
type Supervisor struct {
	ctx   context.Context
	store *store.Store
	// crew is nil if the server runs no workers of its own.
	crew       *crew
	began      time.Time
	discovered chan struct{}
	running    sync.WaitGroup
	progressed store.Signal
	joined     store.Signal

	mutex sync.Mutex
	// devices are those of the server's machine, and kept those of them that have been given a worker.
	devices, kept []kernels.Info
	members       map[string]*member
	live          map[store.Ticket]*liveJob
}

// Supervise takes back the jobs that the last server left, and runs workers until ctx ends.
func Supervise(ctx context.Context, records *store.Store, options SupervisorOptions) (*Supervisor, error) {
	s := &Supervisor{
		ctx: ctx, store: records, began: time.Now(), discovered: make(chan struct{}),
		members: map[string]*member{}, live: map[store.Ticket]*liveJob{},
	}
	if err := s.takeBack(func(*store.Job) bool { return true }, "the server was restarted", store.Blameless); err != nil {
		return nil, err
	}
	if options.NoWorkers {
		close(s.discovered)
	} else {
		s.crew = &crew{
			server: options.Server, brief: brief{Machine: api.OwnMachine, Files: records.Files()}, ended: s.ownWorkerEnded,
			environment: []string{client.TokenVariable + "=" + options.Token, DatabaseVariable + "=" + records.Database, "TMPDIR=" + records.Scratch()},
		}
		// Looking for GPUs can take seconds, which the CPU's worker need not wait for.
		cpu, err := devices.Resolve(ctx, "cpu")
		if err != nil {
			return nil, err
		}
		s.adopt([]kernels.Info{cpu})
		s.running.Go(func() {
			s.adopt(devices.List(ctx))
			close(s.discovered)
		})
	}
	s.running.Go(s.watch)
	return s, nil
}

// Wait returns once the context has ended and none of the server's own workers is left.
func (s *Supervisor) Wait() {
	<-s.ctx.Done()
	// With the mutex once held, no worker is about to start.
	s.mutex.Lock()
	s.mutex.Unlock() //nolint:staticcheck,gocritic
	s.running.Wait()
}

// adopt notes the machine's devices, and sees that each usable one has a worker.
func (s *Supervisor) adopt(found []kernels.Info) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.devices = found
	for _, device := range found {
		if device.Problem == "" && !slices.ContainsFunc(s.kept, hasID(device.ID)) && s.ctx.Err() == nil {
			s.kept = append(s.kept, device)
			s.running.Go(func() { s.crew.keepAlive(s.ctx, device) })
		}
	}
}

func (s *Supervisor) ownWorkerEnded(end ending) {
	if s.ctx.Err() != nil {
		return
	}
	s.report(s.Depart(end.id, end.Departure))
	if end.failedStarts < maxFailedStarts {
		return
	}
	for _, name := range (api.Presence{Machine: api.OwnMachine, Device: end.device}).Names() {
		if s.countLive(name) == 0 {
			s.report(s.failJobs(name, fmt.Errorf("%s cannot be used: its worker %s", end.device.ID, end.Cause)))
		}
	}
}

// failJobs fails the unfinished jobs that ask for a device.
func (s *Supervisor) failJobs(device string, problem error) error {
	jobs, err := s.store.UnfinishedJobs(s.ctx)
	for _, job := range jobs {
		if job.Device == device {
			err = errors.Join(err, unlessStale(s.store.FailJob(s.ctx, job.Ticket(), problem.Error())))
		}
	}
	return err
}

// takeBack requeues some of the jobs that workers have taken.
func (s *Supervisor) takeBack(chosen func(*store.Job) bool, cause string, blame store.Blame) error {
	jobs, err := s.store.TakenJobs(s.ctx)
	for _, job := range jobs {
		if chosen(job) {
			err = errors.Join(err, unlessStale(s.store.Requeue(s.ctx, job.Ticket(), cause, blame)))
		}
	}
	return err
}

// watch goes round until the server stops. Whatever one round cannot write, the next finds again.
func (s *Supervisor) watch() {
	<-s.discovered
	absences := map[string]int{}
	for lastTrouble := error(nil); ; {
		s.countAbsence()
		err := errors.Join(s.requeueSilent(), s.reviewDevices(absences))
		if !store.Unavailable(err) || !store.Unavailable(lastTrouble) {
			s.report(err)
		}
		if lastTrouble = err; !sleep(s.ctx, roundInterval) {
			return
		}
	}
}

func (s *Supervisor) requeueSilent() error {
	taken, err := s.store.TakenJobs(s.ctx)
	if err != nil {
		return err
	}
	for _, job := range s.countSilence(taken) {
		err = errors.Join(err, unlessStale(s.store.Requeue(s.ctx, job.Ticket(), "its worker "+silent.Cause, silent.Blame)))
	}
	return err
}

// reviewDevices deals with the jobs whose device has no worker. Absences counts for how many rounds, by device.
func (s *Supervisor) reviewDevices(absences map[string]int) error {
	awaited, err := s.store.AwaitedDevices(s.ctx)
	maps.DeleteFunc(absences, func(name string, _ int) bool { return !slices.Contains(awaited, name) })
	for _, name := range awaited {
		switch {
		case s.Count(name) > 0:
			delete(absences, name)
		case isOwnGPU(name) && s.crew != nil:
			if _, problem := devices.Choose(s.ownDevices(), name); problem != nil {
				err = errors.Join(err, s.failJobs(name, problem))
			}
		default:
			if absences[name]++; absences[name] > silentRounds {
				err = errors.Join(err, s.store.Strand(s.ctx, name))
			}
		}
	}
	return err
}

// unlessStale forgives a change to a job that has moved on in the meantime.
func unlessStale(err error) error {
	if errors.Is(err, store.ErrStale) {
		return nil
	}
	return err
}

// report logs an error that a later round may get past.
func (s *Supervisor) report(err error) {
	if err != nil && s.ctx.Err() == nil {
		slog.Error("could not update the queue", "error", err)
	}
}

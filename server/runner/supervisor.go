// Package runner does the runs' work. A Supervisor, in the server, keeps a worker process alive for each device
// and takes jobs back from workers that die. Work is what those processes run.
package runner

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/store"
)

// A job is taken back after silentRounds rounds without a heartbeat. Rounds are counted and not timed,
// so that a machine that wakes from sleep blames no one.
const (
	roundInterval = 2 * time.Second
	silentRounds  = 5
)

// A Supervisor runs a server's workers.
type Supervisor struct {
	ctx        context.Context
	store      *store.Store
	server     string
	token      string
	discovered chan struct{}
	running    sync.WaitGroup
	progressed store.Signal

	mutex   sync.Mutex
	devices []kernels.Info
	// kill holds, by device, a way to end its worker process.
	kill map[string]func()
	live map[store.Ticket]*liveJob
}

// Supervise takes back the jobs that the last server left, and runs workers for a server's URL until ctx ends.
func Supervise(ctx context.Context, records *store.Store, server, token string) (*Supervisor, error) {
	s := &Supervisor{
		ctx: ctx, store: records, server: server, token: token, discovered: make(chan struct{}),
		kill: map[string]func(){}, live: map[store.Ticket]*liveJob{},
	}
	if err := s.takeBack(func(*store.Job) bool { return true }, "the server was restarted", false); err != nil {
		return nil, err
	}
	if _, err := s.Resolve(ctx, "cpu"); err != nil {
		return nil, err
	}
	s.running.Go(s.discover)
	s.running.Go(s.watchHeartbeats)
	return s, nil
}

// Wait returns once the context has ended and no worker is left.
func (s *Supervisor) Wait() {
	<-s.ctx.Done()
	// With the mutex once held, no worker is about to start.
	s.mutex.Lock()
	s.mutex.Unlock() //nolint:staticcheck,gocritic
	s.running.Wait()
}

// discover looks for GPUs, which can take seconds, and fails the jobs that wait for one that has gone.
func (s *Supervisor) discover() {
	s.adopt(devices.List(s.ctx))
	close(s.discovered)
	s.failJobs(func(device string) error {
		_, problem := devices.Choose(s.Devices(), device)
		return problem
	})
}

// failJobs fails the unfinished jobs whose device has a problem.
func (s *Supervisor) failJobs(problemOf func(device string) error) {
	jobs, err := s.store.UnfinishedJobs(s.ctx)
	for _, job := range jobs {
		if problem := problemOf(job.Device); problem != nil {
			err = errors.Join(err, unlessStale(s.store.FailJob(s.ctx, job.Ticket(), problem.Error())))
		}
	}
	s.report(err)
}

func (s *Supervisor) adopt(found []kernels.Info) {
	s.mutex.Lock()
	s.devices = found
	s.mutex.Unlock()
	for _, device := range found {
		s.ensureWorker(device)
	}
}

// Devices lists the machine's devices, once they have been discovered.
func (s *Supervisor) Devices() []kernels.Info {
	<-s.discovered
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.devices)
}

// Resolve returns the device that a name means, and sees that it has a worker.
func (s *Supervisor) Resolve(ctx context.Context, name string) (device kernels.Info, err error) {
	if name == "cpu" {
		device, err = devices.Resolve(ctx, name)
	} else if device, err = devices.Choose(s.Devices(), name); err != nil {
		// The user may have mended what the last refusal named.
		s.adopt(devices.List(s.ctx))
		device, err = devices.Choose(s.Devices(), name)
	}
	if err == nil {
		s.ensureWorker(device)
	}
	return device, err
}

func (s *Supervisor) ensureWorker(device kernels.Info) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if device.Problem == "" && s.kill[device.ID] == nil && s.ctx.Err() == nil {
		s.kill[device.ID] = func() {}
		s.running.Go(func() { s.keepAlive(device) })
	}
}

// takeBack requeues some of the jobs that workers have taken.
func (s *Supervisor) takeBack(chosen func(*store.Job) bool, cause string, died bool) error {
	jobs, err := s.store.TakenJobs(s.ctx)
	for _, job := range jobs {
		if chosen(job) {
			err = errors.Join(err, unlessStale(s.store.Requeue(s.ctx, job.Ticket(), cause, died)))
		}
	}
	return err
}

// watchHeartbeats requeues the jobs that have gone silent, and replaces their workers.
func (s *Supervisor) watchHeartbeats() {
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(roundInterval):
		}
		taken, err := s.store.TakenJobs(s.ctx)
		if err != nil {
			s.report(err)
			continue
		}
		for _, job := range s.countSilence(taken) {
			cause := fmt.Sprintf("its worker gave no sign of life for %s", silentRounds*roundInterval)
			s.report(unlessStale(s.store.Requeue(s.ctx, job.Ticket(), cause, true)))
			s.mutex.Lock()
			if kill := s.kill[job.Device]; kill != nil {
				kill()
			}
			s.mutex.Unlock()
		}
	}
}

// unlessStale forgives a change to a job that has moved on in the meantime.
func unlessStale(err error) error {
	if errors.Is(err, store.ErrStale) {
		return nil
	}
	return err
}

// report logs an error that the next round of watchHeartbeats may get past.
func (s *Supervisor) report(err error) {
	if err != nil && s.ctx.Err() == nil {
		slog.Error("could not update the queue", "error", err)
	}
}

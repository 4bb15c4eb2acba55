package runner

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"podium/kernels/devices"
	"podium/server/api"
	"podium/store"
)

// A worker that has left is listed for rememberedRounds, unless another takes its name.
const rememberedRounds = 1800

// A member is a worker that the server has heard from. Members are kept in memory alone, as they tell a new server who they are.
type member struct {
	api.Presence
	since  time.Time
	silent int
	// left says why the worker takes no jobs, worded to follow "it". One that has ended never comes back.
	left  string
	ended bool
	// missed says that it left by accident, so that it or its replacement is likely to be back.
	missed bool
}

// Greet notes that a worker is there, or returns why it is turned away.
func (s *Supervisor) Greet(presence api.Presence) (refusal error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	m := s.members[presence.ID]
	if m == nil {
		maps.DeleteFunc(s.members, func(_ string, old *member) bool { return old.left != "" && old.Name() == presence.Name() })
		m = &member{since: time.Now().UTC()}
		s.members[presence.ID] = m
		defer s.joined.Raise()
		if presence.Machine != api.OwnMachine {
			slog.Info("heard from a worker", "worker", presence.Name(), "version", presence.Version)
		}
	}
	m.Presence, m.silent = presence, 0
	if presence.Version != devices.Version() {
		refusal = fmt.Errorf("the worker is Podium %s and the server %s, which could train different models; install the server's version",
			presence.Version, devices.Version())
		m.left, m.ended = "was turned away: "+refusal.Error(), true
	}
	if !m.ended {
		m.left = ""
	}
	return refusal
}

// Depart notes that a worker has ended, and takes back its jobs.
func (s *Supervisor) Depart(id string, departure api.Departure) error {
	s.mutex.Lock()
	if m := s.members[id]; m != nil && !m.ended {
		m.left, m.ended, m.missed = departure.Cause, true, departure.Blame != store.Blameless
	}
	s.mutex.Unlock()
	return s.takeBack(func(job *store.Job) bool {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		// A ticket that no one has claimed may have been in the worker's hands. If not, a new one costs nothing.
		holder := s.liveJob(job.Ticket()).holder
		return holder == id || holder == "" && job.State == store.Queued
	}, "its worker "+departure.Cause, departure.Blame)
}

// Claim notes which worker has a ticket.
func (s *Supervisor) Claim(ticket store.Ticket, worker string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	job := s.liveJob(ticket)
	job.holder, job.silent = worker, 0
}

// countAbsence ends a round for the workers.
func (s *Supervisor) countAbsence() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for id, m := range s.members {
		if m.silent++; m.silent > rememberedRounds {
			delete(s.members, id)
		} else if m.silent > silentRounds && m.left == "" {
			m.left, m.missed = silent.Cause, true
		}
	}
}

// Roster lists the workers and those that have lately left, the server's own first.
func (s *Supervisor) Roster() (workers []api.Worker) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, m := range s.members {
		worker := api.Worker{ID: m.ID, Machine: m.Machine, Device: m.Device, Version: m.Version, Since: m.since}
		worker.Device.ID = m.Name()
		if m.left != "" {
			worker.Problem = "It " + m.left + "."
		}
		workers = append(workers, worker)
	}
	place := func(w api.Worker) string {
		if w.Machine == api.OwnMachine {
			return ""
		}
		return w.Machine
	}
	slices.SortFunc(workers, func(a, b api.Worker) int {
		return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a.Device.ID, b.Device.ID), a.Since.Compare(b.Since))
	})
	return workers
}

// Workers lists the workers that take jobs. Each one's device has the name that asks for it alone.
func (s *Supervisor) Workers() []api.Worker {
	return slices.DeleteFunc(s.Roster(), func(w api.Worker) bool { return w.Problem != "" })
}

// Holder returns the id of the worker that has a job, or an empty string.
func (s *Supervisor) Holder(job *store.Job) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if live := s.live[job.Ticket()]; live != nil {
		return live.holder
	}
	return ""
}

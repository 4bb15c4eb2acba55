package runner

import (
	"slices"

	"podium/server/api"
	"podium/store"
)

// A liveJob is what heartbeats have said of a job. It is kept in memory alone, as a restart starts the job again.
type liveJob struct {
	// holder is the id of the worker that claimed it.
	holder string
	last   api.Heartbeat
	curve  store.Curve
	silent int
}

// Hear notes a job's heartbeat.
func (s *Supervisor) Hear(ticket store.Ticket, heartbeat api.Heartbeat) {
	defer s.progressed.Raise()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	job := s.liveJob(ticket)
	splice := func(curve, tail []float32) []float32 { return append(curve[:min(heartbeat.From, len(curve))], tail...) }
	job.curve = store.Curve{
		Name:  heartbeat.Curve.Name,
		Train: splice(job.curve.Train, heartbeat.Curve.Train),
		Valid: splice(job.curve.Valid, heartbeat.Curve.Valid),
	}
	job.last, job.silent = heartbeat, 0
}

func (s *Supervisor) liveJob(ticket store.Ticket) *liveJob {
	if s.live[ticket] == nil {
		s.live[ticket] = new(liveJob)
	}
	return s.live[ticket]
}

// countSilence ends a round: it forgets the jobs that are no longer taken, and returns those silent for too long.
func (s *Supervisor) countSilence(taken []*store.Job) (lost []*store.Job) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	isTaken := make(map[store.Ticket]bool, len(taken))
	for _, job := range taken {
		isTaken[job.Ticket()] = true
		if s.liveJob(job.Ticket()).silent >= silentRounds {
			lost = append(lost, job)
		}
	}
	for ticket, live := range s.live {
		// A job that was taken a moment ago is not in the list yet.
		if live.silent++; !isTaken[ticket] && live.silent > 1 {
			delete(s.live, ticket)
		}
	}
	return lost
}

// Progressed returns a channel that closes at the next heartbeat.
func (s *Supervisor) Progressed() <-chan struct{} { return s.progressed.Next() }

// Progress returns a job's latest heartbeat, or an empty one.
func (s *Supervisor) Progress(job *store.Job) api.Heartbeat {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if live := s.live[job.Ticket()]; live != nil {
		return live.last
	}
	return api.Heartbeat{}
}

// Curve returns an unfinished job's curve so far.
func (s *Supervisor) Curve(job *store.Job) store.Curve {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if live := s.live[job.Ticket()]; live != nil {
		return store.Curve{Name: live.curve.Name, Train: slices.Clone(live.curve.Train), Valid: slices.Clone(live.curve.Valid)}
	}
	return store.Curve{}
}

// Estimate says how far a running run is, and how many seconds it still needs once that can be told.
// A fit is expected to grow as many trees as the finished ones did, or until then as many as it may.
func (s *Supervisor) Estimate(run *store.Run, jobs []*store.Job) (progress float64, secondsLeft *float64) {
	const almost = 0.99
	if run.Kind == store.BlendRun {
		return min(s.Progress(jobs[0]).Done, almost), nil
	}
	var finished, grown, seconds float64
	for _, job := range jobs {
		if job.Result != nil {
			finished, grown, seconds = finished+1, grown+float64(job.Result.Grown), seconds+job.Result.Seconds.Total
		}
	}
	done := finished
	for _, job := range jobs {
		if beat := s.Progress(job); job.State == store.Running && beat.Trees > 0 {
			expected := float64(beat.MaxTrees)
			if grown > 0 {
				expected = min(expected, grown/finished)
			}
			done, seconds = done+min(float64(beat.Trees)/expected, almost), seconds+beat.Seconds
		}
	}
	fits := float64(run.FoldScheme.Count)
	if run.Refit {
		fits++
	}
	// The first trees say little, as their time includes reading and binning.
	if progress = min(done/fits, almost); progress > 0.01 || progress > 0 && seconds > 10 {
		secondsLeft = new(seconds * (1 - progress) / progress)
	}
	return progress, secondsLeft
}

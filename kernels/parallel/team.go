package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// spinFor is how long an idle member looks for work before it sleeps. Waking a thread takes
// longer than a step of a small tree does.
const spinFor = 100 * time.Microsecond

// A Team runs many short parallel loops, one at a time, on goroutines that stay awake between them.
type Team struct {
	size     int
	current  atomic.Pointer[loop]
	sleepers atomic.Int32
	wake     chan struct{}
}

type loop struct {
	n          int64
	body       func(member, i int)
	next, done atomic.Int64
}

// NewTeam starts a team of Threads(threads) members, of which the caller of For is one.
func NewTeam(threads int) *Team {
	t := &Team{size: Threads(threads)}
	t.wake = make(chan struct{}, t.size)
	t.current.Store(&loop{})
	for member := 1; member < t.size; member++ {
		go t.serve(member)
	}
	return t
}

// Size returns the number of members.
func (t *Team) Size() int { return t.size }

// For calls body for each i below n, and waits. No two calls at once have the same member.
func (t *Team) For(n int, body func(member, i int)) {
	if n == 1 || t.size == 1 {
		for i := range n {
			body(0, i)
		}
		return
	}
	l := &loop{n: int64(n), body: body}
	t.current.Store(l)
	for range min(int(t.sleepers.Load()), n-1) {
		select {
		case t.wake <- struct{}{}:
		default:
		}
	}
	l.work(0)
	for spins := 1; l.done.Load() < l.n; spins++ {
		pause(spins)
	}
}

// Close ends the members.
func (t *Team) Close() { close(t.wake) }

func (l *loop) work(member int) {
	done := int64(0)
	for i := l.next.Add(1) - 1; i < l.n; i = l.next.Add(1) - 1 {
		l.body(member, int(i))
		done++
	}
	l.done.Add(done)
}

func (t *Team) serve(member int) {
	for {
		last := t.current.Load()
		last.work(member)
		idleSince := time.Now()
		for spins := 1; t.current.Load() == last; spins++ {
			if !pause(spins) || time.Since(idleSince) < spinFor {
				continue
			}
			// A loop that starts just now is missed, and then the others do its work.
			t.sleepers.Add(1)
			if _, open := <-t.wake; !open {
				return
			}
			t.sleepers.Add(-1)
			idleSince = time.Now()
		}
	}
}

// pause lets other goroutines run once in many spins, and reports whether it did.
func pause(spins int) bool {
	if spins%16384 != 0 {
		return false
	}
	runtime.Gosched()
	return true
}

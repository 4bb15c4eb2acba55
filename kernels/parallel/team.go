package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// spinFor is how long an idle member looks for work before it sleeps. Waking a thread takes
// longer than a step of a small tree does.
const spinFor = 500 * time.Microsecond

// members counts those of all teams, to tell when they outnumber the processors.
var members atomic.Int64

// A Team runs many short parallel loops, one at a time, on goroutines that stay awake between them.
//
// Each member starts on its own share of a loop and only then helps the others. So loops over the
// same data give a member the same part of it, which is still in its core's cache.
type Team struct {
	processors int64
	size       int
	shares     []share
	stretches  []stretch
	beds       []bed
	_          [cacheLine]byte
	current    atomic.Pointer[loop]
	_          [cacheLine]byte
	unfinished atomic.Int64
}

const cacheLine = 64

// A share holds the number of the latest loop that touched it, above the count of its tasks taken.
type share struct {
	taken atomic.Uint64
	_     [2*cacheLine - 8]byte
}

const countBits = 24

// A bed is where a member sleeps.
type bed struct {
	taken atomic.Bool
	wake  chan struct{}
}

type loop struct {
	number     uint64
	n, members int
	body       func(member, i int)
}

// NewTeam starts a team of Threads(threads) members, of which the caller of For is one.
func NewTeam(threads int) *Team {
	size := Threads(threads)
	t := &Team{processors: int64(Threads(0)), shares: make([]share, size), stretches: make([]stretch, size), beds: make([]bed, size)}
	t.current.Store(&loop{members: size})
	t.Resize(size)
	for member := 1; member < size; member++ {
		t.beds[member].wake = make(chan struct{}, 1)
		go t.serve(member)
	}
	return t
}

// Size returns the number of members at work.
func (t *Team) Size() int { return t.size }

// Resize sets the number of members at work, up to those that the team started with. The others sleep.
func (t *Team) Resize(size int) {
	size = min(size, len(t.shares))
	members.Add(int64(size - t.size))
	t.size = size
}

// For calls body for each i below n, and waits. No two calls at once have the same member.
// A member's share must be under 2**24 calls.
func (t *Team) For(n int, body func(member, i int)) {
	if n <= 1 || t.Size() == 1 {
		Alone(n, body)
		return
	}
	l := &loop{t.current.Load().number + 1, n, t.size, body}
	t.unfinished.Store(int64(n))
	t.current.Store(l)
	for member := range t.size {
		if b := &t.beds[member]; b.taken.Load() && b.taken.Swap(false) {
			b.wake <- struct{}{}
		}
	}
	t.work(l, 0)
	for start := time.Now(); t.unfinished.Load() > 0; {
		if !t.spin(start) {
			runtime.Gosched()
		}
	}
}

// Alone is For without the team, for work too short to share.
func Alone(n int, body func(member, i int)) {
	for i := range n {
		body(0, i)
	}
}

// Close ends the members.
func (t *Team) Close() {
	t.Resize(0)
	for member := 1; member < len(t.beds); member++ {
		close(t.beds[member].wake)
	}
}

func (t *Team) work(l *loop, member int) {
	for turn := range l.members {
		owner := (member + turn) % l.members
		first, end := (owner*l.n+l.members-1)/l.members, ((owner+1)*l.n+l.members-1)/l.members
		done := int64(0)
		for i, ok := t.shares[owner].take(l.number, end-first); ok; i, ok = t.shares[owner].take(l.number, end-first) {
			l.body(member, first+i)
			done++
		}
		if done > 0 {
			t.unfinished.Add(-done)
		} else if turn == 0 && member > 0 {
			return // with no share of its own, it would only take tasks from their owners
		}
	}
}

// take claims the next of a share's n tasks in a loop, unless all are taken or a later loop has begun.
func (s *share) take(loop uint64, n int) (int, bool) {
	for n > 0 {
		old := s.taken.Load()
		next := max(old, loop<<countBits)
		if next >= loop<<countBits+uint64(n) {
			break
		}
		if s.taken.CompareAndSwap(old, next+1) {
			return int(next - loop<<countBits), true
		}
	}
	return 0, false
}

func (t *Team) serve(member int) {
	for {
		last := t.current.Load()
		needed := member < last.members
		if needed {
			t.work(last, member)
		}
		for start := time.Now(); t.current.Load() == last || !needed; {
			if needed && t.spin(start) {
				continue
			}
			// A loop that starts just now is missed, and then the others do its work.
			t.beds[member].taken.Store(true)
			if _, open := <-t.beds[member].wake; !open {
				return
			}
			break
		}
	}
}

// spin reports whether to go on waiting awake. Reading the clock also leaves the core to its other thread.
func (t *Team) spin(since time.Time) bool {
	if members.Load() > t.processors {
		runtime.Gosched()
	}
	return time.Since(since) < spinFor
}

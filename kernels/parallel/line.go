package parallel

import "sync/atomic"

// LongestLine bounds a line's length.
const LongestLine = 1<<31 - 1

// A Line is work laid end to end, in which it pays a member to keep going from where it is.
// Places on it count roughly equal efforts from zero.
type Line interface {
	Length() int
	// Cut returns where to divide the work from first to end, near a place between them.
	// It returns end to leave the work whole.
	Cut(first, near, end int) int
	// Next returns the end of the step that starts at a place.
	Next(at int) int
	// Do does one step, or the start of one.
	Do(member, first, end int)
	// Rest follows a member's last step.
	Rest(member int)
}

// A stretch holds the part of a line that a member has yet to do: its first place, above its end.
type stretch struct {
	atomic.Uint64
	_ [2*cacheLine - 8]byte
}

func between(first, end int) uint64 { return uint64(first)<<32 | uint64(end) }

func ends(stretch uint64) (first, end int) { return int(stretch >> 32), int(uint32(stretch)) }

// Along does all of a line, and waits. Each member starts on an equal stretch, and then takes the far half
// of the longest that is left, until none is as long as shortest. So threads of unequal speed end together.
func (t *Team) Along(line Line, shortest int) {
	length, first := line.Length(), 0
	for i := range t.Size() {
		end := length
		if near := length / t.Size() * (i + 1); i+1 < t.Size() && first < length {
			end = line.Cut(first, max(near, first), length)
		}
		t.stretches[i].Store(between(first, end))
		first = end
	}
	t.For(t.Size(), func(member, i int) {
		own := &t.stretches[i]
		for more := true; more; more = t.relieve(line, own, shortest) {
			for first, end := own.step(line); first < end; first, end = own.step(line) {
				line.Do(member, first, end)
			}
		}
		line.Rest(member)
	})
}

// step takes the next step off a stretch. It is empty if the stretch is.
func (s *stretch) step(line Line) (first, end int) {
	for {
		old := s.Load()
		if first, end = ends(old); first == end {
			return first, end
		}
		if next := min(line.Next(first), end); s.CompareAndSwap(old, between(next, end)) {
			return first, next
		}
	}
}

// relieve tries to move work from the longest stretch to an empty one. It reports whether there was any to move.
func (t *Team) relieve(line Line, own *stretch, shortest int) bool {
	longest, first, end := own, 0, 0
	for i := range t.Size() {
		if from, to := ends(t.stretches[i].Load()); to-from > end-first {
			longest, first, end = &t.stretches[i], from, to
		}
	}
	if end-first < max(shortest, 1) {
		return false
	}
	cut := line.Cut(first, first+(end-first)/2, end)
	if cut < end && longest.CompareAndSwap(between(first, end), between(first, cut)) {
		own.Store(between(cut, end))
	}
	return cut < end
}

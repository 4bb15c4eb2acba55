package parallel

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
)

func TestEveryTaskRunsOnceAndNoMemberTwiceAtOnce(t *testing.T) {
	for _, size := range []int{1, 2, 7} {
		team, busy := NewTeam(size), make([]atomic.Bool, size)
		for n := range 300 {
			runs := make([]int, n)
			team.For(n, func(member, i int) {
				if busy[member].Swap(true) {
					t.Errorf("member %d runs two tasks", member)
				}
				runs[i]++
				busy[member].Store(false)
			})
			For(size, n, func(i int) { runs[i] += 10 })
			for i, count := range runs {
				if count != 11 {
					t.Fatalf("%d members, %d tasks: task %d counts %d", size, n, i, count)
				}
			}
		}
		team.Close()
	}
}

// unevenLine may be cut only at multiples of three, and is slow at its start.
type unevenLine struct {
	done    []int
	working []bool // by member: it has done a step since it last rested
}

func (l *unevenLine) Length() int              { return len(l.done) }
func (l *unevenLine) Cut(_, near, end int) int { return min((near+2)/3*3, end) }
func (l *unevenLine) Next(at int) int          { return at + 5 }
func (l *unevenLine) Rest(member int)          { l.working[member] = false }

func (l *unevenLine) Do(member, first, end int) {
	for l.working[member] = true; first < end; first++ {
		if l.done[first]++; first < 50 {
			runtime.Gosched()
		}
	}
}

func TestEveryPlaceOnALineIsDoneOnceAsTheTeamChangesSize(t *testing.T) {
	team := NewTeam(6)
	defer team.Close()
	for length := range 400 {
		team.Resize(1 + length%7)
		line := &unevenLine{make([]int, length), make([]bool, team.Size())}
		team.Along(line, length%10)
		if slices.Contains(line.working, true) || slices.ContainsFunc(line.done, func(count int) bool { return count != 1 }) {
			t.Fatalf("%d members: steps by place %v, not rested %v", team.Size(), line.done, line.working)
		}
	}
}

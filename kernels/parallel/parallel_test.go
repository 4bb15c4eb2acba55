package parallel

import (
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

package cpu

import (
	"podium/kernels"
	"podium/kernels/parallel"
)

// Sharing work costs a few microseconds, and moves its data between the cores' caches. None of
// these choices changes a result.
const (
	shortestSharedNanoseconds = 5000
	cellsPerThread            = 20_000
	rowsPerPanelThread        = 4000
)

// usefulThreads gives a short table a thread for each panel at most, and a tiny one fewer.
func usefulThreads(plan *kernels.Plan) int {
	work, panels := plan.TrainRows*plan.TreeOutputs, (len(plan.Columns)+panelLanes-1)/panelLanes
	return max(min(work*len(plan.Columns)/cellsPerThread+1, panels*max(work/rowsPerPanelThread, 1)), 1)
}

// takeThreads gives the fit its share of the device, which grows as the fits beside it end.
func (f *fit) takeThreads() { f.team.Resize(max(f.device.threads/int(f.device.fits.Load()), 1)) }

// share runs n tasks that take about some nanoseconds in all.
func (f *fit) share(nanoseconds, n int, body func(member, i int)) {
	if nanoseconds < shortestSharedNanoseconds {
		parallel.Alone(n, body)
	} else {
		f.team.For(n, body)
	}
}

// inTurns is share for many short tasks.
func (f *fit) inTurns(nanoseconds, n int, body func(member, i int)) {
	turns := min(n, 4*f.team.Size())
	f.share(nanoseconds, turns, func(member, turn int) {
		for i := turn * n / turns; i < (turn+1)*n/turns; i++ {
			body(member, i)
		}
	})
}

// overChunks runs body on the first n chunks: the training chunks, or all. Either way a thread has
// the same training chunks, along with its share of the others.
func (f *fit) overChunks(nanoseconds, n int, body func(member int, c *chunk)) {
	f.share(nanoseconds, f.trainChunks, func(member, i int) {
		for ; i < n; i += f.trainChunks {
			body(member, &f.chunks[i])
		}
	})
}

package cpu

import (
	"sort"

	"podium/kernels/parallel"
)

// shortestRelief is the fewest adds that are worth taking over from another thread.
const shortestRelief = 20_000

// histogramLine implements parallel.Line over a fit's jobs.
type histogramLine fit

// doJobs lays the jobs end to end, and does them.
func (f *fit) doJobs(adds int) {
	line, unit, place := (*histogramLine)(f), adds/(parallel.LongestLine/2)+1, 0
	for i := range f.jobs {
		j := &f.jobs[i]
		j.interval = interval{place, place + j.adds/unit + 1}
		place = j.end
	}
	if adds/2 >= shortestSharedNanoseconds {
		f.team.Along(line, shortestRelief/unit)
		f.mergeParts()
		return
	}
	for _, j := range f.jobs {
		line.Do(0, j.first, j.end)
	}
}

// rowAt returns how many of a job's rows come before a place.
func (j *job) rowAt(place int) int {
	return int(int64(place-j.first) * int64(j.leaf.rows) / int64(j.size()))
}

// lengthOf returns the length that some of a job's rows take on the line.
func (j *job) lengthOf(rows int) int {
	return int(min(int64(rows)*int64(j.size())/int64(max(j.leaf.rows, 1)), int64(j.size())))
}

func (l *histogramLine) jobAt(place int) *job {
	return &l.jobs[sort.Search(len(l.jobs), func(i int) bool { return l.jobs[i].end > place })]
}

func (l *histogramLine) Length() int { return l.jobs[len(l.jobs)-1].end }

// Cut divides a job only where both parts have enough rows to be worth a merge.
func (l *histogramLine) Cut(first, near, end int) int {
	j := l.jobAt(near)
	low, high := max(j.first, first), min(j.end, end)
	switch {
	case min(near-low, high-near) > j.lengthOf(j.overhead):
		return near
	case low == j.first && near-low <= high-near:
		return low
	}
	return high
}

func (l *histogramLine) Next(at int) int {
	j := l.jobAt(at)
	return min(at+max(j.lengthOf(batchRows), 1), j.end)
}

func (l *histogramLine) Do(member, first, end int) {
	f, m, j := (*fit)(l), &l.members[member], l.jobAt(first)
	if m.job != j {
		l.Rest(member)
	}
	for row, last := j.rowAt(first), j.rowAt(end); row < last; row += batchRows {
		f.sumRows(m, j, row, min(last-row, batchRows))
	}
	if m.job, m.done = j, m.done+end-first; m.done == j.size() {
		f.finishJob(m, j)
		m.job, m.done = nil, 0
	}
}

func (l *histogramLine) Rest(member int) {
	if m := &l.members[member]; m.job != nil {
		(*fit)(l).keepPart(m, m.job)
		m.job, m.done = nil, 0
	}
}

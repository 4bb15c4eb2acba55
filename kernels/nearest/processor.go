package nearest

import (
	"context"
	"slices"

	"podium/kernels/parallel"
	"podium/kernels/points"
	"podium/kernels/vector"
)

// A processor shares queries among threads, which search a tree or scan every row.
type processor struct {
	ctx     context.Context
	threads int
	k       int
	// find offers reference rows to the shortlists of some queries from the first.
	find func(lists []shortlist, first int)
}

// A task's queries share each block of reference rows while it is in cache.
const mostTaskQueries = 256

func onProcessor(ctx context.Context, unit vector.Unit, reference, queries *points.Set, k int) *processor {
	p := &processor{ctx: ctx, threads: unit.Threads, k: k}
	if treePays(reference, queries) {
		t := newTree(unit, reference)
		p.find = func(lists []shortlist, first int) { t.find(lists, queries, first) }
	} else {
		p.find = newScan(unit, reference, queries).find
	}
	return p
}

func (p *processor) Find(keys []Key, first int) error {
	queries := len(keys) / p.k
	each := min(vector.Padded(queries/(2*p.threads)+1, vector.RowsAtOnce), mostTaskQueries)
	parallel.For(p.threads, (queries+each-1)/each, func(task int) {
		if p.ctx.Err() != nil {
			return
		}
		lists := make([]shortlist, min(each, queries-task*each))
		for i := range lists {
			lists[i] = keys[(task*each+i)*p.k:][:p.k]
			for j := range lists[i] {
				lists[i][j] = noKey
			}
		}
		p.find(lists, first+task*each)
		for _, list := range lists {
			slices.Sort(list)
		}
	})
	return nil
}

func (p *processor) Close() error { return nil }

// A shortlist is a heap of the least keys so far, with the greatest of them first.
type shortlist []Key

func (s shortlist) limit() float32 { return s[0].squared() }

func (s shortlist) offer(key Key) {
	if key >= s[0] {
		return
	}
	at := 0
	for child := 1; child < len(s); child = 2*at + 1 {
		left, right, step := s[child], s[min(child+1, len(s)-1)], 0
		if right > left {
			step = 1
		}
		greater := max(left, right)
		if greater <= key {
			break
		}
		s[at], at = greater, child+step
	}
	s[at] = key
}

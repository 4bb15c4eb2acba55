package cpu

import "podium/kernels"

// Once a tree is grown, each row's leaf is noted, so that the passes after that can read the rows in order.

// routes reports whether leaves are found from the columns, as a level with one split allows in a quick pass.
// Then only the drawn rows are divided while the tree grows.
func (f *fit) routes() bool { return f.Policy == kernels.Symmetric }

// findLeaves fills in leafOf, and counts each leaf's training rows.
func (f *fit) findLeaves() {
	if f.leafRows != nil {
		return
	}
	f.leafRows = make([]int64, len(f.leaves))
	if f.routes() {
		f.routeRows()
		return
	}
	f.overChunks(f.Rows, len(f.chunks), func(_ int, c *chunk) {
		leafOf := f.leafOf
		for number, leaf := range f.leaves {
			for _, s := range [...]segment{c.drawn[leaf.id], c.others[leaf.id]} {
				for _, row := range c.rows[s.first:s.end] {
					leafOf[row] = uint16(number)
				}
			}
		}
	})
	for _, c := range f.chunks[:f.trainChunks] {
		for number, leaf := range f.leaves {
			f.leafRows[number] += int64(c.drawn[leaf.id].size() + c.others[leaf.id].size())
		}
	}
}

// routeRows gives each row a path, with a bit for its side of each level's split, and looks up the path's leaf.
func (f *fit) routeRows() {
	ends := []*node{&f.nodes[0]}
	for level := range f.levels {
		next := make([]*node, 0, 2*len(ends))
		for _, n := range ends {
			if n.children != nil && n.children[0].level == level {
				next = append(next, &n.children[0], &n.children[1])
			} else {
				next = append(next, n, n)
			}
		}
		ends = next
	}
	leafAt := make([]uint16, len(ends))
	for path, leaf := range ends {
		leafAt[path] = uint16(leaf.number)
	}

	f.overChunks(f.Rows, len(f.chunks), func(member int, c *chunk) {
		paths := f.leafOf[c.first:c.end]
		clear(paths)
		for _, split := range f.levels {
			f.loops.route(paths, &f.Columns[split.Column], c.first, split)
		}
		if lookUp(paths, leafAt); c.first < f.TrainRows {
			countEach(f.members[member].leafRows, paths)
		}
	})
	for i := range f.members {
		counts := f.members[i].leafRows[:len(f.leaves)]
		for number, count := range counts {
			f.leafRows[number] += int64(count)
		}
		clear(counts)
	}
}

// These two loops take less time apart than as one.

func lookUp(keys, table []uint16) {
	for i, key := range keys {
		keys[i] = table[key]
	}
}

func countEach(counts []uint32, keys []uint16) {
	for _, key := range keys {
		counts[key]++
	}
}

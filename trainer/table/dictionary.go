package table

import (
	"hash/maphash"
	"math/bits"
	"slices"
)

// dictionary numbers distinct strings in order of first appearance. It keeps their hashes, so that growing
// and merging never hash a string again, as a map would.
type dictionary struct {
	part
	slots []slot // open addressing, at most half full
}

type slot struct {
	hash uint32
	next int32 // the code plus 1, so that 0 is an empty slot
}

// hashSeed changes from run to run, which moves slots but never a code.
var hashSeed = maphash.MakeSeed()

func (d *dictionary) code(level string) int32 {
	return d.codeHashed(level, uint32(maphash.String(hashSeed, level)))
}

func (d *dictionary) codeHashed(level string, hash uint32) int32 {
	if len(d.levels) == cap(d.levels) {
		d.reserve(2*len(d.levels) + 31)
	}
	mask := len(d.slots) - 1
	for i := int(hash) & mask; ; i = (i + 1) & mask {
		s := &d.slots[i]
		if s.next == 0 {
			d.levels, d.hashes = append(d.levels, level), append(d.hashes, hash)
			*s = slot{hash, int32(len(d.levels))}
			return s.next - 1
		}
		if s.hash == hash && d.levels[s.next-1] == level {
			return s.next - 1
		}
	}
}

// reserve makes room for a number of levels.
func (d *dictionary) reserve(levels int) {
	d.levels, d.hashes = append(make([]string, 0, levels), d.levels...), append(make([]uint32, 0, levels), d.hashes...)
	d.slots = make([]slot, 1<<bits.Len(uint(2*levels)))
	clear(d.slots) // a fresh page that is read before it is written faults twice
	mask := len(d.slots) - 1
	for code, hash := range d.hashes {
		i := int(hash) & mask
		for d.slots[i].next != 0 {
			i = (i + 1) & mask
		}
		d.slots[i] = slot{hash, int32(code + 1)}
	}
}

// part is the levels of one chunk of a column.
type part struct {
	levels []string
	hashes []uint32
}

// drain hands over the levels and empties the dictionary. Reusing its memory costs less than faulting in new pages.
func (d *dictionary) drain() part {
	drained := part{slices.Clone(d.levels), slices.Clone(d.hashes)}
	d.levels, d.hashes = d.levels[:0], d.hashes[:0]
	clear(d.slots)
	return drained
}

// mergeParts returns the levels of all parts, and for each part what its codes become.
func mergeParts(parts []part) (levels []string, recodes [][]int32) {
	var whole dictionary
	offered := 0
	for i, p := range parts {
		// If two chunks shared no level, the column is like an id: make room for all of it at once.
		if i == 2 && len(whole.levels) == offered {
			whole.reserve(offered + len(parts)*len(p.levels))
		}
		recode := make([]int32, len(p.levels))
		for code, level := range p.levels {
			recode[code] = whole.codeHashed(level, p.hashes[code])
		}
		recodes, offered = append(recodes, recode), offered+len(p.levels)
	}
	return whole.levels, recodes
}

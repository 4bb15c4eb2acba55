package table

import (
	"hash/maphash"
	"math/bits"
)

// dictionary numbers distinct strings in order of first appearance. It keeps their hashes, so that growing
// and merging never hash a string again, as a map would.
type dictionary struct {
	levels []string
	hashes []uint32
	slots  []slot // open addressing, at most half full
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
	if 2*len(d.levels) >= len(d.slots) {
		d.reserve(2*len(d.levels) + 4)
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
	d.levels, d.hashes = append(make([]string, 0, levels+1), d.levels...), append(make([]uint32, 0, levels+1), d.hashes...)
	d.slots = make([]slot, 1<<bits.Len(uint(2*levels)))
	mask := len(d.slots) - 1
	for code, hash := range d.hashes {
		i := int(hash) & mask
		for d.slots[i].next != 0 {
			i = (i + 1) & mask
		}
		d.slots[i] = slot{hash, int32(code + 1)}
	}
}

// mergeDictionaries returns the levels of all parts, and for each part what its codes become. It empties the parts.
func mergeDictionaries(parts []dictionary) (levels []string, recodes [][]int32) {
	var whole dictionary
	for i, part := range parts {
		recode := make([]int32, len(part.levels))
		for code, level := range part.levels {
			recode[code] = whole.codeHashed(level, part.hashes[code])
		}
		recodes, parts[i] = append(recodes, recode), dictionary{}
	}
	return whole.levels, recodes
}

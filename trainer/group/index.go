package group

import (
	"math"
	"math/bits"

	"podium/kernels/memory"
)

// anyKey is the bound of keys that may have any value.
const anyKey = math.MaxUint64

// An index numbers keys in order of first appearance: in an array if they are small, else by open addressing.
// Both hold a key's number plus 1, so that 0 means none.
type index struct {
	direct []int32
	slots  []slot
	// firsts has the row in which each key was added.
	firsts []int32
}

type slot struct {
	key  uint64
	next int32
}

// newIndex is for keys below a bound, in so many rows.
func newIndex(bound uint64, rows int) *index {
	if bound <= 4*uint64(rows)+1024 {
		return &index{direct: memory.Make[int32](int(bound))}
	}
	return &index{slots: make([]slot, 256)}
}

func (x *index) add(key uint64, row int) int32 {
	if x.slots != nil {
		return x.addHashed(key, row)
	}
	if x.direct[key] == 0 {
		x.firsts = append(x.firsts, int32(row))
		x.direct[key] = int32(len(x.firsts))
	}
	return x.direct[key] - 1
}

func (x *index) addHashed(key uint64, row int) int32 {
	s := slotFor(x.slots, key)
	if s.next > 0 {
		return s.next - 1
	}
	x.firsts = append(x.firsts, int32(row))
	*s = slot{key, int32(len(x.firsts))}
	if 2*len(x.firsts) > len(x.slots) {
		grown := memory.Make[slot](2 * len(x.slots))
		for _, old := range x.slots {
			if old.next > 0 {
				*slotFor(grown, old.key) = old
			}
		}
		x.slots = grown
	}
	return int32(len(x.firsts) - 1)
}

// find returns a key's number, or -1.
func (x *index) find(key uint64) int32 {
	switch {
	case x.slots != nil:
		return slotFor(x.slots, key).next - 1
	case key < uint64(len(x.direct)):
		return x.direct[key] - 1
	}
	return -1
}

// slotFor returns the slot that holds a key, or else the empty one that should. The slots number a power of two.
func slotFor(slots []slot, key uint64) *slot {
	const goldenRatio = 0x9e3779b97f4a7c15
	mask := uint64(len(slots) - 1)
	for i := (key ^ key>>32) * goldenRatio >> (bits.LeadingZeros64(mask) & 63); ; i++ {
		if s := &slots[i&mask]; s.key == key || s.next == 0 {
			return s
		}
	}
}

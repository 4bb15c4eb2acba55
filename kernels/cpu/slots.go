package cpu

import "podium/kernels"

// A slot that was used a moment ago is still in the cache, and a fresh one is not. So a leaf-wise tree takes back
// the slots of leaves that it will hardly split. If it does split one, both children are summed from their rows.

const noSlot = -1

// slots hands out the places in the pool, the latest freed first. The root has the first.
type slots struct {
	used int
	free []int
}

func (s *slots) take() int {
	if n := len(s.free) - 1; n >= 0 {
		slot := s.free[n]
		s.free = s.free[:n]
		return slot
	}
	s.used++
	return s.used
}

// freeIfUnpromising frees a searched leaf's slot if it gains less than any split of the last tree,
// and has so few rows that a wrong guess costs little.
func (f *fit) freeIfUnpromising(leaf *node) {
	if f.Policy != kernels.Lossguide || !f.Subtracts(f.Steps-1) {
		return
	}
	lanes := 0
	for _, s := range f.slabs {
		lanes += s.lanes
	}
	weak := f.rules.TrueGain(leaf.gain) < f.weakest[f.output]
	if leaf.gain == 0 || weak && leaf.rows*lanes < 2*binAdds*panelLanes*f.slotBins {
		f.slots.free, leaf.slot = append(f.slots.free, leaf.slot), noSlot
	}
}

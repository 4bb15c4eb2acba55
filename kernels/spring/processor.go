package spring

import (
	"podium/kernels/memory"
	"podium/kernels/parallel"
	"podium/kernels/points"
	"podium/kernels/vector"
)

const (
	// keptLengths bounds the memory for a map of points. Rest lengths beyond them are measured again at each step.
	keptLengths = 64 << 20
	// springsPerTask take a few microseconds.
	springsPerTask = 1 << 14
)

// A processor shares the points among threads.
type processor struct {
	unit vector.Unit
	team *parallel.Team
	n    int
	// kept has the rest lengths of the first points. Each member of the team can measure the others'.
	kept     []float32
	set      *points.Set
	measures []func(from *points.Set, row int) []float32
}

func loadOnProcessor(unit vector.Unit, n int, rest []float32) *processor {
	return &processor{unit: unit, team: parallel.NewTeam(min(unit.Threads, n*n/springsPerTask+1)), n: n, kept: rest}
}

func measureOnProcessor(unit vector.Unit, set *points.Set) *processor {
	p, ruler := loadOnProcessor(unit, set.Rows, nil), points.NewRuler(unit, set)
	p.set = set
	for range p.team.Size() {
		p.measures = append(p.measures, ruler.Measurer())
	}
	rows := min(p.n, keptLengths/p.n)
	kept := memory.Make[float32](rows * p.n)
	p.team.For(rows, func(member, i int) { copy(kept[i*p.n:], p.rest(member, i)) })
	p.kept = kept
	return p
}

func (p *processor) rest(member, point int) []float32 {
	if point*p.n < len(p.kept) {
		return p.kept[point*p.n:][:p.n]
	}
	lengths := p.measures[member](p.set, point)
	p.unit.Roots(lengths[:vector.Padded(p.n, vector.Lanes)])
	return lengths
}

func (p *processor) Rest(out []float32, point int) error {
	copy(out, p.rest(0, point))
	return nil
}

func (p *processor) Pull(forces []vector.Force, places []float32) error {
	xs, ys, each := places[:p.n], places[p.n:], springsPerTask/p.n+1
	p.team.For((p.n+each-1)/each, func(member, task int) {
		for i := task * each; i < min((task+1)*each, p.n); i++ {
			p.unit.Pull(&forces[i], p.rest(member, i), xs, ys, xs[i], ys[i])
		}
	})
	return nil
}

func (p *processor) Close() error {
	p.team.Close()
	return nil
}

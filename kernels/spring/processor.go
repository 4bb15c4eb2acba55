package spring

import (
	"podium/kernels/memory"
	"podium/kernels/parallel"
	"podium/kernels/points"
	"podium/kernels/vector"
)

// springsPerTask take a few microseconds.
const springsPerTask = 1 << 14

// A processor shares the points among threads.
type processor struct {
	unit vector.Unit
	team *parallel.Team
	n    int
	rest []float32
}

func loadOnProcessor(unit vector.Unit, n int, rest []float32) *processor {
	return &processor{unit, parallel.NewTeam(min(unit.Threads, n*n/springsPerTask+1)), n, rest}
}

// measureOnProcessor keeps every rest length: measuring them again at each step takes many times as long.
func measureOnProcessor(unit vector.Unit, set *points.Set) *processor {
	const rowsPerTask = 64
	n, ruler := set.Rows, points.NewRuler(unit, set)
	p := loadOnProcessor(unit, n, memory.Make[float32](n*n))
	p.team.For((n+rowsPerTask-1)/rowsPerTask, func(_, task int) {
		measure := ruler.Measurer()
		for i := task * rowsPerTask; i < min((task+1)*rowsPerTask, n); i++ {
			lengths := measure(set, i)
			unit.Roots(lengths[:vector.Padded(n, vector.Lanes)])
			copy(p.row(i), lengths)
		}
	})
	return p
}

func (p *processor) row(point int) []float32 { return p.rest[point*p.n:][:p.n] }

func (p *processor) Rest(out []float32, point int) error {
	copy(out, p.row(point))
	return nil
}

func (p *processor) Pull(forces []vector.Force, places []float32) error {
	xs, ys, each := places[:p.n], places[p.n:], springsPerTask/p.n+1
	p.team.For((p.n+each-1)/each, func(_, task int) {
		for i := task * each; i < min((task+1)*each, p.n); i++ {
			p.unit.Pull(&forces[i], p.row(i), xs, ys, xs[i], ys[i])
		}
	})
	return nil
}

func (p *processor) Close() error {
	p.team.Close()
	return nil
}

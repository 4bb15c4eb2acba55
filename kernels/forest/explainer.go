package forest

import (
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"podium/kernels"
)

// An explainer computes one tree's SHAP values for one row at a time.
//
// On the path to a leaf, let z(j) be the share of training rows that pass column j's splits, and o(j) be 1
// if the row passes them and 0 if not. With f(j) = z(j)·(1−t) + o(j)·t, column i's value is
//
//	Σ over leaves of  value · ∫₀¹ (o(i) − z(i)) / f(i) · Π f(j) dt.
//
// The integrand is a polynomial of a degree below the number of columns on the path, so Gauss–Legendre
// quadrature on half as many points is exact. One pass down the tree forms the products at those points, and one
// pass up sums them over leaves. An edge adds its column's term and takes back that of the last edge on the same column.
type explainer struct {
	tree  *kernels.Tree
	width int
	// players lists the columns that the tree splits on.
	players []int32
	// edges holds the edge into each node, as Nodes numbers them. The root's is always passed.
	edges []edge

	points, weights []float64
	// factors and terms hold, for each edge and each state that a row can have on it, a number for each point.
	factors, terms []float64

	states []state
	// products holds the points of each node, and sums those of each node and output.
	products, sums []float64
}

type edge struct {
	parent, player int
	// previous is the nearest edge above on the same column, or the root.
	previous int
	// share is of this split alone, and passing of all the column's splits so far.
	share, passing float64
}

// A state says how a row fares with the splits on an edge's column.
type state uint8

const (
	passes state = iota
	failsHere
	failedAbove
	stateCount = 3
)

func (x *explainer) prepare(tree *kernels.Tree, scale float64) {
	x.tree, x.width, x.players = tree, LeafWidth(tree), x.players[:0]
	if points := (x.traceEdges() + 1) / 2; points != len(x.points) {
		x.points, x.weights = make([]float64, points), make([]float64, points)
		quad.Legendre{}.FixedLocations(x.points, x.weights, 0, 1)
	}
	nodes, points := len(x.edges), len(x.points)
	x.factors, x.terms = resize(x.factors, nodes*stateCount*points), resize(x.terms, nodes*stateCount*points)
	x.states, x.products, x.sums = resize(x.states, nodes), resize(x.products, nodes*points), resize(x.sums, nodes*points*x.width)
	copy(x.products, x.weights)
	for node := 1; node < nodes; node++ {
		e := &x.edges[node]
		z, zAbove := e.passing, x.edges[e.previous].passing
		for i, t := range x.points {
			f, fAbove := z*(1-t)+t, zAbove*(1-t)+t
			termAbove := (1 - zAbove) / fAbove
			set := func(s state, factor, term float64) {
				at := (node*stateCount+int(s))*points + i
				x.factors[at], x.terms[at] = factor, term*scale
			}
			set(passes, f/fAbove, (1-z)/f-termAbove)
			set(failsHere, z*(1-t)/fAbove, -1/(1-t)-termAbove)
			set(failedAbove, e.share, 0)
		}
	}
}

func resize[T any](buffer []T, size int) []T { return slices.Grow(buffer[:0], size)[:size] }

// traceEdges fills edges and players, and returns the most columns on any path.
func (x *explainer) traceEdges() int {
	n, rows := Nodes{x.tree}, Totals(x.tree, x.tree.Rows)
	x.edges = resize(x.edges, len(rows))
	x.edges[0] = edge{passing: 1}
	columnsAbove := make([]int, len(rows))
	for split := range x.tree.Splits {
		player := slices.Index(x.players, x.tree.Splits[split].Column)
		if player < 0 {
			player, x.players = len(x.players), append(x.players, x.tree.Splits[split].Column)
		}
		previous := split
		for previous > 0 && x.edges[previous].player != player {
			previous = x.edges[previous].parent
		}
		for side := range 2 {
			child := n.Child(split, side)
			share := shareOf(rows, split, child)
			x.edges[child] = edge{split, player, previous, share, share * x.edges[previous].passing}
			if columnsAbove[child] = columnsAbove[split]; previous == 0 {
				columnsAbove[child]++
			}
		}
	}
	return slices.Max(columnsAbove)
}

// explain fills values with width numbers for each player.
func (x *explainer) explain(columns []kernels.Column, row int, values []float64) {
	x.descend(columns, row)
	clear(values)
	points, splits := len(x.points), len(x.tree.Splits)
	clear(x.sums[:splits*points*x.width])
	for node := len(x.edges) - 1; node > 0; node-- {
		e := &x.edges[node]
		terms := x.terms[(node*stateCount+int(x.states[node]))*points:][:points]
		for lane := range x.width {
			below, value := x.sums[(node*x.width+lane)*points:], 1.0
			if node >= splits {
				below, value = x.products[node*points:], x.tree.Values[(node-splits)*x.width+lane]
			}
			below = below[:len(terms)]
			above := x.sums[(e.parent*x.width+lane)*points:][:len(terms)]
			total := 0.0
			for i, term := range terms {
				sum := below[i] * value
				total += term * sum
				above[i] += sum
			}
			values[e.player*x.width+lane] += total
		}
	}
}

// descend finds the row's state on every edge, and the product at every node.
func (x *explainer) descend(columns []kernels.Column, row int) {
	n, points := Nodes{x.tree}, len(x.points)
	for split := range x.tree.Splits {
		taken := conditionOf(&x.tree.Splits[split]).side(columns, row)
		above := x.products[split*points:][:points]
		for side := range 2 {
			child := n.Child(split, side)
			s := state(side ^ taken)
			if x.states[x.edges[child].previous] != passes {
				s = failedAbove
			}
			x.states[child] = s
			factors := x.factors[(child*stateCount+int(s))*points:][:len(above)]
			products := x.products[child*points:][:len(above)]
			for i, product := range above {
				products[i] = product * factors[i]
			}
		}
	}
}

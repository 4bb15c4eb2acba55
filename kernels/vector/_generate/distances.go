package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// addSquare adds (a − b)² to sum, and spoils a.
func addSquare(sum, a VecVirtual, b Op) {
	VSUBPS(b, a, a)
	addProduct(sum, a, a)
}

func addProduct(sum, a VecVirtual, b Op) {
	product := YMM()
	VMULPS(b, a, product)
	VADDPS(product, sum, sum)
}

func squared() {
	function("squared", "(a, b []float32) float32")
	a, b, sum := base("a"), base("b"), zero()
	overRagged(length("a"), func(c cursor) { addSquare(sum, c.load(a), c.load(b)) })
	returnFloat(fold(sum, VADDPS))
}

func squaredToPanels() {
	function("squaredToPanels", "(out, point, panels []float32)")
	out, point, panels, dims := base("out"), base("point"), base("panels"), length("point")
	panelBytes := GP64()
	IMUL3Q(U32(vectorBytes), dims, panelBytes)
	overWhole(length("out"), func(c cursor) {
		var sums [lanes]VecVirtual
		for lane := range sums {
			sums[lane] = zero()
		}
		x, column, left := Mem{Base: GP64()}, Mem{Base: GP64()}, GP64()
		MOVQ(point.Base, x.Base)
		MOVQ(panels.Base, column.Base)
		MOVQ(dims, left)
		Label("coordinates")
		for lane, sum := range sums {
			CMPQ(left, Imm(uint64(lane)))
			JEQ(LabelRef("total"))
			addSquare(sum, broadcast(x.Offset(4*lane)), column.Offset(vectorBytes*lane))
		}
		ADDQ(U32(4*lanes), x.Base)
		ADDQ(U32(vectorBytes*lanes), column.Base)
		SUBQ(Imm(lanes), left)
		JMP(LabelRef("coordinates"))
		Label("total")
		for half := lanes / 2; half > 0; half /= 2 {
			for lane := range half {
				VADDPS(sums[lane+half], sums[lane], sums[lane])
			}
		}
		VMOVUPS(sums[0], out.Idx(c.i, 4))
		ADDQ(panelBytes, panels.Base)
	})
	finish()
}

func squaredToBox() {
	function("squaredToBox", "(point *[16]float32, box *[2][16]float32) float32")
	point, box, sum := Mem{Base: Load(Param("point"), GP64())}, Mem{Base: Load(Param("box"), GP64())}, zero()
	for half := range 2 {
		x, nearest := YMM(), YMM()
		VMOVUPS(point.Offset(half*vectorBytes), x)
		VMAXPS(box.Offset(half*vectorBytes), x, nearest)
		VMINPS(box.Offset((2+half)*vectorBytes), nearest, nearest)
		addSquare(sum, x, nearest)
	}
	returnFloat(fold(sum, VADDPS))
}

func addScaled() {
	function("addScaled", "(to, from []float32, factor float32)")
	to, from, factor := base("to"), base("from"), spread("factor")
	overWhole(length("to"), func(c cursor) {
		sum := c.load(to)
		addProduct(sum, factor, from.Idx(c.i, 4))
		VMOVUPS(sum, to.Idx(c.i, 4))
	})
	finish()
}

func dots() {
	function("dots", "(out []float32, indices []int32, values, table []float32)")
	out, indices, values, table := base("out"), base("indices"), base("values"), base("table")
	width, entries, column := length("out"), length("indices"), counter()
	while("columns", column, width, panelPoints, func() {
		sums, i := [2]VecVirtual{zero(), zero()}, counter()
		while("entries", i, entries, 1, func() {
			place, value := GP64(), broadcast(values.Idx(i, 4))
			MOVL(indices.Idx(i, 4), place.As32())
			IMULQ(width, place)
			for half, sum := range sums {
				addProduct(sum, value, table.Idx(place, 4).Offset(half*vectorBytes))
			}
		})
		for half, sum := range sums {
			VMOVUPS(sum, out.Idx(column, 4).Offset(half*vectorBytes))
		}
		ADDQ(U32(4*panelPoints), table.Base)
	})
	finish()
}

func finishSparse() {
	function("finishSparse", "(dots, totals, norms []float32, norm float32)")
	dots, totals, norms, norm, floor := base("dots"), base("totals"), base("norms"), spread("norm"), zero()
	overWhole(length("dots"), func(c cursor) {
		twice, distance := c.load(dots), YMM()
		VADDPS(twice, twice, twice)
		VADDPS(norms.Idx(c.i, 4), norm, distance)
		VSUBPS(twice, distance, distance)
		VMAXPS(floor, distance, distance)
		VMOVUPS(distance, dots.Idx(c.i, 4))
		VADDPS(totals.Idx(c.i, 4), distance, distance)
		VMOVUPS(distance, totals.Idx(c.i, 4))
	})
	finish()
}

func capAt() {
	function("capAt", "(values, caps []float32) float32")
	values, caps, sum := base("values"), base("caps"), zero()
	overWhole(length("values"), func(c cursor) {
		v, room := c.load(values), c.load(caps)
		VMINPS(room, v, v)
		VMOVUPS(v, values.Idx(c.i, 4))
		VSUBPS(v, room, room)
		VADDPS(room, sum, sum)
	})
	returnFloat(fold(sum, VADDPS))
}

func largest() {
	function("largest", "(largest, values []float32)")
	largest, values, magnitude := base("largest"), base("values"), constant(math.MaxInt32)
	overRagged(length("values"), func(c cursor) {
		v := c.load(values)
		VPAND(magnitude, v, v)
		VPMAXUD(c.load(largest), v, v)
		if c.mask == nil {
			VMOVUPS(v, largest.Idx(c.i, 4))
		} else {
			VMASKMOVPS(v, c.mask, largest.Idx(c.i, 4))
		}
	})
	finish()
}

func pull() {
	function("pull", "(out *struct{ X, Y, Energy float32 }, rest, xs, ys []float32, x, y float32)")
	rest, xs, ys, x, y := base("rest"), base("xs"), base("ys"), spread("x"), spread("y")
	shortest, alongX, alongY, energy := constant(math.Float32bits(1e-20)), zero(), zero(), zero()
	overRagged(length("rest"), func(c cursor) {
		dx, dy, long, stretch := c.load(xs), c.load(ys), YMM(), c.load(rest)
		VSUBPS(dx, x, dx)
		VSUBPS(dy, y, dy)
		VMULPS(dx, dx, long)
		addProduct(long, dy, dy)
		VSQRTPS(long, long)
		VSUBPS(stretch, long, stretch)
		if c.mask != nil {
			VANDPS(c.mask, stretch, stretch)
		}
		VMAXPS(shortest, long, long)
		VDIVPS(long, stretch, long)
		addProduct(alongX, long, dx)
		addProduct(alongY, long, dy)
		addProduct(energy, stretch, stretch)
	})
	out := Mem{Base: Load(Param("out"), GP64())}
	for field, sum := range []VecVirtual{alongX, alongY, energy} {
		VMOVSS(fold(sum, VADDPS).AsX(), out.Offset(4*field))
	}
	finish()
}

func roots() {
	function("roots", "(values []float32)")
	values := base("values")
	overWhole(length("values"), func(c cursor) {
		v := c.load(values)
		VSQRTPS(v, v)
		VMOVUPS(v, values.Idx(c.i, 4))
	})
	finish()
}

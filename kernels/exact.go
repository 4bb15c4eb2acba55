package kernels

import "math"

// The standard library's exp and log differ between machines, so these stand in for them.
// Each product that feeds a sum is converted explicitly, which forbids fusing the two.

const (
	ln2High = 0.693145751953125 // few enough bits for exact products with an exponent
	ln2Low  = math.Ln2 - ln2High
)

// Exp returns e**x to about 15 digits, with the same bits on every machine.
func Exp(x float64) float64 {
	if x != x {
		return x
	}
	if math.Abs(x) > 750 {
		x = math.Copysign(750, x)
	}
	n := math.Floor(float64(x*math.Log2E) + 0.5)
	r := x - float64(n*ln2High) - float64(n*ln2Low)
	sum := 0.0
	for _, c := range &expTerms {
		sum = float64(sum*r) + c
	}
	if math.Abs(n) < 1000 { // the usual case, several times quicker than Ldexp
		return float64(sum * math.Float64frombits(uint64(1023+int(n))<<52))
	}
	return math.Ldexp(sum, int(n))
}

var expTerms = [...]float64{
	1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,
	1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1,
}

// Log returns the natural logarithm of x to about 15 digits, with the same bits on every machine.
func Log(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 1) {
		return math.Log(x) // NaN or an infinity
	}
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = m+m, e-1
	}
	s := (m - 1) / (m + 1)
	square, sum := float64(s*s), 0.0
	for _, c := range &logTerms {
		sum = float64(sum*square) + c
	}
	return float64(float64(e)*ln2High) + (float64(sum*s) + float64(float64(e)*ln2Low))
}

var logTerms = [...]float64{2.0 / 21, 2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11, 2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3, 2}

// The constants of Exp32, which its assembly twin shares.
const (
	Exp32Limit = 40       // keeps products of results clear of overflow and of slow subnormals
	Exp32Magic = 12582912 // adding it rounds to an integer and leaves that integer in the low bits
	Exp32High  = ln2High
	Exp32Low   = ln2Low
)

// Exp32 returns e**x for x clamped to ±Exp32Limit, to about 6 digits.
func Exp32(x float32) float32 {
	if x > Exp32Limit {
		x = Exp32Limit
	} else if x < -Exp32Limit {
		x = -Exp32Limit
	}
	shifted := float32(x*math.Log2E) + Exp32Magic
	n := shifted - Exp32Magic
	r := x - float32(n*Exp32High) - float32(n*Exp32Low)
	sum := float32(r*(1.0/720)) + 1.0/120
	sum = float32(sum*r) + 1.0/24
	sum = float32(sum*r) + 1.0/6
	sum = float32(sum*r) + 1.0/2
	sum = float32(sum*r) + 1
	sum = float32(sum*r) + 1
	return math.Float32frombits(math.Float32bits(sum) + math.Float32bits(shifted)<<23)
}

// Log32 returns the natural logarithm of a positive, normal x, to about 6 digits.
func Log32(x float32) float32 {
	const halfRoot2 = 0x3f3504f3
	offset := int32(math.Float32bits(x)) - halfRoot2
	m := math.Float32frombits(uint32(offset&0x7fffff + halfRoot2))
	s := (m - 1) / (m + 1)
	square := float32(s * s)
	sum := float32(square*(2.0/7)) + 2.0/5
	sum = float32(sum*square) + 2.0/3
	sum = float32(sum*square) + 2
	return float32(sum*s) + float32(float32(offset>>23)*math.Ln2)
}

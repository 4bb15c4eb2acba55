package formula

import (
	"bytes"
	"cmp"
	"math"
	"strconv"

	"podium/kernels"
	"podium/trainer/table"
)

type rule = func(arguments) (*table.Column, error)

func operator(symbol string, apply rule) function {
	return function{Signature{Name: symbol, Least: 1, Most: 2}, apply}
}

var operators = []function{
	operator("+", folding(func(a, b float64) float64 { return a + b })),
	operator("-", folding(func(a, b float64) float64 { return a - b })),
	operator("*", folding(func(a, b float64) float64 { return a * b })),
	operator("/", folding(func(a, b float64) float64 { return a / b })),
	operator("%", folding(remainder)),
	operator("^", folding(power)),
	operator("==", equality(true)),
	operator("!=", equality(false)),
	operator("<", comparing(cmp.Less[float64])),
	operator("<=", comparing(func(a, b float64) bool { return a <= b })),
	operator(">", comparing(func(a, b float64) bool { return a > b })),
	operator(">=", comparing(func(a, b float64) bool { return a >= b })),
	operator("and", deciding(0)),
	operator("or", deciding(1)),
	{Signature{Name: "not", Least: 1, Most: 1}, mapping(func(x float64) float64 { return oneIf(x == 0) })},
	operator("negate", mapping(func(x float64) float64 { return -x })),
}

func define(family, name string, least, most int, example, help string, apply rule) function {
	return function{Signature{Name: name, Family: family, Example: example, Help: help, Least: least, Most: most}, apply}
}

func ofNumber(name, help string, f func(float64) float64) function {
	return define("Numbers", name, 1, 1, name+"(x)", help, mapping(f))
}

var arithmetic = []function{
	ofNumber("abs", "The size, without the sign.", math.Abs),
	ofNumber("sign", "-1, 0 or 1.", func(x float64) float64 { return float64(cmp.Compare(x, 0)) }),
	ofNumber("sqrt", "The square root.", math.Sqrt),
	ofNumber("log", "The natural logarithm.", kernels.Log),
	ofNumber("log1p", "log(1 + x).", func(x float64) float64 { return kernels.Log(1 + x) }),
	ofNumber("exp", "e to the power of x.", kernels.Exp),
	ofNumber("logit", "The log odds of a probability.", func(p float64) float64 { return kernels.Log(p / (1 - p)) }),
	ofNumber("floor", "Rounded down.", math.Floor),
	ofNumber("ceil", "Rounded up.", math.Ceil),
	define("Numbers", "round", 1, 2, "round(x, 1)", "Rounded to so many decimals, or with -2 to hundreds. Halves go to the even side.", round),
	define("Numbers", "digit", 2, 2, "digit(x, -1)", "One digit: 0 is the units, 1 the tens, -1 the first decimal.", digit),
	define("Numbers", "min", 2, Many, "min(a, b)", "The least of the row's values.", folding(math.Min)),
	define("Numbers", "max", 2, Many, "max(a, b)", "The greatest of the row's values.", folding(math.Max)),
	define("Numbers", "clip", 3, 3, "clip(x, 0, 100)", "Kept between two bounds.", clip),
}

// mapping applies a function to each number that is not missing.
func mapping(f func(float64) float64) rule {
	return func(a arguments) (*table.Column, error) {
		xs, err := NumbersOf(a.values[0], a.call.Args[0])
		results := make([]float64, len(xs))
		for row, x := range xs {
			if results[row] = x; !math.IsNaN(x) {
				results[row] = finite(f(x))
			}
		}
		return Numbers(results), err
	}
}

// folding joins a row's numbers from left to right.
func folding(join func(a, b float64) float64) rule {
	return func(a arguments) (*table.Column, error) {
		all, err := a.numbers()
		if err != nil {
			return nil, err
		}
		results, left := make([]float64, a.rows), all[0]
		for _, right := range all[1:] {
			for row := range results {
				results[row] = finite(join(left.at(row), right.at(row)))
			}
			left = results
		}
		return Numbers(results), nil
	}
}

// comparing gives 1 or 0, or missing if either side is.
func comparing(holds func(a, b float64) bool) rule {
	return folding(func(a, b float64) float64 {
		if math.IsNaN(a) || math.IsNaN(b) {
			return math.NaN()
		}
		return oneIf(holds(a, b))
	})
}

// deciding is and, which a 0 on either side decides, or or, which a 1 does. Otherwise a missing side leaves it open.
func deciding(answer float64) rule {
	decides := func(x float64) bool { return !math.IsNaN(x) && oneIf(x != 0) == answer }
	return folding(func(a, b float64) float64 {
		switch {
		case decides(a) || decides(b):
			return answer
		case math.IsNaN(a) || math.IsNaN(b):
			return math.NaN()
		}
		return 1 - answer
	})
}

// remainder has the divisor's sign, as in Python.
func remainder(a, b float64) float64 {
	r := math.Mod(a, b)
	if r != 0 && (r < 0) != (b < 0) {
		r += b
	}
	return r
}

func power(base, exponent float64) float64 {
	switch {
	case math.IsNaN(base):
		return base
	case exponent == 0.5:
		return math.Sqrt(base)
	case exponent != math.Trunc(exponent) || math.Abs(exponent) > 1<<30:
		return kernels.Exp(exponent * kernels.Log(base))
	case exponent < 0:
		return 1 / power(base, -exponent)
	}
	result := 1.0
	for bits := int(exponent); bits > 0; bits, base = bits>>1, base*base {
		if bits&1 == 1 {
			result *= base
		}
	}
	return result
}

const mostDigits = 15

func round(a arguments) (*table.Column, error) {
	decimals, err := a.call.Arg(1).Whole(0, -mostDigits, mostDigits)
	if err != nil {
		return nil, err
	}
	if decimals < 0 {
		unit := math.Pow10(-decimals)
		return mapping(func(x float64) float64 { return math.RoundToEven(x/unit) * unit })(a)
	}
	scale := math.Pow10(decimals)
	return mapping(func(x float64) float64 { return math.RoundToEven(x*scale) / scale })(a)
}

// digit reads the number as it is written, since in binary 0.29 is a little under 29 hundredths.
func digit(a arguments) (*table.Column, error) {
	place, err := a.call.Arg(1).Whole(0, -mostDigits, mostDigits)
	if err != nil {
		return nil, err
	}
	bits, written := 64, []byte{}
	if a.values[0].Float32 != nil {
		bits = 32
	}
	return mapping(func(x float64) float64 {
		if math.IsInf(x, 0) {
			return x
		}
		written = strconv.AppendFloat(written[:0], math.Abs(x), 'f', -1, bits)
		whole, decimals, _ := bytes.Cut(written, []byte("."))
		switch {
		case place >= 0 && place < len(whole):
			return float64(whole[len(whole)-1-place] - '0')
		case place < 0 && -place <= len(decimals):
			return float64(decimals[-place-1] - '0')
		}
		return 0
	})(a)
}

func clip(a arguments) (*table.Column, error) {
	all, err := a.numbers()
	if err != nil {
		return nil, err
	}
	results := make([]float64, a.rows)
	for row := range results {
		results[row] = min(max(all[0].at(row), all[1].at(row)), all[2].at(row))
	}
	return Numbers(results), nil
}

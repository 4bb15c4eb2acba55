package recipe

import "math"

// moments describe some numbers, so that two descriptions can be merged. The zero value describes none.
type moments struct {
	_ struct{} `cbor:",toarray"`
	// Squares sums the squared distances from the mean.
	Count, Sum, Squares, Least, Most float64
}

// with adds a number, unless it is missing.
func (m moments) with(x float64) moments {
	if x-x != 0 {
		return m
	}
	return m.merge(moments{Count: 1, Sum: x, Least: x, Most: x})
}

func (m moments) merge(other moments) moments {
	if m.Count == 0 {
		return other
	}
	if other.Count == 0 {
		return m
	}
	count, gap := m.Count+other.Count, m.Sum/m.Count-other.Sum/other.Count
	merged := moments{Count: count, Sum: m.Sum + other.Sum, Least: min(m.Least, other.Least), Most: max(m.Most, other.Most)}
	if merged.Least < merged.Most { // equal numbers have no spread, however their sums were rounded
		merged.Squares = m.Squares + other.Squares + gap*gap*m.Count*other.Count/count
	}
	return merged
}

// A measure is a statistic that moments give.
type measure func(moments) float64

func needing(count float64, of measure) measure {
	return func(m moments) float64 {
		if m.Count < count {
			return math.NaN()
		}
		return of(m)
	}
}

var (
	meanOf   = needing(1, func(m moments) float64 { return m.Sum / m.Count })
	spreadOf = needing(2, func(m moments) float64 { return math.Sqrt(m.Squares / (m.Count - 1)) })
	leastOf  = needing(1, func(m moments) float64 { return m.Least })
	mostOf   = needing(1, func(m moments) float64 { return m.Most })
)

func sumOf(m moments) float64 { return m.Sum }

package table

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

const (
	exactDigits    = 15 // a float64 holds every whole number this long
	mantissaDigits = 19 // and a uint64 every one this long
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22}

// powersOfFive goes as far as fits in a uint64.
var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// ParseNumber reads a decimal number or an infinity as programs write them. Anything else gives NaN.
func ParseNumber(text string) float64 {
	if value, end, _ := scanNumber(text, 0, '.'); end == len(text) && end > 0 {
		return value
	}
	if unsigned := strings.TrimLeft(text, "+-"); strings.EqualFold(unsigned, "inf") || strings.EqualFold(unsigned, "infinity") {
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return value
		}
	}
	return math.NaN()
}

// scanNumber reads the number at start, rounded exactly as strconv.ParseFloat would. end is start if there is none.
// likeID marks a whole number that might not survive as a float64, such as 007 or one of 19 digits.
func scanNumber(text string, start int, decimalMark byte) (value float64, end int, likeID bool) {
	if start == len(text) {
		return 0, start, false
	}
	// Signs come at random, so this avoids a branch on them.
	var sign uint64
	if text[start] == '-' {
		sign = 1
	}
	first := start + int(sign)
	if text[start] == '+' {
		first++
	}
	var mantissa uint64
	for end = first; end < len(text) && text[end]-'0' <= 9; end++ {
		mantissa = mantissa*10 + uint64(text[end]-'0')
	}
	whole, wholeEnd, exponent := end-first, end, 0
	if end < len(text) && text[end] == decimalMark {
		mantissa, end = scanDigits(text, end+1, mantissa)
		exponent = wholeEnd + 1 - end
	}
	digits := whole - exponent
	if digits == 0 {
		return 0, start, false
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		exponent, end = scanExponent(text, end, exponent)
	}
	likeID = end == wholeEnd && whole > 2 && (whole > exactDigits || text[first] == '0')

	switch fits := digits <= mantissaDigits || significantDigits(text[first:end], digits) <= mantissaDigits; {
	case fits && digits <= exactDigits && exponent <= 0 && -exponent < len(powersOfTen):
		value = float64(int64(mantissa)) / powersOfTen[-exponent] // both are exact, so this rounds once
	case fits && mantissa != 0 && exponent <= 0 && -exponent < len(powersOfFive):
		value = divideByPowerOfTen(mantissa, -exponent)
	default:
		// Out of range, this gives an infinity, which is the nearest value.
		value, _ = strconv.ParseFloat(strings.Replace(text[first:end], ",", ".", 1), 64)
	}
	return math.Float64frombits(math.Float64bits(value) | sign<<63), end, likeID
}

// scanDigits appends the digits at pos to mantissa, up to eight at a time. It may overflow.
func scanDigits(text string, pos int, mantissa uint64) (_ uint64, end int) {
	for pos+8 <= len(text) {
		word := wordAt(text, pos) ^ '0'*everyByte
		count := bits.TrailingZeros64((word|(word+0x76*everyByte))&(0x80*everyByte)) / 8 // bytes before the first above 9
		word <<= uint(64 - 8*count)
		word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
		word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
		mantissa = mantissa*(powersOfFive[count]<<uint(count&63)) + word*(10000<<32+1)>>32
		if pos += count; count < 8 {
			return mantissa, pos
		}
	}
	for ; pos < len(text) && text[pos]-'0' <= 9; pos++ {
		mantissa = mantissa*10 + uint64(text[pos]-'0')
	}
	return mantissa, pos
}

// scanExponent adds the exponent whose letter is at pos, if it has digits.
func scanExponent(text string, pos, exponent int) (sum, end int) {
	first, sign, size := pos+1, 1, 0
	if first < len(text) && (text[first] == '-' || text[first] == '+') {
		if text[first] == '-' {
			sign = -1
		}
		first++
	}
	for end = first; end < len(text) && text[end]-'0' <= 9; end++ {
		size = min(size*10+int(text[end]-'0'), math.MaxInt32)
	}
	if end == first {
		return exponent, pos
	}
	return exponent + sign*size, end
}

// significantDigits takes a number's leading zeros off its count of digits.
func significantDigits(number string, digits int) int {
	for i := 0; i < len(number) && number[i] <= '0'; i++ { // decimal marks come before '0' too
		if number[i] == '0' {
			digits--
		}
	}
	return digits
}

// divideByPowerOfTen rounds mantissa / 10^power correctly. It divides by 5^power in 128 bits, which leaves 62 bits or more
// of quotient, folds the remainder into the lowest of them, and lets the conversion to float64 do the one rounding.
func divideByPowerOfTen(mantissa uint64, power int) float64 {
	mantissaShift, divisorShift := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(powersOfFive[power])
	mantissa <<= uint(mantissaShift & 63)
	quotient, remainder := bits.Div64(mantissa>>2, mantissa<<62, powersOfFive[power]<<uint(divisorShift&63))
	quotient |= min(remainder, 1)
	scale := divisorShift - mantissaShift - 62 - power
	return float64(int64(quotient)) * math.Float64frombits(uint64(1023+scale)<<52)
}

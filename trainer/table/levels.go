package table

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// isMissing knows the spellings that mean no value in a column of any kind.
func isMissing(cell string) bool {
	switch cell {
	case "", "?", "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NaN", "nan", "NAN", "-nan", "-NaN", "NaT", "NULL", "null", "Null", `\N`:
		return true
	}
	return false
}

// isPlaceholder knows the spellings that mean no value among numbers or dates, but may be a category of their own.
func isPlaceholder(cell string) bool {
	if len(cell) > len("missing") {
		return false
	}
	switch strings.ToLower(cell) {
	case "none", "nil", "na", "n/a", "n.a.", "missing", "-", "--", "–", "—", ".", "..":
		return true
	}
	return isMissing(cell)
}

// tidy removes the differences that nobody sees: spaces at the ends, padding with NULs, no-break spaces and the way accents are stored.
func tidy(cell string) string {
	for i := range len(cell) {
		if cell[i] >= utf8.RuneSelf {
			cell = norm.NFC.String(strings.ReplaceAll(cell, "\u00a0", " "))
			break
		}
	}
	return strings.TrimSpace(strings.TrimRight(cell, "\x00"))
}

// Canonical gives a category the one spelling that it has whichever program saved it: 1.0 is 1, and TRUE is True.
func Canonical(cell string) string {
	cell = tidy(cell)
	if len(cell) <= len("false") {
		for _, word := range []string{"True", "False", "Yes", "No"} {
			if strings.EqualFold(cell, word) {
				return word
			}
		}
	}
	if mark := strings.TrimRight(cell, "0"); len(mark) < len(cell) && len(mark) > 1 {
		whole, zeros := mark[:len(mark)-1], len(cell)-len(mark)
		// 1,000 may be a thousand.
		decimal := mark[len(whole)] == '.' || mark[len(whole)] == ',' && zeros < 3
		if digits := strings.TrimPrefix(whole, "-"); decimal && digits != "" && strings.Trim(digits, "0123456789") == "" {
			return whole
		}
	}
	return cell
}

// respell makes a column of the given kind from raw cells. Levels that become equal are joined.
func respell(raw *Column, kind Kind, spell func(cell string) string, missing func(level string) bool) *Column {
	c := &Column{Name: raw.Name, Kind: kind, Codes: raw.Codes, Levels: make([]string, 0, len(raw.Levels)), spellings: map[int32]string{}}
	// Raw cells are distinct, so levels can only meet at a spelling that changed. Looking up just those keeps this cheap.
	spelled, meeting := make([]string, len(raw.Levels)), map[string]int32{}
	for i, cell := range raw.Levels {
		if spelled[i] = spell(cell); spelled[i] != cell {
			meeting[spelled[i]] = -1
		}
	}
	recode := make([]int32, len(spelled))
	for i, level := range spelled {
		code, meets := meeting[level]
		switch {
		case missing(level):
			code = -1
		case !meets || code < 0:
			code, c.Levels = int32(len(c.Levels)), append(c.Levels, level)
			if meets {
				meeting[level] = code
				c.spellings[code] = strings.TrimSpace(raw.Levels[i])
			}
		}
		recode[i] = code
	}
	for row, code := range c.Codes {
		if code >= 0 {
			c.Codes[row] = recode[code]
		}
	}
	return c
}

const (
	textSample       = 2000
	fewestTextLevels = 20
	sentenceWords    = 6
)

// looksLikeText reports whether cells are sentences, or are several words and mostly distinct, as people's names are.
func looksLikeText(levels []string, filledRows int) bool {
	var sampled, phrases, words int
	for i := 0; i < len(levels); i += len(levels)/textSample + 1 {
		count := countWords(levels[i])
		if sampled, words = sampled+1, words+count; count > 1 {
			phrases++
		}
	}
	mostlyDistinct := 2*len(levels) > filledRows
	switch {
	case 3*phrases <= 2*sampled:
		return false
	case words >= sentenceWords*sampled:
		return mostlyDistinct || len(levels) >= 10*fewestTextLevels
	}
	return mostlyDistinct && len(levels) >= fewestTextLevels
}

// countWords counts the runs between spaces that have a letter. In scripts without spaces, two characters make a word.
func countWords(cell string) int {
	halves, counted := 0, false
	for _, r := range shorten(cell, 500) {
		switch {
		case unicode.IsSpace(r):
			counted = false
		case r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			halves++
		case !counted && unicode.IsLetter(r):
			halves, counted = halves+2, true
		}
	}
	return halves / 2
}

const mostComparedLevels = 1000

// nearTwins reports two categories that were probably meant as one, such as Oslo and oslo.
func nearTwins(c *Column) string {
	if len(c.Levels) > mostComparedLevels {
		return ""
	}
	seen := map[string]string{}
	for _, level := range c.Levels {
		folded := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(level)), ".")
		if twin, ok := seen[folded]; ok && len(folded) > 2 { // short codes differ in case on purpose
			return fmt.Sprintf("column %s has both %s and %s, which stay different categories", quote(c.Name), quote(twin), quote(level))
		}
		seen[folded] = level
	}
	return ""
}

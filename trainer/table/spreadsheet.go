package table

import (
	"math"
	"regexp"
	"strings"
)

// formulaStart finds where a spreadsheet could begin a formula: at a cell's start, or after what
// other regions' settings take for the end of a cell.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([\pZ"]*[-=+@＝＋－＠])`)

// SpreadsheetText keeps a user's text from being run as a formula, by the apostrophe that spreadsheets use for that.
// A number stays as it is. It is not for ids, which must keep their bytes.
func SpreadsheetText(text string) string {
	if !strings.ContainsAny(text, "-=+@＝＋－＠") || !math.IsNaN(ParseNumber(text)) {
		return text
	}
	return formulaStart.ReplaceAllString(text, "$1'$2")
}

package table

import "testing"

func TestTextStaysTextInASpreadsheet(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "a\t @b": "a\t' @b", "a;-b": "a;'-b", "-2+3": "'-2+3", "＝1": "'＝1", "-2.5": "-2.5", "a-b": "a-b", "": "",
	} {
		if got := SpreadsheetText(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

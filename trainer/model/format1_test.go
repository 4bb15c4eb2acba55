package model

import (
	"bytes"
	"os"
	"testing"
)

// The model and its predictions were written by Podium 0.1.
func TestAFormat1FileKeepsItsPredictionsAndBytes(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	m, err := Open("testdata/format1.podium")
	must(err)
	if want := "703f3faf112de33a2e424f36c22aff55037a694d1b8f66bcfc8d64721c0c703e"; m.Fingerprint() != want {
		t.Errorf("the fingerprint is %s, want %s", m.Fingerprint(), want)
	}
	rows, err := m.Read("testdata/format1.csv", 0, Files{})
	must(err)
	predictions, err := m.Predict(rows, 0)
	must(err)
	var written bytes.Buffer
	must(WritePredictions(&written, m.Layout(), rows.Column(m.ID), predictions))
	for name, got := range map[string][]byte{"format1-predictions.csv": written.Bytes(), "format1.podium": saved(t, m)} {
		want, err := os.ReadFile("testdata/" + name)
		if must(err); !bytes.Equal(got, want) {
			t.Errorf("%s is no longer written as it was", name)
		}
	}
}

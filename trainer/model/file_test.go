package model

import (
	"bytes"
	"crypto/sha256"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"podium/trainer/metric"
)

func saved(t testing.TB, m *Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := m.Save(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestSaveAndLoad(t *testing.T) {
	constant := example()
	constant.Members[0].Trees, constant.Thresholds = nil, []float64{0.5}
	dated := example()
	dated.Members[0].Encoder.DateOrders = dayFirst
	for _, m := range []*Model{example(), multiclassExample(), averageWithBaseline(), constant, dated, Join(example(), dated)} {
		file := saved(t, m)
		loaded, err := Load(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(predict(t, loaded), predict(t, m)) || loaded.Fingerprint() != m.Fingerprint() || !bytes.Equal(saved(t, loaded), file) ||
			!reflect.DeepEqual(loaded.Importance(), m.Importance()) || !reflect.DeepEqual(loaded.Thresholds, m.Thresholds) ||
			!reflect.DeepEqual(loaded.ReadOptions(), m.ReadOptions()) {
			t.Errorf("the loaded model differs: %+v", loaded)
		}
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	file := saved(t, example())
	newer := slices.Clone(file)
	newer[headerBytes-1] = formatVersion + 1
	for want, content := range map[string][]byte{"not a Podium model": []byte("id,age,fare\n1,30,7.25\n"), "use a newer Podium": newer, "cut short": file[:len(file)/2]} {
		if _, err := Load(bytes.NewReader(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for i := range file {
		altered := slices.Clone(file)
		altered[i] ^= 1
		for _, content := range [][]byte{altered, file[:i]} {
			if _, err := Load(bytes.NewReader(content)); err == nil {
				t.Fatalf("damage at byte %d went unnoticed", i)
			}
		}
	}
}

func TestLoadRefusesMalformedModels(t *testing.T) {
	for name, change := range map[string]func(m *Model, member *Member){
		"cycle":         func(_ *Model, member *Member) { member.Trees[0].Splits[1].Children[0] = 0 },
		"shared leaf":   func(_ *Model, member *Member) { member.Trees[0].Splits[1].Children[0] = ^0 },
		"absent leaf":   func(_ *Model, member *Member) { member.Trees[0].Splits[1].Children[0] = ^3 },
		"absent split":  func(_ *Model, member *Member) { member.Trees[0].Splits[0].Children[0] = 2 },
		"absent bin":    func(_ *Model, member *Member) { member.Trees[0].Splits[0].High = 4 },
		"absent output": func(_ *Model, member *Member) { member.Trees[0].Output = 1 },
		"few values":    func(_ *Model, member *Member) { member.Trees[0].Values = nil },
		"NaN value":     func(_ *Model, member *Member) { member.Trees[0].Values[0] = math.NaN() },
		"no classes":    func(m *Model, _ *Member) { m.Task, m.Link = metric.Multiclass, Softmax },
		"one part":      func(m *Model, _ *Member) { *m = Model{Task: m.Task, Parts: []*Model{example()}} },
		"mixed parts":   func(m *Model, _ *Member) { *m = *Join(example(), multiclassExample()) },
		"no members":    func(m *Model, _ *Member) { m.Members = nil },
	} {
		m := example()
		change(m, &m.Members[0])
		if _, err := Load(bytes.NewReader(saved(t, m))); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// FuzzLoad gets past the checksum, and puts any model that loads to every use.
func FuzzLoad(f *testing.F) {
	for _, m := range []*Model{example(), multiclassExample(), averageWithBaseline(), linearExample(), Join(example(), example())} {
		file := saved(f, m)
		f.Add(file[:len(file)-sha256.Size])
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		checksum := sha256.Sum256(content)
		m, err := Load(bytes.NewReader(slices.Concat(content, checksum[:])))
		if err != nil {
			return
		}
		if again, err := Load(bytes.NewReader(saved(t, m))); err != nil || again.Fingerprint() != m.Fingerprint() {
			t.Errorf("the model does not survive saving: %v", err)
		}
		m.Importance()
		_, _ = m.Predict(passengers(), 1)
		_, _ = m.Summarize(passengers(), 1)
		_ = m.ExportLightGBM(io.Discard)
	})
}

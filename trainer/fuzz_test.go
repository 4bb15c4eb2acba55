package trainer

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"podium/trainer/internal/canonical"
	"podium/trainer/model"
	"podium/trainer/table"
)

var everyKind = must(table.Parse([]byte(generate("x,z,c,day,note,y,w", 16, func(i int, random *rand.Rand) string {
	x, words := random.IntN(9), []string{"red fox", "red hen", "old fox"}
	return fmt.Sprintf("%d,%d,c%d,2024-01-%02d,%s,%d,%d", x, random.IntN(5), i%3, i+1, words[x%3], x+i%3, x%3)
})), table.Options{Kinds: map[string]table.Kind{"note": table.Text}}))

// openSeals returns small model files of every kind, without their checksum, and with marks for their recipes' hashes.
func openSeals(t testing.TB) (files [][]byte) {
	one, two := Spec{Target: "y", Ignore: []string{"w"}}, Spec{Targets: []string{"y", "w"}, Task: "regression"}
	for _, c := range []struct {
		spec     Spec
		settings map[string]any
	}{
		{Spec{Target: "w", Task: "multiclass"}, map[string]any{"iterations": 2, "depth": 2}},
		{two, map[string]any{"iterations": 1, "depth": 1}},
		{one, map[string]any{"trainer": "knn", "knn_neighbors": 2}},
		{Spec{Target: "w", Task: "multiclass"}, map[string]any{"trainer": "knn", "knn_neighbors": 2}},
		{one, map[string]any{"recipe": "a = mean(target, by=c) + count(c, z) + quantile(x, 0.5, by=c) / z"}},
		{one, map[string]any{"recipe": "a = lag(x, 1, by=c, time=day) + rolling_mean(x, 2, time=day)"}},
		{one, map[string]any{"recipe": "a = neighbor_mean(target, near=[x, c], k=2) + neighbor_distance(x, k=2) + cluster_distance(x, z, k=2, to=1)"}},
	} {
		if c.spec.Task == "" {
			c.spec.Task = "regression"
		}
		if c.settings["recipe"] != nil {
			c.settings["iterations"], c.settings["depth"], c.settings["ignored_features"] = 1, 1, "x,z,c,day,note"
		}
		data := must(NewDataset(everyKind, c.spec))
		var file bytes.Buffer
		if err := must(data.Fit(t.Context(), must(data.Holdout(0, 0)), optionsOf(c.settings))).Model.Save(&file); err != nil {
			t.Fatal(err)
		}
		files = append(files, swapRecipeHashes(file.Bytes()[:file.Len()-sha256.Size], func(hash, mark []byte) (old, with []byte) { return hash, mark }))
	}
	return files
}

func swapRecipeHashes(content []byte, choose func(hash, mark []byte) (old, with []byte)) []byte {
	const headerBytes = 16
	var stored struct{ Recipes [][]byte }
	_ = canonical.Unmarshal(content[min(headerBytes, len(content)):], &stored) // if it is damaged, Load must say so
	for i, recipe := range stored.Recipes {
		hash := sha256.Sum256(recipe)
		old, with := choose(hash[:], fmt.Appendf(nil, "the hash of recipe %013d", i))
		content = bytes.ReplaceAll(content, old, with)
	}
	return content
}

// useModelFile seals a file again, so that its damage gets past every hash, and puts it to every use if it loads.
func useModelFile(t *testing.T, content []byte) (predicted bool) {
	content = swapRecipeHashes(content, func(hash, mark []byte) (old, with []byte) { return mark, hash })
	checksum := sha256.Sum256(content)
	m, err := model.Load(bytes.NewReader(slices.Concat(content, checksum[:])))
	if err != nil {
		return false
	}
	m.ReadOptions()
	m.Importance()
	m.Fingerprint()
	_, _ = m.Summarize(everyKind, 1)
	_ = m.ExportLightGBM(io.Discard)
	predictions, err := m.Predict(everyKind, 1)
	if err != nil {
		return false
	}
	if predictions.Rows() != everyKind.Rows {
		t.Errorf("%d of %d rows were predicted", predictions.Rows(), everyKind.Rows)
	}
	_ = model.WritePredictions(io.Discard, m.Layout(), nil, predictions)
	return true
}

func TestAlteredModelFilesAreRefusedOrUsable(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i, file := range openSeals(t) {
		if !useModelFile(t, file) {
			t.Fatalf("file %d cannot be used even unaltered", i)
		}
		for range 150 {
			altered := slices.Clone(file)
			altered[random.IntN(len(file))] ^= 1 << random.IntN(8)
			useModelFile(t, altered)
		}
	}
}

func FuzzModelFile(f *testing.F) {
	for _, file := range openSeals(f) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, content []byte) { useModelFile(t, content) })
}

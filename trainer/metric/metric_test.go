package metric

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func lookup(t testing.TB, name string) Metric {
	t.Helper()
	m, err := Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-12*max(1, math.Abs(b)) }

// example makes 200 rows with tied predictions, targets of 0 and negative predictions.
func example(task Task) (truth []float64, p Predictions, weight []float64) {
	p.Width = 1
	for i := range 200 {
		weight = append(weight, 1+float64(i*7%5)/2)
		switch task {
		case Binary:
			y := 1 - min(1, i*37%11/4)
			truth, p.Values = append(truth, float64(y)), append(p.Values, float64(i*53%41+15*y)/56)
		case Multiclass:
			y, row := i*13%17%4, make([]float64, 4)
			for class := range row {
				row[class] = float64(1+i*(class+3)*29%23) + float64(class)/8
			}
			row[y] += 9
			total := sum(row)
			for _, value := range row {
				p.Values = append(p.Values, value/total)
			}
			truth, p.Width = append(truth, float64(y)), 4
		case Regression:
			y := float64(i * 31 % 7)
			truth, p.Values = append(truth, y), append(p.Values, y*0.75+float64(i*17%13)/4-0.375)
		}
	}
	return truth, p, weight
}

// The references are scikit-learn's. For MAP@3, RMSPE, SMAPE and the Gini of a regression, they are the definitions in NumPy.
func TestScoresEqualReferences(t *testing.T) {
	references := []struct {
		task            Task
		name            string
		plain, weighted float64
	}{
		{Binary, "logloss", 0.49334879532770215, 0.48605574423173215},
		{Binary, "auc", 0.815769604141948, 0.8238239695555902},
		{Binary, "gini", 0.631539208283896, 0.6476479391111805},
		{Binary, "average_precision", 0.7617117681264722, 0.7675326244498488},
		{Binary, "f1", 0.6193548387096774, 0.6310679611650486},
		{Binary, "accuracy", 0.705, 0.715},
		{Binary, "balanced_accuracy", 0.6949088555711358, 0.7062547823319497},
		{Binary, "macro_f1", 0.6892692560895326, 0.6994443675479011},
		{Binary, "mcc", 0.3815723773160867, 0.40270311750593557},
		{Binary, "qwk", 0.37986125709480767, 0.40046936937529176},
		{Multiclass, "logloss", 1.0156479471731985, 1.0163489276584698},
		{Multiclass, "auc", 0.8794952876984127, 0.8800034522433448},
		{Multiclass, "map@3", 0.7891666666666666, 0.786875},
		{Multiclass, "accuracy", 0.645, 0.64},
		{Multiclass, "balanced_accuracy", 0.6465773809523809, 0.6420867047953108},
		{Multiclass, "macro_f1", 0.6473648598291346, 0.6424501073200716},
		{Multiclass, "mcc", 0.530959877229094, 0.5264779312601607},
		{Multiclass, "qwk", 0.6206153080686625, 0.6268190926710686},
		{Regression, "rmse", 1.1113055385446435, 1.0989341427037382},
		{Regression, "mse", 1.235, 1.20765625},
		{Regression, "mae", 0.91875, 0.9065625},
		{Regression, "r2", 0.6924015716162617, 0.7018091300650781},
		{Regression, "mape", 729020189680599.4, 715650128286843.2},
		{Regression, "rmsle", 0.3894786902526972, 0.3865169593445183},
		{Regression, "rmspe", 0.6044766295019478, 0.6083121743397005},
		{Regression, "smape", 54.90552914716042, 55.07363788715844},
		{Regression, "gini", 0.8679010458743641, 0.8734329777838168},
		{Regression, "qwk", 0.8245661204242677, 0.8298708971662251},
	}
	checked := map[string]bool{}
	for _, reference := range references {
		m := lookup(t, reference.name)
		truth, p, weight := example(reference.task)
		plain, weighted := m.Score(reference.task, truth, p, nil), m.Score(reference.task, truth, p, weight)
		if !m.Suits(reference.task) || !near(plain, reference.plain) || !near(weighted, reference.weighted) {
			t.Errorf("got %v and %v, want %+v", plain, weighted, reference)
		}
		checked[m.Name] = true
	}
	for _, name := range Names() {
		if !checked[name] {
			t.Errorf("%s has no reference value", name)
		}
	}
}

// Fused arithmetic, as GOAMD64=v3 and arm64 would use unasked, changes these last bits.
func TestScoresHaveTheSameBitsEverywhere(t *testing.T) {
	var digest uint64
	for _, task := range []Task{Binary, Multiclass, Regression} {
		truth, p, weight := example(task)
		for row := range weight {
			weight[row] /= 7
		}
		for _, m := range All() {
			if m.Suits(task) {
				digest = digest*31 + math.Float64bits(m.ScoreWith(task, truth, p, weight, m.FitThresholds(task, truth, p)))
			}
		}
	}
	if want := uint64(0xbc17d83ba265c57d); digest != want {
		t.Errorf("digest %#x, want %#x", digest, want)
	}
}

func TestEdgeCases(t *testing.T) {
	for _, c := range []struct {
		name          string
		task          Task
		truth, values []float64
		want          float64
	}{
		{"logloss", Binary, []float64{1}, []float64{0}, 36.04365338911715},
		{"auc", Binary, []float64{1, 1}, []float64{0.2, 0.3}, math.NaN()},
		{"auc", Binary, []float64{0, 1}, []float64{0, math.Copysign(0, -1)}, 0.5},
		{"auc", Binary, []float64{0, 0, 1}, []float64{math.Inf(-1), -3, -2}, 1},
		{"f1", Binary, []float64{1, 1}, []float64{0.9, 0.9}, 1},
		{"f1", Binary, []float64{0, 0}, []float64{0.1, 0.1}, 0},
		{"mcc", Binary, []float64{0, 1}, []float64{0.9, 0.9}, 0},
		{"r2", Regression, []float64{2, 2}, []float64{2, 3}, 0},
		{"smape", Regression, []float64{0, 1}, []float64{0, 0}, 100},
	} {
		got := lookup(t, c.name).Score(c.task, c.truth, Predictions{1, c.values}, nil)
		if !near(got, c.want) && (!math.IsNaN(got) || !math.IsNaN(c.want)) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestLookupForgivesSpellings(t *testing.T) {
	for spelling, want := range map[string]string{
		"AUC": "auc", "roc_auc": "auc", "Logloss": "logloss", "log-loss": "logloss", "mlogloss": "logloss", "R²": "r2", "l1": "mae",
		"MAP@3": "map@3", "map_at_12": "map@12", "MAP:top=5": "map@5", "MAPE": "mape", "QuadraticWeightedKappa": "qwk", "f1_macro": "macro_f1",
	} {
		if got := lookup(t, spelling).Name; got != want {
			t.Errorf("%s is %s, want %s", spelling, got, want)
		}
	}
	for _, name := range []string{"", "map", "map@0", "precision"} {
		if _, err := Lookup(name); err == nil || !strings.Contains(err.Error(), "logloss, auc") {
			t.Errorf("%q: %v", name, err)
		}
	}
	if Default(Multiclass).Name != "logloss" || Default(Regression).Name != "rmse" {
		t.Error("wrong defaults")
	}
}

func TestAveragePrecisionAtK(t *testing.T) {
	got := AveragePrecisionAtK([]string{"a", "b"}, []string{"a", "a", "b", "c"}, 3)
	if want := (1 + 2.0/3) / 2; !near(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRadixSortIsAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{0, 1, 25, 1000, 50_000} {
		rows := make([]ranked, size)
		for row := range rows {
			rows[row] = ranked{random.Uint64() >> random.IntN(64), row}
		}
		want := slices.Clone(rows)
		slices.SortStableFunc(want, func(a, b ranked) int { return cmp.Compare(a.key, b.key) })
		if radixSort(rows, make([]ranked, size)); !slices.Equal(rows, want) {
			t.Errorf("%d rows are out of order", size)
		}
	}
}

func BenchmarkScore(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	truth, p := make([]float64, 1e6), Predictions{1, make([]float64, 1e6)}
	for row := range truth {
		p.Values[row] = random.Float64()
		truth[row] = math.Floor(p.Values[row] + random.Float64())
	}
	for _, m := range All() {
		b.Run(m.Name, func(b *testing.B) {
			for b.Loop() {
				m.Score(m.Tasks[0], truth, p, nil)
			}
		})
	}
}

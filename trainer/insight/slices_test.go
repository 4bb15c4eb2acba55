package insight

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"podium/trainer/features"
	"podium/trainer/metric"
	"podium/trainer/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func subjectOf(text string) Subject {
	t := must(table.Parse([]byte(text), table.Options{Kinds: map[string]table.Kind{"note": table.Text}}))
	return Subject{Table: t, Columns: t.Names(), Rows: features.Sequence(t.Rows)}
}

type customer struct {
	age, day     int
	income       float64
	region, note string
}

// customers are independent in all their columns. A tenth have no income.
func customers(random *rand.Rand, rows int) (subject Subject, all []customer) {
	var text strings.Builder
	text.WriteString("age,day,income,region,note,a,b,c\n")
	words := strings.Fields("late refund happy quick broken cheap again never")
	for range rows {
		c := customer{
			age: 20 + random.IntN(30), day: 1 + random.IntN(28), income: 100 * random.Float64(), region: string(rune('A' + random.IntN(5))),
			note: words[random.IntN(len(words))] + " order " + fmt.Sprint("item", random.IntN(200)),
		}
		if random.IntN(10) == 0 {
			c.income = math.NaN()
		}
		all = append(all, c)
		fmt.Fprintf(&text, "%d,2024-03-%02d,%.2f,%s,%s,%.3f,%.3f,%.3f\n", c.age, c.day, c.income, c.region, c.note, random.Float64(), random.NormFloat64(), random.ExpFloat64())
	}
	return subjectOf(text.String()), all
}

func lossesOf(all []customer, loss func(customer) float64) Losses {
	losses := Losses{Of: make([]float64, len(all))}
	for i, c := range all {
		losses.Of[i] = loss(c)
	}
	return losses
}

func read(found []Slice) (texts []string) {
	for _, slice := range found {
		var conditions []string
		for _, c := range slice.Conditions {
			conditions = append(conditions, c.String())
		}
		slices.Sort(conditions)
		texts = append(texts, strings.Join(conditions, ", "))
	}
	slices.Sort(texts)
	return texts
}

func TestPlantedSlicesAreFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	subject, all := customers(random, 12_000)
	for want, isBad := range map[string]func(customer) bool{
		"age > 40, region = C":                    func(c customer) bool { return c.age > 40 && c.region == "C" },
		"age ≤ 35, note has “refund”, region = A": func(c customer) bool { return c.age <= 35 && c.region == "A" && strings.HasPrefix(c.note, "refund") },
		"day > 2024-03-10 and ≤ 2024-03-14":       func(c customer) bool { return c.day > 10 && c.day <= 14 },
		"age = 33; income is missing, region = B": func(c customer) bool { return c.age == 33 || math.IsNaN(c.income) && c.region == "B" },
	} {
		rows := 0
		found := must(new(Work).Failures(t.Context(), subject, lossesOf(all, func(c customer) float64 {
			if isBad(c) {
				rows++
				return 3 + random.ExpFloat64()
			}
			return random.ExpFloat64()
		}))).Slices
		if got := strings.Join(read(found), "; "); got != want {
			t.Errorf("found %q, planted %q", got, want)
		} else if one := found[0]; len(found) == 1 && (one.Rows != rows || math.Abs(one.Loss-4) > 0.3 || math.Abs(one.Against-1) > 0.05) {
			t.Errorf("%d rows were planted, and the slice is %+v", rows, one)
		}
	}
}

func TestASliceIsFoundInsideAnother(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	subject, all := customers(random, 12_000)
	found := must(new(Work).Failures(t.Context(), subject, lossesOf(all, func(c customer) float64 {
		loss := random.ExpFloat64()
		if c.age > 37 {
			loss += 3
		}
		if c.age > 43 && c.region == "D" {
			loss += 2
		}
		return loss
	})))
	if got := strings.Join(read(found.Slices), "; "); got != "age > 37; age > 43, region = D" {
		t.Errorf("found %q", got)
	}
}

func TestNoiseHasNoSlices(t *testing.T) {
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 2))
		subject, all := customers(random, []int{10, 300, 3000}[seed%3])
		noise := []func(customer) float64{
			func(customer) float64 { return squared(random.NormFloat64()) },
			func(customer) float64 { return math.Exp(2 * random.NormFloat64()) },
			func(customer) float64 { return float64(random.IntN(20) / 19) },
			func(customer) float64 { return 0 },
		}[seed%4]
		w, a := new(Work), lossesOf(all, noise)
		failures, contrast := must(w.Failures(t.Context(), subject, a)), must(w.Contrast(t.Context(), subject, a, lossesOf(all, noise)))
		if found := slices.Concat(failures.Slices, contrast.First, contrast.Second); len(found) > 0 {
			t.Errorf("seed %d: found %q", seed, read(found))
		}
	}
}

func TestEachModelWinsWhereTheOtherIsWeak(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	subject, all := customers(random, 6000)
	weakAt := func(isWeak func(customer) bool) Losses {
		return lossesOf(all, func(c customer) float64 {
			loss := random.ExpFloat64()
			// Both are bad here, which is no difference between them.
			if c.day == 5 {
				loss += 5
			}
			if isWeak(c) {
				loss += 2
			}
			return loss
		})
	}
	first, second := weakAt(func(c customer) bool { return c.region == "E" }), weakAt(func(c customer) bool { return strings.HasPrefix(c.note, "late") && c.region == "A" })
	found := must(new(Work).Contrast(t.Context(), subject, first, second))
	if got := fmt.Sprint(read(found.First), read(found.Second)); got != "[note has “late”, region = A] [region = E]" {
		t.Errorf("found %s", got)
	}
}

func TestLossesFollowTheMetric(t *testing.T) {
	for name, c := range map[string]struct {
		task                     metric.Task
		width                    int
		truth, predicted, wanted []float64
	}{
		"auc":      {metric.Binary, 1, []float64{1, 0}, []float64{0.5, 0.75}, []float64{math.Log(2), math.Log(4)}},
		"accuracy": {metric.Multiclass, 3, []float64{2, 0}, []float64{0.1, 0.2, 0.7, 0.3, 0.6, 0.1}, []float64{0, 1}},
		"map@2":    {metric.Multiclass, 3, []float64{0}, []float64{0.3, 0.6, 0.1}, []float64{0.5}},
		"mae":      {metric.Regression, 1, []float64{1, 5}, []float64{3, 4}, []float64{2, 1}},
		"rmse":     {metric.Regression, 2, []float64{1, 5, 0, 0}, []float64{3, 4, 0, 2}, []float64{2.5, 2}},
	} {
		got := LossesOf(must(metric.Lookup(name)), c.task, c.truth, metric.Predictions{Width: c.width, Values: c.predicted}, nil, 1)
		if !slices.EqualFunc(got.Of, c.wanted, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
			t.Errorf("%s: %s is %v, not %v", name, got.Name, got.Of, c.wanted)
		}
	}
}

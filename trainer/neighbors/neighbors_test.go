package neighbors

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"podium/kernels/points"
	"podium/trainer/features"
	"podium/trainer/internal/canonical"
	"podium/trainer/metric"
	"podium/trainer/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(text string, kinds map[string]table.Kind) *table.Table {
	return must(table.Parse([]byte(text), table.Options{Kinds: kinds}))
}

// mixed has a column of each kind. Its target is 1 where x is positive, or else random.
func mixed(rows int, learnable bool) Lesson {
	random := rand.New(rand.NewPCG(1, 2))
	text, target := "x,noise,gappy,colour,day,note\n", make([]float64, rows)
	for row := range rows {
		x, gappy := random.NormFloat64(), ""
		if row%3 > 0 {
			gappy = fmt.Sprint(random.IntN(100))
		}
		text += fmt.Sprintf("%v,%v,%s,c%d,2024-03-%02d,w%d w%d w%d\n", x, 1000*random.NormFloat64(), gappy, random.IntN(4),
			1+random.IntN(28), random.IntN(30), random.IntN(30), random.IntN(30))
		target[row] = indicator(learnable && x > 0 || !learnable && random.IntN(2) == 0)
	}
	t := parse(text, map[string]table.Kind{"note": table.Text})
	return Lesson{Table: t, Columns: t.Names(), Target: target, Classes: 2}
}

func TestDistances(t *testing.T) {
	for name, c := range map[string]struct {
		cells   string
		kind    table.Kind
		scaling string
		want    []float64 // squared, from the first row to each other; the last row is not learnt from
	}{
		"standard numbers":   {"1\n3\n7", table.Numeric, Standard, []float64{4, 36}},
		"unscaled and large": {"1000000001\n1000000004\n1000000002", table.Numeric, Unscaled, []float64{9, 1}},
		"a missing number":   {"1\n3\nNA\n2", table.Numeric, Standard, []float64{4, 2, 1}},
		"a constant":         {"5\n5\n9", table.Numeric, Standard, []float64{0, 0}},
		"dates in days":      {"2024-01-01\n2024-01-03\n2024-01-04", table.Date, Unscaled, []float64{4, 9}},
		"categories":         {"a\na\nb\nNA\nnew", table.Categorical, Standard, []float64{0, 2, 2, 2}},
		// "red" is in all three texts and weighs 1, and "wine" is in two and weighs 1 + log(4/3).
		"text": {"red wine\nWine red.\nred\nunheard of", table.Text, Standard, []float64{0, 2 - 2/math.Hypot(1, 1+math.Log(4.0/3)), 2}},
	} {
		data := parse("a\n"+c.cells, map[string]table.Kind{"a": c.kind})
		space := must(NewSpace(Lesson{Table: data, Columns: []string{"a"}, Rows: features.Sequence(data.Rows - 1)}, c.scaling, 1))
		set := must(space.Points(data, nil, 1))
		for i, want := range c.want {
			if got := float64(points.Squared(set, 0, set, i+1)); math.Abs(got-want) > 1e-5 {
				t.Errorf("%s: row %d is at %v, not %v", name, i+1, got, want)
			}
		}
	}
}

func TestVotes(t *testing.T) {
	train, query := parse("x\n0\n1\n4\n100\n", nil), parse("x\n2\n", nil)
	for name, c := range map[string]struct {
		lesson   Lesson
		settings Settings
		want     []float64
	}{
		"mean":        {Lesson{Target: []float64{10, 20, 60, 999}}, Settings{K: 3}, []float64{30}},
		"by distance": {Lesson{Target: []float64{10, 20, 60, 999}}, Settings{K: 3, Weights: ByDistance}, []float64{27.5}},
		"by weight":   {Lesson{Target: []float64{10, 20, 60, 999}, Weight: []float64{2, 1, 1, 1}}, Settings{K: 3}, []float64{25}},
		"all rows":    {Lesson{Target: []float64{1, 1, 1, 0}, Classes: 2}, Settings{K: 9}, []float64{0.75}},
		"classes":     {Lesson{Target: []float64{0, 2, 2, 1}, Classes: 3}, Settings{K: 3}, []float64{1.0 / 3, 0, 2.0 / 3}},
	} {
		c.lesson.Table, c.lesson.Columns = train, train.Names()
		got := must(must(Fit(t.Context(), c.lesson, c.settings, Options{})).Predict(t.Context(), query, nil, Options{})).Values
		if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return a > 0 && math.Abs(a-b) < 0.002 }) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestRelevanceSeesPastNoise(t *testing.T) {
	lesson, valid := mixed(900, true), features.Sequence(900)[600:]
	lesson.Rows = features.Sequence(600)
	loss := func(scaling string) float64 {
		m := must(Fit(t.Context(), lesson, Settings{Scaling: scaling}, Options{}))
		return metric.Default(metric.Binary).Score(metric.Binary, lesson.Target[600:], must(m.Predict(t.Context(), lesson.Table, valid, Options{})), nil)
	}
	if relevance, standard, unscaled := loss(Relevance), loss(Standard), loss(Unscaled); !(relevance < 0.15 && relevance < standard && standard < unscaled) {
		t.Errorf("log loss is %v by relevance, %v standard and %v unscaled", relevance, standard, unscaled)
	}
}

func TestAModelOwesNothingToThreadsOrOtherRows(t *testing.T) {
	lesson := mixed(500, true)
	lesson.Rows = features.Sequence(500)[100:]
	bytesOf := func(threads int) []byte {
		return must(canonical.Marshal(must(Fit(t.Context(), lesson, Settings{Scaling: Relevance}, Options{Threads: threads}))))
	}
	first := bytesOf(1)
	clear(lesson.Target[:100])
	clear(lesson.Table.Column("x").Float64[:100])
	if !slices.Equal(first, bytesOf(3)) {
		t.Error("the models differ")
	}

	for name, damage := range map[string]func(*Model){
		"nothing":     func(*Model) {},
		"k":           func(m *Model) { m.K = 0 },
		"a class":     func(m *Model) { m.Target[0] = 2 },
		"the targets": func(m *Model) { m.Target = m.Target[1:] },
		"the points":  func(m *Model) { m.Points.Dense = m.Points.Dense[1:] },
		"a column":    func(m *Model) { m.Space.Inputs = m.Space.Inputs[1:] },
		"the words":   func(m *Model) { m.Space.Inputs[5].Rarity = nil },
	} {
		var m Model
		if err := canonical.Unmarshal(first, &m); err != nil {
			t.Fatal(err)
		}
		if damage(&m); (m.Validate() == nil) != (name == "nothing") {
			t.Errorf("with damage to %s, Validate gives %v", name, m.Validate())
		}
	}
}

func TestNeighbourFeaturesAreOutOfFold(t *testing.T) {
	meansOf := func(lesson Lesson) []float64 {
		_, columns, err := FitNearby(t.Context(), lesson, 3, Options{})
		return must(columns, err)[0]
	}
	for _, learnable := range []bool{false, true} {
		lesson := mixed(1000, learnable)
		means := meansOf(lesson)
		if r := stat.Correlation(means, lesson.Target, nil); learnable != (math.Abs(r) > 0.1) {
			t.Errorf("learnable is %v, and the correlation %v", learnable, r)
		}
		lesson.Target[7] = 1 - lesson.Target[7]
		if flipped := meansOf(lesson); flipped[7] != means[7] || slices.Equal(flipped, means) {
			t.Error("a row's target must move other rows' features, and not its own")
		}
	}
}

func TestClusterFeatures(t *testing.T) {
	data := parse("x,kind\n"+strings.Repeat("0,a\n0.2,a\n10,b\n10.2,b\n", 5), nil)
	clusters := must(FitClusters(t.Context(), Lesson{Table: data, Columns: data.Names()}, 2, 0, Options{}))
	labels, distances, err := clusters.Apply(t.Context(), parse("kind,x\nb,10.1\na,0.1\nnew,1\n", nil), nil, Options{})
	if err != nil || clusters.Validate() != nil {
		t.Fatal(err, clusters.Validate())
	}
	if b := labels[0]; !reflect.DeepEqual(labels, []int32{b, 1 - b, 1 - b}) || distances[b][0] > 1e-3 || math.Abs(distances[b][1]-math.Sqrt(6)) > 1e-2 {
		t.Errorf("labels %v and distances %v", labels, distances)
	}
	if _, _, err := clusters.Apply(t.Context(), parse("x\n1\n", nil), nil, Options{}); err == nil || !strings.Contains(err.Error(), `no column "kind"`) {
		t.Errorf("a missing column gives %v", err)
	}
}

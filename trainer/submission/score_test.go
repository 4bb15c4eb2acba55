package submission

import (
	"math"
	"strings"
	"testing"

	"podium/trainer/metric"
)

// Slashes stand for line ends.
const (
	valueSolution  = "id,y,Usage/1,1,Public/2,2,Private/3,4,Private"
	binarySolution = "id,y,Usage/1,no,Public/2,yes,Private/3,yes,Private"
	classSolution  = "id,y/1,A/2,B/3,C"
)

func score(t *testing.T, solution, submission, metricName string) (Result, error) {
	lines := strings.NewReplacer("/", "\n").Replace
	return Score(save(t, "solution.csv", lines(solution)), save(t, "mine.csv", lines(submission)), must(metric.Lookup(metricName)))
}

func TestScore(t *testing.T) {
	for _, c := range []struct {
		solution, submission, metric string
		want                         float64
	}{
		{valueSolution, "Id,guess/3,1/1,1/2,2", "mae", 1},
		{valueSolution, "id;y/1.0;1,5/2.0;2,5/3.0;4,5", "rmse", 0.5},
		{valueSolution, ",Y,note,ID/0,1,a,1/1,2,b,2/2,1,c,3", "mae", 1},
		{"id,note,y/1,a,1/2,b,2", "id,y/1,2/2,3", "mae", 1},
		{valueSolution, ",y/1,1/2,2/3,1", "mae", 1},
		{valueSolution, "id,y/1,0.9/2,2.2/3,4.4", "qwk", 1},
		{valueSolution, "id,y/1,-5/2,0/3,9", "gini", 1},
		{valueSolution + "/4,100,Ignored", "id,y/4,0/1,1/2,2/3,1", "mae", 1},
		{"id,y/1234567890123456789,1/1234567890123456788,2", "id,y/1234567890123456788,2/1234567890123456789,1", "mae", 0},
		{binarySolution, "id,y/1,0.5/2,0.25/3,1", "logloss", math.Log(2)},
		{binarySolution, "id,y/1,5/2,-1/3,7", "auc", 0.5},
		{binarySolution, "id,y/1,5/2,-1/3,7", "gini", 0},
		{binarySolution, "id,yes,no/1,0.5,0.5/2,0.25,0.75/3,1,0", "logloss", math.Log(2)},
		{binarySolution, "id,yes,no/1,0.1,0.9/2,0.2,0.8/3,1,0", "average_precision", 1},
		{binarySolution, "id,y/1,NO/2,No/3,Yes", "f1", 2.0 / 3},
		{binarySolution, "id,y/1,0.1/2,0.4/3,0.9", "f1", 2.0 / 3},
		{"id,y/1,0/2,1", "id,y/1,0.0/2,1.0", "accuracy", 1},
		{classSolution, "id,y/1,A/2,D/3,c", "accuracy", 2.0 / 3},
		{classSolution, "id,C,B,A,D/1,0,0,1,1/2,0,0.5,0.5,0/3,0.2,0,0.2,0", "logloss", math.Log(2)},
		{classSolution, "id,y_A,y_B,y_C/1,1,0,0/2,0,1,0/3,1,0,0", "accuracy", 2.0 / 3},
		{"id,a,b,Usage/1,1,10,Public/2,2,20,Private", "id,b,a/2,23,2/1,13,2", "mae", 1.75},
		{"id,a,b/1,no,1/2,yes,0", "id,pred_a,b_prob/1,0.1,0.2/2,0.9,0.7", "auc", 0.5},
		{"id,a,b/1,no,1/2,yes,0", "id,a,b/1,no,1/2,yes,1", "accuracy", 0.75},
		{classSolution, "id,y/1,A B/2,A B/3,A B D C", "map@3", 0.5},
		{classSolution, "id,A,B,C/1,0.5,0.3,0.2/2,0.5,0.3,0.2/3,0.5,0.3,0.2", "map@2", 0.5},
	} {
		if got, err := score(t, c.solution, c.submission, c.metric); err != nil || math.Abs(got.Score-c.want) > 1e-12 {
			t.Errorf("%s by %s: got %v, %v; want %v", c.submission, c.metric, got, err, c.want)
		}
	}
}

func TestScoreRefusals(t *testing.T) {
	for _, c := range []struct{ solution, submission, metric, want string }{
		{valueSolution, "id,y/1,1", "mae", `mine.csv lacks ids that solution.csv has: "2", "3"`},
		{valueSolution, "id,y/1,1/2,1/3,1/2,1", "mae", `mine.csv repeats id "2"`},
		{valueSolution, "id,y/1,1/2,1/3,1/4,1", "mae", `mine.csv has ids that solution.csv lacks, such as "4"`},
		{valueSolution, "id,y/1,1/2,/3,1", "mae", `id "2" has no finite value in column "y"`},
		{valueSolution, "id/1/2/3", "mae", "needs a column of ids and a column of values"},
		{valueSolution, "id,a,b/1,1,1/2,1,1/3,1,1", "mae", "needs one column of predictions"},
		{"id,a,b,c/1,1,1,1", "id,a,b/1,1,1", "mae", `no column for "c", one of the targets`},
		{"id,y/1,0/2,0", "id,y/1,1/2,1", "rmspe", "RMSPE is not defined"},
		{binarySolution, "id,y/1,1/2,1/3,1", "rmse", `column "y" should be numeric`},
		{binarySolution, "id,y/1,0/2,1.5/3,1", "logloss", "from 0 to 1, but one is 1.5"},
		{binarySolution, "id,y/1,cat/2,dog/3,dog", "accuracy", `needs labels such as "no", "yes", not "cat", "dog"`},
		{classSolution, "id,y/1,0.1/2,0.2/3,0.3", "logloss", "a probability column for each of the 3 classes"},
		{classSolution, "id,A,B/1,1,0/2,1,0/3,1,0", "logloss", `nor one for class "C"`},
		{classSolution, classSolution, "f1", "F1 is for two classes"},
	} {
		if _, err := score(t, c.solution, c.submission, c.metric); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s by %s: got %v, want %s", c.submission, c.metric, err, c.want)
		}
	}
}

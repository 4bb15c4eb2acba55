package metric

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"podium/kernels/memory"
	"podium/kernels/parallel"
	"podium/trainer/table"
)

// Task is what kind of thing a target is.
type Task string

// The tasks.
const (
	Binary     Task = "binary"
	Multiclass Task = "multiclass"
	Regression Task = "regression"
)

// Whole numbers are taken for classes when there are few of them and they repeat.
const (
	mostInferredClasses = 20
	leastRowsPerClass   = 3
)

// InferTask guesses the task from the target's values.
func InferTask(target *table.Column) Task {
	if target.Codes != nil {
		if len(target.Levels) <= 2 {
			return Binary
		}
		return Multiclass
	}
	var distinct []float64
	whole := true
	for row := range target.Len() {
		value := target.Number(row)
		if math.IsNaN(value) || slices.Contains(distinct, value) {
			continue
		}
		if distinct = append(distinct, value); len(distinct) > mostInferredClasses {
			return Regression
		}
		whole = whole && value == math.Trunc(value)
	}
	switch {
	case whole && len(distinct) <= 2:
		return Binary
	case whole && len(distinct)*leastRowsPerClass <= target.Len():
		return Multiclass
	}
	return Regression
}

// Encode turns a target into values, or into indexes of classes, which are sorted and keep the file's spelling.
func Encode(target *table.Column, task Task) (values []float64, classes []string, err error) {
	if task != Regression && task != Binary && task != Multiclass {
		return nil, nil, fmt.Errorf("unknown task %q: choose binary, multiclass or regression", task)
	}
	values, finite := numbersOf(target)
	if !finite || target.Codes != nil {
		if err := checkComplete(target); err != nil {
			return nil, nil, err
		}
	}
	switch {
	case task == Regression && !finite:
		row := slices.IndexFunc(values, func(value float64) bool { return value-value != 0 })
		return nil, nil, fmt.Errorf("target %q is %q in row %d, but regression needs finite numbers", target.Name, target.String(row), row+1)
	case task == Regression:
		return values, nil, nil
	case target.Codes == nil:
		classes = rankNumbers(target, values)
	default:
		values, classes = encodeClasses(target)
	}
	if err := checkClasses(target.Name, task, classes); err != nil {
		return nil, nil, err
	}
	return values, classes, nil
}

func checkComplete(target *table.Column) error {
	first, missing := 0, 0
	for row := target.Len() - 1; row >= 0; row-- {
		if target.Missing(row) {
			first = row
			missing++
		}
	}
	if missing > 0 {
		return fmt.Errorf("target %q has no value in row %d (missing in %d of %d rows): remove such rows or fill them in",
			target.Name, first+1, missing, target.Len())
	}
	return nil
}

// numbersOf returns each row's number, and whether all are finite.
func numbersOf(target *table.Column) ([]float64, bool) {
	values := memory.Make[float64](target.Len())
	var odd atomic.Bool
	parallel.Spans(0, len(values), func(first, end int) {
		zero := 0.0
		for row := first; row < end; row++ {
			values[row] = target.Number(row)
			zero += values[row] - values[row]
		}
		odd.CompareAndSwap(false, zero != 0)
	})
	return values, !odd.Load()
}

// rankNumbers replaces each of a target's numbers by its place among the distinct ones, and spells those.
func rankNumbers(target *table.Column, values []float64) (classes []string) {
	var mutex sync.Mutex
	rowOf := map[float64]int{}
	parallel.Spans(0, len(values), func(first, end int) {
		var recent [256]bool // whole numbers up to here, the usual labels, skip the map
		found := map[float64]int{}
		for row := first; row < end; row++ {
			if small := uint8(int(values[row])); float64(small) != values[row] {
				found[values[row]] = row
			} else if !recent[small] {
				recent[small], found[values[row]] = true, row
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		maps.Copy(rowOf, found)
	})
	distinct := slices.Sorted(maps.Keys(rowOf))
	isPlace := true
	for place, value := range distinct {
		classes, isPlace = append(classes, target.String(rowOf[value])), isPlace && value == float64(place)
	}
	parallel.Spans(0, len(values), func(first, end int) {
		for row := first; row < end && !isPlace; row++ {
			place, _ := slices.BinarySearch(distinct, values[row])
			values[row] = float64(place)
		}
	})
	return classes
}

func encodeClasses(target *table.Column) (values []float64, classes []string) {
	present := make([]bool, len(target.Levels))
	var codes []int32
	for _, code := range target.Codes {
		if !present[code] {
			present[code] = true
			codes = append(codes, code)
		}
	}
	numbers, allNumbers := make([]float64, len(target.Levels)), true
	for _, code := range codes {
		numbers[code] = table.ParseNumber(target.Levels[code])
		allNumbers = allNumbers && !math.IsNaN(numbers[code])
	}
	if !allNumbers {
		clear(numbers)
	}
	slices.SortFunc(codes, func(a, b int32) int {
		return cmp.Or(cmp.Compare(numbers[a], numbers[b]), cmp.Compare(target.Levels[a], target.Levels[b]))
	})
	index := make([]float64, len(target.Levels))
	for i, code := range codes {
		index[code] = float64(i)
		classes = append(classes, target.Spelling(code))
	}
	values = make([]float64, len(target.Codes))
	for row, code := range target.Codes {
		values[row] = index[code]
	}
	return values, classes
}

func checkClasses(name string, task Task, classes []string) error {
	switch count := len(classes); {
	case count == 0:
		return fmt.Errorf("target %q has no rows", name)
	case count == 1:
		return fmt.Errorf("target %q has only one class, %q: at least two are needed", name, classes[0])
	case count > table.MaxClasses:
		return fmt.Errorf("target %q has %d classes and the limit is %d: if it is a quantity, choose regression", name, count, table.MaxClasses)
	case count > 2 && task == Binary:
		return fmt.Errorf("target %q has %d classes, among them %q, but a binary task has two", name, count, classes[:3])
	}
	return nil
}

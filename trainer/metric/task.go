package metric

import (
	"cmp"
	"fmt"
	"math"
	"slices"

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
	if err := checkComplete(target); err != nil {
		return nil, nil, err
	}
	switch task {
	case Regression:
		values, err = encodeValues(target)
		return values, nil, err
	case Binary, Multiclass:
		values, classes = encodeClasses(target.Categories())
		if err := checkClasses(target.Name, task, classes); err != nil {
			return nil, nil, err
		}
		return values, classes, nil
	}
	return nil, nil, fmt.Errorf("unknown task %q: choose binary, multiclass or regression", task)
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

func encodeValues(target *table.Column) ([]float64, error) {
	values := make([]float64, target.Len())
	for row := range values {
		values[row] = target.Number(row)
		if math.IsNaN(values[row]) || math.IsInf(values[row], 0) {
			return nil, fmt.Errorf("target %q is %q in row %d, but regression needs finite numbers", target.Name, target.String(row), row+1)
		}
	}
	return values, nil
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

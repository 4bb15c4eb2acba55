// Command tables is Podium's half of around_tables.py. It times one piece of work and prints its seconds and its result.
//
//	tables read FILE THREADS
//	tables score FILE METRIC TASK    FILE has the truth, then the predictions
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"podium/trainer/metric"
	"podium/trainer/table"
)

func main() {
	work, err := prepare(os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}
	start := time.Now()
	result, err := work()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(time.Since(start).Seconds(), result)
}

func prepare(args []string) (work func() (float64, error), err error) {
	switch {
	case len(args) == 3 && args[0] == "read":
		threads, err := strconv.Atoi(args[2])
		return func() (float64, error) {
			t, err := table.Read(args[1], table.Options{Threads: threads})
			if err != nil {
				return 0, err
			}
			return float64(t.Rows * len(t.Columns)), nil
		}, err
	case len(args) == 4 && args[0] == "score":
		return prepareScore(args[1], args[2], metric.Task(args[3]))
	}
	return nil, errors.New("usage: tables read FILE THREADS, or tables score FILE METRIC TASK")
}

func prepareScore(path, name string, task metric.Task) (func() (float64, error), error) {
	m, err := metric.Lookup(name)
	if err != nil {
		return nil, err
	}
	t, err := table.Read(path, table.Options{})
	if err != nil {
		return nil, err
	}
	p := metric.Predictions{Width: len(t.Columns) - 1}
	for row := range t.Rows {
		for _, column := range t.Columns[1:] {
			p.Values = append(p.Values, column.Number(row))
		}
	}
	return func() (float64, error) { return m.Score(task, t.Columns[0].Float64, p, nil), nil }, nil
}

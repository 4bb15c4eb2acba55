// Command joins is Podium's half of join_speed.py. It joins main.parquet as plan.json says, and prints
// the seconds of reading, the seconds of joining, and the sum of every column of numbers.
//
//	joins FOLDER
package main

import (
	"encoding/json"
	"log"
	"math"
	"os"
	"path/filepath"
	"time"

	"podium/trainer/join"
	"podium/trainer/table"
)

type report struct {
	Read float64            `json:"read"`
	Join float64            `json:"join"`
	Sums map[string]float64 `json:"sums"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: joins FOLDER")
	}
	measured, err := measure(os.Args[1])
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(measured)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func measure(folder string) (r report, err error) {
	var plan join.Plan
	text, err := os.ReadFile(filepath.Join(folder, "plan.json"))
	if err == nil {
		err = json.Unmarshal(text, &plan)
	}
	if err != nil {
		return r, err
	}
	start, tables := time.Now(), map[string]*table.Table{}
	for _, name := range append(plan.Files(), "main.parquet") {
		if tables[name], err = table.Read(filepath.Join(folder, name), table.Options{}); err != nil {
			return r, err
		}
	}
	r.Read = time.Since(start).Seconds()
	joined, err := plan.Apply(tables["main.parquet"], func(step join.Step) (*table.Table, error) { return tables[step.File], nil })
	if err != nil {
		return r, err
	}
	r.Join, r.Sums = time.Since(start).Seconds()-r.Read, map[string]float64{}
	for _, column := range joined.Columns {
		for _, value := range column.Float64 {
			if column.Kind == table.Numeric && !math.IsNaN(value) {
				r.Sums[column.Name] += value
			}
		}
	}
	return r, nil
}

// Command model is Podium's half of around_model.py. It prints the best seconds of several runs on a table in memory.
// It needs the tag cuda for a GPU.
//
//	model cpu|gpu|shap MODEL TABLE REPEATS
package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"strconv"
	"time"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/trainer/model"
	"podium/trainer/table"
)

func main() {
	seconds, err := measure(os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(seconds)
}

func measure(args []string) (float64, error) {
	if len(args) != 4 {
		return 0, errors.New("usage: model cpu|gpu|shap MODEL TABLE REPEATS")
	}
	repeats, err := strconv.Atoi(args[3])
	if err != nil {
		return 0, err
	}
	m, err := model.Open(args[1])
	if err != nil {
		return 0, err
	}
	t, err := table.Read(args[2], m.ReadOptions())
	var device kernels.Device
	if args[0] == "gpu" && err == nil {
		device, err = devices.Open(kernels.Info{ID: "gpu:0"}, 0)
	}
	best := math.Inf(1)
	for i := 0; i < repeats && err == nil; i++ {
		start := time.Now()
		if args[0] == "shap" {
			_, err = m.SHAP(t, 0)
		} else {
			_, err = m.PredictOn(device, t, 0)
		}
		best = min(best, time.Since(start).Seconds())
	}
	return best, err
}

// Command fingerprints prints the results of the cases of `podium devices --check`, a line each, so that the
// output of two processors can be compared. Under emulation all of them take minutes, so it can take a sample.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"podium/kernels"
	"podium/kernels/cpu"
	"podium/trainer/check"
)

func main() {
	every := flag.Int("every", 1, "take one case in so many")
	flag.Parse()
	cases, devices := check.All(), []kernels.Device{cpu.New(1)}
	for i := 0; i < len(cases); i += max(*every, 1) {
		fingerprints, err := cases[i].Fingerprints(context.Background(), devices)
		if err != nil {
			log.Fatalf("%s: %v", cases[i].Name, err)
		}
		fmt.Println(fingerprints[0], cases[i].Name)
	}
}

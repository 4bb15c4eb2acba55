// Command gendoc writes the manual's page of parameters to the path that it is given.
package main

import (
	"bytes"
	"log"
	"os"

	"podium/trainer/params"
)

func main() {
	var page bytes.Buffer
	if err := params.WriteMarkdown(&page); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(os.Args[1], page.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}

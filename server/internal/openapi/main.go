// Command openapi writes the API's OpenAPI document to a file, for the dashboard's types.
package main

import (
	"encoding/json"
	"log"
	"os"

	"podium/server"
)

func main() {
	document, err := json.MarshalIndent(server.OpenAPI(), "", "  ")
	if err == nil {
		err = os.WriteFile(os.Args[1], append(document, '\n'), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

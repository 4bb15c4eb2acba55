package main

import (
	"maps"
	"os"

	"github.com/spf13/cobra"

	"podium/kernels"
	"podium/kernels/devices"
	"podium/trainer/params"
)

// parseSettings merges the values of --set flags.
func parseSettings(texts []string) (map[string]any, error) {
	settings := map[string]any{}
	for _, text := range texts {
		values, err := params.ParseText(text)
		if err != nil {
			return nil, err
		}
		maps.Copy(settings, values)
	}
	return settings, nil
}

// settingsFlags adds --set and --recipe, and returns what reads them.
func settingsFlags(command *cobra.Command, setUsage string) func() (map[string]any, error) {
	texts := command.Flags().StringArray("set", nil, setUsage)
	recipe := command.Flags().String("recipe", "", "a `file` of steps that make new columns, one a line")
	return func() (map[string]any, error) {
		settings, err := parseSettings(*texts)
		if err != nil || *recipe == "" {
			return settings, err
		}
		settings["recipe"], err = readRecipe(*recipe)
		return settings, err
	}
}

// handOver runs this command line with the program that can open a device.
func handOver(command *cobra.Command, info kernels.Info) error {
	code, err := devices.HandOver(command.Context(), info, os.Args[1:])
	if err == nil && code != 0 {
		return exitStatus(code)
	}
	return err
}

// openDevice returns no device if it fails, or if it has handed the whole command over.
func openDevice(command *cobra.Command, name string, threads int) (kernels.Device, error) {
	info, err := devices.Resolve(command.Context(), name)
	if err != nil {
		return nil, err
	}
	if !devices.Native(info) {
		return nil, handOver(command, info)
	}
	return devices.Open(info, threads)
}

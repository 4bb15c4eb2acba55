//go:build unix && !cuda

package devices

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// installCompanion puts a shell script on PATH in the place of podium-cuda.
func installCompanion(t *testing.T, script string) {
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	if script == "" {
		return
	}
	if err := os.WriteFile(filepath.Join(folder, companionName), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
}

func listing(version, problem string) string {
	return `echo '[{"id":"cpu","kind":"cpu","version":"` + version + `"},{"id":"gpu:0","kind":"gpu","version":"` + version + `","problem":"` + problem + `"}]'`
}

func TestAGPUThatCannotBeUsedSaysWhy(t *testing.T) {
	for script, want := range map[string]string{
		"": "from scripts/build",
		"echo 'error while loading shared libraries: libcuda.so.1' >&2; exit 127": "no NVIDIA driver",
		"echo 'Error in initialization, for details on: NoDevice'; exit 1":        "offers no GPU (NoDevice)",
		listing("0.0.0", ""):                      "is version 0.0.0",
		listing(version, "the driver is too old"): "the driver is too old",
	} {
		installCompanion(t, script)
		if _, err := Resolve(t.Context(), "gpu"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if info, err := Resolve(t.Context(), "auto"); err != nil || info.ID != "cpu" {
			t.Errorf("auto gave %v, %v", info, err)
		}
	}
}

func TestWorkIsHandedToTheCompanion(t *testing.T) {
	installCompanion(t, `[ "$1" = train ] && exit 3; `+listing(version, ""))
	info, err := Resolve(t.Context(), "auto")
	if err != nil || info.ID != "gpu:0" || Native(info) {
		t.Fatalf("got %v, %v", info, err)
	}
	if code, err := HandOver(t.Context(), info, []string{"train"}); code != 3 || err != nil {
		t.Errorf("got %d, %v", code, err)
	}
	for name, want := range map[string]string{"gpu:1": "cannot use gpu:1", "tpu": "unknown device"} {
		if _, err := Resolve(t.Context(), name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

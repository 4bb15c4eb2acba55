package devices

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

const companionName = "podium-cuda"

// companion finds podium-cuda beside this program, or else on PATH.
func companion() (string, error) {
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), companionName)); err == nil {
			return path, nil
		}
	}
	if path, err := exec.LookPath(companionName); err == nil {
		return path, nil
	}
	return "", errors.New(companionName + " is not beside podium or on PATH; with an NVIDIA GPU, take both from a release or from scripts/build, otherwise use the cpu")
}

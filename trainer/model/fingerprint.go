package model

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"podium/trainer/internal/canonical"
)

// Fingerprint is the SHA-256, in hex, of what prediction reads: the link, the baseline's name, and each member's
// recipes, and its bias, splits, leaf values and used features or else its neighbours. Models with one
// fingerprint predict the same bits.
func (m *Model) Fingerprint() string {
	if len(m.Parts) > 0 {
		var fingerprints []string
		for _, part := range m.Parts {
			fingerprints = append(fingerprints, part.Fingerprint())
		}
		return CombineFingerprints(fingerprints)
	}
	scoring, err := canonical.Marshal(m.stored().Scoring)
	if err != nil {
		panic(err) // Every value of these types has an encoding.
	}
	return fmt.Sprintf("%x", sha256.Sum256(scoring))
}

// CombineFingerprints returns the fingerprint of a run from those of its folds, in order.
func CombineFingerprints(fingerprints []string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(fingerprints, "\n"))))
}

// Package canonical is the CBOR of model files, in which equal values have equal bytes.
package canonical

import (
	"math"

	"github.com/fxamacker/cbor/v2"
)

// Marshal gives equal bytes for equal values. A nil list counts as an empty one.
func Marshal(value any) ([]byte, error) {
	options := cbor.CoreDetEncOptions()
	options.NilContainers = cbor.NilContainerAsEmpty
	mode, err := options.EncMode()
	if err != nil {
		return nil, err
	}
	return mode.Marshal(value)
}

// Unmarshal reads what Marshal wrote. It checks every length against the data before it allocates.
func Unmarshal(data []byte, value any) error {
	mode, err := cbor.DecOptions{MaxArrayElements: math.MaxInt32, UTF8: cbor.UTF8DecodeInvalid}.DecMode()
	if err != nil {
		return err
	}
	return mode.Unmarshal(data, value)
}

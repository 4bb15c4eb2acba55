package features

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"podium/kernels"
	"podium/trainer/internal/canonical"
)

// stored has the Encoder's fields without its methods, which the CBOR library would call back.
type stored Encoder

// MarshalBinary returns the encoder as CBOR. Equal encoders give equal bytes.
func (e *Encoder) MarshalBinary() ([]byte, error) {
	return canonical.Marshal((*stored)(e))
}

// UnmarshalBinary reads what MarshalBinary wrote, and refuses an encoder that Bin could not run.
func (e *Encoder) UnmarshalBinary(data []byte) error {
	*e = Encoder{}
	if err := canonical.Unmarshal(data, (*stored)(e)); err != nil {
		return fmt.Errorf("reading the features: %w", err)
	}
	return e.validate()
}

func (e *Encoder) validate() error {
	for _, grouping := range e.Groupings {
		if !grouping.valid() {
			return errors.New("a table of categories is damaged")
		}
	}
	for i := range e.Linears {
		if !e.Linears[i].valid() {
			return errors.New("a linear model is damaged")
		}
	}
	for i := range e.Features {
		if !e.valid(&e.Features[i]) {
			return fmt.Errorf("feature %q is damaged", e.Features[i].Name)
		}
	}
	return nil
}

func (g *Grouping) valid() bool {
	return len(g.Fields) > 0 && !slices.ContainsFunc(g.Fields, func(f Field) bool { return !f.isCategory() })
}

func (e *Encoder) valid(f *Feature) bool {
	if f.Bins < 1 || f.Bins > kernels.MaxBins || len(f.Sources) == 0 || !slices.IsSorted(f.Borders) || slices.ContainsFunc(f.Borders, math.IsNaN) {
		return false
	}
	switch {
	case f.plain():
		return f.Field.isNumber() && f.Bins == binCount(f.Borders, f.Missing)
	case f.grouped():
		return 0 <= f.Part && f.Part < len(e.Groupings) && len(f.Lookup) == len(e.Groupings[f.Part].Keys)+1 && int(slices.Max(f.Lookup)) < f.Bins
	case f.Kind == Score:
		return 0 <= f.Part && f.Part < len(e.Linears) && 0 <= f.Output && f.Output < len(e.Linears[f.Part].Weights) && f.Bins == binCount(f.Borders, false)
	default:
		return f.Kind == Token && f.Field.isText() && f.Bins == 2
	}
}

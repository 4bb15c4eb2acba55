package insight

import (
	"context"
	"slices"

	"podium/trainer/features"
)

// MaxSliceRows is how many rows the search for slices looks at. A larger table is sampled.
const MaxSliceRows = 400_000

// A Slice is the rows that meet some conditions.
type Slice struct {
	Conditions []Condition `json:"conditions"`
	Rows       int         `json:"rows" doc:"How many of the examined rows meet the conditions."`
	Loss       float64     `json:"loss" doc:"Their mean loss, on the rows that did not find the slice."`
	Against    float64     `json:"against" doc:"The mean loss of the rows outside the slice, or of the other model inside it."`
	Z          float64     `json:"z" doc:"The standard errors by which the slice was confirmed."`
}

// Findings say on which rows slices were looked for.
type Findings struct {
	Loss     string `json:"loss" doc:"What is measured on each row."`
	Examined int    `json:"examined"`
	Finding  int    `json:"finding" doc:"How many of the examined rows found the slices. The others confirmed them."`
}

// Failures are the slices on which a model does much worse than elsewhere, the clearest first.
type Failures struct {
	Findings
	Slices []Slice `json:"slices"`
}

// A Contrast holds the slices on which each of two models beats the other, by more than it does elsewhere.
type Contrast struct {
	Findings
	Losses []float64 `json:"losses" doc:"Each model's mean loss on all examined rows."`
	First  []Slice   `json:"first" doc:"Where the first model wins."`
	Second []Slice   `json:"second"`
}

// Failures finds where a model fails.
func (w *Work) Failures(ctx context.Context, subject Subject, losses Losses) (*Failures, error) {
	// On a large table even a trifle can be confirmed.
	const leastRatio = 1.2
	h, places := w.newHunt(subject)
	loss := features.Pick(losses.Of, places)
	found, err := h.run(ctx, loss, func(rest float64) float64 { return rest * leastRatio })
	failures := &Failures{Findings: h.findings(losses.Name), Slices: []Slice{}}
	for _, one := range found {
		inside, outside := meeting(h.confirming, one.spans)
		failures.Slices = append(failures.Slices, h.describe(one, tallyOf(inside, loss).mean(), tallyOf(outside, loss).mean()))
	}
	failures.Slices = slices.DeleteFunc(failures.Slices, func(s Slice) bool { return s.Loss < s.Against*leastRatio })
	return failures, err
}

// Contrast finds where either of two models beats the other.
func (w *Work) Contrast(ctx context.Context, subject Subject, first, second Losses) (*Contrast, error) {
	h, places := w.newHunt(subject)
	a, b, all := features.Pick(first.Of, places), features.Pick(second.Of, places), features.Sequence(len(places))
	contrast := &Contrast{Findings: h.findings(first.Name), Losses: []float64{tallyOf(all, a).mean(), tallyOf(all, b).mean()}}
	var err error
	if contrast.First, err = h.wins(ctx, a, b); err == nil {
		contrast.Second, err = h.wins(ctx, b, a)
	}
	return contrast, err
}

func (h *hunt) wins(ctx context.Context, winner, loser []float64) ([]Slice, error) {
	won, lead := []Slice{}, make([]float64, len(winner))
	for place := range lead {
		lead[place] = loser[place] - winner[place]
	}
	found, err := h.run(ctx, lead, func(rest float64) float64 { return max(rest, 0) })
	for _, one := range found {
		inside, _ := meeting(h.confirming, one.spans)
		if s := h.describe(one, tallyOf(inside, winner).mean(), tallyOf(inside, loser).mean()); s.Loss < s.Against {
			won = append(won, s)
		}
	}
	return won, err
}

func (h *hunt) findings(loss string) Findings {
	return Findings{Loss: loss, Examined: len(h.finding) + len(h.confirming), Finding: len(h.finding)}
}

func (h *hunt) describe(found catch, loss, against float64) Slice {
	inside, _ := meeting(slices.Concat(h.finding, h.confirming), found.spans)
	slice := Slice{Rows: len(inside), Loss: loss, Against: against, Z: found.z}
	for _, s := range found.spans {
		slice.Conditions = append(slice.Conditions, s.condition())
	}
	return slice
}

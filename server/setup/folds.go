package setup

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"podium/store"
	"podium/trainer/folds"
	"podium/trainer/group"
	"podium/trainer/metric"
	"podium/trainer/table"
)

// MakeFolds divides a competition's rows as a scheme says, and freezes the result in a file.
func MakeFolds(paths Paths, keeper Keeper, data store.Data, scheme *store.FoldScheme) (err error) {
	r := &reading{Competition: &store.Competition{Data: data}, keeper: keeper}
	if r.train, err = ReadTrain(paths.Path(data.Train), "train", data); err != nil {
		return err
	}
	if r.truth, _, err = metric.EncodeAll(r.train, data.Targets, data.Task); err != nil {
		return err
	}
	return r.freeze(scheme)
}

// firstSchemes lists the folds that would suit a new competition, best first. The rows may be too few for some.
func (r *reading) firstSchemes() (schemes []folds.Scheme) {
	if time := r.train.Column(r.Data.Time); time != nil {
		start, end, _ := span(time)
		_, last, _ := span(r.test.Column(time.Name))
		// Periods as long as test's, as far as they leave half of train to begin with.
		if count := min(folds.DefaultCount, int((end-start)/2/(last-end))); count > 1 {
			scheme := folds.Scheme{Kind: folds.Time, Column: time.Name, Count: count, Horizon: last - end}
			if time.Kind == table.Date {
				scheme.Horizon /= table.SecondsPerDay
			}
			schemes = append(schemes, scheme)
		}
		for count := folds.DefaultCount; count > 0; count-- {
			schemes = append(schemes, folds.Scheme{Kind: folds.Time, Column: time.Name, Count: count})
		}
	}
	if r.labelKey != "" {
		schemes = append(schemes, folds.Scheme{Kind: folds.Group, Column: r.labelKey})
	}
	return append(schemes, folds.Scheme{Kind: folds.Stratified, Count: min(folds.DefaultCount, max(2, r.train.Rows))})
}

func (r *reading) makeFirstFolds() (err error) {
	for _, wanted := range r.firstSchemes() {
		scheme := store.FoldScheme{Scheme: wanted}
		if err = r.freeze(&scheme); err != nil {
			continue
		}
		switch r.FoldSchemes = append(r.FoldSchemes, scheme); scheme.Kind {
		case folds.Time:
			r.notice("Test is later than train in %q, so each fold is validated on a period after the rows that it trains on.", scheme.Column)
		case folds.Group:
			r.notice("Rows with the same %q share a label, so the folds keep them together.", scheme.Column)
		}
		break
	}
	return err
}

// strata returns what folds are stratified by. For several binary targets that is each row's combination of classes,
// numbered so that the combinations with the rarest class lie together, and so are dealt out evenly.
func (r *reading) strata() (metric.Task, []float64) {
	width := len(r.Data.Targets)
	if width == 1 || r.Data.Task == metric.Regression {
		return r.Data.Task, metric.Column(r.truth, width, 0)
	}
	targets, rarer := make([]*table.Column, width), map[*table.Column]float64{}
	for i := range targets {
		targets[i] = &table.Column{Kind: table.Numeric, Float64: metric.Column(r.truth, width, i)}
		rarer[targets[i]] = slices.Min(group.By(targets[i]).Sizes())
	}
	slices.SortStableFunc(targets, func(a, b *table.Column) int { return cmp.Compare(rarer[a], rarer[b]) })
	combinations := group.By(targets...)
	order, ranks := slices.Clone(combinations.Firsts), make([]float64, combinations.Count)
	slices.SortFunc(order, func(a, b int32) int {
		return slices.CompareFunc(targets, targets, func(c, _ *table.Column) int { return cmp.Compare(c.Float64[a], c.Float64[b]) })
	})
	for rank, row := range order {
		ranks[combinations.Of[row]] = float64(rank)
	}
	return metric.Multiclass, group.Gather(ranks, combinations.Of)
}

// updateFolds makes the competition's first fold scheme, or all of them again for a new target or table.
func (r *reading) updateFolds(before store.Data) error {
	switch {
	case len(r.FoldSchemes) == 0:
		return r.makeFirstFolds()
	case r.Data.Time != "" && before.Test == "" && len(r.FoldSchemes) == 1 && r.NeverRun:
		// Test has come after train, and only now shows that the competition is a forecast.
		id := r.FoldSchemes[0].ID
		r.FoldSchemes = nil
		err := r.makeFirstFolds()
		if err == nil {
			r.FoldSchemes[0].ID = id
		}
		return err
	case SameTarget(before, r.Data):
		return nil
	}
	for i := range r.FoldSchemes {
		if err := r.freeze(&r.FoldSchemes[i]); err != nil {
			return fmt.Errorf("fold scheme %q: %w", r.FoldSchemes[i].Name, err)
		}
	}
	return nil
}

func (r *reading) freeze(scheme *store.FoldScheme) error {
	task, strata := r.strata()
	splits, err := folds.Make(scheme.Scheme, r.train, task, strata)
	if err != nil {
		return Refusal{err}
	}
	if scheme.Kind == "" {
		scheme.Kind = folds.Stratified
	}
	if column := r.train.Column(scheme.Column); column != nil {
		scheme.Column = column.Name
	}
	scheme.Count, scheme.ValidatedRows = len(splits), 0
	for _, split := range splits {
		scheme.ValidatedRows += len(split.Valid)
	}
	if scheme.Name == "" {
		scheme.Name = schemeName(scheme.Scheme)
	}
	scheme.Hash, _, err = r.keeper.Put(bytes.NewReader(folds.Encode(splits)))
	return err
}

// schemeName gives names such as stratified-5 and group-customer-10-seed7, which need no quotes in a shell.
func schemeName(scheme folds.Scheme) string {
	name := fmt.Sprintf("%s %.40s %d", scheme.Kind, scheme.Column, scheme.Count)
	if scheme.Seed != 0 {
		name += fmt.Sprintf(" seed%d", scheme.Seed)
	}
	return strings.Join(strings.Fields(name), "-")
}

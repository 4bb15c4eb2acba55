package setup

import (
	"bytes"
	"fmt"
	"runtime/debug"
	"strings"

	"podium/store"
	"podium/trainer/folds"
	"podium/trainer/metric"
)

// MakeFolds divides a competition's rows as a scheme says, and freezes the result in a file.
func MakeFolds(records *store.Store, batch *store.Batch, c *store.Competition, scheme *store.FoldScheme) (err error) {
	defer func() { go debug.FreeOSMemory() }()
	r := &reading{Competition: c}
	if r.train, err = ReadTrain(records.Path(c.Data.Train), "train", c.Data); err != nil {
		return err
	}
	if r.target, _, err = metric.Encode(r.train.Column(c.Data.Targets[0]), c.Data.Task); err != nil {
		return err
	}
	return r.freeze(batch, scheme)
}

// remakeFolds makes the competition's fold schemes for a new target or table, or else its first.
func (r *reading) remakeFolds(batch *store.Batch) error {
	if len(r.FoldSchemes) == 0 {
		scheme := store.FoldScheme{Scheme: folds.Scheme{Kind: folds.Stratified, Count: min(folds.DefaultCount, max(2, r.train.Rows))}}
		err := r.freeze(batch, &scheme)
		if err == nil {
			r.FoldSchemes = append(r.FoldSchemes, scheme)
		}
		return err
	}
	for i := range r.FoldSchemes {
		if err := r.freeze(batch, &r.FoldSchemes[i]); err != nil {
			return fmt.Errorf("fold scheme %q: %w", r.FoldSchemes[i].Name, err)
		}
	}
	return nil
}

func (r *reading) freeze(batch *store.Batch, scheme *store.FoldScheme) error {
	splits, err := folds.Make(scheme.Scheme, r.train, r.Data.Task, r.target)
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
	scheme.Hash, _, err = batch.Put(bytes.NewReader(folds.Encode(splits)))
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

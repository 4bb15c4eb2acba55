package trainer

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"

	"podium/trainer/boost"
	"podium/trainer/params"
)

// A course is one call of Fit. It boosts in stages: one for each target and seed, and one more a target for pseudo-labels.
type course struct {
	Options
	stage, stages int
	past          history
}

// A history is a course's checkpoint: the results of the stages that have ended, and boost's own checkpoint of the next.
type history struct {
	Ended   []*boost.Result
	Current []byte
}

func newCourse(options Options, targets int) (*course, error) {
	c := &course{Options: options, stages: targets * options.Params.SeedCount}
	if options.Params.PseudoLabelWeight > 0 {
		c.stages += targets
	}
	if options.Resume != nil {
		if err := gob.NewDecoder(bytes.NewReader(options.Resume)).Decode(&c.past); err != nil {
			return nil, fmt.Errorf("reading the checkpoint: %w", err)
		}
	}
	return c, nil
}

// boost runs the next stage, unless the checkpoint has its result. The watch may be nil.
func (c *course) boost(ctx context.Context, input boost.Input, p params.Params, w *watch) (*boost.Result, error) {
	defer func() { c.stage++ }()
	if c.stage < len(c.past.Ended) {
		return c.past.Ended[c.stage], nil
	}
	options := boost.Options{Params: p, Resume: c.past.Current}
	if w != nil {
		options.Evaluate = w.evaluate
	}
	if c.Progress != nil {
		options.Progress = func(rounds int, train, valid []float64) {
			most := c.Params.Iterations
			c.Progress(Progress{Trees: c.stage*most + rounds, MaxTrees: c.stages * most, Train: train, Valid: w.shown(valid)})
		}
	}
	if c.Checkpoint != nil {
		options.Checkpoint = func(saveStage func() ([]byte, error)) error {
			return c.Checkpoint(func() ([]byte, error) { return c.save(saveStage) })
		}
	}
	result, err := boost.Train(ctx, c.Device, input, options)
	c.past = history{Ended: append(c.past.Ended, result)}
	return result, err
}

func (c *course) save(saveStage func() ([]byte, error)) ([]byte, error) {
	current, err := saveStage()
	if err != nil {
		return nil, err
	}
	var saved bytes.Buffer
	err = gob.NewEncoder(&saved).Encode(history{c.past.Ended, current})
	return saved.Bytes(), err
}

package boost

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"

	"podium/kernels"
)

// progress is all that the loop has worked out so far, in the device's units.
type progress struct {
	Trees                []kernels.Tree
	TrainLoss, ValidLoss []float64
	BestRounds           int
	BestScore            float64
	// Weights and BestWeights hold each round's weight under DART, now and at the best round.
	Weights, BestWeights []float64
}

func (p *progress) rounds() int { return len(p.TrainLoss) }

// A checkpoint lets any device go on. Randomness is a hash of the round, so there is no more to keep.
type checkpoint struct {
	Progress progress
	Scores   []float32
}

func (b *booster) save() ([]byte, error) {
	scores, err := b.fit.Scores(0)
	if err != nil {
		return nil, err
	}
	var saved bytes.Buffer
	err = gob.NewEncoder(&saved).Encode(checkpoint{b.progress, scores})
	return saved.Bytes(), err
}

// resume moves a problem on to a checkpoint.
func (b *booster) resume(problem *kernels.Problem, saved []byte) error {
	var c checkpoint
	if err := gob.NewDecoder(bytes.NewReader(saved)).Decode(&c); err != nil {
		return fmt.Errorf("reading the checkpoint: %w", err)
	}
	if len(c.Scores) != len(problem.Scores) {
		return errors.New("the checkpoint is of another table")
	}
	b.progress, problem.Scores, problem.FirstRound = c.Progress, c.Scores, c.Progress.rounds()
	return nil
}

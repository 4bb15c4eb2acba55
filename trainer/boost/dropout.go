package boost

import "podium/kernels"

// dropoutRound runs a round of DART. With k earlier rounds left out while it grows, the new round
// counts 1/(k+1) and those shrink to k/(k+1) of their weight, as in LightGBM.
func (b *booster) dropoutRound() error {
	dropped, weights := b.droppedRounds(), b.Weights
	for _, round := range dropped {
		b.addRound(round, -weights[round])
	}
	b.growTrees()
	if err := b.collect(); err != nil {
		return err
	}

	share := 1 / float64(len(dropped)+1)
	if len(dropped) > 0 {
		b.addRound(b.rounds(), share-1)
	}
	for _, round := range dropped {
		weights[round] *= 1 - share
		b.addRound(round, weights[round])
	}
	b.Weights = append(b.Weights, share)
	b.fit.Measure()
	return nil
}

func (b *booster) addRound(round int, factor float64) {
	perRound := b.plan.TreesPerRound()
	for i := range perRound {
		b.fit.AddTree(&b.Trees[round*perRound+i], factor)
	}
}

func (b *booster) droppedRounds() []int {
	p := &b.options.Params
	stream := kernels.NewStream(b.plan.Seed, b.rounds(), kernels.ForDropout)
	if float64(stream.Uniform(b.rounds())) < p.SkipDrop {
		return nil
	}
	var dropped []int
	for i := 0; i < b.rounds() && (p.MaxDrop == 0 || len(dropped) < p.MaxDrop); i++ {
		// A shuffled order keeps the limit from favouring early rounds.
		if round := stream.Fork(0).Rank(i, b.rounds()); float64(stream.Uniform(round)) < p.DropRate {
			dropped = append(dropped, round)
		}
	}
	return dropped
}

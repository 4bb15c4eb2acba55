// Command runs makes a data folder whose competition has 10,000 finished runs, for the benchmark of the runs table.
// The runs are made up, with records the size of real ones and no files.
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"

	"podium/kernels"
	"podium/server/setup"
	"podium/store"
	"podium/trainer"
	"podium/trainer/params"
)

const runCount = 10_000

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: runs FOLDER")
	}
	if err := fill(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func fill(ctx context.Context, folder string) (err error) {
	records, err := store.Open(ctx, folder)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, records.Close()) }()
	batch := records.NewBatch()
	defer batch.Close()
	c := new(store.Competition)
	if err := setup.AddSample(setup.NewIntake(records, batch, c), c); err != nil {
		return err
	}
	if err := setup.Configure(records, batch, c); err != nil {
		return err
	}
	c.Name = "Many runs"
	if err := records.SaveCompetition(ctx, c); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	runs := make([]*store.Run, runCount)
	for i := range runs {
		runs[i] = madeUpRun(c, random)
	}
	return records.AddFinishedRuns(ctx, "Made up.", runs...)
}

func madeUpRun(c *store.Competition, random *rand.Rand) *store.Run {
	seconds := 100 * random.Float64()
	return &store.Run{
		CompetitionID: c.ID, FoldScheme: c.FoldSchemes[0], Kind: store.TrainedRun, Metric: c.Data.Metric, Data: c.Data,
		Device: kernels.Info{ID: "cpu", Kind: "cpu", Name: "A processor"},
		Params: map[string]any{
			"depth": 3 + random.IntN(8), "learning_rate": random.Float64() / 5, "l2_leaf_reg": 10 * random.Float64(),
			"subsample": 0.5 + random.Float64()/2, "rsm": 0.5 + random.Float64()/2, "random_seed": random.IntN(1000),
		},
		Outcome: store.Outcome{
			Score: new(0.3 + random.Float64()/10), Spread: new(random.Float64() / 100),
			Fingerprint: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, seconds))),
			BorderCount: 254, Bins: random.IntN(5000), Trees: random.IntN(2000),
			Seconds: trainer.Seconds{Read: seconds / 100, Bin: seconds / 30, Boost: 0.9 * seconds, Predict: seconds / 70, Total: seconds},
		},
		Report: store.Report{ResolvedParams: params.Default().Map()},
		Marks:  store.Marks{Tags: []string{fmt.Sprintf("sweep-%d", random.IntN(20))}, Starred: random.IntN(100) == 0},
	}
}

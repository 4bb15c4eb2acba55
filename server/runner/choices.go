package runner

import (
	"context"
	"errors"
	"slices"

	"podium/server/api"
	"podium/trainer"
	"podium/trainer/choose"
	"podium/trainer/params"
	"podium/trainer/recipe"
)

// study loads a run whose fits each wait for a seat, so that queued runs go on between them.
func (j *job) study(ctx context.Context, run api.StudiedRun) (*choose.Study, error) {
	p, err := params.Parse(run.Params)
	if err != nil {
		return nil, err
	}
	j.Files = run.Inputs
	in, err := j.load(ctx, p.PseudoLabelWeight > 0)
	borrow := func(ctx context.Context, work func(trainer.Options) error) (err error) {
		defer catch(&err)
		seat, err := j.lanes.take(ctx, j.Data.Cells, false)
		if err != nil {
			return err
		}
		defer seat.leave()
		return work(trainer.Options{Device: j.lanes.device, Threads: seat.threads, Scheme: run.Scheme, Unlabelled: in.test})
	}
	return &choose.Study{Data: in.dataset, Splits: in.splits, Settings: run.Params, Borrow: borrow, Progress: j.advance}, err
}

func (j *job) searchFeatures(ctx context.Context, run api.StudiedRun) (*choose.Finding, error) {
	study, err := j.study(ctx, run)
	if err != nil {
		return nil, err
	}
	return study.Search(ctx)
}

func (j *job) rankColumns(ctx context.Context, run api.StudiedRun) (*choose.Ranking, error) {
	study, err := j.study(ctx, run)
	if err != nil {
		return nil, err
	}
	return study.Rank(ctx)
}

func (j *job) outcomes() []string { return slices.Concat(j.Data.Targets, j.Data.LeftOut) }

func (j *job) previewRecipe(ctx context.Context, run api.StudiedRun) (preview api.RecipePreview, _ error) {
	study, err := j.study(ctx, run)
	if err != nil {
		return preview, err
	}
	text, _ := run.Params["recipe"].(string)
	parsed, err := recipe.Parse(text)
	if err != nil {
		return preview, err
	}
	train := study.Data.Table
	schema := recipe.Schema{Kinds: recipe.KindsOf(train), Target: j.Data.Targets[0], Outcomes: j.outcomes()}
	if preview.Columns, err = parsed.Preview(ctx, train, schema, study.Splits[0].Train); errors.As(err, &preview.Mistake) {
		preview.Columns = []recipe.PreviewColumn{}
		return preview, nil
	}
	return preview, err
}

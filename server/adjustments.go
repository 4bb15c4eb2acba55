package server

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"podium/server/api"
	"podium/store"
	"podium/trainer/recipe"
	"podium/trainer/table"
)

// adjustRun queues a blend of one run, whose method is a formula.
func (s *server) adjustRun(ctx context.Context, input *withBody[api.NewAdjustment]) (*api.Run, error) {
	source, err := s.store.Run(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	defer s.lock(source.CompetitionID)()
	c, err := s.readyCompetition(ctx, source.CompetitionID)
	if err != nil {
		return nil, err
	}
	members, err := s.blendable(ctx, c, []int64{source.ID})
	if err != nil {
		return nil, err
	}
	outline := outlineOf(c)
	maps.DeleteFunc(outline.Kinds, func(name string, _ table.Kind) bool { return slices.Contains(outline.Outcomes, name) })
	if _, err := recipe.NewAdjustment(input.Body.Formula, outline.Kinds); err != nil {
		return nil, invalid("%w", err)
	}
	name := cmp.Or(input.Body.Name, fmt.Sprintf("Run %d as %.70s", source.ID, strings.Join(strings.Fields(input.Body.Formula), " ")))
	run, err := runTemplate(c, api.NewRuns{Name: name, FoldScheme: source.FoldScheme.Name})
	if err != nil {
		return nil, err
	}
	if run.Device, err = s.workers.Resolve(ctx, "cpu"); err != nil {
		return nil, err
	}
	run.Kind, run.Report.Blend = store.BlendRun, &store.Blend{Method: store.ByFormula, Formula: input.Body.Formula}
	run.AddMember(members[0])
	if err := s.store.CreateRuns(ctx, []*store.Run{&run}); err != nil {
		return nil, err
	}
	return new(s.describeRun(&run, nil)), nil
}

package server

import (
	"context"
	"fmt"
	"mime/multipart"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"podium/server/api"
	"podium/server/leaderboard"
	"podium/store"
)

// OfPart is the input of a route on one of a competition's leaderboards.
type OfPart struct {
	ID   int64  `path:"id"`
	Part string `path:"part" enum:"public,private"`
}

// scoreRoutes take what Kaggle exports.
func (s *server) scoreRoutes(routes huma.API) {
	route(routes, "POST /competitions/{id}/scores", "Import scores from Kaggle", s.importScores)
	describeFiles(routes, "/competitions/{id}/scores", "The output of kaggle competitions submissions --csv.")
	route(routes, "POST /competitions/{id}/leaderboards/{part}", "Import a leaderboard", s.importLeaderboard)
	describeFiles(routes, "/competitions/{id}/leaderboards/{part}", "One leaderboard, as CSV or as Kaggle's zip.")
	register(routes, "DELETE /competitions/{id}/leaderboards/{part}", "Delete a leaderboard", func(ctx context.Context, input *OfPart) (*struct{}, error) {
		return nil, s.store.DeleteLeaderboard(ctx, input.ID, input.Part)
	})
}

func (s *server) importScores(ctx context.Context, input *uploadTo) (*leaderboard.Merged, error) {
	l, err := s.ledger(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	var sent []leaderboard.Sent
	failed := 0
	err = eachFile(input.Upload, func(name string, content *multipart.Part) error {
		rows, refused, err := leaderboard.ReadSent(content)
		if err != nil {
			return invalid("%s: %w", name, err)
		}
		sent, failed = append(sent, rows...), failed+refused
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := s.submitNamedRuns(ctx, l, sent); err != nil {
		return nil, err
	}
	var merged leaderboard.Merged
	err = s.store.EditSubmissions(ctx, input.ID, func(all []*store.Submission) (edited []*store.Submission, _ error) {
		edited, merged = leaderboard.Merge(all, sent)
		return edited, nil
	})
	merged.Failed = failed
	return &merged, err
}

// submitNamedRuns makes submissions of the runs whose files went to Kaggle straight from their pages.
// A name that leads to no usable run is left to become a submission without a file.
func (s *server) submitNamedRuns(ctx context.Context, l ledger, sent []leaderboard.Sent) error {
	var runs []int64
	for _, row := range sent {
		var id int64
		_, err := fmt.Sscanf(row.Name, runSubmissionName, &id)
		if err == nil && !slices.ContainsFunc(l.submissions, func(one *store.Submission) bool { return one.Name == row.Name }) {
			runs = append(runs, id)
		}
	}
	if len(runs) == 0 || l.Problem != "" || l.Data.Test == "" {
		return nil
	}
	slices.Sort(runs)
	var made []*store.Submission
	for _, id := range slices.Compact(runs) {
		if one, err := s.examineRun(ctx, l.Competition, id); err == nil {
			made = append(made, one)
		}
	}
	_, err := s.keep(ctx, l.ID, made...)
	return err
}

func (s *server) importLeaderboard(ctx context.Context, input *struct {
	OfPart
	Upload
}) (*api.Leaderboard, error) {
	l, err := s.ledger(ctx, input.ID)
	if err != nil {
		return nil, err
	}
	var board *store.Leaderboard
	err = eachFile(input.Upload, func(name string, content *multipart.Part) error {
		if board != nil {
			return invalid("send one leaderboard at a time")
		}
		for _, part := range []string{publicPart, privatePart} {
			if part != input.Part && strings.Contains(name, part+"leaderboard") {
				return invalid("by its name, %s is the %s leaderboard", name, part)
			}
		}
		if board, err = leaderboard.ReadLeaderboard(content, l.metric); err != nil {
			return invalid("%s: %w", name, err)
		}
		board.CompetitionID, board.Part, board.Name = input.ID, input.Part, name
		return nil
	})
	if err != nil {
		return nil, err
	}
	return new(describeLeaderboard(*board)), s.store.SaveLeaderboard(ctx, board)
}

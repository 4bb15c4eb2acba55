package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"podium/kernels"
	"podium/kernels/forest"
	"podium/trainer/features"
	"podium/trainer/metric"
)

// validate checks all that prediction, explanation and export take for granted.
func (m *Model) validate() error {
	if len(m.Parts) == 1 || len(m.Parts) > 0 && (len(m.Members) > 0 || m.Link != "" || len(m.Thresholds)%len(m.Parts) != 0) {
		return errMismatch
	}
	for _, part := range m.Each() {
		if err := part.validateTarget(); err != nil {
			return err
		}
		if part != m && (part.Task != m.Task || len(part.Parts) > 0 || part.Outputs() != 1 || part.UsesNeighbors() != m.UsesNeighbors()) {
			return errMismatch
		}
	}
	return nil
}

func (m *Model) validateTarget() error {
	if len(m.Members) == 0 {
		return errors.New("it has no members")
	}
	outputs, byNeighbors := m.Outputs(), m.Members[0].Neighbors != nil
	if !m.linkSuits(byNeighbors) {
		return fmt.Errorf("the task %.20q, the link %.20q and %d classes do not go together", m.Task, m.Link, len(m.Classes))
	}
	if len(m.StartsFrom) > 0 && len(m.StartsFrom) != len(m.Layout().Columns) {
		return errMismatch
	}
	for _, member := range m.Members {
		if len(member.Bias) != outputs || !allFinite(member.Bias) || byNeighbors != (member.Neighbors != nil) {
			return errMismatch
		}
		if byNeighbors {
			if member.Neighbors.Classes != len(m.Classes) {
				return errMismatch
			}
			if err := member.Neighbors.Validate(); err != nil {
				return err
			}
		}
		for i := range member.Trees {
			tree := &member.Trees[i]
			width := forest.LeafWidth(tree)
			fits := width == forest.LeafWidth(&member.Trees[0]) && (width == 1 || width == outputs) && 0 <= tree.Output && tree.Output <= outputs-width
			if !fits || !validLeaves(tree) || !validSplits(tree, member.Encoder.Features) {
				return fmt.Errorf("tree %d is malformed", i)
			}
		}
	}
	return nil
}

// linkSuits says whether the task, the link and the classes agree. Neighbours give probabilities as they are.
func (m *Model) linkSuits(byNeighbors bool) bool {
	switch classes := len(m.Classes); {
	case m.Task == metric.Regression:
		return classes == 0 && (m.Link == Identity || m.Link == Exponential)
	case m.Task == metric.Binary && classes == 2, m.Task == metric.Multiclass && classes >= 2:
		if byNeighbors {
			return m.Link == Identity
		}
		return m.Link == Softmax || m.Link == Logistic && m.Task == metric.Binary
	}
	return false
}

func allFinite(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}

func validLeaves(tree *kernels.Tree) bool {
	leaves := len(tree.Splits) + 1
	return leaves <= kernels.MaxLeaves && len(tree.Values)%leaves == 0 && allFinite(tree.Values) &&
		len(tree.Rows) == leaves && len(tree.Hessians) == leaves && slices.Min(tree.Rows) >= 0
}

// validSplits checks that every node but the root is the child of exactly one earlier split.
func validSplits(tree *kernels.Tree, all []features.Feature) bool {
	splits := len(tree.Splits)
	hasParent := make([]bool, 2*splits+1)
	for i, split := range tree.Splits {
		if split.Column < 0 || int(split.Column) >= len(all) || split.Low < 0 || split.Low > split.High || int(split.High) >= all[split.Column].Bins {
			return false
		}
		for side, child := range split.Children {
			node := forest.Nodes{Tree: tree}.Child(i, side)
			if int(child) >= splits || node <= i || node >= len(hasParent) || hasParent[node] {
				return false
			}
			hasParent[node] = true
		}
	}
	return true
}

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
	outputs := m.expectedOutputs()
	if outputs == 0 {
		return fmt.Errorf("the task %.20q, the link %.20q and %d classes do not go together", m.Task, m.Link, len(m.Classes))
	}
	if len(m.Members) == 0 {
		return errors.New("it has no members")
	}
	for _, member := range m.Members {
		if len(member.Bias) != outputs || !allFinite(member.Bias) {
			return errMismatch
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

// expectedOutputs is 0 if the task, the link and the classes contradict each other.
func (m *Model) expectedOutputs() int {
	classes := len(m.Classes)
	switch {
	case m.Task == metric.Regression && classes == 0 && (m.Link == Identity || m.Link == Exponential),
		m.Task == metric.Binary && classes == 2 && m.Link == Logistic:
		return 1
	case m.Link == Softmax && (m.Task == metric.Binary && classes == 2 || m.Task == metric.Multiclass && classes >= 2):
		return classes
	}
	return 0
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

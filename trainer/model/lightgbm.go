package model

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"podium/kernels"
	"podium/kernels/forest"
	"podium/trainer/features"
)

// ExportLightGBM writes the model in LightGBM's text format, with Columns as its features.
// It writes nothing for a model that LightGBM could not reproduce.
func (m *Model) ExportLightGBM(w io.Writer) error {
	if err := m.checkExportable(); err != nil {
		return fmt.Errorf("cannot export to LightGBM: %w", err)
	}
	names, places := m.sources()
	out := bufio.NewWriter(w)
	m.writeLightGBMHeader(out, names)
	byOutput := m.scalarTrees()
	rounds := len(slices.MaxFunc(byOutput, func(a, b []scalarTree) int { return len(a) - len(b) }))
	for round := range rounds {
		for output, trees := range byOutput {
			tree := zeroTree()
			if round < len(trees) {
				tree = trees[round]
			}
			fmt.Fprintf(out, "Tree=%d\n", round*len(byOutput)+output)
			tree.write(out, places)
		}
	}
	fmt.Fprint(out, "end of trees\n\npandas_categorical:null\n")
	return out.Flush()
}

func (m *Model) checkExportable() error {
	switch {
	case len(m.Parts) > 0:
		return errors.New("its models have one target: train a model for each")
	case m.UsesNeighbors():
		return errors.New("the model has nearest neighbours, not trees")
	case len(m.Members[0].Recipes) > 0:
		return errors.New("its models cannot hold a recipe")
	case m.Log1p:
		return errors.New("it has no objective that undoes target_transform log1p")
	case len(m.baselineColumns()) > 0:
		return fmt.Errorf("its models cannot add the baseline_column %q", m.baselineColumns()[0])
	}
	for _, member := range m.Members {
		for _, i := range member.usedFeatures() {
			if feature := member.Encoder.Features[i]; feature.Kind != features.Numeric {
				return fmt.Errorf("the model uses %q, a feature of kind %s, and only numeric ones export", feature.Name, feature.Kind)
			}
		}
	}
	return nil
}

func (m *Model) writeLightGBMHeader(w io.Writer, names []string) {
	objective := map[Link]string{
		Identity:    "regression",
		Exponential: "poisson",
		Logistic:    "binary sigmoid:1",
		Softmax:     fmt.Sprintf("multiclass num_class:%d", m.Outputs()),
	}[m.Link]
	fmt.Fprintf(w, "tree\nversion=v4\nnum_class=%d\nnum_tree_per_iteration=%[1]d\nlabel_index=0\nmax_feature_idx=%d\nobjective=%s\n",
		m.Outputs(), len(names)-1, objective)
	// Spaces separate the names, and LightGBM itself turns those within a name into underscores.
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || unicode.IsControl(r) {
				return '_'
			}
			return r
		}, name)
	}
	writeList(w, "feature_names", words)
	writeList(w, "feature_infos", slices.Repeat([]string{"none"}, len(names)))
	fmt.Fprintln(w)
}

func writeList[T any](w io.Writer, key string, values []T) {
	list := fmt.Sprint(values)
	fmt.Fprintf(w, "%s=%s\n", key, list[1:len(list)-1])
}

// A scalarTree has one value in each leaf, as LightGBM's trees have.
type scalarTree struct {
	kernels.Tree
	features []features.Feature
}

func zeroTree() scalarTree {
	return scalarTree{Tree: kernels.Tree{Values: []float64{0}, Rows: []int64{0}, Hessians: []float64{0}}}
}

// scalarTrees returns, for each output, trees whose plain sum is the raw score. The first takes in the bias.
func (m *Model) scalarTrees() [][]scalarTree {
	members := float64(len(m.Members))
	byOutput, bias := make([][]scalarTree, m.Outputs()), make([]float64, m.Outputs())
	for _, member := range m.Members {
		for output := range bias {
			bias[output] += member.Bias[output] / members
		}
		for _, tree := range member.Trees {
			width := forest.LeafWidth(&tree)
			for lane := range width {
				scalar := scalarTree{tree, member.Encoder.Features}
				scalar.Values = make([]float64, len(tree.Splits)+1)
				for leaf := range scalar.Values {
					scalar.Values[leaf] = tree.Values[leaf*width+lane] / members
				}
				byOutput[tree.Output+lane] = append(byOutput[tree.Output+lane], scalar)
			}
		}
	}
	for output := range byOutput {
		if len(byOutput[output]) == 0 {
			byOutput[output] = []scalarTree{zeroTree()}
		}
		for leaf := range byOutput[output][0].Values {
			byOutput[output][0].Values[leaf] += bias[output]
		}
	}
	return byOutput
}

// The bits of LightGBM's decision_type.
const (
	missingGoesLeft = 1 << 1
	missingIsNaN    = 2 << 2
)

func (t *scalarTree) write(w io.Writer, places map[string]int) {
	var columns, decisions []int
	var gains []float32
	var thresholds []string
	var left, right []int32
	for _, split := range t.Splits {
		feature := &t.features[split.Column]
		threshold, decision, children := lightGBMSplit(split, feature)
		columns, decisions, gains = append(columns, places[feature.Sources[0]]), append(decisions, decision), append(gains, split.Gain)
		thresholds = append(thresholds, strings.ToLower(strings.TrimPrefix(formatFloat(threshold), "+")))
		left, right = append(left, children[0]), append(right, children[1])
	}
	rows := forest.Totals(&t.Tree, t.Rows)[:len(t.Splits)]
	fmt.Fprintf(w, "num_leaves=%d\nnum_cat=0\n", len(t.Values))
	writeList(w, "split_feature", columns)
	writeList(w, "split_gain", gains)
	writeList(w, "threshold", thresholds)
	writeList(w, "decision_type", decisions)
	writeList(w, "left_child", left)
	writeList(w, "right_child", right)
	writeList(w, "leaf_value", t.Values)
	writeList(w, "leaf_weight", t.Hessians)
	writeList(w, "leaf_count", t.Rows)
	writeList(w, "internal_value", t.meanValues(rows))
	writeList(w, "internal_weight", forest.Totals(&t.Tree, t.Hessians)[:len(t.Splits)])
	writeList(w, "internal_count", rows)
	fmt.Fprint(w, "is_linear=0\nshrinkage=1\n\n\n")
}

// meanValues returns each split's mean leaf value over its rows.
func (t *scalarTree) meanValues(rows []int64) []float64 {
	sums := slices.Clone(t.Values)
	for leaf := range sums {
		sums[leaf] *= float64(t.Rows[leaf])
	}
	means := forest.Totals(&t.Tree, sums)[:len(rows)]
	for split := range means {
		means[split] /= float64(max(rows[split], 1))
	}
	return means
}

// lightGBMSplit words a split as LightGBM does: numbers up to the threshold go to the first child.
func lightGBMSplit(split kernels.Split, feature *features.Feature) (threshold float64, decision int, children [2]int32) {
	border := int(split.High)
	if feature.Missing {
		border--
	}
	if border < 0 {
		// No threshold lies below -Inf, so to part the missing from all numbers, the numbers go first.
		return math.Inf(1), missingIsNaN, [2]int32{split.Children[1], split.Children[0]}
	}
	threshold, decision = math.Inf(1), missingIsNaN
	if border < len(feature.Borders) {
		threshold = feature.Borders[border]
	}
	if split.Low == 0 {
		decision |= missingGoesLeft
	}
	return threshold, decision, split.Children
}

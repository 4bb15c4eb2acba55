package model

import (
	"encoding/binary"
	"errors"
	"slices"

	"podium/kernels"
	"podium/trainer/features"
	"podium/trainer/join"
	"podium/trainer/metric"
	"podium/trainer/neighbors"
)

// A storedModel is a model as its file holds it. Each level keeps what prediction reads apart
// from the rest, which the fingerprint leaves out. What format 2 added is left out when empty,
// so that a model without it has the bytes and the fingerprint of format 1.
type storedModel struct {
	Scoring storedScoring

	Task       metric.Task
	Target, ID string
	Classes    []string
	Columns    []string
	Thresholds []float64
	// Records holds one for each member.
	Records []storedRecord

	Parts []storedModel `cbor:",omitempty"`
	Runs  []int64       `cbor:",omitempty"`
	Plan  *join.Plan    `cbor:",omitempty"`
	// Recipes holds those of all members and parts, once each.
	Recipes [][]byte `cbor:",omitempty"`
}

// A storedRecord is what a member has beyond its scoring.
type storedRecord struct {
	Trees []storedTraining
	// Parts holds each feature's.
	Parts      [][]features.Part
	DateOrders []features.Field
}

type storedScoring struct {
	Link     Link
	Log1p    bool
	Baseline string
	Members  []storedMember

	StartsFrom []string `cbor:",omitempty"`
}

type storedMember struct {
	Encoder *features.Encoder
	Bias    []float64
	Trees   []storedTree

	Neighbors *neighbors.Model `cbor:",omitempty"`
	Recipes   []digest         `cbor:",omitempty"`
}

type storedTree struct {
	_      struct{} `cbor:",toarray"`
	Output int
	// Splits holds each split's column, low bin, high bin and two children.
	Splits packed[int32]
	Values packed[float64]
}

// A storedTraining has each split's gain, and each leaf's rows and weight; a split's are the sums of its leaves'.
type storedTraining struct {
	_       struct{} `cbor:",toarray"`
	Gains   packed[float32]
	Rows    packed[int64]
	Weights packed[float32]
}

const splitFields = 5

// A packed is stored as one string of little-endian bytes, which is many times quicker than number by number.
type packed[T int32 | int64 | float32 | float64] []T

func (p packed[T]) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, []T(p))
}

func (p *packed[T]) UnmarshalBinary(data []byte) error {
	*p = make([]T, len(data)/binary.Size(T(0)))
	_, err := binary.Decode(data, binary.LittleEndian, []T(*p))
	return err
}

// file returns all that the model's file holds.
func (m *Model) file() storedModel {
	s, kept := m.stored(), map[digest]bool{}
	for _, member := range m.members() {
		for _, r := range member.Recipes {
			if !kept[r.digest] {
				kept[r.digest], s.Recipes = true, append(s.Recipes, r.encoded)
			}
		}
	}
	return s
}

// format is the oldest that holds the model, so that as many versions of Podium as possible can read it.
func (s *storedModel) format() uint32 {
	if len(s.Parts)+len(s.Runs)+len(s.Recipes)+len(s.Scoring.StartsFrom) > 0 || s.Plan != nil ||
		slices.ContainsFunc(s.Scoring.Members, func(m storedMember) bool { return m.Neighbors != nil }) {
		return 2
	}
	return 1
}

func (m *Model) stored() storedModel {
	s := storedModel{
		Scoring: storedScoring{Link: m.Link, Log1p: m.Log1p, Baseline: m.Baseline, StartsFrom: m.StartsFrom},
		Task:    m.Task, Target: m.Target, ID: m.ID, Classes: m.Classes, Thresholds: m.Thresholds, Runs: m.Runs, Plan: m.Plan,
	}
	for _, part := range m.Parts {
		s.Parts = append(s.Parts, part.stored())
	}
	if len(m.Parts) == 0 {
		s.Columns, _ = m.sources()
	}
	for _, member := range m.Members {
		scoring, record := storeMember(member.pruned())
		s.Scoring.Members, s.Records = append(s.Scoring.Members, scoring), append(s.Records, record)
	}
	return s
}

func storeMember(m Member) (storedMember, storedRecord) {
	s, record := storedMember{Encoder: m.Encoder, Bias: m.Bias, Neighbors: m.Neighbors}, storedRecord{DateOrders: m.Encoder.DateOrders}
	for _, r := range m.Recipes {
		s.Recipes = append(s.Recipes, r.digest)
	}
	for i := range m.Trees {
		tree, training := storeTree(&m.Trees[i])
		s.Trees, record.Trees = append(s.Trees, tree), append(record.Trees, training)
	}
	for _, feature := range m.Encoder.Features {
		record.Parts = append(record.Parts, feature.Parts)
	}
	return s, record
}

func storeTree(tree *kernels.Tree) (storedTree, storedTraining) {
	s := storedTree{Output: tree.Output, Values: tree.Values, Splits: make([]int32, 0, splitFields*len(tree.Splits))}
	training := storedTraining{Rows: tree.Rows, Gains: make([]float32, len(tree.Splits)), Weights: convert[float32](tree.Hessians)}
	for i, split := range tree.Splits {
		s.Splits = append(s.Splits, split.Column, split.Low, split.High, split.Children[0], split.Children[1])
		training.Gains[i] = split.Gain
	}
	return s, training
}

var errMismatch = errors.New("its parts do not match")

// load is the reverse of Model.file.
func (s *storedModel) load() (*Model, error) {
	recipes := map[digest]*Recipe{}
	for _, encoded := range s.Recipes {
		r, err := decodeRecipe(encoded)
		if err != nil {
			return nil, err
		}
		recipes[r.digest] = r
	}
	return s.model(recipes)
}

func (s *storedModel) model(recipes map[digest]*Recipe) (*Model, error) {
	m := &Model{
		Link: s.Scoring.Link, Log1p: s.Scoring.Log1p, Baseline: s.Scoring.Baseline, StartsFrom: s.Scoring.StartsFrom,
		Task: s.Task, Target: s.Target, ID: s.ID, Classes: s.Classes, Columns: s.Columns, Runs: s.Runs, Plan: s.Plan,
	}
	for i := range s.Parts {
		part, err := s.Parts[i].model(recipes)
		if err != nil {
			return nil, err
		}
		m.Parts = append(m.Parts, part)
	}
	// Metrics take nil for "no thresholds".
	m.Thresholds = append(m.Thresholds, s.Thresholds...)
	if len(s.Records) != len(s.Scoring.Members) {
		return nil, errMismatch
	}
	for i := range s.Records {
		member, ok := s.Scoring.Members[i].member(&s.Records[i], recipes)
		if !ok {
			return nil, errMismatch
		}
		m.Members = append(m.Members, member)
	}
	return m, nil
}

func (s *storedMember) member(record *storedRecord, recipes map[digest]*Recipe) (m Member, ok bool) {
	if s.Encoder == nil || len(record.Trees) != len(s.Trees) || len(record.Parts) != len(s.Encoder.Features) {
		return m, false
	}
	m.Encoder, m.Bias, m.Neighbors = s.Encoder, s.Bias, s.Neighbors
	for _, digest := range s.Recipes {
		if m.Recipes = append(m.Recipes, recipes[digest]); recipes[digest] == nil {
			return m, false
		}
	}
	m.Encoder.DateOrders = record.DateOrders
	for i, parts := range record.Parts {
		if !m.Encoder.SetParts(i, parts) {
			return m, false
		}
	}
	for i, tree := range s.Trees {
		if splitFields*len(record.Trees[i].Gains) != len(tree.Splits) {
			return m, false
		}
		m.Trees = append(m.Trees, tree.tree(&record.Trees[i]))
	}
	return m, true
}

func (s *storedTree) tree(training *storedTraining) kernels.Tree {
	splits := make([]kernels.Split, len(training.Gains))
	for i := range splits {
		split := s.Splits[splitFields*i:]
		splits[i] = kernels.Split{Column: split[0], Low: split[1], High: split[2], Children: [2]int32(split[3:]), Gain: training.Gains[i]}
	}
	return kernels.Tree{Splits: splits, Output: s.Output, Values: s.Values, Rows: training.Rows, Hessians: convert[float64](training.Weights)}
}

func convert[To, From float32 | float64](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}

package sweep

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/meander/meander/internal/science/distance"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/science/split"
)

// Cells expands the grid: by data set, fold, segmentation, model and diversifier.
// A model that needs a segmentation has no cell without one.
func (s *Sweep) Cells() (cells []Cell) {
	for _, set := range s.Datasets {
		for fold := range set.Split.Folds() {
			for _, g := range s.Segmentations(set) {
				cells = s.appendCells(cells, set, Cell{Dataset: set.Name, Fold: fold, Segment: g.Setting, Segmentation: g.ID})
			}
		}
	}
	return cells
}

// Segmentation is a setting with its short digest, which is empty for none.
type Segmentation struct {
	ID string `json:"id"`
	param.Setting
}

// Segmentations returns the distinct ones, with the defaults that set decides.
func (s *Sweep) Segmentations(set Dataset) []Segmentation {
	resolved := make([]Segmentation, len(s.Segments))
	for n, setting := range s.Segments {
		resolved[n].Setting = segment.Resolve(setting, set.Genome != "")
		if setting.Name != param.None {
			resolved[n].ID = Digest(segmentations().identity(resolved[n].Setting))[:8]
		}
	}
	return distinct(resolved, Segmentation.String)
}

// appendCells appends cell with each model and diversifier.
func (s *Sweep) appendCells(cells []Cell, set Dataset, cell Cell) []Cell {
	protocol := set.Protocol
	protocol.Split = withoutFiles(protocol.Split)
	protocol.Split.Repeats = 0 // more folds leave the first ones as they are
	facts := []any{
		set.Name, protocol, cell.Fold, s.Seed, s.Evaluate.Candidates,
		cmp.Or(s.Evaluate.Distance, distance.Default), segmentations().identity(cell.Segment),
	}
	if s.Evaluate.ListsSeen() {
		facts = append(facts, s.Evaluate.Seen)
	}
	context := Digest(facts)
	scores, lists := models(), diversifiers()
	for _, cell.Model = range s.Models {
		if spec, err := registry.Resolve(cell.Model, false); err == nil && cell.Segmentation == "" && spec.AllNeeds().Segments {
			continue
		}
		model := scores.identity(cell.Model)
		for _, cell.Diversify = range s.Diversify {
			cell.ID = Digest([]any{context, model, lists.identity(cell.Diversify)})[:12]
			cells = append(cells, cell)
		}
	}
	return cells
}

// withoutFiles hides where a rule's given hold-outs are.
func withoutFiles(rule split.Rule) split.Rule {
	files := rule.Files()
	if files[split.Test] != "" {
		rule.Test = "a file"
	}
	if files[split.Validation] != "" {
		rule.Validation = "a file"
	}
	return rule
}

// portable returns the sweep without the places of its data sets, which can move
// and leave it the same sweep.
func (s *Sweep) portable() *Sweep {
	p := *s
	p.Base, p.Datasets = "", slices.Clone(s.Datasets)
	for n := range p.Datasets {
		set := &p.Datasets[n]
		set.Split, set.Path = withoutFiles(set.Split), Paths{"a file"}
		for _, path := range []*string{&set.Items, &set.Genome, &set.Series} {
			if *path != "" {
				*path = "a file"
			}
		}
	}
	return &p
}

// Digest returns a digest of every setting but where the data sets are.
func (s *Sweep) Digest() string {
	p := s.portable()
	p.eachSetting((*family).identity)
	return Digest(p)
}

// Measurement returns a digest that two sweeps share just if they take a data
// set's test figures in the same way, whatever their models.
func (s *Sweep) Measurement(dataset string) string {
	protocol := s.Dataset(dataset).Protocol
	protocol.Split = withoutFiles(protocol.Split)
	protocol.Split.Repeats, protocol.Split.Validation, protocol.Split.ValidationBy = 0, "", ""
	evaluate := s.Evaluate
	evaluate.K, evaluate.Select = nil, Select{}
	return Digest([]any{protocol, s.Seed, evaluate})
}

// Digest returns the SHA-256 of a value's JSON, in hexadecimal.
func Digest(value any) string {
	sum := sha256.Sum256(mustJSON(value))
	return hex.EncodeToString(sum[:])
}

func mustJSON(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // settings hold only text and finite numbers
	}
	return text
}

package sweep

import (
	"slices"

	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
)

// family is the models, the segmentations or the diversifiers.
type family struct {
	key     string // the one that names a member
	members []member
}

type member struct {
	Name, Doc string
	params    []param.Spec
	parts     []model.Part
}

func models() *family {
	f := &family{key: "model"}
	for _, def := range registry.Models {
		f.members = append(f.members, member{def.Name, def.Doc, def.Params, def.Parts})
	}
	return f
}

func segmentations() *family {
	f := &family{key: "method"}
	for _, method := range segment.Methods {
		f.members = append(f.members, member{method.Name, method.Doc, method.Params, nil})
	}
	return f
}

func diversifiers() *family {
	f := &family{key: "method"}
	for _, method := range diversify.Methods {
		f.members = append(f.members, member{method.Name, method.Doc, method.Params, nil})
	}
	return f
}

// with gives every member some more parameters.
func (f *family) with(more []param.Spec) *family {
	for n := range f.members {
		f.members[n].params = slices.Concat(f.members[n].params, more)
	}
	return f
}

// spec describes the key that names a member.
func (f *family) spec() param.Spec {
	spec := param.Spec{Name: f.key, Kind: param.Choice}
	for _, m := range f.members {
		spec.Choices = append(spec.Choices, m.Name)
	}
	return spec
}

func (m member) keys() (names []string) {
	for _, spec := range m.params {
		names = append(names, spec.Name)
	}
	for _, part := range m.parts {
		names = append(names, part.Name)
	}
	return names
}

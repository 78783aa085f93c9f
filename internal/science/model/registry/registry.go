// Package registry lists the models.
package registry

import (
	"fmt"

	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/baseline"
	"github.com/meander/meander/internal/science/model/blend"
	"github.com/meander/meander/internal/science/model/bpr"
	"github.com/meander/meander/internal/science/model/ease"
	"github.com/meander/meander/internal/science/model/external"
	"github.com/meander/meander/internal/science/model/filter"
	"github.com/meander/meander/internal/science/model/ials"
	"github.com/meander/meander/internal/science/model/neighbor"
	"github.com/meander/meander/internal/science/model/repeat"
	"github.com/meander/meander/internal/science/model/routed"
	"github.com/meander/meander/internal/science/model/slim"
	"github.com/meander/meander/internal/science/model/ssm"
	"github.com/meander/meander/internal/science/model/walk"
	"github.com/meander/meander/internal/science/param"
)

// Models is every model, in the order of the reference pages and of the
// parameter columns of a report.
var Models = []*model.Definition{
	walk.TRW,
	walk.NRRW,
	walk.TfidfRW,
	walk.ANP3,
	walk.P3,
	neighbor.ItemKNN,
	neighbor.UserKNN,
	bpr.MF,
	neighbor.RP3Beta,
	ease.EASE,
	baseline.Popular,
	repeat.Model,
	baseline.Random,
	baseline.Paths,
	external.Model,
	routed.Routed,
	walk.Adaptive,
	filter.GFCF,
	filter.BSPM,
	filter.ChebyCF,
	filter.Truncated,
	ials.IALS,
	ssm.SSM,
	slim.SLIM,
	blend.Model,
}

// Lookup returns the model of that name, or nil.
func Lookup(name string) *model.Definition {
	for _, def := range Models {
		if def.Name == name {
			return def
		}
	}
	return nil
}

// Resolve joins a checked setting to its definition. segmented says whether its
// cell has a segmentation.
func Resolve(setting param.Setting, segmented bool) (model.Spec, error) {
	spec := model.Spec{
		Definition: Lookup(setting.Name),
		Values:     setting.Values,
		Nested:     map[string]model.Spec{},
		Segmented:  segmented,
	}
	if spec.Definition == nil {
		return spec, fmt.Errorf("this version has no model %q", setting.Name)
	}
	for name, part := range setting.Parts {
		nested, err := Resolve(part, segmented)
		if err != nil {
			return spec, err
		}
		spec.Nested[name] = nested
	}
	return spec, nil
}

package review

import (
	"slices"

	"github.com/refine-tui/refine-tui/model"
)

// CheckDecided refuses if one of some files, named from the root or from ~/, has a change on disk that waits.
// Whatever writes or commits a file in a person's name asks first, so that it vouches for no earlier edit.
func (r *Runs) CheckDecided(names ...string) error {
	listed, err := r.listed()
	for _, s := range listed {
		if s.Kind != model.OnDisk {
			continue
		}
		files, _ := r.open(s.RunRef).Files()
		if i := slices.IndexFunc(names, func(name string) bool { return slices.Contains(files, name) }); i >= 0 {
			return model.Refuse("%s has changed on disk since you reviewed it; keep it or put it back first, in run %s", names[i], s.ID)
		}
	}
	return err
}

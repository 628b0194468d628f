package recheck

import (
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/deadpath"
)

// DeadPaths returns the files that the skill clearly expects, and that are not there.
func (s Skill) DeadPaths() (found []model.Concern) {
	for _, f := range deadpath.Find(s.Text, deadpath.Place{File: s.Skill.Path, Trees: s.Trees, Exists: s.exists}) {
		found = append(found, s.concern(f.Rule, f.Line, "%s", f.Detail))
	}
	return found
}

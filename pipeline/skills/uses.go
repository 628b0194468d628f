package skills

import (
	"context"
	"errors"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck"
	"github.com/refine-tui/refine-tui/pipeline/logs"
)

// Uses counts the uses of each definition: in the root's logs, or for a personal one in those of all projects.
// The logs that can be read are counted, whatever the error.
func (l *Service) Uses(ctx context.Context) (model.Uses, error) {
	_, uses, err := l.logs.Uses(ctx)
	listed, _ := l.List() // whoever lists them is told why that fails
	if !slices.ContainsFunc(listed, func(s model.Skill) bool { return s.Personal }) {
		return uses, err
	}
	everywhere, err := l.logs.UsesEverywhere(ctx)
	uses.Everywhere = &everywhere
	return uses, err
}

// notePersonalUses adds what the logs of all projects show, if a personal skill is among those asked about.
func (k *Rechecker) notePersonalUses(ctx context.Context, usage recheck.Usage, skills []recheck.Skill) error {
	var names []string
	for _, s := range skills {
		if s.Skill.Personal {
			names = append(names, recheck.Names(s.Skill)...)
		}
	}
	if len(names) == 0 {
		return nil
	}
	files, err := k.logs.FilesEverywhere()
	problems := k.logs.EachOutline(ctx, files, func(t *model.Turn) {
		for _, name := range logs.SkillsLoadedIn(t) {
			if slices.Contains(names, name) {
				usage.AddUse(name, t.At)
			}
		}
	})
	return errors.Join(err, errors.Join(problems...))
}

package pipeline

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// findingsSource is the label of the source that a change from the re-check cites.
const findingsSource = "re-check"

// EditSkill makes a run that proposes the text after for a skill, and cites the concerns.
// It refuses if the skill is no longer before, which SkillSource gave.
func (w *Workspace) EditSkill(s model.Skill, concerns []model.Concern, before, after string) (model.RunRef, error) {
	return w.changeSkill(s, concerns, "Edited", model.HashOf(store.Decode(before)), model.Present(after))
}

// RetireSkill makes a run that proposes to delete a skill's file, and cites the concerns.
// It refuses if the text has changed since Skills listed it.
func (w *Workspace) RetireSkill(s model.Skill, concerns []model.Concern) (model.RunRef, error) {
	return w.changeSkill(s, concerns, "Retired", s.Revision, model.Content{})
}

func (w *Workspace) changeSkill(s model.Skill, concerns []model.Concern, verb string, was model.Hash, after model.Content) (model.RunRef, error) {
	lines := make([]string, len(concerns))
	for i, c := range concerns {
		lines[i] = c.String()
	}
	justification := fmt.Sprintf("%s by %s after a re-check.\n\n%s", verb, w.who, strings.Join(lines, "\n"))
	if len(concerns) == 0 {
		justification = fmt.Sprintf("%s by %s, with no finding of the re-check.", verb, w.who)
		lines = []string{s.Name + ": " + justification}
	}
	findings := scrub.Mask(strings.Join(lines, "\n")) + "\n"
	source := filepath.Join(w.recheckState().Dir, "findings", string(model.HashOf(findings)[:16])+".txt")
	change := skillChange{
		Target: s.Path, Justification: scrub.Cut(justification, maxNote), Channel: onlyChannel(s),
		Sources:   CollectRequest{Artifacts: []NamedPath{{findingsSource, source}}},
		Citations: []model.Citation{{Source: findingsSource, Locator: fmt.Sprintf("lines 1-%d", len(lines))}},
	}
	// The run's copy of a catalog may be newer than the clone that was shown. No change is then made, which is refused.
	moved := false
	change.Edit = func(before model.Content) model.Content {
		if moved = model.HashOf(store.Decode(before.Text)) != was; moved {
			return before
		}
		return after
	}
	// A source that is there stays untouched, as an earlier run cites it.
	if kept, _ := store.Read(source, store.NoLimit); kept.Text != findings {
		if err := writeBelow(filepath.Dir(source), filepath.Base(source), findings, store.Private()); err != nil {
			return model.RunRef{}, err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), requestPatience)
	defer cancel()
	ref, err := w.proposeChange(ctx, change)
	if moved {
		return model.RunRef{}, refuse("%s has changed since it was read; read it again first", s.Name)
	}
	return ref, err
}

// onlyChannel returns the one channel that names a skill's folder, or "".
func onlyChannel(s model.Skill) string {
	if len(s.Channels) != 1 {
		return ""
	}
	return s.Channels[0].Channel
}

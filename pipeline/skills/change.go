package skills

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/internal/recheck"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/refine"
)

// findingsSource is the label of the source that a change from the Skills screen cites.
const findingsSource = "Skills screen"

// ToEdit returns a skill's text for the user's editor. It refuses one that no run could change, before any work is lost.
func (k *Rechecker) ToEdit(s model.Skill) (string, error) {
	if err := k.drafts.CheckTarget(cmp.Or(s.Target, s.Path)); err != nil {
		return "", err
	}
	return k.skills.Source(s)
}

// Edit makes a run that proposes the text after for a skill, and cites the concerns.
// It refuses if the skill is no longer before, which ToEdit gave.
func (k *Rechecker) Edit(s model.Skill, concerns []model.Concern, before, after string) (model.RunRef, error) {
	return k.change(s, concerns, "Edited", model.HashOf(store.Decode(before)), model.Present(after))
}

// Retire makes a run that proposes to delete a skill's file, and cites the concerns.
// It refuses if the text has changed since it was listed.
func (k *Rechecker) Retire(s model.Skill, concerns []model.Concern) (model.RunRef, error) {
	if s.Kind == recheck.Instructions {
		return model.RunRef{}, model.Refuse("%s holds standing instructions, so edit it instead", s.Name)
	}
	return k.change(s, concerns, "Proposed for deletion", s.Revision, model.Content{})
}

func (k *Rechecker) change(s model.Skill, concerns []model.Concern, verb string, was model.Hash, after model.Content) (model.RunRef, error) {
	lines := make([]string, len(concerns))
	for i, c := range concerns {
		lines[i] = c.String()
	}
	justification := fmt.Sprintf("%s by %s, after these findings:\n\n%s", verb, k.project.Who, strings.Join(lines, "\n"))
	if len(concerns) == 0 {
		justification = fmt.Sprintf("%s by %s on the Skills screen.", verb, k.project.Who)
		lines = []string{s.Name + ": " + justification}
	}
	findings := scrub.Mask(strings.Join(lines, "\n")) + "\n"
	source := filepath.Join(k.skills.checks.Dir, "findings", string(model.HashOf(findings)[:16])+".txt")
	change := draft.Change{
		Target: cmp.Or(s.Target, s.Path), Justification: scrub.Cut(justification, run.MaxNote), Channel: onlyChannel(s),
		Sources:   refine.CollectRequest{Artifacts: []refine.NamedPath{{Name: findingsSource, Path: source}}},
		Citations: []model.Citation{{Source: findingsSource, Locator: model.Locator(1, len(lines))}},
	}
	// The run's copy of a catalog may be newer than the clone that was shown. No change is then made, which is refused.
	moved := false
	change.Edit = func(before model.Content) model.Content {
		moved = model.HashOf(store.Decode(before.Text)) != was
		if moved {
			return before
		}
		return after
	}
	// A source that is there stays untouched, as an earlier run cites it.
	if kept, _ := store.Read(source, store.NoLimit); kept.Text != findings {
		if err := store.WriteBelow(filepath.Dir(source), filepath.Base(source), findings, store.Private()); err != nil {
			return model.RunRef{}, err
		}
	}
	ref, err := k.drafts.ProposeChange(change)
	if moved {
		return model.RunRef{}, model.Refuse("%s has changed since it was read; read it again first", s.Name)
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

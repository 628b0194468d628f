package draft

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/catalog"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/promote"
	"github.com/refine-tui/refine-tui/pipeline/internal/propose"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/refine"
)

// Change is a change that a person makes on the Skills screen to one skill, wherever it is kept.
type Change struct {
	// Target is the absolute path of the skill's file, or the name of a personal one, which starts with ~/.
	Target string
	// Edit gets the file as the run will be judged against it. The zero Content retires the skill.
	Edit          func(before model.Content) model.Content
	Justification string
	// Sources are collected into the run, and Citations point into them.
	Sources   refine.CollectRequest
	Citations []model.Citation
	// Channel is the one that loads the skill, or "" if it is shared.
	Channel string
}

// ProposeChange makes a run of one proposal, bound as its target needs.
func (s *Service) ProposeChange(c Change) (model.RunRef, error) {
	ctx, cancel := context.WithTimeout(context.Background(), catalog.Patience)
	defer cancel()
	return s.runs.New(func(ref model.RunRef) error {
		b, name, err := s.bindingFor(ctx, ref, c)
		if err != nil {
			return err
		}
		if err := s.project.StateOf(ref).Bind(b); err != nil {
			return err
		}
		if err := s.project.StateOf(ref).MarkFromSkills(); err != nil {
			return err
		}
		c.Sources.Run = ref.ID
		if _, _, err := s.collector.Collect(c.Sources); err != nil {
			return err
		}
		before, err := hosts.Disk(cmp.Or(b.Root, s.project.Root), s.project.Env).Read(name)
		if err != nil {
			return err
		}
		return s.saveChange(ref, model.Change{Path: name, Before: before, After: c.Edit(before)}, c.Justification, c.Citations)
	})
}

// bindingFor returns where a change must go, and its target's path from there.
func (s *Service) bindingFor(ctx context.Context, ref model.RunRef, c Change) (run.Binding, string, error) {
	if err := s.CheckTarget(c.Target); err != nil || definition.IsPersonal(c.Target) {
		return run.Binding{}, c.Target, err
	}
	if name, inside := store.PathIn(s.project.Settings.Catalog.Dir, c.Target); inside {
		b, layout, err := s.inCatalog(ctx, ref)
		if err != nil {
			return b, "", err
		}
		b.Channel, b.Shared = c.Channel, c.Channel == "" || strings.HasPrefix(name, layout.Folder(c.Channel, true)+"/")
		b.Branch = promote.Branch(s.channels.Name(c.Channel), path.Base(path.Dir(name)), ref.ID)
		return b, name, nil
	}
	name, _ := store.PathIn(s.project.Root, c.Target)
	return run.Binding{}, name, nil
}

// CheckTarget refuses the Target of a Change if it lies where no run may write.
func (s *Service) CheckTarget(target string) error {
	p := s.project
	file := p.Abbreviate(store.Destination(hosts.Disk(p.Root, p.Env).Path(target)))
	if definition.IsPersonal(target) {
		if _, _, err := hosts.Homes(p.Env).Within(target); err != nil {
			return model.Refuse("A link leads to %s. refine-tui never writes through a link out of an agent's own folder, "+
				"since an agent could have made it. Edit that file yourself; Review then shows the change.", file)
		}
		return nil
	}
	_, inCatalog := store.PathIn(p.Settings.Catalog.Dir, target)
	if _, inRoot := store.PathIn(p.Root, target); inRoot || inCatalog {
		return nil
	}
	where := "outside this project"
	if p.HasCatalog() {
		where += " and the catalog"
	}
	return model.Refuse("%s lies %s, where refine-tui does not write. Edit that file yourself.", file, where)
}

// saveChange makes a change the one proposal of a run.
func (s *Service) saveChange(ref model.RunRef, c model.Change, justification string, citations []model.Citation) error {
	if c.Before == c.After {
		return model.Refuse("there is nothing to change in %s", c.Path)
	}
	proposal := model.Proposal{TargetPath: c.Path, Diff: patch.Unified(c), Justification: justification, Evidence: citations}
	return s.refiner.SaveProposals(ref, propose.Answer{Proposals: []model.Proposal{proposal}}, "")
}

package lessons

import (
	"fmt"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/propose"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
)

// Fix is what comes of fixing a lesson: a run to review, text to copy, or both.
type Fix struct {
	// Run has one proposal. It has no ID if there is only text to copy.
	Run model.RunRef
	// Copy is a hook or an allow rule, which no proposal may add. Advice says in a sentence what to do with it.
	Copy, Advice string
}

// Fix fixes a listed lesson with no model. While its run waits, it returns the same one.
func (s *Service) Fix(id string) (Fix, error) {
	f, err := s.listed(id)
	if err != nil {
		return Fix{}, err
	}
	before, err := hosts.Disk(s.project.Root, s.project.Env).Read("CLAUDE.md")
	if err != nil {
		return Fix{}, err
	}
	ref, err := s.propose(f, model.Change{Path: "CLAUDE.md", Before: before, After: model.Present(before.Text + "- " + f.Remedy + "\n")})
	return Fix{Run: ref}, err
}

// propose makes a change the one proposal of the lesson's run. A run that waits is made anew only if its target has changed.
func (s *Service) propose(f lesson.Found, c model.Change) (model.RunRef, error) {
	made := run.Lesson{ID: f.ID, Kind: f.Kind, Wrong: f.Wrong, Right: f.Right, Target: c.Path, Before: c.Before.Hash()}
	fill := func(ref model.RunRef) error {
		examples, err := s.collect(ref, f, f.Examples, nil)
		if err != nil {
			return err
		}
		proposal := model.Proposal{
			TargetPath: c.Path, Diff: patch.Unified(c), Evidence: []model.Citation{examples},
			Justification: fmt.Sprintf("%s. This happened %d times in %d sessions (lesson %s).", f.Title, f.Occurrences, f.Sessions, f.ID),
		}
		if err := s.refiner.SaveProposals(ref, propose.Answer{Proposals: []model.Proposal{proposal}}, ""); err != nil {
			return err
		}
		return s.project.StateOf(ref).MarkLesson(made)
	}
	ref, earlier, found := s.waitingRun(made)
	switch {
	case !found:
		return s.runs.New(fill)
	case earlier.Target == made.Target && earlier.Before == made.Before:
		return ref, nil
	}
	return ref, fill(ref)
}

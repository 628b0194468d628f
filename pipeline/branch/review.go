package branch

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// Service opens changes as a run for the console, and turns the decisions on it into a report.
type Service struct {
	project *project.Project
	origin  *git.Origin
	judge   *review.Judge
	given   atomic.Pointer[Report]
}

// New returns a Service.
func New(p *project.Project, origin *git.Origin, judge *review.Judge) *Service {
	return &Service{project: p, origin: origin, judge: judge}
}

// Open returns the run of a pull request, or for "" that of the range. It is the zero RunRef if there is nothing
// to review. unread has the changed submodules that the run leaves out.
func (s *Service) Open(ctx context.Context, r Range, pull string) (ref model.RunRef, unread Result, err error) {
	var changes *git.Changes
	if pull != "" {
		ref, changes, err = s.origin.OpenPull(ctx, pull)
	} else {
		ref, changes, err = s.origin.OpenRange(ctx, r)
	}
	if err != nil {
		return model.RunRef{}, Result{}, err
	}
	return ref, resultOf(changes, nil), nil
}

// Report is a review in Markdown.
type Report struct {
	Run  model.RunRef
	Text string
	// File is where it is saved, and Pull the pull request that it is posted on, or "".
	File, Pull string

	offer *forge.Offer
}

// Report judges a run again, and returns the report on it. It writes nothing.
func (s *Service) Report(ref model.RunRef) (Report, error) {
	changes, err := s.origin.Changes(ref)
	if err != nil {
		return Report{}, err
	}
	judged, err := s.judge.Inspect(ref)
	if err != nil {
		return Report{}, err
	}
	if why := judged.Lock(); why != "" {
		return Report{}, model.Refuse("there is no report yet: %s", why)
	}
	if !slices.EqualFunc(judged.Items, changes.Names, func(item model.Item, name string) bool { return item.File == name }) {
		return Report{}, model.Refuse("the files are changing; try again")
	}
	r := Report{Run: ref, Text: resultOf(changes, judged.Items).comment(), File: run.State(ref.Dir).Path(run.ReportFile)}
	if r.offer = changes.Offer; r.offer != nil {
		r.Pull = r.offer.String()
		if last, _ := store.Read(r.File, store.MaxFile); last.Text == r.Text { // with none, nothing was posted
			return Report{}, model.Refuse("this report is on %s already", r.Pull)
		}
	}
	return r, nil
}

// Give saves a report that a person has confirmed, and posts it if it is on a pull request.
func (s *Service) Give(ctx context.Context, confirmed Report) error {
	r, err := s.Report(confirmed.Run)
	if err != nil {
		return err
	}
	if r.Text != confirmed.Text {
		return model.Refuse("a file or a decision changed after the report was drawn; nothing was done")
	}
	if r.offer != nil {
		if err := r.offer.Comment(ctx, s.project.Env, r.offer.Head.ID, r.Text); err != nil {
			return err
		}
	}
	s.given.Store(&r)
	if err := run.State(r.Run.Dir).Write(run.ReportFile, r.Text); err != nil {
		return model.Warning(fmt.Errorf("it could not be saved as %s: %w", r.File, store.Cause(err)))
	}
	return nil
}

// Given returns the last report that this process has given, or nil.
func (s *Service) Given() *Report { return s.given.Load() }

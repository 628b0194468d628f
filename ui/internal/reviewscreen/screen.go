// Package reviewscreen is the Review screen: the list of runs, and one run stepped through.
package reviewscreen

import (
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/branch"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/filter"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/list"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Services are those that the screen uses.
type Services struct {
	Runs      *review.Runs
	Judge     *review.Judge
	Evidence  *review.Evidence
	Decisions *review.Decisions
	Writer    *review.Writer
	Branches  *branch.Service
	Refiner   *refine.Service
}

// Screen shows the open run, or else the list of runs.
type Screen struct {
	shared
	// OnNoneWaiting is called if, at the start, there is no run to open and nothing to report. It may be nil.
	OnNoneWaiting func()

	runs            []model.RunSummary
	problem         error
	listing         work.Single
	started, listed bool
	// takenAsFound counts the first baselines that the user has yet to be told of.
	takenAsFound int

	outlines  map[model.RunRef]model.Outline
	outlining work.Single
	filter    filter.Filter
	entries   []filter.Entry
	cursor    list.List

	open *runView
}

// shared is what the list of runs lends to the run that is open.
type shared struct {
	env      screen.Env
	services Services
	outliner *review.Outliner
	look     *look
	leave    func()
	show     func(model.RunRef)
	nextRun  func() (model.RunRef, bool)
	// outlineRuns waits for the open run to be judged, so as not to hold up its first page.
	outlineRuns func()
}

// New returns the screen, which will open on a run, or else on the oldest that needs a decision.
func New(env screen.Env, services Services, first model.RunRef) *Screen {
	s := &Screen{cursor: list.List{Headed: true}}
	s.shared = shared{env, services, services.Runs.NewOutliner(), &look{}, s.showList, s.Show, s.following, s.outline}
	if first != (model.RunRef{}) {
		s.open = newRunView(s.shared, first)
	}
	return s
}

// IsChoosing reports whether the screen has yet to find out if a run waits, and so whether the console stays on it.
func (s *Screen) IsChoosing() bool { return !s.started && s.open == nil && s.OnNoneWaiting != nil }

// Onward returns the console's key that leads on, once nothing is left to do in the open run. Until then it is "".
func (s *Screen) Onward() (key, hint string) {
	if s.open == nil {
		return "", ""
	}
	switch _, more := s.following(); {
	case isReported(s.open):
		return "q", "quit, and print the report"
	case isFinished(s.open) && s.open.run.From == model.FromLesson:
		return "6", "back to Lessons"
	case isFinished(s.open) && !more:
		return "0", "back to Inbox"
	}
	return "", ""
}

// Show opens a run.
func (s *Screen) Show(ref model.RunRef) { s.ShowAt(ref, "") }

// ShowAt opens a run on the proposal that has that File.
func (s *Screen) ShowAt(ref model.RunRef, file string) {
	if s.open != nil {
		s.open.closed = true
	}
	s.open = newRunView(s.shared, ref)
	s.open.startAt = file
	s.open.refresh()
	s.relist(ref)
}

func (s *Screen) showList() {
	s.relist(s.open.run.RunRef)
	s.open.closed = true
	s.open = nil
	s.tellOfFirstStart()
	s.list()
}

// Refresh looks at the disk again.
func (s *Screen) Refresh() {
	if !s.started && s.open == nil {
		// With thousands of runs, the first is found and shown well before they are all listed.
		work.Read(s.env.Queue.Single(&s.listing, s.Refresh), s.services.Runs.FirstWaiting,
			func(first model.RunRef, err error) {
				s.started = true
				switch {
				case s.open != nil:
				case first != (model.RunRef{}):
					s.Show(first)
				case err == nil && s.OnNoneWaiting != nil:
					s.OnNoneWaiting()
				}
				s.list() // which meets any error again
			})
		return
	}
	s.started = true
	if s.open != nil {
		s.open.refresh()
	}
	s.list()
}

func (s *Screen) list() {
	work.Read(s.env.Queue.Single(&s.listing, s.list), s.services.Runs.List, s.setRuns)
}

func (s *Screen) setRuns(runs []model.RunSummary, err error) {
	known, selected, first := s.runs, s.selected().RunRef, !s.listed
	s.runs, s.problem, s.listed = runs, err, true
	s.relist(selected)
	if first {
		s.start()
		s.pin()
	} else {
		s.announce(known)
	}
	if s.open == nil || s.open.judged && !s.open.run.Partial {
		s.outline()
	}
}

func (s *Screen) selected() model.RunSummary {
	if len(s.entries) == 0 {
		return model.RunSummary{}
	}
	return s.runs[s.entries[s.cursor.At()].Index]
}

// start puts the cursor on the newest run if none is open, and tells of an interrupted one that is not the open one.
func (s *Screen) start() {
	if s.open == nil {
		s.cursor.Reset(len(s.entries), len(s.entries)-1)
		return
	}
	s.relist(s.open.run.RunRef)
	for _, r := range s.runs {
		if r.State == model.RunInterrupted && r.RunRef != s.open.run.RunRef {
			s.env.Warn(fmt.Sprintf("A write of run %s was interrupted. Open that run and roll it back first.", r.ID))
		}
	}
}

func (s *Screen) announce(known []model.RunSummary) {
	old := make(map[model.RunRef]bool, len(known))
	for _, r := range known {
		old[r.RunRef] = true
	}
	arrived := slices.DeleteFunc(slices.Clone(s.runs), func(r model.RunSummary) bool {
		return old[r.RunRef] || s.open != nil && s.open.run.RunRef == r.RunRef
	})
	switch {
	case len(arrived) == 0:
	case len(arrived) == 1 && arrived[0].Kind.IsMade():
		s.env.Announce(arrived[0].Name() + " wait in Review.")
	case len(arrived) == 1:
		s.env.Announce("New in Review: " + arrived[0].Name() + ".")
	default:
		s.env.Announce(draw.Count(len(arrived), "new run") + " in Review.")
	}
}

// Keys returns the keys that work now.
func (s *Screen) Keys() keys.Table {
	if s.open != nil {
		return withNextStep(s.open, s.open.keys())
	}
	return s.listKeys()
}

// Draw draws the screen.
func (s *Screen) Draw(width, height int) screen.Frame {
	if s.open != nil {
		return s.open.draw(width, height)
	}
	return s.drawRuns(width, height)
}

// Package historyscreen is the History screen: who decided, applied and undid what, when and why.
package historyscreen

import (
	"cmp"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/ui/internal/browser"
	"github.com/refine-tui/refine-tui/ui/internal/confirm"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Services are those that the screen uses.
type Services struct {
	History *review.History
	Writer  *review.Writer
}

// Screen lists events, newest first, above the selected one's change.
type Screen struct {
	env         screen.Env
	services    Services
	loading     work.Single
	placeholder []pager.Line

	all      []model.Event
	onlyRun  model.RunRef
	onlyPath string
	events   *browser.Browser[model.Event]
}

// New returns the screen.
func New(env screen.Env, services Services) *Screen {
	return &Screen{env: env, services: services, events: browser.New(env, entries{env, services.History})}
}

// Refresh reads the history again.
func (s *Screen) Refresh() {
	work.Read(s.env.Queue.Single(&s.loading, s.Refresh), s.services.History.List, s.set)
}

func (s *Screen) set(events []model.Event, err error) {
	slices.Reverse(events)
	s.all = events
	s.placeholder = pager.Placeholder(s.env.Theme, err, "Nothing has been decided yet.",
		"Every decision, apply and rollback in this root will be listed here, with its change.")
	if err != nil && len(events) > 0 {
		s.env.Fail(err)
	}
	s.only(s.onlyRun, s.onlyPath)
}

func (s *Screen) only(run model.RunRef, path string) {
	s.onlyRun, s.onlyPath = run, path
	s.events.Set(slices.DeleteFunc(slices.Clone(s.all), func(e model.Event) bool {
		return run != model.RunRef{} && review.ProposedIn(e.RunRef) != review.ProposedIn(run) || path != "" && e.Path != path
	}))
}

// Keys returns the keys that work now.
func (s *Screen) Keys() keys.Table {
	e, empty := s.events.Selected(), keys.When(s.events.Len() == 0, "the history is empty")
	notHere := cmp.Or(empty, keys.When(e.Worktree != "", "this was in another work tree; start refine-tui in "+e.Worktree))
	rollBack := func() {
		intent := review.Intent{Action: model.ActionRollback, Run: e.RunRef, Proposal: review.WholeRun}
		confirm.Write(s.env, s.services.Writer, intent)
	}
	return s.events.Keys(
		keys.New(keys.Ordinary, "esc", "list every event", func() { s.only(model.RunRef{}, "") }).
			Hinted(keys.When(s.events.Len() < len(s.all), "all")),
		keys.New(keys.Ordinary, "f", "list only this file's events", func() { s.only(model.RunRef{}, e.Path) }).
			Hinted("this file").Unless(empty),
		keys.New(keys.Ordinary, "r", "list only this run's events", func() { s.only(e.RunRef, "") }).
			Hinted("this run").Unless(empty),
		keys.New(keys.Ordinary, "o", "open the run in Review", func() { s.env.ShowRun(review.ProposedIn(e.RunRef)) }).
			Hinted("open run").Unless(notHere),
		keys.New(keys.Deciding, "R", "preview a rollback of the run; Y then does it", rollBack).
			Hinted("roll back").Unless(notHere),
	)
}

// Draw draws the screen.
func (s *Screen) Draw(width, height int) screen.Frame {
	t := s.env.Theme
	title := draw.Title(t, "History", draw.Count(s.events.Len(), "event"))
	switch {
	case s.onlyPath != "":
		title = append(title, draw.In(t.Accent, " of "+s.onlyPath))
	case s.onlyRun.ID != "":
		title = append(title, draw.In(t.Accent, " of run "+s.onlyRun.ID))
	}
	return screen.Frame{Rows: s.events.Draw(draw.Box{Width: width, Height: height, Title: title}, s.placeholder)}
}

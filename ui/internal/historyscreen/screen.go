// Package historyscreen is the History screen: who decided, applied and undid what, when and why.
package historyscreen

import (
	"cmp"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/lessons"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/ui/internal/browser"
	"github.com/refine-tui/refine-tui/ui/internal/confirm"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/effectview"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Services are those that the screen uses.
type Services struct {
	History *review.History
	Writer  *review.Writer
	Lessons *lessons.Service
}

// Screen lists events, newest first, above the selected one's change.
type Screen struct {
	env                screen.Env
	services           Services
	loading, measuring work.Single
	placeholder        []pager.Line

	all      []model.Event
	fixed    []model.Lesson
	onlyRun  model.RunRef
	onlyPath string
	events   *browser.Browser[entry]
}

// New returns the screen.
func New(env screen.Env, services Services) *Screen {
	return &Screen{env: env, services: services, events: browser.New(env, entries{env, services.History})}
}

// Refresh reads the history again.
func (s *Screen) Refresh() {
	work.Read(s.env.Queue.Single(&s.loading, s.Refresh), s.services.History.List, s.set)
	s.measure()
}

// measure finds what came of each fix. That reads the logs, so the list does not wait for it.
func (s *Screen) measure() {
	work.Background(s.env.Queue.Single(&s.measuring, s.measure), func() ([]model.Lesson, error) {
		return s.services.Lessons.List(s.env.Context, nil, nil)
	}, func(all []model.Lesson, _ error) { // Lessons says what could not be read
		s.fixed = effectview.Fixed(all)
		s.only(s.onlyRun, s.onlyPath)
	})
}

func (s *Screen) set(events []model.Event, err error) {
	slices.Reverse(events)
	s.all = withoutPreludes(events)
	s.placeholder = pager.Placeholder(s.env.Theme, err, "Nothing has been decided yet.",
		"Whatever you accept, keep, write or roll back in this project is listed here, with its change, and can be undone from here.")
	if err != nil && len(events) > 0 {
		s.env.Fail(err)
	}
	s.only(s.onlyRun, s.onlyPath)
}

// withoutPreludes drops, from events that are newest first, a step that only led up to a later event.
func withoutPreludes(events []model.Event) []model.Event {
	type step struct {
		run      model.RunRef
		proposal int
		path     string
		choice   model.Choice
	}
	preludes := map[model.Action]model.Choice{
		model.ActionOwnEdit: model.Seen, model.ActionKeep: model.Accepted, model.ActionPutBack: model.Rejected,
	}
	ledOn := map[step]bool{}
	return slices.DeleteFunc(events, func(e model.Event) bool {
		as := func(choice model.Choice) step { return step{review.ProposedIn(e.RunRef), e.Proposal, e.Path, choice} }
		ledOn[as(preludes[e.Action])] = true
		return ledOn[as(model.Choice(e.Action))]
	})
}

func (s *Screen) only(run model.RunRef, path string) {
	s.onlyRun, s.onlyPath = run, path
	var listed []entry
	for _, e := range s.all {
		isOtherRun := run != model.RunRef{} && review.ProposedIn(e.RunRef) != review.ProposedIn(run)
		if !isOtherRun && (path == "" || e.Path == path) {
			fixed := slices.DeleteFunc(slices.Clone(s.fixed), func(l model.Lesson) bool { return !l.Effect.IsOf(e) })
			listed = append(listed, entry{e, fixed})
		}
	}
	s.events.Set(listed)
}

// isInEffect reports whether an event is a write, and the last thing that was done to its proposal is no undoing.
func (s *Screen) isInEffect(e model.Event) bool {
	isDone := func(e model.Event) bool {
		return e.Action.Writes() && e.Action != model.ActionRollback || e.Action == model.ActionKeep
	}
	last := slices.IndexFunc(s.all, func(later model.Event) bool { return later.RunRef == e.RunRef && later.Proposal == e.Proposal })
	return isDone(e) && isDone(s.all[last])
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
			Hinted(keys.When(s.events.Len() < len(s.all), "show all")),
		keys.New(keys.Deciding, "R", "preview a rollback of the run; Y then does it", rollBack).
			Hinted(keys.When(s.isInEffect(e.Event), "roll back")).Unless(notHere),
		keys.New(keys.Ordinary, "o", "open the run in Review", func() { s.env.ShowRun(review.ProposedIn(e.RunRef)) }).
			Hinted("open in Review").Unless(notHere),
		keys.New(keys.Ordinary, "f", "list only this file's events", func() { s.only(model.RunRef{}, e.Path) }).
			Hinted("only this file").Unless(empty),
		keys.New(keys.Ordinary, "r", "list only this run's events", func() { s.only(e.RunRef, "") }).
			Hinted("only this run").Unless(empty),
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
		title = append(title, draw.In(t.Accent, " of run "+review.ProposedIn(s.onlyRun).ID))
	}
	return screen.Frame{Rows: s.events.Draw(draw.Box{Width: width, Height: height, Title: title}, s.placeholder)}
}

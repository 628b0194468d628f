package reviewscreen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/ui/internal/confirm"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/filter"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// The states that only the list tells apart.
const (
	stale     model.RunState = "stale"    // nothing applies any more
	ownEdited model.RunState = "own edit" // it is closed, and an own edit of it stands
)

func (s *Screen) stateOf(r model.RunSummary) model.RunState {
	if r.State.NeedsPerson() && !r.Kind.IsMade() && s.outlines[r.RunRef].Stale {
		return stale
	}
	if r.OwnEdited {
		return ownEdited
	}
	return r.Standing()
}

// relist lists the runs anew, with the cursor on a run if that is listed.
func (s *Screen) relist(selected model.RunRef) {
	s.entries = s.filter.Apply(len(s.runs), func(i int) filter.Facts {
		r := s.runs[i]
		o := s.outlines[r.RunRef]
		name := r.ID + " " + r.Name() + " " + o.Summary
		return filter.Facts{Name: name, State: string(s.stateOf(r)), Targets: o.Targets, At: r.CreatedAt}
	}, -1)
	at := slices.IndexFunc(s.entries, func(e filter.Entry) bool { return s.runs[e.Index].RunRef == selected })
	if at < 0 {
		at = s.cursor.At()
	}
	s.cursor.Reset(len(s.entries), at)
}

// outline works out what each run would change, and whether it still applies.
func (s *Screen) outline() {
	runs := s.runs
	work.Background(s.env.Queue.Single(&s.outlining, s.outline), func() (map[model.RunRef]model.Outline, error) {
		return s.outliner.Outlines(runs), nil
	}, func(outlines map[model.RunRef]model.Outline, _ error) {
		s.outlines = outlines
		s.relist(s.selected().RunRef)
		if s.open != nil {
			s.open.findRivals()
		}
	})
}

// following returns the run after the open one that needs a person, in the list's order and under its filter.
func (s *Screen) following() (model.RunRef, bool) {
	at := slices.IndexFunc(s.entries, func(e filter.Entry) bool { return s.runs[e.Index].RunRef == s.open.run.RunRef })
	if at < 0 {
		at = s.cursor.At() - 1 // the filter has dropped it, and the cursor is on what followed
	}
	for n := range s.entries {
		if r := s.runs[s.entries[(at+1+n)%len(s.entries)].Index]; r.State.NeedsPerson() && r.RunRef != s.open.run.RunRef {
			return r.RunRef, true
		}
	}
	return model.RunRef{}, false
}

func (s *Screen) listKeys() keys.Table {
	r, none := s.selected(), keys.When(len(s.entries) == 0, "no run is listed")
	setFilter := func(query string) {
		if err := s.filter.Set(query); err != nil {
			s.env.Fail(err)
			return
		}
		s.cursor.Reset(0, 0)
		s.relist(r.RunRef)
	}
	regroup := func() {
		s.filter.Regroup(filter.ByTarget, filter.ByState, filter.ByAge)
		s.relist(r.RunRef)
	}
	anyStale := slices.ContainsFunc(s.entries, func(e filter.Entry) bool { return s.stateOf(s.runs[e.Index]) == stale })
	return append(keys.Table{
		keys.New(keys.Ordinary, "enter l right", "open the run", func() { s.Show(r.RunRef) }).Hinted("open").Unless(none),
		keys.New(keys.Prompting, "/", "filter by words, target:, state:, older: and newer:; - negates", func() {
			s.env.Ask("Filter: ", s.filter.Query, setFilter)
		}).Hinted(keys.When(len(s.runs) > 1, "filter")),
		keys.New(keys.Ordinary, "v", "group by target, state or age", regroup).Hinted(keys.When(len(s.runs) > 1, "group")),
		dismissKey(s.env, s.services.Decisions, r).Hinted(keys.When(r.State.NeedsPerson() && r.Kind != model.OnBranch, "dismiss")).Unless(none),
		keys.New(keys.Deciding, "X", "dismiss every listed run in which nothing applies any more", s.dismissStale).
			Hinted(keys.When(anyStale, "dismiss stale")).Unless(keys.When(!anyStale, "no listed run is stale")),
		keys.New(keys.Ordinary, "esc", "drop the filter", func() { setFilter("") }).
			Hinted(keys.When(s.filter.Query != "", "show all")),
	}, keys.Scroll(&s.cursor)...)
}

func dismissKey(env screen.Env, decisions *review.Decisions, r model.RunSummary) keys.Binding {
	save := func(outcome string, write func() error) {
		work.Write(env.Queue, func() (string, error) { return outcome, write() }, func(outcome string, err error) {
			env.Changed()
			if err != nil {
				env.Fail(err)
			} else {
				env.Say(outcome)
			}
		})
	}
	return keys.New(keys.Deciding, "D", "dismiss the whole run with one reason, or reopen it", func() {
		if r.State == model.RunDismissed {
			save("Reopened.", func() error { return decisions.Reopen(r.RunRef) })
			return
		}
		env.Ask("Dismiss the whole run. Reason: ", "", func(reason string) {
			save("Dismissed. D reopens it.", func() error {
				_, err := decisions.Dismiss([]model.RunRef{r.RunRef}, reason, false)
				return err
			})
		})
	}).Unless(keys.When(r.Kind == model.OnBranch, "the review of a branch ends when you quit"))
}

func (s *Screen) dismissStale() {
	t := s.env.Theme
	var refs []model.RunRef
	var lines []pager.Line
	for _, e := range s.entries {
		if r := s.runs[e.Index]; s.stateOf(r) == stale {
			refs = append(refs, r.RunRef)
			lines = append(lines, pager.Styled(draw.Plain(r.ID+"  "), draw.In(t.Muted, targetsOf(s.outlines[r.RunRef]))))
		}
	}
	title := "Dismiss " + draw.Count(len(refs), "stale run")
	s.env.Ask(title+". Reason: ", "nothing in it applies any more", func(reason string) {
		confirm.Ask(s.env, func() (confirm.Question, error) {
			return confirm.Question{
				Title: title, Verb: "dismiss them", Outcome: "Dismissed. D reopens a run.",
				Lines: slices.Concat(pager.Field(t, "Reason  ", reason), []pager.Line{{}}, lines),
				Do: func() error {
					n, err := s.services.Decisions.Dismiss(refs, reason, true)
					if err == nil && n < len(refs) {
						err = fmt.Errorf("only %d of the %d runs were dismissed; the others are no longer stale", n, len(refs))
					}
					return err
				},
			}, nil
		})
	})
}

func targetsOf(o model.Outline) string {
	const named = 3
	var names []string
	for _, target := range o.Targets[:min(len(o.Targets), named)] {
		names = append(names, shortName(target))
	}
	text := strings.Join(names, ", ")
	if more := len(o.Targets) - named; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

package reviewscreen

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
)

// page is a proposal as it was when it was laid out. A decision is about the page, whatever the disk says by then.
type page struct {
	item   model.Item
	kind   model.RunKind
	look   look
	rivals rivalry
	// revising is set once the reviewer has begun a revision, whose arrival is then no surprise.
	revising bool
	// rejudging is set once the reviewer has asked for something that can change the verdict, which is none either.
	rejudging bool
	// layout is empty until the work is done.
	layout
	stale     bool
	seenAsked bool
	// opened counts the cited turns that have been opened in Logs.
	opened int
}

type layout struct {
	shown review.Shown
	text  *pager.Pager
	// objections counts the lines down to the last objection, which step a refused proposal.
	objections int
	// mustShow counts those down to the change's end, if the change can be written or kept. Otherwise it is objections.
	mustShow int
	// flagged reports whether the change has a line to jump to.
	flagged bool
}

// shows reports whether the page says all that there is to say of item. Decisions and outcomes are not on the page.
func (p *page) shows(item model.Item) bool {
	item.Mark, item.Outcome, item.Closed = p.item.Mark, p.item.Outcome, p.item.Closed
	item.Author = p.item.Author // it is found later, and changes nothing that a decision is about
	return reflect.DeepEqual(item, p.item)
}

// givesWayTo reports whether the page may be replaced by item's without a word to the reader.
func (p *page) givesWayTo(item model.Item, wasPartial bool) bool {
	// Nobody is reading a page that only says that its proposal is on its way.
	empty := p.text == nil || p.item.Arriving || p.item.Pending
	revised := p.revising && p.item.Revision != item.Revision
	// A proposal that was judged alone knew nothing of the others, so what they add is no news from the disk.
	sameChange := item.Subject.Proposal == p.item.Subject.Proposal && item.Change == p.item.Change
	// Who made a change is looked up after the change is found.
	item.Author = p.item.Author
	attributed := p.shows(item) && item.Author != p.item.Author
	return empty || revised || attributed || p.shows(item) || sameChange && (wasPartial || p.rejudging)
}

func (p *page) allShown() bool { return p.text.Unshown(0, p.mustShow) == 0 }

func (p *page) objectionsShown() bool { return p.text.Unshown(0, p.objections) == 0 }

// refused reports whether the gate has the last word. Of a change that has been made, the reviewer has.
func (p *page) refused() bool {
	return p != nil && !p.kind.IsMade() && !p.item.Pending && !p.item.Verdict.Passed
}

// ahead counts the rows that must be shown before the page is decided on, and points to them.
func (p *page) ahead() (rows int, arrow string) {
	switch {
	case p == nil || p.text == nil:
		return 0, ""
	case p.refused():
		return p.text.Ahead(p.objections)
	}
	return p.text.Ahead(p.mustShow)
}

// unacceptable says why the page cannot be accepted, as far as can be told when its frame is drawn.
func (p *page) unacceptable() string {
	if p.refused() && p.item.Verdict.IsOnlyReserved() {
		return "agents may not change this file, so it can be written only as your own edit"
	}
	if p.refused() {
		return "the gate refused this proposal, and there is no override"
	}
	if rows, arrow := p.ahead(); rows > 0 {
		key := map[string]string{"↓": "Space", "↑": "b"}[arrow]
		return fmt.Sprintf("read the whole change first: %s not yet shown %s. %s reads on",
			draw.Count(rows, "row"), arrow, key)
	}
	return ""
}

func (p *page) title(t *themes.Theme, outcome model.Outcome, width int) draw.Spans {
	s := p.shown
	var facts draw.Spans
	switch {
	case s.Change.Before == s.Change.After:
	case !p.kind.IsMade() || hasLines(s):
		facts = append(facts, draw.In(t.Muted, " · "+s.Diff.Stat()))
	case s.Diff.Created:
		facts = append(facts, draw.In(t.Muted, " · new"))
	case s.Diff.Deleted:
		facts = append(facts, draw.In(t.Muted, " · deleted"))
	}
	switch {
	case s.Arriving || p.item.Pending || outcome == model.OwnEdited:
	case p.kind.IsMade() && s.Verdict.Has(model.Power):
		facts = append(facts, draw.In(t.Muted, " · "), draw.In(t.Bad.With(t.Strong), model.Power.Label()))
	case p.kind.IsMade() && s.Verdict.Has(model.Flaw):
		facts = append(facts, draw.In(t.Muted, " · "), draw.In(t.Bad.With(t.Strong), model.Flaw.Label()))
	case p.kind.IsMade():
	case s.Verdict.Passed:
		facts = append(facts, draw.In(t.Muted, " · "), draw.In(t.Good, "passed the gate"))
	case s.Verdict.IsOnlyReserved():
		facts = append(facts, draw.In(t.Muted, " · "), draw.In(t.Accent, "yours to make"))
	default:
		facts = append(facts, draw.In(t.Muted, " · "), draw.In(t.Bad.With(t.Strong), "refused by the gate"))
	}
	name := cmp.Or(s.Diff.Path, s.Proposal.TargetPath, p.item.File)
	if draw.Width(name) > width-facts.Width() {
		name = shortName(name)
	}
	const leastName = 12
	if width-facts.Width() < leastName && len(facts) > 2 {
		facts = facts[1:]
	}
	return append(draw.Spans{draw.In(t.Strong, name)}.Cut(max(width-facts.Width(), leastName)), facts...)
}

// status is given the proposal as it is now, with any decision that came after the page.
func (p *page) status(t *themes.Theme, run model.Run, item model.Item) draw.Spans {
	rows, arrow := p.text.Ahead(p.mustShow)
	choice := item.Choice()
	if choice == model.Seen && item.Verdict.IsOnlyReserved() && item.Outcome == "" {
		choice = "" // an own edit is still open, and needs every row
	}
	switch {
	case p.stale || item.Arriving || item.Pending:
		return nil
	case choice == model.Rejected && item.Mark.Reason != "":
		return draw.Spans{standingOf(t, run, item), draw.Plain(": " + item.Mark.Reason)}
	case choice != "" || run.Frozen() != "":
		return draw.Spans{standingOf(t, run, item)}
	case rows > 0:
		return draw.Spans{draw.In(t.Warning, fmt.Sprintf("%s not yet shown %s", draw.Count(rows, "row"), arrow))}
	}
	return draw.Spans{draw.In(t.Good, "all shown")}
}

// citedTurns returns the turn that made the change, or else where the page's citations point into logs.
func (p *page) citedTurns(sources []model.Source) []model.TurnRef {
	if p == nil {
		return nil
	}
	if turn := p.item.Author.Turn; turn.File != "" {
		return []model.TurnRef{turn}
	}
	var turns []model.TurnRef
	for _, e := range p.item.Excerpts {
		at := slices.IndexFunc(sources, func(s model.Source) bool { return s.Label == e.Citation.Source })
		line := slices.IndexFunc(e.Lines, func(l model.SourceLine) bool { return l.FromLog })
		if at >= 0 && line >= 0 {
			turns = append(turns, model.TurnRef{File: sources[at].Path, Line: e.Lines[line].Number})
		}
	}
	return turns
}

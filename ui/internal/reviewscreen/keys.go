package reviewscreen

import (
	"context"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/ui/internal/confirm"
	"github.com/refine-tui/refine-tui/ui/internal/filter"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/refining"
)

func (v *runView) keys() keys.Table {
	var proposing keys.Table
	if !v.run.Kind.IsMade() {
		reviser := reviser{v.env, v.services.Decisions, v.run, v.page}
		proposing = reviser.keys(v.proposals.selected(), v.undecidable())
	}
	return slices.Concat(
		v.decidingKeys(), proposing, v.writingKeys(), v.modelKeys(), v.paneKeys(), v.lookKeys(), v.scrollingKeys(),
	)
}

func (v *runView) decidingKeys() keys.Table {
	w, noun := v.wording(), v.run.Kind.Noun()
	undecidable, none := v.undecidable(), keys.When(len(v.run.Items) == 0, "this run has no "+noun+"s")
	l, stale := &v.proposals, v.page != nil && v.page.stale
	// A choice is not offered again, nor where the gate has made it already.
	hint := func(choice model.Choice, word string) string {
		item := l.selected()
		return keys.When(item.Choice() != choice && (!v.page.refused() || choice == model.Rejected && mayEdit(v, item)), word)
	}
	reject := w.reject
	if isPlugins(l.selected()) {
		reject = "unwanted"
	}
	next, waits := v.nextRun()
	return keys.Table{
		keys.New(keys.Ordinary, "r", "show the "+noun+" as it is now", v.turnToSelected).
			Hinted("reload").Unless(keys.When(!stale, "nothing has changed")),
		keys.New(keys.Deciding, "y", w.acceptHelp, v.choose(model.Accepted)).
			Hinted(hint(model.Accepted, w.accept)).Unless(undecidable, v.page.unacceptable()),
		keys.New(keys.Deciding, "x", w.rejectHelp, v.choose(model.Rejected)).
			Hinted(hint(model.Rejected, reject)).Unless(undecidable),
		keys.New(keys.Deciding, "s", w.laterHelp, v.choose(model.Later)).
			Hinted(keys.When(v.run.Kind != model.OnBranch, hint(model.Later, "later"))).
			Unless(undecidable, keys.When(v.run.AllOrNone, "a record is applied all or none, and waits in its queue as it is")),
		keys.New(keys.Moving, "J", "next "+noun, func() { v.step(1) }).
			Hinted(keys.When(l.cursor.At()+1 < len(l.entries), "next")).Unless(none),
		keys.New(keys.Moving, "K", "previous "+noun, func() { v.step(-1) }).Unless(none),
		keys.New(keys.Ordinary, ".", "next unread "+noun, v.stepToUnread).
			Unless(none, keys.When(v.unstepped == 0, "none is unread")),
		keys.New(keys.Ordinary, ">", "next run that is waiting", func() { v.show(next) }).
			Unless(keys.When(!waits, "no other run is waiting")),
		dismissKey(v.env, v.services.Decisions, v.run.RunSummary),
	}
}

func (v *runView) writingKeys() keys.Table {
	ask := func(action model.Action, proposal int) func() {
		intent := review.Intent{Action: action, Run: v.run.RunRef, Proposal: proposal}
		return func() { confirm.Write(v.env, v.services.Writer, intent) }
	}
	finish := ask(model.ActionApply, review.WholeRun)
	if v.run.Kind == model.OnBranch {
		finish = func() { confirm.Report(v.env, v.services.Branches, v.run.RunRef) }
	}
	// The judging or a decision that is under way may unlock it. The pipeline checks again in any case.
	locked := keys.When(v.lock != "" && v.judged && !v.env.Queue.Writing(), v.wording().confirm+" is locked: "+v.lock)
	state, item := v.run.State, v.proposals.selected()
	written := state == model.RunApplied || state == model.RunInterrupted || state == model.RunUnreadable || v.run.HasOwnEdit()
	commit := func() { confirm.Commit(v.env, v.services.Writer, v.run.RunRef) }
	inTree, noOwnEdit := item.Outcome == model.Applied || item.Outcome == model.OwnEdited, v.run.NoOwnEdit(item)
	return keys.Table{
		keys.New(keys.Deciding, "A", v.wording().confirmHelp, finish).Unless(locked),
		keys.New(keys.Deciding, "O", "make an edit that agents may not make; Y then writes it", ask(model.ActionOwnEdit, item.Index)).
			Unless(noOwnEdit),
		keys.New(keys.Deciding, "C", "show a git commit of the applied files; Y then makes it", commit).
			Hinted(keys.When(v.uncommitted, "commit")).Unless(keys.When(!isWritten(v.run), "nothing of this run is applied")),
		keys.New(keys.Deciding, "R", "preview a rollback of the run; Y then does it", ask(model.ActionRollback, review.WholeRun)).
			Hinted(keys.When(state != model.RunUnreadable, v.wording().undo)).Unless(keys.When(!written, "this run is not applied")),
		keys.New(keys.Deciding, "u", "preview a rollback of this proposal alone", ask(model.ActionRollback, item.Index)).
			Hinted(keys.When(len(v.run.Items) > 1 && !v.run.AllOrNone, v.wording().undo+" this one")).
			Unless(keys.When(!inTree, "this proposal is not applied")),
		keys.New(keys.Deciding, "U", "preview undoing the last rollback", ask(model.ActionRestore, review.WholeRun)).
			Hinted(keys.When(v.run.Kind != model.OnDisk, "undo rollback")).
			Unless(keys.When(!v.run.CanRestore, "there is no rollback to undo")),
	}
}

func (v *runView) modelKeys() keys.Table {
	env, refiner, run := v.env, v.services.Refiner, v.run
	if run.Kind.IsMade() {
		return nil
	}
	ref, frozen := run.RunRef, run.Frozen()
	propose := func() { refining.Refine(env, refiner, refine.Request{Run: ref}) }
	verify := func() {
		v.expectVerdict()
		refining.Start(env, "Verifying", func(ctx context.Context, progress func(model.Progress)) (model.RunRef, error) {
			return ref, refiner.Verify(ctx, ref, progress)
		})
	}
	empty := run.State == model.RunEmpty
	return keys.Table{
		keys.New(keys.Deciding, "m", "ask the model for proposals", propose).
			Hinted(keys.When(empty, "ask the model")).Unless(frozen, keys.When(!empty, "this run has proposals")),
		keys.New(keys.Deciding, "V", "ask the model to try to refute the proposals that passed", verify).
			Unless(frozen, keys.When(empty, "this run has no proposals")),
	}
}

func (v *runView) paneKeys() keys.Table {
	count, logHelp, noLog := panes, "open the cited turn in Logs; again for the next", "this proposal cites no log"
	if v.run.Kind.IsMade() {
		count, logHelp, noLog = evidencePane, "open in Logs the turn that made the change", "no turn is known to have made it"
	}
	turn := func(by pane) func() { return func() { v.focus, v.zoomed = (v.focus+by)%count, false } }
	source := v.evidence.open
	back := keys.New(keys.Ordinary, "esc", "up to the list of runs", v.leave).Hinted("all runs")
	if source != nil {
		back = keys.New(keys.Ordinary, "esc", "back to the proposal", func() {
			v.evidence.open, v.focus, v.zoomed = nil, evidencePane, false
		}).Hinted("back")
	}
	closed := source != nil && source.source.Closed
	cited := v.page.citedTurns(v.run.Manifest.Present)
	table := keys.Table{
		keys.New(keys.Moving, "tab l right", "next pane", turn(1)).Hinted("next pane"),
		keys.New(keys.Moving, "shift+tab h left", "previous pane", turn(count-1)),
		keys.New(keys.Ordinary, "z", "read at full width, and back", func() { v.focus, v.zoomed = readingPane, !v.zoomed }),
		back,
		keys.New(keys.Ordinary, "o", logHelp, func() {
			v.env.ShowLog(cited[v.page.opened%len(cited)])
			v.page.opened++
		}).Unless(keys.When(len(cited) == 0, noLog)),
		keys.New(keys.Deciding, "Y", "on a source outside the project: read it, and let it count as evidence", func() {
			v.expectVerdict()
			source.allow(v.refresh)
		}).Unless(keys.When(!closed, "there is nothing to confirm")),
	}
	if source != nil {
		table.Lead("esc", "back").Lead("Y", "read it")
	}
	switch v.focus {
	case proposalsPane:
		return slices.Insert(table, 0, keys.New(keys.Ordinary, "enter", "read the "+v.run.Kind.Noun(), func() {
			v.focus, v.evidence.open = readingPane, nil
		}).Hinted("read").Unless(keys.When(v.page == nil, "there is nothing to read")))
	case evidencePane:
		return slices.Insert(table, 0, keys.New(keys.Ordinary, "enter", "open the source", func() {
			v.evidence.openSelected()
			v.focus = readingPane
		}).Unless(keys.When(len(v.evidence.sources) == 0, "this run lists no evidence"))).Lead("enter", "open")
	default:
		return table
	}
}

// scrollingKeys move in the pane that has the focus.
func (v *runView) scrollingKeys() keys.Table {
	switch {
	case v.focus == proposalsPane:
		regroup := func() {
			v.proposals.filter.Regroup(filter.ByTarget, filter.ByState)
			v.relist()
		}
		return append(keys.Scroll(&v.proposals.cursor),
			keys.New(keys.Prompting, "/", "in the list of proposals: filter by words, target: and state:", func() {
				v.env.Ask("Filter: ", v.proposals.filter.Query, v.setFilter)
			}).Hinted("filter"),
			keys.New(keys.Ordinary, "v", "in the list of proposals: group by target or state", regroup).Hinted("group"))
	case v.focus == evidencePane:
		return keys.Scroll(&v.evidence.cursor)
	case v.evidence.open != nil:
		return append(keys.Scroll(v.evidence.open), v.evidence.open.text.Keys(v.env)...)
	case v.page != nil && v.page.text != nil:
		return append(keys.Scroll(v.page.text), v.page.text.Keys(v.env)...)
	}
	return nil
}

package reviewscreen

import (
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// undecidable says why the page takes no decision of any kind, or "" if it does.
func (v *runView) undecidable() string {
	noun := v.run.Kind.Noun()
	switch frozen := v.run.Frozen(); {
	case frozen != "":
		return frozen
	case v.run.Partial:
		return stillJudging
	case v.page == nil:
		return "there is no " + noun + " to decide on"
	case v.page.stale:
		return "this " + noun + " is no longer what you see; r shows it as it is now"
	case v.page.item.Arriving:
		return "this proposal is still being written"
	case v.evidence.open != nil:
		return "a source covers the proposal; Esc goes back to it"
	}
	return ""
}

// choose returns what a deciding key does. Whether rows were painted is known only now, when the key is in.
func (v *runView) choose(choice model.Choice) func() {
	return func() {
		p, prompt := v.page, v.wording().askReason
		switch {
		case p.text == nil || !p.text.AnyShown() || choice == model.Accepted && !p.allShown():
			v.env.Warn("That key came before the " + p.kind.Noun() + " was on screen. Nothing was decided.")
		case p.refused() && !p.objectionsShown():
			v.env.Warn("Not every objection has been on screen yet; Space pages to them.")
		case choice == model.Rejected && prompt != "":
			v.env.Ask(prompt, "", func(reason string) { v.record(p, choice, reason) })
		default:
			v.record(p, choice, "")
		}
	}
}

// noteSeen steps through a refused proposal once its objections have been on screen.
func (v *runView) noteSeen(p *page) {
	if p == v.page && v.awaitsSeen() && p.objectionsShown() {
		p.seenAsked = true
		v.record(p, model.Seen, "")
	}
}

func (v *runView) awaitsSeen() bool {
	return v.undecidable() == "" && v.page.refused() && !v.page.seenAsked &&
		v.proposals.selected().Choice() == ""
}

// record saves a decision, and shows it only then.
func (v *runView) record(p *page, choice model.Choice, reason string) {
	run, shown := v.run, p.shown
	work.Write(v.env.Queue,
		func() (model.Mark, error) { return v.services.Decisions.Decide(run, shown, choice, reason) },
		func(mark model.Mark, err error) {
			if err != nil {
				v.env.Fail(err)
				return
			}
			v.outdatedReport = v.services.Branches.Given()
			v.setRun(review.WithMark(v.run, shown.File, mark))
		})
}

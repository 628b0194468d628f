package reviewscreen

import (
	"cmp"
	"fmt"
	"path"
	"strconv"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/ui/internal/confirm"
	"github.com/refine-tui/refine-tui/ui/internal/editor"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// reviser makes the reviewer's own revisions of the proposal on a page.
type reviser struct {
	env       screen.Env
	decisions *review.Decisions
	run       model.Run
	page      *page
}

// keys is told why the page takes no decision, if it takes none. The page may then be nil.
func (r reviser) keys(item model.Item, undecidable string) keys.Table {
	hunks := 0
	if r.page != nil {
		hunks = len(r.page.shown.Diff.Hunks)
	}
	return keys.Table{
		keys.New(keys.Deciding, "e", "edit the result in $VISUAL or $EDITOR, as a new revision", r.edit).
			Hinted(keys.When(item.Outcome != model.OwnEdited, "edit")).
			Unless(undecidable, keys.When(item.Change.Path == "", "this proposal has no target")),
		keys.New(keys.Deciding, "d", "leave one hunk out, as a new revision", r.leaveOut).
			Unless(undecidable, keys.When(hunks < 2, "the change has no second hunk; x rejects it")),
		keys.New(keys.Deciding, "E", "go back to the revision before; Y then does it", r.unrevise).
			Unless(undecidable, keys.When(item.Revision.Number == 0, "this is the original")),
	}
}

func (r reviser) edit() {
	run, item := r.run, r.page.item
	r.page.revising = true
	text := cmp.Or(item.Change.After, item.Change.Before).Text // of a deletion, there is only the old text to edit
	editor.Edit(r.env, editor.Job[struct{}]{
		Name: path.Base(item.Change.Path), Load: func() (string, error) { return text, nil },
		Save: func(_, after string) (struct{}, error) {
			return struct{}{}, r.decisions.Revise(run, item, after)
		},
		Saved: func(none struct{}) { r.revised(none, nil) },
	})
}

func (r reviser) leaveOut() {
	run, item, hunks := r.run, r.page.item, r.page.shown.Diff.Hunks
	r.page.revising = true
	r.env.Ask(fmt.Sprintf("Leave out which hunk, 1 to %d? ", len(hunks)), "", func(answer string) {
		n, _ := strconv.Atoi(answer)
		if n < 1 || n > len(hunks) {
			r.env.Warn(fmt.Sprintf("There is no hunk “%s”. Nothing was changed.", answer))
			return
		}
		work.Write(r.env.Queue, func() (struct{}, error) {
			return struct{}{}, r.decisions.LeaveOut(run, item, hunks[n-1])
		}, r.revised)
	})
}

func (r reviser) unrevise() {
	run, p := r.run, r.page
	p.revising = true
	confirm.Ask(r.env, func() (confirm.Question, error) {
		return confirm.Question{
			Title: fmt.Sprintf("Drop revision %d", p.item.Revision.Number), Verb: "drop it",
			Outcome: "Went back. That version needs a new decision.",
			Lines: pager.Paragraph(r.env.Theme.Warning,
				"The proposal goes back to what it was before your last edit. Only History keeps that edit."),
			Do: func() error { return r.decisions.Unrevise(run, p.item) },
		}, nil
	})
}

func (r reviser) revised(_ struct{}, err error) {
	if err != nil {
		r.env.Fail(err)
		return
	}
	r.env.Say("Saved. The gate judges it again, and it needs a new decision.")
	r.env.Changed()
}

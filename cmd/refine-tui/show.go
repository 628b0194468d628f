package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

type showCommand struct{ *app }

func (a showCommand) command() *cobra.Command {
	var result bool
	cmd := a.reports(&cobra.Command{
		Use:   "show RUN [N]",
		Short: "Print a run's changes as a patch",
		Long: `Print what a run would change in your files: for proposal N, counted from 0, or for
every proposal that passes the gate. Of the changes on disk, none is left out.

Piped, the output is exact. On a terminal and in JSON, secrets are masked and
hidden characters are made visible. Exits 1 if the gate refuses proposal N.`,
		Example: `  refine-tui show 7c41e9a2
  refine-tui show 7c41e9a2 0 | git apply --stat
  refine-tui show 7c41e9a2 0 --result > /tmp/SKILL.md`,
		Args: asInUse,
		RunE: a.onRun(func(w *pipeline.Workspace, ref model.RunRef, rest []string) error {
			if result && len(rest) == 0 {
				return errors.New("--result prints one file, so it needs a proposal's number, as in: show RUN 0 --result")
			}
			run, err := w.Judge.Inspect(ref)
			if err != nil {
				return err
			}
			if len(rest) == 0 {
				return a.showRun(run)
			}
			return a.showProposal(run, rest[0], result)
		}),
	})
	cmd.Flags().BoolVar(&result, "result", false, "print the file that proposal N would produce")
	cmd.MarkFlagsMutuallyExclusive("result", "json")
	return cmd
}

func (a showCommand) showRun(run model.Run) error {
	if len(run.Items) == 0 {
		a.out.Notef("run %s has no %ss", run.ID, run.Kind.Noun())
	}
	var shown []model.Item
	for _, item := range run.Items {
		if item.Verdict.Passed || run.Kind.IsMade() {
			shown = append(shown, item)
			a.noteRevision(item)
			a.noteObjections(item)
		} else {
			a.out.Notef("proposal %d is left out: the gate refuses it (%s)", item.Index, item.Subject.Objections)
		}
	}
	return a.showChanges(shown...)
}

func (a showCommand) showProposal(run model.Run, number string, result bool) error {
	n, err := strconv.Atoi(number)
	switch {
	case len(run.Items) == 0:
		return fmt.Errorf("run %s has no proposals", run.ID)
	case err != nil || n < 0 || n >= len(run.Items):
		return fmt.Errorf("run %s has no proposal “%s”; give a number from 0 to %d", run.ID, number, len(run.Items)-1)
	}

	item := run.Items[n]
	a.noteRevision(item)
	switch change := item.Change; {
	case !result:
		if err := a.showChanges(item); err != nil {
			return err
		}
	case change.Before == change.After: // there is no result, and an objection says why
	case !change.After.Exists:
		a.out.Notef("proposal %d deletes %s", n, review.Mask(change.Path))
	default:
		a.showText(change.After.Text)
	}

	if item.Verdict.Passed || run.Kind.IsMade() {
		a.noteObjections(item)
		return nil
	}
	for _, objection := range item.Verdict.Objections {
		a.out.Notef("the gate refuses proposal %d: %s", n, describeFinding(objection))
	}
	return errRefused
}

// noteObjections tells of those to a change that has been made, which they do not refuse.
func (a showCommand) noteObjections(item model.Item) {
	for _, objection := range item.Verdict.Objections {
		a.out.Notef("%s: %s", review.Mask(item.Change.Path), describeFinding(objection))
	}
}

func (a showCommand) noteRevision(item model.Item) {
	if r := item.Revision; r.Number > 0 {
		a.out.Notef("proposal %d is shown as %s revised it (revision %d)", item.Index, r.Who, r.Number)
	}
}

// shownChange is an entry of show --json.
type shownChange struct {
	Proposal int        `json:"proposal"`
	Passed   bool       `json:"passed"`
	Diff     model.Diff `json:"diff"`
	Revision int        `json:"revision,omitempty"`
}

func (a showCommand) showChanges(items ...model.Item) error {
	if a.json {
		shown := make([]shownChange, len(items))
		for i, item := range items {
			shown[i] = shownChange{item.Index, item.Verdict.Passed, review.MaskedDiff(item.Change), item.Revision.Number}
		}
		return output.JSON(a.out, shown)
	}
	changes := make([]model.Change, len(items))
	for i, item := range items {
		changes[i] = item.Change
	}
	if isTerminal(os.Stdout) {
		a.showText(review.MaskedPatch(changes...))
	} else {
		a.showText(review.Patch(changes...))
	}
	return nil
}

// showText prints text exactly for a program, and safely for a person.
func (a showCommand) showText(text string) {
	if isTerminal(os.Stdout) {
		text = visible.Text(review.Mask(text))
	}
	a.out.Raw(text)
}

package confirm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
)

// keepingOf is the question for confirming changes on disk, for undoing that, and for doing it again.
func keepingOf(t *themes.Theme, plan review.Plan) Question {
	k, warnings := plan.Keeping, warningsOf(t, plan)
	warn := func(text string) {
		warnings = slices.Concat(warnings, pager.Paragraph(t.Warning, text, draw.In(t.Warning, "! ")), []pager.Line{{}})
	}
	if len(k.Unexplained) > 0 {
		warn("The logs show no agent making the change to " + strings.Join(k.Unexplained, ", ") +
			", so it may be your own. A copy is kept, and R brings it back.")
	}
	for _, obstacle := range k.Obstacles {
		warn(obstacle + ". Until then it goes on waiting.")
	}

	q := Question{Title: "Confirm the changes on disk", Verb: "confirm", Lines: slices.Clone(warnings), Whole: len(warnings) > 0}
	kept, written := draw.In(t.Good, "  keep      "), draw.In(t.Warning, "  put back  ")
	q.Outcome = fmt.Sprintf("✓ Kept %d and put back %d. R undoes that.", len(k.Kept), len(plan.Files))
	if plan.Action == model.ActionRollback {
		q.Title, q.Verb = "Undo what you kept and put back", "undo"
		kept, written = draw.In(t.Muted, "  ask again   "), draw.In(t.Warning, "  bring back  ")
		q.Outcome = fmt.Sprintf("✓ Undone: %s waiting again. > goes there.", draw.Count(len(k.Kept)+len(plan.Files), "change"))
	}
	for _, f := range plan.Files {
		name := review.Mask(f.Path)
		if !f.After.Exists {
			name += " (deletes it)"
		}
		q.Lines = append(q.Lines, pager.Paragraph(themes.Style{}, name, written)...)
	}
	for _, name := range k.Kept {
		q.Lines = append(q.Lines, pager.Paragraph(themes.Style{}, name, kept)...)
	}
	if plan.Later > 0 {
		later := draw.Count(plan.Later, "change") + " left for later will go on waiting."
		q.Lines = append(q.Lines, pager.Line{}, pager.Line{Text: later})
	}
	q.Lines = append(q.Lines, changesOf(t, plan)...)
	return q
}

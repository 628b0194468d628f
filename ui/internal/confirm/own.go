package confirm

import (
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/diffview"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

// ownEditOf is the question for a change that a person makes in their own name.
func ownEditOf(env screen.Env, plan review.Plan) Question {
	t, shown := env.Theme, plan.Own
	lines := pager.Paragraph(themes.Style{}, "Agents may not change "+shown.Diff.Path+
		", but you may. History records this as your own edit, and you can roll it back.")
	for _, f := range shown.Verdict.Warnings {
		lines = append(lines, pager.Paragraph(t.Warning, f.Detail, draw.In(t.Warning, "! "))...)
	}
	lines = append(lines, pager.Line{}, fileLine(t, plan.Files[0]), pager.Line{})
	return Question{
		Title: "Make this edit yourself", Verb: "write it as your own edit", Whole: true,
		Outcome: fmt.Sprintf("✓ Wrote %s as your own edit.", shown.Diff.Path),
		Lines:   append(lines, diffview.Lines(t, shown.Diff, shown.Verdict)...),
	}
}

// allowOwnEdits is the question for a person who has not yet chosen whether to allow any. It goes on to the edit.
func allowOwnEdits(env screen.Env, writer *review.Writer, edit review.Intent) Question {
	const about = "Agents may not change CLAUDE.md and its like, settings or scripts. An own edit lets you make such " +
		"a change yourself, after you have read all of it. History records it, and you can roll it back. " +
		"A change that gives an agent more power is never written. You are asked this only once."
	plain, file := themes.Style{}, env.Project.Abbreviate(writer.SettingsFile())
	return Question{
		Title: "Turn on own edits", Verb: "turn them on, and see the edit", Whole: true, Do: writer.AllowOwnEdits,
		Then: func() { Write(env, writer, edit) },
		Lines: slices.Concat(
			pager.Paragraph(plain, about), []pager.Line{{}},
			pager.Paragraph(plain, "This adds one line to "+file+", and writes nothing else:"),
			[]pager.Line{{}, {Text: "  own_edits = true", Style: env.Theme.Code}, {}},
			pager.Paragraph(env.Theme.Muted, "To rule own edits out, write own_edits = false there instead."),
		),
	}
}

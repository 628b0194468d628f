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
	heading := fmt.Sprintf("This writes one file in your name (%s), although the gate refuses it to an agent:", env.Project.Who)
	lines := append(pager.Paragraph(themes.Style{}, heading), pager.Line{})
	for _, f := range shown.Verdict.Objections {
		lines = append(lines, pager.Paragraph(t.Bad, fmt.Sprintf("%s (%s)", f.Detail, f.Rule), draw.In(t.Bad, "✗ "))...)
	}
	for _, f := range shown.Verdict.Warnings {
		lines = append(lines, pager.Paragraph(t.Warning, f.Detail, draw.In(t.Warning, "! "))...)
	}
	lines = append(lines, pager.Line{}, fileLine(t, plan.Files[0]), pager.Line{})
	return Question{
		Title: "Own edit", Verb: "write it as your own edit", Whole: true,
		Outcome: fmt.Sprintf("✓ Wrote %s as your own edit. u rolls it back, and C commits it.", shown.Diff.Path),
		Lines:   append(lines, diffview.Lines(t, shown.Diff, shown.Verdict)...),
	}
}

// allowOwnEdits is the question for a person who has not yet chosen whether to allow any.
func allowOwnEdits(env screen.Env, writer *review.Writer) Question {
	const about = "An agent may not change standing instructions, settings or scripts. An own edit lets you make such " +
		"a change yourself, one at a time, after you have read all of it. History records it in your name, and you " +
		"can roll it back. A change that gives an agent more power is never written."
	plain, file := themes.Style{}, env.Project.Abbreviate(writer.SettingsFile())
	return Question{
		Title: "Turn on own edits", Verb: "turn them on", Whole: true, Do: writer.AllowOwnEdits,
		Outcome: "✓ Own edits are on. Press O again to see this one.",
		Lines: slices.Concat(
			pager.Paragraph(plain, about), []pager.Line{{}},
			pager.Paragraph(plain, "This adds one line to "+file+", and writes nothing else:"),
			[]pager.Line{{}, {Text: "  own_edits = true", Style: env.Theme.Code}, {}},
			pager.Paragraph(env.Theme.Muted, "To rule own edits out, write own_edits = false there instead."),
		),
	}
}

package confirm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

// Commit asks whether to commit the files that a run has written.
func Commit(env screen.Env, writer *review.Writer, ref model.RunRef) {
	Ask(env, func() (Question, error) {
		c, err := writer.PlanCommit(context.Background(), ref)
		if err != nil {
			return Question{}, err
		}
		files, branch := draw.Count(len(c.Files), "file"), cmp.Or(c.Branch, "a detached HEAD")
		return Question{
			Title: fmt.Sprintf("Commit %s on %s", files, branch), Verb: "commit", Whole: true,
			Outcome: fmt.Sprintf("✓ Committed %s on %s.", files, branch), Lines: commitLines(env.Theme, c),
			Do: func() error { return writer.Commit(context.Background(), c) },
		}, nil
	})
}

func commitLines(t *themes.Theme, c review.Commit) (lines []pager.Line) {
	for _, name := range c.Files {
		lines = append(lines, pager.Paragraph(themes.Style{}, review.Mask(name), draw.In(t.Good, "  commit    "))...)
	}
	for _, why := range c.LeftOut {
		lines = append(lines, pager.Paragraph(t.Muted, why, draw.In(t.Warning, "  left out  "))...)
	}
	for _, note := range c.Notes {
		lines = append(lines, pager.Paragraph(t.Warning, note, draw.In(t.Warning, "! "))...)
	}
	return slices.Concat(
		lines, []pager.Line{{}},
		pager.Paragraph(themes.Style{}, strings.TrimSpace(c.Message), draw.Plain("  ")), []pager.Line{{}},
		pager.Paragraph(t.Muted, "Your own git makes the commit, and runs your hooks. Whatever else is staged or edited stays so."),
	)
}

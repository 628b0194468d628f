package reviewscreen

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
)

// drawSidebar gives the proposals the rows that they need, and the evidence at least a third.
func (v *runView) drawSidebar(width, height int) []string {
	t, m := v.env.Theme, v.run.Manifest
	var rivals []string
	if height >= 9 { // three boxes, of a row each
		rivals = v.drawRivals(width, max(height/4, 3))
	}
	height -= len(rivals)
	upper := min(max(len(v.entries), 1)+len(v.entries)*min(len(v.sieve.By), 1)+2, height-min(max(height/3, 3), len(v.sources)+2*len(m.Missing)+3))

	proposals := draw.Box{Width: width, Height: upper, Focused: v.focus == proposalsPane, Title: draw.Spans{draw.In(t.Strong, "Run "+v.run.ID)}}
	if n := len(v.run.Items); v.run.Frozen() == "" && n > 0 {
		proposals.Status = draw.Spans{draw.In(t.Muted, fmt.Sprintf("%d of %d stepped", n-v.unstepped, n))}
	}
	if how := v.sieve.String(); how != "" {
		proposals.Title = draw.Spans{draw.In(t.Accent, how)}
	}
	evidence := draw.Box{
		Width: width, Height: height - upper, Focused: v.focus == evidencePane, Title: draw.Spans{draw.In(t.Strong, "Evidence")},
		Status: draw.Spans{draw.In(t.Muted, fmt.Sprintf("%d present, %d missing", len(m.Present), len(m.Missing)))},
	}
	return slices.Concat(v.proposals.Draw(t, proposals, v.proposalRow), rivals, v.evidence.Draw(t, evidence, v.evidenceRows))
}

func (v *runView) proposalRow(i, width int) []draw.Spans {
	t, item := v.env.Theme, v.itemAt(i)
	number := fmt.Sprintf("%*d ", len(strconv.Itoa(len(v.run.Items)-1)), item.Index)
	row := append(draw.Spans{draw.In(t.Muted, number)}, draw.Spans{standingOf(t, v.run, item)}.Fit(11)...)
	entry := v.entries[i]
	entry.Heading = draw.Tail(v.masked(entry.Heading), width)
	return headed(t, entry, append(row, draw.Plain(shortName(v.masked(targetOf(item))))))
}

// masked hides the secrets in a path. It remembers its answers, since every frame asks for the same ones.
func (v *runView) masked(path string) string {
	if _, known := v.maskedPaths[path]; !known {
		v.maskedPaths[path] = pipeline.Mask(path)
	}
	return v.maskedPaths[path]
}

// standingOf says in a word where a proposal stands. A dot before it means that it has yet to be stepped through.
func standingOf(t *themes.Theme, run model.Run, item model.Item) draw.Span {
	switch choice := item.Choice(); {
	case item.Outcome == model.Applied:
		return draw.In(t.Good.With(t.Strong), "● applied")
	case item.Outcome == model.RolledBack && (run.State == model.RunApplied || choice == model.Accepted):
		return draw.In(t.Muted, "↺ undone")
	case item.Pending:
		return draw.In(t.Muted, "… judging")
	case item.Arriving:
		return draw.In(t.Muted, "… arriving")
	case choice == model.Accepted:
		return draw.In(t.Good, "✓ accepted")
	case choice == model.Rejected:
		return draw.In(t.Bad, "✗ rejected")
	case choice == model.Later:
		return draw.In(t.Warning, "» later")
	case choice == model.Seen:
		return draw.In(t.Bad, "✗ refused")
	case run.Frozen() != "":
		return draw.In(t.Muted, "– left out")
	case item.Lapse() != "":
		return draw.In(t.Warning, "· lapsed")
	case !item.Verdict.Passed:
		return draw.In(t.Bad, "· refused")
	}
	return draw.Plain("· unread")
}

// shortName is what people call a skill or an agent: its folder's name, or its file's.
func shortName(target string) string {
	if dir, file := path.Split(target); strings.EqualFold(file, "SKILL.md") && dir != "" {
		return path.Base(dir)
	}
	if skill, rest, found := strings.Cut(target, "/references/"); found {
		return path.Base(skill) + "/" + strings.TrimSuffix(rest, ".md")
	}
	return strings.TrimSuffix(path.Base(target), ".md")
}

func (v *runView) evidenceRows(i, width int) []draw.Spans {
	t := v.env.Theme
	source := v.sources[i]
	if source.uncitable {
		return []draw.Spans{{draw.In(t.Muted, "◇ "), draw.Plain(source.Label)}, {draw.In(t.Muted, "  cannot be cited")}}
	}
	if source.Closed {
		return []draw.Spans{{draw.In(t.Warning, "! "), draw.Plain(source.Label)}, {draw.In(t.Muted, "  not read: "), draw.Plain(v.env.Workspace.Abbreviate(source.Path))}}
	}
	if !source.missing {
		row := draw.Spans{draw.In(t.Good, "● "), draw.Plain(source.Label)}
		if source.Bytes != nil {
			if size := " " + draw.Size(*source.Bytes); row.Width()+len(size) <= width {
				row = row.Against(draw.Spans{draw.In(t.Muted, size)}, width)
			}
		}
		return []draw.Spans{row}
	}
	rows := []draw.Spans{{draw.In(t.Warning, "○ "), draw.Plain(source.Label)}}
	reason := visible.Line(source.Reason)
	for range 2 {
		n := draw.Break(reason, width-2)
		if n < len(reason) {
			rows, reason = append(rows, draw.Spans{draw.In(t.Muted, "  "+reason[:n])}), reason[n:]
		}
	}
	return append(rows, draw.Spans{draw.In(t.Muted, "  "+reason)})
}

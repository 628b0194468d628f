package reviewscreen

import (
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
)

func isOnlyReserved(v model.Verdict) bool {
	return len(v.Objections) > 0 &&
		!slices.ContainsFunc(v.Objections, func(f model.Finding) bool { return f.Class != model.Reserved })
}

func powerFirst(objections []model.Finding) []model.Finding {
	rank := map[model.Class]int{model.Power: -1, model.Reserved: 1}
	return slices.SortedStableFunc(slices.Values(objections), func(a, b model.Finding) int {
		return rank[a.Class] - rank[b.Class]
	})
}

// objections says only briefly that a change which has been made is reserved, since a person may well have made it.
func (w *pageWriter) objections(v model.Verdict) []pager.Line {
	if !w.kind.IsMade() && isOnlyReserved(v) {
		return w.findings(withoutRepeat(v.Objections), w.t.Accent, "○ ")
	}
	if !w.kind.IsMade() || !v.Has(model.Reserved) {
		return w.findings(v.Objections, w.t.Bad, "✗ ")
	}
	others := slices.DeleteFunc(slices.Clone(v.Objections), func(f model.Finding) bool { return f.Class == model.Reserved })
	return append(w.findings(others, w.t.Bad, "✗ "), pager.Line{Text: "Only a person may change this file.", Style: w.t.Muted})
}

// withoutRepeat drops the objection that a file is off the surface, if another says what keeps it off.
func withoutRepeat(reserved []model.Finding) []model.Finding {
	others := slices.DeleteFunc(slices.Clone(reserved), func(f model.Finding) bool { return f.Rule == model.OutsideSurface })
	if len(others) == 0 {
		return reserved
	}
	return others
}

func (w *pageWriter) findings(findings []model.Finding, style themes.Style, sign string) []pager.Line {
	var lines []pager.Line
	for _, f := range findings {
		name, facts := string(f.Rule), ""
		if f.Class != "" {
			name, facts = f.Class.Label(), " · "+name
		}
		if where := f.Where(); where != "" {
			facts += " · " + where
		}
		heading := pager.Styled(draw.In(style.With(w.t.Strong), name), draw.In(w.t.Muted, facts))
		heading.Gutter = draw.Spans{draw.In(style, sign)}
		lines = append(append(lines, heading), pager.Paragraph(themes.Style{}, f.Detail, draw.Plain("  "))...)
	}
	return lines
}

// notableOf leaves out the lines of a change so short that the list would only repeat it.
func notableOf(s review.Shown) []model.Finding {
	const shortLines, shortBytes = 12, 800
	lines, bytes := 0, 0
	for _, hunk := range s.Diff.Hunks {
		for _, l := range hunk {
			lines++
			bytes += len(l.Text)
		}
	}
	if lines > shortLines || bytes > shortBytes {
		return s.Notable
	}
	return slices.DeleteFunc(slices.Clone(s.Notable), func(f model.Finding) bool { return f.Where() != "" })
}

func (w *pageWriter) notable(s review.Shown) []pager.Line {
	notable := notableOf(s)
	if len(notable) == 0 {
		return nil
	}
	const most = 10
	more := len(notable) - most
	notable = notable[:min(len(notable), most)]
	width := 0
	for _, f := range notable {
		width = max(width, len(f.Where()))
	}
	heading := draw.Spans{draw.In(w.t.Accent, "Read first")}
	if width > 0 {
		heading = append(heading, draw.In(w.t.Muted, " · ! jumps to each"))
	}
	lines := []pager.Line{pager.Styled(heading...)}
	for _, f := range notable {
		where := draw.In(w.t.Muted, fmt.Sprintf("%-*s ", width, f.Where()))
		lines = append(lines, pager.Paragraph(themes.Style{}, f.Detail, draw.In(w.t.Accent, "» "), where)...)
	}
	if more > 0 {
		lines = append(lines, pager.Line{Text: "⋯ more are marked » in the change", Style: w.t.Muted})
	}
	return lines
}

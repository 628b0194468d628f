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

func powerFirst(objections []model.Finding) []model.Finding {
	rank := map[model.Class]int{model.Power: -1, model.Reserved: 1}
	return slices.SortedStableFunc(slices.Values(objections), func(a, b model.Finding) int {
		return rank[a.Class] - rank[b.Class]
	})
}

// objections does not hold it against a change which has been made that it is reserved, since a person may have made it.
func (w *pageWriter) objections(v model.Verdict) []pager.Line {
	switch {
	case w.kind.IsMade():
		isReserved := func(f model.Finding) bool { return f.Class == model.Reserved }
		return w.findings(slices.DeleteFunc(slices.Clone(v.Objections), isReserved), w.t.Bad, "✗ ")
	case v.IsOnlyReserved():
		var lines []pager.Line
		for _, f := range withoutRepeat(v.Objections) { // nothing is wrong, so there is no rule to look up
			lines = append(lines, pager.Paragraph(w.t.Accent, f.Detail, draw.In(w.t.Accent, "○ "))...)
		}
		return lines
	}
	return w.findings(v.Objections, w.t.Bad, "✗ ")
}

// advice says what to make of a change that has been made, where that is not plain.
func (w *pageWriter) advice(s review.Shown) []pager.Line {
	const reserved = "Agents should not change this file on their own. "
	switch {
	case w.kind == model.OnDisk && isPlugins(s.Item):
		return pager.Paragraph(w.t.Muted, "A plugin's files cannot be put back. "+
			"If you mark one as unwanted, you are told how to turn the plugin off when you confirm.")
	case w.kind == model.OnDisk && s.Verdict.Has(model.Reserved):
		return pager.Paragraph(w.t.Muted, reserved+"Keep the change if you want it, or else put it back.")
	case w.kind == model.OnBranch && s.Verdict.Has(model.Reserved):
		return pager.Paragraph(w.t.Muted, reserved+"Check that a person meant this change.")
	}
	return nil
}

// withoutRepeat drops the objection that agents may not change a file, if another says why not.
func withoutRepeat(reserved []model.Finding) []model.Finding {
	others := slices.DeleteFunc(slices.Clone(reserved), func(f model.Finding) bool { return f.Rule == model.OutsideSurface })
	if len(others) == 0 {
		return reserved
	}
	return others
}

// findings puts each one's rule last, since that is only for looking it up.
func (w *pageWriter) findings(findings []model.Finding, style themes.Style, sign string) []pager.Line {
	var lines []pager.Line
	for _, f := range findings {
		text, facts := f.Detail, "rule "+string(f.Rule)
		if f.Class == model.Power || f.Class == model.Flaw {
			text = "This " + f.Class.Label() + ": " + text
		}
		if where := f.Where(); where != "" {
			facts = where + " · " + facts
		}
		lines = append(lines, pager.Paragraph(style, text, draw.In(style, sign))...)
		lines = append(lines, pager.Paragraph(w.t.Muted, facts, draw.Plain("  "))...)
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

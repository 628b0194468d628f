package reviewscreen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/diffview"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
)

// pageWriter writes a page in sections.
type pageWriter struct {
	t     *themes.Theme
	kind  model.RunKind
	look  look
	lines []pager.Line
}

func (w *pageWriter) section(lines ...pager.Line) {
	if len(lines) > 0 && len(w.lines) > 0 {
		w.lines = append(w.lines, pager.Line{})
	}
	w.lines = append(w.lines, lines...)
}

func layOut(t *themes.Theme, kind model.RunKind, item model.Item, look look) layout {
	if item.Pending {
		return layout{text: pager.New(t, pager.Paragraph(t.Muted, "Judging the run…"))}
	}
	l := layout{shown: review.ShowWithContext(item, contexts[look.context])}
	s := l.shown
	if s.Arriving {
		l.text = pager.New(t, pager.Paragraph(t.Muted, s.File+" is still being written. It shows as soon as it is whole."))
		return l
	}

	w := &pageWriter{t: t, kind: kind, look: look}
	w.section(w.author(s.Author)...)
	s.Verdict.Objections = powerFirst(s.Verdict.Objections)
	w.section(w.objections(s.Verdict)...)
	l.objections = len(w.lines)
	l.mustShow = len(w.lines)
	w.section(w.advice(s)...)
	w.section(w.notable(s)...)
	w.section(w.revision(s.Revision)...)
	if s.Proposal.Justification != "" {
		w.section(pager.Field(t, "Why  ", s.Proposal.Justification)...)
	}
	w.section(w.findings(s.Verdict.Warnings, t.Warning, "! ")...)
	w.section(w.verification(s.Verification)...)
	w.section(w.effects(s.Effects, s.Verdict)...)
	w.section(w.change(s)...)
	if s.Verdict.Passed || s.Verdict.IsOnlyReserved() || kind.IsMade() {
		l.mustShow = len(w.lines)
	}
	for _, citation := range s.Proposal.Evidence {
		w.section(w.cited(citation, s.Excerpts)...)
	}
	l.flagged = slices.ContainsFunc(w.lines, func(line pager.Line) bool { return line.Flag > 0 })
	l.text = pager.New(t, w.lines)
	return l
}

func (w *pageWriter) author(a model.Author) []pager.Line {
	if a.Text == "" {
		return nil
	}
	lines := pager.Field(w.t, "Who  ", a.Text)
	if a.Turn.File != "" {
		lines = append(lines, pager.Paragraph(w.t.Muted, "Press o to read that turn in Logs.", draw.Plain("     "))...)
	}
	return lines
}

func (w *pageWriter) revision(r model.Revision) []pager.Line {
	if r.Number == 0 {
		return nil
	}
	return []pager.Line{pager.Styled(
		draw.In(w.t.Keyword.With(w.t.Strong), "Revised by "+r.Who),
		draw.In(w.t.Muted, ", "+draw.Moment(r.At)+". The original is kept; E goes back."),
	)}
}

// verification leaves a refutation out, since that stands among the objections.
func (w *pageWriter) verification(v model.Verification) []pager.Line {
	switch v.Outcome {
	case model.Upheld:
		return pager.Paragraph(w.t.Muted, "A model tried to refute this, and could not. "+v.Detail, draw.In(w.t.Good, "✓ "))
	case model.NotRun:
		return pager.Paragraph(w.t.Warning, "No model has checked this: "+v.Detail, draw.In(w.t.Warning, "! "))
	default:
		return nil
	}
}

// effects leaves out what an objection has said in the same words.
func (w *pageWriter) effects(effects []model.Consequence, v model.Verdict) []pager.Line {
	styles := map[model.ConsequenceKind]themes.Style{model.Gains: w.t.Warning, model.Loses: w.t.Good, model.Changes: w.t.Keyword}
	var lines []pager.Line
	for _, e := range effects {
		if slices.ContainsFunc(v.Objections, func(f model.Finding) bool { return f.Detail == e.Text }) {
			continue
		}
		kind := draw.In(styles[e.Kind].With(w.t.Strong), fmt.Sprintf("%-6s", e.Kind))
		lines = append(lines, pager.Paragraph(themes.Style{}, e.Text, kind)...)
	}
	return lines
}

func (w *pageWriter) change(s review.Shown) []pager.Line {
	t, d := w.t, s.Diff
	if w.kind.IsMade() && !hasLines(s) {
		return []pager.Line{{Text: d.Path, Style: t.Strong}, {Text: "No lines can be shown.", Style: t.Muted}}
	}
	if s.Change.Before == s.Change.After {
		name := cmp.Or(d.Path, s.Proposal.TargetPath, s.File)
		lines := []pager.Line{pager.Styled(draw.Title(t, name, "no result, so nothing can be written")...)}
		if s.Proposal.Diff != "" {
			lines = append(lines, pager.Line{Text: "The diff as it was proposed:", Style: t.Muted})
			lines = append(lines, pager.Paragraph(t.Muted, s.Proposal.Diff, draw.In(t.Border, "  "))...)
		}
		return lines
	}
	lines := []pager.Line{{Text: d.Path, Style: t.Strong}}
	if asked := s.Proposal.TargetPath; asked != d.Path && !w.kind.IsMade() {
		lines = append(lines, pager.Line{Text: "proposed as " + asked, Style: t.Muted})
	}
	if w.look.sideBySide && !d.Created && !d.Deleted {
		return append(lines, diffview.SideBySide(t, d, s.Verdict, notableOf(s)...)...)
	}
	return append(lines, diffview.Lines(t, d, s.Verdict, notableOf(s)...)...)
}

// hasLines is false for a file that could not be read as text, or of which only the mode has changed.
func hasLines(s review.Shown) bool {
	isUnread := func(f model.Finding) bool { return f.Rule == model.UnreadFile }
	return len(s.Diff.Hunks) > 0 && !slices.ContainsFunc(slices.Concat(s.Verdict.Objections, s.Verdict.Warnings), isUnread)
}

func (w *pageWriter) cited(c model.Citation, excerpts []model.Excerpt) []pager.Line {
	t := w.t
	heading := pager.Styled(draw.In(t.Strong, c.Source), draw.Plain(", "+c.Locator))
	heading.Gutter, heading.Stop = draw.Spans{draw.In(t.Accent, "Evidence  ")}, true
	lines := []pager.Line{heading}
	for _, e := range excerpts {
		if e.Citation != c {
			continue
		}
		lines = append(lines, sourceLines(t, e.Lines)...)
		if e.Omitted > 0 {
			lines = append(lines, pager.Linef(t.Muted, "⋯ %s in the source", draw.Count(e.Omitted, "more line")))
		}
		break
	}
	return lines
}

func sourceLines(t *themes.Theme, source []model.SourceLine) []pager.Line {
	var lines []pager.Line
	for _, l := range source {
		digits := max(len(strconv.Itoa(source[len(source)-1].Number)), 3)
		number := draw.In(t.Muted, fmt.Sprintf("%*d  ", digits, l.Number))
		lines = append(lines, pager.Paragraph(themes.Style{}, l.Text, number)...)
	}
	return lines
}

// targetOf names an item by the file that it would write, as far as that is known.
func targetOf(item model.Item) string {
	return cmp.Or(item.Change.Path, item.Proposal.TargetPath, item.File)
}

package lessonsscreen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/effectview"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

// exampleKeys open a lesson's examples, in order. The digits belong to the screens.
const exampleKeys = "ABCDE"

// entries shows lessons.
type entries struct {
	env  screen.Env
	logs *logs.Service
}

func (entries) Same(a, b model.Lesson) bool { return a.ID == b.ID }

func (entries) Title(l model.Lesson) string {
	if l.Effect != nil {
		return "Did the fix work?"
	}
	return "What goes wrong, and what to do"
}

func isDismissed(l model.Lesson) bool { return l.State == model.LessonDismissed }

func isIdle(l model.Lesson) bool { return l.NeedsNothing && l.State == model.LessonOpen }

func (e entries) Row(l model.Lesson, width int) draw.Spans {
	t := e.env.Theme
	row := draw.Spans{draw.Plain("   " + l.Title)}
	switch {
	case isDismissed(l):
		row = draw.Spans{draw.In(t.Muted, " ✗ "+l.Title)}
	case isIdle(l):
		row = draw.Spans{draw.In(t.Muted, " ✓ "+l.Title)}
	case l.Cause != nil:
		row = draw.Spans{draw.In(t.Warning, " ● "), draw.Plain(l.Title)}
	}
	often := fmt.Sprintf(" %12s %8s", draw.Count(l.Sessions, "session"), draw.Age(l.Last))
	right := draw.Spans{draw.In(t.Muted, often)}
	if isIdle(l) {
		right = draw.Spans{draw.In(t.Muted, " nothing to do")}
	} else if l.Effect != nil && !isDismissed(l) {
		right = draw.Spans{draw.Plain(" "), effectview.Verdict(t, l), draw.In(t.Muted, fmt.Sprintf(" %8s", draw.Age(l.Last)))}
	}
	return row.Against(right, width)
}

func (e entries) Text(l model.Lesson) []pager.Line {
	t := e.env.Theme
	lines := pager.Paragraph(t.Strong, l.Title)
	field := func(label string, style themes.Style, text string) {
		lines = append(lines, pager.Paragraph(style, text, draw.In(t.Accent, fmt.Sprintf("%-10s", label)))...)
	}
	quote := func(label, says string, at *model.Place) {
		field(label, t.Warning, fmt.Sprintf("%s, line %d, %s:", at.Path, at.Line, says))
		field("", t.Code, at.Text)
	}
	if isDismissed(l) {
		field("Dismissed", t.Muted, strings.TrimSpace(l.Reason+" (x reopens it)"))
	}
	if l.Effect != nil && !isDismissed(l) {
		lines = append(lines, effectview.Lines(t, l, 10)...)
	}
	if l.State == model.LessonRecurred {
		field("Next", t.Warning, l.Effect.Next)
	}
	if l.Cause != nil {
		quote("Cause", "says", l.Cause)
	}
	if l.Ignored != nil && !l.NeedsNothing {
		quote("Ignored", "already says", l.Ignored)
	}
	field("Remedy", themes.Style{}, l.Remedy)
	switch {
	case !l.NeedsFix():
	case l.Offer != "":
		field("", t.Accent, "Press f to "+l.Offer+".")
	case l.Ignored != nil:
		field("", t.Accent, "Reword that line yourself, or press m to ask a model for another remedy.")
	}
	if cost := lineCost(l); cost != "" {
		field("Cost", themes.Style{}, cost)
	}
	field("Seen", themes.Style{}, seen(l)+" (lesson "+l.ID+")")
	return slices.Concat(lines, e.examples(l))
}

func seen(l model.Lesson) string {
	often := draw.Count(l.Occurrences, "time") + " in " + draw.Count(l.Sessions, "session")
	if l.Last.IsZero() {
		return often
	}
	return fmt.Sprintf("%s, last %s", often, draw.Age(l.Last))
}

func (e entries) examples(l model.Lesson) []pager.Line {
	t := e.env.Theme
	var lines []pager.Line
	for i, example := range l.Examples[:min(len(l.Examples), len(exampleKeys))] {
		var heading draw.Spans
		if !example.At.IsZero() {
			heading = append(heading, draw.In(t.Muted, draw.Moment(example.At)+" · "))
		}
		if isThere(e.logs, example) {
			heading = append(heading, draw.In(t.Accent, exampleKeys[i:i+1]), draw.In(t.Muted, " opens it in Logs"))
		} else {
			heading = append(heading, draw.In(t.Muted, "its log is gone"))
		}
		line := pager.Styled(heading...)
		line.Gutter, line.Stop = draw.Spans{draw.In(t.Accent, "Example   ")}, true
		lines = append(lines, pager.Line{}, line)
		text := strings.ReplaceAll(" "+example.Text, " "+e.env.Project.Root+"/", " ")[1:] // paths read better from the root
		lines = append(lines, pager.Paragraph(themes.Style{}, text, draw.Plain(draw.Spaces(10)))...)
	}
	return lines
}

// isThere reports whether the host still has an example's log.
func isThere(all *logs.Service, example model.Example) bool {
	files, _ := all.Files([]string{example.File}) // a log that cannot be found is as good as gone
	return len(files) > 0
}

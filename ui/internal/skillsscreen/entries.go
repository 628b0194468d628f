package skillsscreen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/pipeline/skills"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/diffview"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/effectview"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

// entries shows skills.
type entries struct {
	env    screen.Env
	skills *skills.Service
}

func (entries) Same(a, b entry) bool   { return a.Path == b.Path }
func (s entries) Title(e entry) string { return s.env.Project.Abbreviate(e.Path) }

// loadedBy names the host and the channels that load a skill.
func loadedBy(skill model.Skill) []string {
	var names []string
	if skill.Host != "" {
		names = append(names, skill.Host)
	}
	for _, c := range skill.Channels {
		if c.Loaded {
			names = append(names, c.Channel)
		}
	}
	return names
}

func (s entries) Row(e entry, width int) draw.Spans {
	t := s.env.Theme
	where := draw.In(t.Good, "● "+strings.Join(loadedBy(e.Skill), ", "))
	if len(loadedBy(e.Skill)) == 0 || e.Fault != "" {
		where = draw.In(t.Warning, "○ not loaded")
	}
	about := draw.In(t.Muted, strings.Join(strings.Fields(e.Description), " "))
	if len(e.fixed) > 0 {
		about = effectview.Verdict(t, e.fixed[0])
	}
	if len(e.concerns) > 0 {
		about = draw.In(t.Warning, "! "+strings.Join(titlesOf(e.concerns), ", "))
	}
	uses := ""
	if e.use.Turns > 0 {
		uses = draw.Count(e.use.Turns, "use")
	}
	kind, kindWidth := e.Label(), len(" personal command")
	if width < 100 {
		kind, _, _ = strings.Cut(kind, " ")
		kindWidth = len(" personal")
	}
	return slices.Concat(
		draw.Spans{draw.Plain(" " + e.Name)}.Fit(min(width/4, 32)), draw.Spans{draw.In(t.Muted, " "+kind)}.Fit(kindWidth),
		draw.Spans{draw.Plain(" ")}, draw.Spans{where}.Fit(min(max(width/6, 13), 28)), draw.Spans{draw.In(t.Muted, " "+uses)}.Fit(10),
		draw.Spans{about},
	)
}

func (s entries) Text(e entry) []pager.Line {
	t := s.env.Theme
	lines, notes := s.findings(e.concerns)
	field := func(label string, style themes.Style, text string) {
		lines = append(lines, pager.Paragraph(style, text, draw.In(t.Accent, fmt.Sprintf("%-9s", label)))...)
	}
	if by := loadedBy(e.Skill); len(by) > 0 && e.Fault == "" {
		field("Loaded", t.Good, "by "+strings.Join(by, ", ")+keys.When(e.Personal, ", in all your projects"))
	} else if e.Advice != "" && len(e.Channels) == 0 {
		field("Loaded", t.Warning, e.Advice)
	}
	for _, c := range e.Channels {
		if !c.Loaded {
			field("Refused", t.Warning, c.Channel+": "+c.Reason)
		}
	}
	if e.Fault != "" {
		field("Broken", t.Bad, e.Fault)
	}
	if e.Catalog != "" {
		field("From", t.Muted, e.Ref+" of "+s.env.Project.Abbreviate(e.Catalog))
	}
	if len(e.Permissions) > 0 {
		field("Allowed", themes.Style{}, strings.Join(e.Permissions, ", "))
	}
	where := "this project"
	if e.Personal {
		where = "all projects"
	}
	switch {
	case e.use.Turns > 0:
		field("Used", themes.Style{}, fmt.Sprintf("%s in the logs of %s, last %s", draw.Count(e.use.Turns, "time"), where, draw.Age(e.use.Last)))
	case e.counted && e.Kind == "skill":
		field("Used", t.Muted, "never, by the logs of "+where)
	}
	if e.CheckedBy != "" {
		field("Checked", themes.Style{}, fmt.Sprintf("by %s, %s", e.CheckedBy, draw.Age(e.CheckedAt)))
	}
	for _, c := range e.routine {
		field("Note", t.Muted, c.Detail)
	}
	lines = append(lines, effectview.OfChange(t, e.fixed, 9)...)

	for _, event := range slices.Backward(s.skills.History(e.Skill)) {
		what := fmt.Sprintf("%s by %s, %s, in run %s", event.Label(), event.Who, draw.Age(event.At), review.ProposedIn(event.RunRef).ID)
		field("History", themes.Style{}, what)
	}

	text, err := s.skills.Text(e.Skill)
	lines = append(lines, pager.Line{})
	if err != nil {
		return append(lines, pager.Failure(t, err)...)
	}
	return append(lines, diffview.File(t, e.Path, text, notes)...)
}

package inboxscreen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

// Draw draws the screen.
func (s *Screen) Draw(width, height int) screen.Frame {
	t := s.env.Theme
	box := draw.Box{Width: width, Height: height, Focused: true, Title: draw.Title(t, "Inbox", s.counts())}
	box.Status = draw.Spans{draw.In(t.Muted, screen.HowToReviewABranch)}
	if s.reading.Busy() {
		box.Status = draw.Spans{draw.In(t.Muted, "reading your agent's logs for lessons…")}
	} else if s.selected().item.Kind == model.InboxLesson {
		box.Status = draw.Spans{draw.In(t.Muted, "a lesson is something that keeps happening, and has a fix")}
	}
	if len(s.rows) == 0 {
		return screen.Frame{Rows: pager.New(t, s.placeholder()).Draw(box)}
	}
	frame := screen.Frame{Rows: s.cursor.Draw(t, box, s.drawRow)}
	first, end := s.cursor.InView()
	if shown := s.rows[first:end]; slices.ContainsFunc(shown, func(r row) bool { return len(r.unseen()) > 0 }) {
		frame.Painted = func() { s.markSeen(shown) }
	}
	return frame
}

// tally counts the projects, those that have yet to be looked at, and what was found.
func (f *Found) tally() (projects, pending, waiting, news int) {
	for _, p := range f.projects {
		if p.Root != model.PersonalRoot {
			projects++
		}
		if !p.looked {
			pending++
		}
		waiting += len(p.waiting.Items)
		news += len(p.news)
	}
	return projects, pending, waiting, news
}

func (s *Screen) counts() string {
	if !s.found.listed {
		return "looking…"
	}
	projects, pending, waiting, news := s.found.tally()
	parts := []string{fmt.Sprintf("%d waiting", waiting)}
	if news > 0 {
		parts = append(parts, fmt.Sprintf("%d new in Lessons", news))
	}
	parts = append(parts, draw.Count(projects, "project"))
	if pending > 0 {
		parts = append(parts, fmt.Sprintf("%d to look at…", pending))
	}
	return strings.Join(parts, " · ")
}

func (s *Screen) drawRow(i, width int) []draw.Spans {
	r := s.rows[i]
	text := s.projectRow(r.project, width)
	if r.item.Kind != "" {
		text = s.itemRow(r, width)
	}
	if r.group == "" || i > 0 && s.rows[i-1].group == r.group {
		return []draw.Spans{text}
	}
	style := s.env.Theme.Accent
	if r.item.Power {
		style = s.env.Theme.Bad
	}
	return []draw.Spans{{draw.In(style, draw.Tail(r.group, width))}, text}
}

// action says what Enter does on the row.
func (r row) action() string {
	switch kind := r.item.Kind; {
	case len(r.folded) > 0:
		return "see them in Lessons"
	case kind == model.InboxLesson:
		return "see the lesson and its fix"
	case r.item.Lesson != "":
		return "see how the fix went"
	case kind == model.InboxCard:
		return "answer it"
	case kind == "":
		return "go to this project"
	}
	return "review it"
}

func (s *Screen) itemRow(r row, width int) draw.Spans {
	t := s.env.Theme
	kind, right := draw.In(t.Warning, "● "+string(r.item.Kind)), fmt.Sprintf(" %8s", draw.Age(r.item.At))
	switch {
	case len(r.folded) > 0:
		return draw.Spans{draw.In(t.Muted, " … and "+r.item.Title)}
	case r.item.Power:
		kind, right = draw.In(t.Bad, "! "+string(r.item.Kind)), "  "+draw.Tail(r.project.Name, width/4)
	case r.item.Kind == model.InboxHeld:
		kind = draw.In(t.Good, "✓ stopped")
	case r.item.Kind == model.InboxRecurred:
		kind = draw.In(t.Bad, "✗ came back")
	case r.item.Kind == model.InboxLesson:
		kind, right = draw.In(t.Link, "+ lesson"), " "+draw.Count(r.item.Sessions, "session")
	}
	left := draw.Spans{draw.Plain(" "), kind}
	left = append(left.Fit(max(left.Width(), 9)+1), draw.Plain(r.item.Title))
	return left.Against(draw.Spans{draw.In(t.Muted, right)}, width)
}

func (s *Screen) projectRow(p *project, width int) draw.Spans {
	t := s.env.Theme
	state := draw.In(t.Muted, "nothing waits")
	switch {
	case !p.looked:
		state = draw.In(t.Muted, "looking…")
	case p.problem() != "":
		state = draw.In(t.Warning, p.problem())
	case len(p.waiting.Items) > 0:
		state = draw.In(t.Warning, fmt.Sprintf("%d waiting", len(p.waiting.Items)))
	}
	name := draw.Spans{draw.Plain(" " + draw.Tail(p.title(s.env.Project.Root), width/2-3))}
	return append(name.Fit(width/2), state)
}

// placeholder says that nothing waits, once that is known, and what to try.
func (s *Screen) placeholder() []pager.Line {
	t := s.env.Theme
	if _, pending, _, _ := s.found.tally(); !s.found.listed || pending > 0 {
		return pager.Placeholder(t, nil, "Looking at your projects…", "The other screens work meanwhile.")
	}
	lines := pager.Placeholder(t, nil, "Nothing waits for you.",
		"When an agent proposes a change, an agent file such as CLAUDE.md changes, or a mistake keeps happening, "+
			"it shows here, for every project in which your agents work.")
	lines = append(lines, pager.Line{},
		pager.Line{Text: "Press 6 for the mistakes that your agent keeps making here, and their fixes."},
		pager.Line{Text: "Press p to go to another project."}, pager.Line{})
	for _, step := range [][2]string{
		{"refine-tui refine", "has a model read the latest log and propose changes"},
		{"refine-tui doctor", "says what is set up, and the next step"},
		{"refine-tui demo  ", "opens the console on an example"},
	} {
		lines = append(lines, pager.Line{Gutter: draw.Spans{draw.In(t.Code, step[0]), draw.Plain("  ")}, Text: step[1]})
	}
	lines = append(lines, pager.Line{})
	for _, p := range s.found.projects {
		if p.waiting.Gone {
			lines = append(lines, pager.Paragraph(t.Warning, p.Name+": "+p.problem()+". To forget it, press p, and x on its row.")...)
		} else if p.problem() != "" {
			lines = append(lines, pager.Paragraph(t.Warning, p.Name+": "+p.problem())...)
		}
	}
	return lines
}

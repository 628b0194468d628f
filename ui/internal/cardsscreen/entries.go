package cardsscreen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/turnview"
)

// entries shows cards.
type entries struct {
	env   screen.Env
	cards *cards.Service
}

func (entries) Same(a, b model.Card) bool { return a.ID == b.ID && a.Thread == b.Thread }
func (entries) Title(c model.Card) string { return "Card " + c.ID }

func subjectOf(c model.Card) string { return cmp.Or(c.Name, "$ "+c.Command) }

func (e entries) Row(c model.Card, width int) draw.Spans {
	t := e.env.Theme
	return slices.Concat(
		draw.Spans{draw.Plain(" "), stateOf(t, c.State)}.Fit(16),
		draw.Spans{draw.In(t.Muted, fmt.Sprintf("%8s  ", draw.Age(c.RaisedAt)))},
		draw.Spans{draw.In(t.Link, keys.When(c.HasChannel(), c.Channel))}.Fit(min(width/8, 16)),
		draw.Spans{draw.In(t.Strong, " "+subjectOf(c)), draw.In(t.Muted, "  "+strings.Join(strings.Fields(c.Why), " "))},
	)
}

func stateOf(t *themes.Theme, state model.CardState) draw.Span {
	switch state {
	case model.CardOpen:
		return draw.In(t.Warning, "● open")
	case model.CardDrafted:
		return draw.In(t.Accent, "▶ drafted")
	case model.CardRequested:
		return draw.In(t.Keyword, "» pull request")
	case model.CardMerged, model.CardApproved:
		return draw.In(t.Good, "✓ "+string(state))
	default:
		return draw.In(t.Muted, "✗ "+string(state))
	}
}

func (e entries) Text(c model.Card) []pager.Line {
	t := e.env.Theme
	lines := question(t, c)
	if r := c.Request; r.Branch != "" {
		request := fmt.Sprintf("%s · %s · opened %s", cmp.Or(r.URL, "branch "+r.Branch), r.State, draw.Age(r.OpenedAt))
		lines = append(lines, pager.Field(t, "Request  ", request)...)
	}
	if c.NotifyProblem != "" {
		lines = append(lines, pager.Paragraph(t.Warning, c.NotifyProblem, draw.In(t.Accent, "Notify   "))...)
	}
	for _, event := range c.Events {
		what := stateOf(t, event.State)
		if event.Refused {
			what = draw.In(t.Bad, "! not trusted; it stays as it was, not "+string(event.State))
		}
		line := pager.Styled(what, draw.In(t.Muted, " · "+event.Who), draw.Plain("  "+event.Note))
		line.Gutter = draw.Spans{draw.In(t.Muted, fmt.Sprintf("%-9s", draw.Age(event.At)))}
		lines = append(lines, line)
	}
	if c.Kind == model.CommandCard {
		return lines
	}
	return append(lines, e.thread(c)...)
}

// question lays out what a card asks.
func question(t *themes.Theme, c model.Card) []pager.Line {
	field := func(label string, style themes.Style, text string) []pager.Line {
		return pager.Paragraph(style, text, draw.In(t.Accent, fmt.Sprintf("%-9s", label)))
	}
	var plain themes.Style
	if c.Kind != model.CommandCard {
		return append(field("Skill", t.Strong, c.Name), field("Why", plain, c.Why)...)
	}
	// Each line of the command is marked, so that none can pass for a field, and a last newline or a CR shows.
	var lines []pager.Line
	for i, text := range strings.Split(c.Command, "\n") {
		label := draw.In(t.Accent, fmt.Sprintf("%-7s", keys.When(i == 0, "Command")))
		gutter := draw.Spans{label, draw.In(t.Muted, " │")}
		lines = append(lines, pager.Line{Gutter: gutter, Text: text, Style: t.Code.With(t.Strong)})
	}
	network := field("Network", plain, "none")
	if c.Network {
		network = field("Network", t.Warning, "yes, to any host")
	}
	lines = slices.Concat(lines,
		field("Folder", plain, c.Dir), field("Channel", plain, c.Channel), network, field("Why", plain, c.Why))
	if waits(c) {
		lines = append(lines, field("Expires", plain, c.ExpiresAt.Local().Format(time.TimeOnly)+", as not run")...)
	}
	return lines
}

func (e entries) thread(c model.Card) []pager.Line {
	t := e.env.Theme
	turns, err := e.cards.Turns(e.env.Context, c)
	lines := []pager.Line{{}}
	switch {
	case err != nil:
		return append(lines, pager.Failure(t, err)...)
	case len(turns) == 0:
		return append(lines, pager.Line{Text: "No log of this project holds the card's thread yet.", Style: t.Muted})
	}
	for i, turn := range turns {
		heading := fmt.Sprintf("Turn %d of %d · %s", i+1, len(turns), draw.Moment(turn.At))
		lines = append(lines, pager.Line{Text: heading, Style: t.Muted, Stop: true})
		lines = append(append(lines, turnview.Of(t, turn, false).Lines...), pager.Line{})
	}
	return lines
}

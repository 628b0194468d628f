package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/terminal"
)

const minWidth, minHeight = 60, 15

func (c *console) tooSmall() bool { return c.width < minWidth || c.height < minHeight }

// draw returns the whole frame, of exactly the terminal's size.
func (c *console) draw() terminal.Frame {
	if c.width == 0 {
		return terminal.Frame{}
	}
	if c.tooSmall() {
		return c.only(fmt.Sprintf("Terminal too small: %d×%d. refine-tui needs %d×%d.", c.width, c.height, minWidth, minHeight))
	}
	if c.review.IsChoosing() && c.dialog == nil && c.footer.prompt == nil {
		return c.only("Looking for what waits…") // it is not yet known which screen that is
	}

	notice := c.footer.noticeRows(c.width, c.height/3, c.dialog == nil)
	height := c.height - 2 - len(notice)
	frame := c.active.screen.Draw(c.width, height)
	if c.dialog != nil {
		below := frame.Rows
		frame = c.dialog.Draw(c.width, height)
		frame.Rows = draw.Above(c.env.Theme, below, frame.Rows)
	}

	if frame.Painted != nil && !draw.Fits(frame.Rows, c.width) {
		frame.Painted = nil // a row that the terminal may clip has not been shown
	}

	rows := slices.Concat([]string{c.header()}, frame.Rows, c.footer.draw(notice, c.keys(), frame.Status, c.width))
	return terminal.Frame{Rows: rows, Painted: frame.Painted}
}

// only returns a frame that holds nothing but some words of our own.
func (c *console) only(text string) terminal.Frame {
	page := lipgloss.NewStyle().Width(c.width).Height(c.height).Align(lipgloss.Center, lipgloss.Center)
	return terminal.Frame{Rows: strings.Split(page.MaxHeight(c.height).Render(text), "\n")}
}

// isInSight keeps the Cards tab from a user who has no card, until they ask for it.
func (c *console) isInSight(t tab) bool {
	return t.screen != c.cards || t == c.active || c.cards.HasAny()
}

// header holds the tabs, and as much of the root's name, and then of ours, as there is room for.
func (c *console) header() string {
	t := c.env.Theme
	idle := t.Muted.Layout().Padding(0, 1)
	var labels, short []string
	for _, tab := range c.tabs {
		if !c.isInSight(tab) {
			continue
		}
		count := ""
		if tab.screen == c.cards && c.cards.Waiting() > 0 {
			count = fmt.Sprintf(" (%d)", c.cards.Waiting())
		}
		label := tab.key + " " + tab.title + count
		if tab == c.active {
			active := t.Accent.Render("[" + label + "]")
			labels, short = append(labels, active), append(short, active)
		} else {
			labels, short = append(labels, idle.Render(label)), append(short, idle.Render(tab.key+count))
		}
	}
	const rootRoom = 20
	tabs := strings.Join(labels, "")
	switch named := t.Strong.Layout().Padding(0, 1).Render("refine-tui") + tabs; {
	case lipgloss.Width(named)+rootRoom <= c.width:
		tabs = named
	case lipgloss.Width(tabs) > c.width:
		tabs = strings.Join(short, "")
	}

	root, watching := c.env.Project.Abbreviate(c.env.Project.Root), " · watching "
	room := c.width - lipgloss.Width(tabs) - 1
	if draw.Width(root+watching) > room {
		watching = " "
	}
	if room < 6 {
		return draw.Across(tabs, nil, c.width)
	}
	return draw.Across(tabs, draw.Spans{draw.Plain(draw.Tail(root, room-1)), draw.In(t.Muted, watching)}, c.width)
}

package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model/visible"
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
		text := fmt.Sprintf("Terminal too small: %d×%d. refine-tui needs %d×%d.", c.width, c.height, minWidth, minHeight)
		rows := draw.Wrap(text, c.width)
		return terminal.Frame{Rows: rows[:min(len(rows), c.height)]}
	}

	notice := c.noticeRows()
	height := c.height - 1 - max(len(notice), 1)
	frame := c.active.screen.Draw(c.width, height)
	if c.dialog != nil {
		below := frame.Rows
		frame = c.dialog.Draw(c.width, height)
		frame.Rows = draw.Above(c.env.Theme, below, frame.Rows)
	}

	if frame.Painted != nil && !draw.Fits(frame.Rows, c.width) {
		frame.Painted = nil // a row that the terminal may clip has not been shown
	}

	rows := append([]string{c.header().Render()}, frame.Rows...)
	switch {
	case len(notice) > 1:
		for _, row := range notice {
			rows = append(rows, row.Fit(c.width).Render())
		}
	case c.prompt != nil:
		rows = append(rows, c.prompt.row(c.env.Theme, c.width).Render())
	default:
		rows = append(rows, c.footer(notice, append(frame.Status, draw.Plain(" "))).Render())
	}
	return terminal.Frame{Rows: rows, Painted: frame.Painted}
}

func (c *console) header() draw.Spans {
	t := c.env.Theme
	tabs := draw.Spans{draw.In(t.Strong, " refine-tui ")}
	for _, tab := range c.tabs {
		label := tab.key + " " + tab.title
		if tab.screen == c.cards && c.cards.Waiting() > 0 {
			label += fmt.Sprintf(" (%d)", c.cards.Waiting())
		}
		if tab == c.active {
			tabs = append(tabs, draw.In(t.Accent, "["+label+"]"))
		} else {
			tabs = append(tabs, draw.In(t.Muted, " "+label+" "))
		}
	}
	if tabs.Width() > c.width {
		tabs = tabs[1:]
	}
	root, watching := c.env.Workspace.Abbreviate(c.env.Workspace.Root()), " · watching "
	room := c.width - tabs.Width() - 1
	if draw.Width(root+watching) > room {
		watching = " "
	}
	if room < 6 {
		return tabs.Fit(c.width)
	}
	return tabs.Against(draw.Spans{draw.Plain(draw.Tail(root, room-1)), draw.In(t.Muted, watching)}, c.width)
}

// noticeRows wraps the notice, which may take up to a third of the screen.
func (c *console) noticeRows() []draw.Spans {
	if c.prompt != nil {
		return nil
	}
	notice := c.notice
	if c.dialog == nil && c.news != "" {
		notice = draw.In(cmp.Or(notice.Style, c.env.Theme.Accent), strings.TrimSpace(notice.Text+" "+c.news))
	}
	var rows []draw.Spans
	for line := range strings.SplitSeq(visible.Text(notice.Text), "\n") {
		for _, text := range draw.Wrap(line, c.width-2) {
			rows = append(rows, draw.Spans{draw.In(notice.Style, " "+text)})
		}
	}
	return rows[:min(len(rows), c.height/3)]
}

// footer holds the notice or else as many keys as fit. The last of them, which leads to the rest, always stays.
func (c *console) footer(notice []draw.Spans, status draw.Spans) draw.Spans {
	if len(notice) > 0 {
		_, lock, _ := strings.Cut(status[0].Text, ": ")
		if notice[0].Width()+status.Width()+4 > c.width || lock != "" && strings.HasSuffix(notice[0][0].Text, lock) {
			status = nil
		}
		return notice[0].Against(status, c.width)
	}
	t := c.env.Theme
	var hints []draw.Spans
	for _, b := range c.keys() {
		if b.Hint == "" {
			continue
		}
		hint := draw.Spans{draw.In(t.Accent, " "+b.Label()), draw.Plain(" " + b.Hint + " ")}
		if b.Blocked != "" {
			hint[0].Style, hint[1].Style = t.Muted, t.Muted
		}
		hints = append(hints, hint)
	}
	for len(hints) > 1 && slices.Concat(hints...).Width()+status.Width() > c.width {
		hints = slices.Delete(hints, len(hints)-2, len(hints)-1)
	}
	return slices.Concat(hints...).Against(status, c.width)
}

package ui

import (
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

// showHelp lists the keys that work now, and why some do not.
func (c *console) showHelp() {
	t := c.env.Theme
	var lines []pager.Line
	for _, b := range c.keys() {
		if b.Unlisted {
			continue
		}
		line := pager.Styled(draw.Plain(b.Help().Desc))
		if b.Blocked != "" {
			line = pager.Styled(draw.Plain(b.Help().Desc), draw.In(t.Muted, " (not now: "+b.Blocked+")"))
		}
		line.Gutter = draw.Spans{draw.In(t.Accent, b.Help().Key)}.Fit(15)
		lines = append(lines, line)
	}
	screen.Read(c.env, "Keys · "+c.active.title, lines)
}

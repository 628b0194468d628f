package ui

import (
	"slices"

	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
)

// showHelp lists the keys by task: first those that the footer offers, and last, dimmed, those that do not work now.
func (c *console) showHelp() {
	const likely, deciding, looking, moving = "Most likely now", "Decide and write", "Look closer", "Move"
	const anywhere, blocked = "Anywhere", "Not now (pressing one says why)"
	t, groups := c.env.Theme, map[string]keys.Table{anywhere: c.ownKeys()}
	table := c.keys()
	table = table[:len(table)-len(groups[anywhere])]
	groups[likely] = table.Offered()
	for _, b := range table {
		group := looking
		switch {
		case b.Blocked != "":
			group = blocked
		case b.Hint != "":
			continue
		case b.Kind == keys.Deciding:
			group = deciding
		case b.Kind == keys.Moving:
			group = moving
		}
		groups[group] = append(groups[group], b)
	}

	var lines []pager.Line
	for _, group := range []string{likely, deciding, looking, moving, anywhere, blocked} {
		listed := slices.DeleteFunc(groups[group], func(b keys.Binding) bool { return b.Unlisted })
		if len(listed) > 0 {
			lines = append(lines, pager.Line{}, pager.Line{Text: group, Style: t.Strong, Stop: true})
		}
		for _, b := range listed {
			line, style := pager.Line{Text: b.Help().Desc}, t.Accent
			if group == blocked {
				line.Style, style = t.Muted, t.Muted
			}
			line.Gutter = draw.Spans{draw.In(style, "  "+b.Help().Key)}.Fit(17)
			lines = append(lines, line)
		}
	}
	screen.Read(c.env, "Keys · "+c.active.title, slices.Delete(lines, 0, 1))
}

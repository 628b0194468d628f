package effectview

import (
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
)

// mostBars is the most bars on each side of the fix, so that the chart fits in 80 columns.
const mostBars = 22

// chart returns the sessions that tried, oldest first and with the fix between them, above a row that explains them.
func chart(t *themes.Theme, e model.Effect) []draw.Spans {
	if len(e.Sessions) == 0 {
		return nil
	}
	// A session in a checkout without the fix counts as before it, whenever it began.
	before := slices.DeleteFunc(slices.Clone(e.Sessions), func(s model.Try) bool { return s.After })
	after := slices.DeleteFunc(slices.Clone(e.Sessions), func(s model.Try) bool { return !s.After })
	perBar := (max(len(before), len(after)) + mostBars - 1) / mostBars
	day := func(s model.Try) string { return s.Began.Local().Format("Jan 2") }

	row := slices.Concat(
		draw.Spans{draw.In(t.Muted, day(e.Sessions[0])+" ")},
		bars(t, before, perBar), draw.Spans{draw.In(t.Accent, " │fix│ ")}, bars(t, after, perBar),
	)
	if len(after) > 0 {
		row = append(row, draw.In(t.Muted, " "+day(after[len(after)-1])))
	}
	legend := draw.Spans{
		draw.In(t.Bad, "█"), draw.In(t.Muted, " went wrong  "),
		draw.In(t.Good, "▁"), draw.In(t.Muted, " went right  a bar is "+draw.Count(perBar, "session")),
	}
	return []draw.Spans{row, legend}
}

// bars returns a bar for every few sessions, as high as the share that went wrong. One failure always shows.
func bars(t *themes.Theme, sessions []model.Try, perBar int) (row draw.Spans) {
	heights := []rune("▁▂▃▄▅▆▇█")
	for some := range slices.Chunk(sessions, perBar) {
		style, failed := t.Good, 0
		for _, s := range some {
			if s.Failed {
				style, failed = t.Bad, failed+1
			}
		}
		height := (failed*(len(heights)-1) + len(some) - 1) / len(some)
		row = append(row, draw.In(style, string(heights[height])))
	}
	return row
}

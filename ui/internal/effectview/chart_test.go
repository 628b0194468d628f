package effectview

import (
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/themes"
)

func TestTheChartMarksTheFixAndHidesNoFailure(t *testing.T) {
	t.Parallel()
	// x is a session that went wrong, and | the fix.
	for sessions, want := range map[string]string{
		"x.x|..x":                         "Mar 1 █▁█ │fix│ ▁▁█ Mar 1",
		"xxx|":                            "Mar 1 ███ │fix│ ",
		"x|x" + strings.Repeat(".", 1000): "Mar 1 █ │fix│ ▂" + strings.Repeat("▁", mostBars-1) + " Mar 1",
	} {
		var e model.Effect
		began, fix := time.Date(2026, 3, 1, 12, 0, 0, 0, time.Local), strings.Index(sessions, "|")
		for i, mark := range sessions {
			if i != fix {
				e.Sessions = append(e.Sessions, model.Try{Began: began, Failed: mark == 'x', After: i > fix})
			}
		}
		var got strings.Builder
		for _, span := range chart(&themes.Theme{}, e)[0] {
			got.WriteString(span.Text)
		}
		if got.String() != want {
			t.Errorf("the chart of %.12s is %q, want %q", sessions, got.String(), want)
		}
	}
}

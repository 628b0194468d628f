package turnview_test

import (
	"slices"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/turnview"
)

func TestWhatWasSaidStandsInItsPlace(t *testing.T) {
	turn := model.Turn{
		Request: "build", Answer: "Built.",
		Steps:   []model.Step{{Tool: "Bash", Result: "no make"}, {Tool: "Bash", Result: "ok"}},
		Notes:   []model.Remark{{Text: "Trying.", Line: 2}, {Text: "I will.", Line: 6, After: 1}},
		Remarks: []model.Remark{{Text: "use just", Line: 5, After: 1}},
	}
	want := []string{"build", "Trying.", "no make", "use just", "I will.", "ok", "Built."}
	var got []string
	for _, line := range turnview.Of(new(themes.Theme), turn, true).Lines {
		if slices.Contains(want, line.Text) {
			got = append(got, line.Text)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

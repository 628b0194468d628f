package draw

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func TestWrapBreaksBetweenWords(t *testing.T) {
	t.Parallel()
	if got, want := Wrap("run the tests twice", 10), []string{"run the ", "tests ", "twice"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWrapSplitsAPathOnlyIfItMustAndThenAtASlash(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]string{
		"in docs/guide.md now":  {"in ", "docs/guide.md ", "now"},
		"acme/kit/hooks.json":   {"acme/kit/", "hooks.json"},
		"a 0123456789abcdefghi": {"a 0123456789ab", "cdefghi"},
	} {
		if got := Wrap(text, 14); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWrapLosesNothingAndFits(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{"a", "word", " ", "   ", "語", "🙂", "👩‍👩‍👧", "e\u0301", "1\ufe0f\u20e3", "❤️"})
	rapid.Check(t, func(t *rapid.T) {
		text, width := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""), rapid.IntRange(6, 30).Draw(t, "width")
		rows := Wrap(text, width)
		if strings.Join(rows, "") != text {
			t.Fatalf("%q became %q", text, rows)
		}
		for _, row := range rows {
			if Cells(row) > width || ansi.StringWidth(row) > width {
				t.Fatalf("%q is wider than %d", row, width)
			}
		}
		if row := (Spans{Plain(text)}).Fit(width).Render(); Cells(row) != width {
			t.Fatalf("%q is not %d wide", row, width)
		}
		if tail := Tail(text, width); Cells(tail) > width {
			t.Fatalf("%q is wider than %d", tail, width)
		}
	})
}

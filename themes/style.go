package themes

import (
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
)

// Style is a way to draw text. The zero Style draws it plain.
//
// It holds its escape sequence ready, because a frame has thousands of styled pieces.
type Style struct{ open string }

// styleOf returns the style of a terminal's graphic attributes, such as "1" for bold.
func styleOf(attributes string) Style {
	if attributes == "" {
		return Style{}
	}
	return Style{termenv.CSI + attributes + "m"}
}

// Render returns text in the style. The text must be free of control characters.
func (s Style) Render(text string) string {
	if s.open == "" || text == "" {
		return text
	}
	return s.open + text + ansi.ResetStyle
}

// With returns s with another style laid over it.
func (s Style) With(over Style) Style { return Style{s.open + over.open} }

// Layout returns the style for lipgloss to pad and place one row with.
func (s Style) Layout() lipgloss.Style { return lipgloss.NewStyle().Transform(s.Render) }

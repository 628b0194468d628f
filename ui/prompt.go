package ui

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
)

// prompt takes a line of text in the footer.
type prompt struct {
	label    string
	input    textinput.Model
	answered func(string)
}

func (f *footer) Ask(label, initial string, answered func(string)) {
	input := textinput.New()
	input.Cursor.SetMode(cursor.CursorStatic)
	input.KeyMap.Paste.SetEnabled(false) // it would run a clipboard program; the terminal's own paste works
	input.SetValue(initial)
	input.Focus()
	f.prompt = &prompt{label, input, answered}
}

// receive gives a key to the prompt.
func (f *footer) receive(key tea.KeyMsg) {
	p := f.prompt
	switch key.Type {
	case tea.KeyEnter:
		f.prompt = nil
		p.answered(strings.TrimSpace(p.input.Value()))
	case tea.KeyEsc:
		f.prompt = nil
	default:
		// A typed word can have the name of a key, such as "home". As pasted text it matches none.
		key.Paste = key.Type == tea.KeyRunes && !key.Alt
		p.input, _ = p.input.Update(key)
	}
}

// row draws the text itself, so that the theme applies and hidden characters show.
func (p *prompt) row(t *themes.Theme, width int) draw.Spans {
	text, at := []rune(p.input.Value()+" "), p.input.Position()
	help := draw.Spans{draw.In(t.Muted, " Enter ends it · Esc cancels ")}
	if width < 100 && len(text) > 1 {
		help = nil
	}
	room := width - help.Width() - draw.Width(p.label) - 4
	return draw.Spans{
		draw.In(t.Accent, " "+p.label), draw.Plain(draw.Tail(string(text[:at]), room)),
		draw.In(t.Match, string(text[at])), draw.Plain(string(text[at+1 : len(text)-min(1, len(text)-at-1)])),
	}.Against(help, width)
}

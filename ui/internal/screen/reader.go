package screen

import (
	"slices"

	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
)

// reader is a dialog that only shows a text.
type reader struct {
	env   Env
	title string
	text  *pager.Pager
	own   keys.Table
}

// Read shows a text above the screen, until a key that does not move in it and is none of its own.
func Read(env Env, title string, lines []pager.Line, own ...keys.Binding) {
	env.Open(&reader{env, title, pager.New(env.Theme, lines), own})
}

func (r *reader) Keys() keys.Table {
	scroll := keys.Scroll(r.text)
	scroll[0] = scroll[0].Hinted("scroll")
	leave := keys.New(keys.Ordinary, "esc", "close", r.Dismiss).Hinted("close")
	return slices.Concat(r.own, scroll, r.text.Keys(r.env), keys.Table{leave})
}

func (r *reader) Dismiss() { r.env.Close(r) }

func (r *reader) Draw(width, height int) Frame {
	box := r.text.Dialog(width, height)
	box.Title = draw.Spans{draw.In(r.env.Theme.Strong, r.title)}
	return Frame{Rows: r.text.Draw(box)}
}

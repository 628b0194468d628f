package reviewscreen

import (
	"math"

	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/ui/internal/diffview"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// look is how the reviewer likes changes drawn. It holds from run to run.
type look struct {
	// context is an index of contexts.
	context    int
	sideBySide bool
}

// contexts lists how many unchanged lines can stand around a change.
var contexts = [...]int{3, 10, 30, math.MaxInt32 / 4}

// wideEnough is the least width of a pane in which two columns of prose still read well.
const wideEnough = 96

func (v *runView) lookKeys() keys.Table {
	l, p := *v.look, v.page
	changed := p != nil && p.text != nil && p.item.Change.Before != p.item.Change.After
	none := keys.When(!changed, "there is no change to show")
	set := func(to look) func() {
		return func() {
			*v.look = to
			v.turnToSelected()
		}
	}
	unflagged := p == nil || !p.flagged
	return keys.Table{
		keys.New(keys.Moving, "!", "next line to read first: an objection, or a new command, URL or script", func() {
			v.focus, v.evidence.open = readingPane, nil
			p.text.NextFlagged()
		}).Unless(keys.When(unflagged, "no line of this change stands out")),
		keys.New(keys.Ordinary, "|", "side by side, and back", set(look{l.context, !l.sideBySide})).
			Unless(none, keys.When(!l.sideBySide && v.readingWidth < wideEnough, "the pane is too narrow; z widens it")),
		keys.New(keys.Ordinary, "+ =", "more context", set(look{l.context + 1, l.sideBySide})).
			Unless(none, keys.When(l.context == len(contexts)-1, "the whole file is shown")),
		keys.New(keys.Ordinary, "-", "less context", set(look{l.context - 1, l.sideBySide})).
			Unless(none, keys.When(l.context == 0, "this is the least context")),
		keys.New(keys.Ordinary, "f", "read the whole resulting file", func() { p.showResult(v.env) }).Unless(none),
		keys.New(keys.Ordinary, "c", "copy the change as a patch, with secrets masked", func() { p.copyPatch(v.env) }).
			Unless(none),
		keys.New(keys.Ordinary, "w", "show the rivals for these lines together", func() { p.showRivals(v.env) }).
			Unless(none, keys.When(p == nil || p.rivals.total == 0, "this proposal has no rival")),
	}
}

func (p *page) showResult(env screen.Env) {
	after, path := p.item.Change.After, p.shown.Diff.Path
	title := path + keys.When(!p.kind.IsMade(), " as it would be")
	work.Background(env.Queue, func() ([]pager.Line, error) {
		if !after.Exists {
			return pager.Paragraph(env.Theme.Muted, "The file is deleted."), nil
		}
		return diffview.File(env.Theme, path, after.Text, nil), nil
	}, func(lines []pager.Line, _ error) { screen.Read(env, title, lines) })
}

func (p *page) copyPatch(env screen.Env) {
	work.Background(env.Queue, func() (string, error) {
		return review.MaskedPatch(p.item.Change), nil
	}, func(patch string, _ error) { env.Copy(patch) })
}

// Package confirm is the only way from a key to a write: it shows what would be done, and does it on Y.
package confirm

import (
	"errors"
	"fmt"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Question is something to confirm.
type Question struct {
	// Verb says what Y does, and Outcome what it did.
	Title, Verb, Outcome string
	Lines                []pager.Line
	// Whole keeps Y locked until every line has been on screen.
	Whole bool
	// Do does not run on the event loop.
	Do func() error
	// Then, if it is set, is called in place of telling the Outcome.
	Then func()
}

type stage int

const (
	preparing stage = iota
	undrawn
	drawn
	writing
	closed
)

type dialog struct {
	env   screen.Env
	stage stage
	Question
	text *pager.Pager
}

// Ask opens the dialog for the question that prepare returns. That may read the disk.
func Ask(env screen.Env, prepare func() (Question, error)) {
	d := &dialog{env: env, text: pager.New(env.Theme, pager.Paragraph(env.Theme.Muted, "Working out what would be done…"))}
	env.Open(d)
	work.Read(env.Queue, prepare, d.prepared)
}

func (d *dialog) prepared(q Question, err error) {
	switch {
	case d.stage == closed:
	case err != nil:
		d.ended(q, err) // a refusal often means that the disk has moved on
	default:
		d.Question, d.text, d.stage = q, pager.New(d.env.Theme, q.Lines), undrawn
	}
}

func (d *dialog) close() {
	d.stage = closed
	d.env.Close(d)
}

func (d *dialog) Dismiss() {
	if d.stage != writing {
		d.close()
		d.env.Warn("Cancelled. Nothing was written.")
	}
}

func (d *dialog) Keys() keys.Table {
	if d.stage == writing {
		return nil
	}
	table := keys.Scroll(d.text)
	if d.stage == preparing {
		return table
	}
	yes := keys.New(keys.Deciding, "Y", "do what is listed", d.confirm)
	if rows, arrow := d.text.Ahead(d.mustShow()); rows > 0 {
		table.Lead(map[string]string{"↓": "space", "↑": "b"}[arrow], "read on")
		yes = yes.Unless(fmt.Sprintf("%s not yet shown %s; Space pages to them", draw.Count(rows, "row"), arrow))
	} else {
		yes = yes.Hinted(d.Verb)
	}
	no := keys.New(keys.Ordinary, "esc", "cancel, as any other key does", d.Dismiss).Hinted("or any other key cancels")
	return append(table, yes, no)
}

func (d *dialog) mustShow() int {
	if d.Whole {
		return len(d.Lines)
	}
	return 0
}

func (d *dialog) confirm() {
	if d.stage != drawn || d.text.Unshown(0, d.mustShow()) > 0 {
		d.Dismiss()
		return
	}
	d.stage = writing
	q := d.Question
	work.Write(d.env.Queue, func() (Question, error) { return q, q.Do() }, d.ended)
}

func (d *dialog) ended(q Question, err error) {
	d.close()
	d.env.Changed()
	switch undecided, isUndecided := errors.AsType[*review.UndecidedError](err); {
	case isUndecided:
		d.env.ShowRun(undecided.Run)
		d.env.Warn(review.Mask(undecided.Name) + " has changed on disk. Decide on that first; > then goes back.")
	case model.IsWarning(err):
		d.env.Warn(q.Outcome + " But " + err.Error())
	case err != nil:
		d.env.Fail(err)
	case q.Then != nil:
		q.Then()
	default:
		d.env.Say(q.Outcome)
	}
}

func (d *dialog) Draw(width, height int) screen.Frame {
	t := d.env.Theme
	box := d.text.Dialog(width, height)
	if d.stage == preparing {
		return screen.Frame{Rows: d.text.Draw(box)}
	}
	box.Title = draw.Spans{draw.In(t.Strong, d.Title)}
	switch rows, arrow := d.text.Ahead(d.mustShow()); {
	case d.stage == writing:
		box.Status = draw.Spans{draw.In(t.Warning, "writing…")}
	case rows > 0:
		box.Status = draw.Spans{draw.In(t.Warning, draw.Count(rows, "row")+" to show before Y works "+arrow)}
	default:
		box.Status = draw.Spans{draw.In(t.Accent, "Y"), draw.Plain(" " + d.Verb)}
	}
	frame := screen.Frame{Rows: d.text.Draw(box)}
	if expose := d.text.Exposure(); expose != nil {
		frame.Painted = func() {
			expose()
			if d.stage == undrawn {
				d.stage = drawn
			}
		}
	}
	return frame
}

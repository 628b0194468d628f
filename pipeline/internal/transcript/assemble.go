package transcript

import (
	"cmp"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// lateTurns is for how many further turns one waits for a result, which can come late after an interrupt.
const lateTurns = 3

// Span is a turn and the bytes of its file that hold it.
type Span struct {
	model.Turn
	Start, End int64
	// Captured is set if the turn is one line of the capture format.
	Captured bool

	key   uint64 // of the prompt
	calls []call // one for each step
	// A turn is fresh while it has only its prompt, in one form.
	fresh, echo bool
}

// call is what ties a step to other lines.
type call struct {
	id, key uint64
	// implied is set while only a report of its end has told of the call.
	implied bool
	// skill is the one that the call asks for.
	skill string
}

// creditSkill gives a step its skill only while the step is known to have run.
func (s *Span) creditSkill(i int) {
	s.Steps[i].Skill = ""
	if s.Steps[i].Disposition == model.Ran {
		s.Steps[i].Skill = s.calls[i].skill
	}
}

func (s *Span) extend(l *line) { s.End, s.LastLine = l.end, l.Line }

func (s *Span) waits() bool {
	return slices.ContainsFunc(s.Steps, func(step model.Step) bool { return step.Disposition == model.Unknown })
}

// assembler joins the events of one file into turns.
type assembler struct {
	file, thread string
	// open holds the turns that a later line may add to, oldest first.
	open []*Span
}

// add takes in a line, and yields the turns that it completes.
func (a *assembler) add(l *line, yield func(*Span) bool) bool {
	if l.Record != nil {
		s := &Span{Turn: *l.Record, Start: l.Offset, End: l.end, Captured: true}
		s.TurnRef, s.LastLine = model.TurnRef{File: a.file, Line: l.Line}, l.Line
		for i := range s.Steps {
			s.Steps[i].Line, s.Steps[i].ResultLine = l.Line, l.Line
		}
		return yield(s)
	}
	for i := range l.Events {
		a.apply(l, &l.Events[i])
	}
	for len(a.open) > 1 && (len(a.open) > 1+lateTurns || !a.open[0].waits()) {
		s := a.open[0]
		a.open = slices.Delete(a.open, 0, 1)
		if !yield(s) {
			return false
		}
	}
	return true
}

func (a *assembler) apply(l *line, e *logline.Event) {
	switch e.Kind {
	case logline.Prompt:
		a.prompt(l, e)
	case logline.Answer:
		s := a.current(l)
		s.Answer, s.fresh = cmp.Or(e.Text, s.Answer), false
	case logline.SkillLoad:
		if s := a.current(l); e.Text != "" && !slices.Contains(s.Skills, e.Text) {
			s.Skills = append(s.Skills, e.Text)
		}
	case logline.Call:
		a.call(l, e)
	case logline.Result:
		a.settle(l, e)
	case logline.Completed:
		if e.ID == 0 || !a.settle(l, e) {
			e.Step.ResultLine = l.Line
			a.addStep(l, e)
		}
	}
}

func (a *assembler) begin(l *line) *Span {
	s := &Span{Start: l.Offset, Turn: model.Turn{
		TurnRef: model.TurnRef{File: a.file, Line: l.Line},
		At:      l.At, Host: l.Host, Channel: l.Host, Thread: cmp.Or(l.Thread, a.thread),
	}}
	a.open = append(a.open, s)
	return s
}

// current returns the turn that l belongs to. What comes before any prompt makes a turn without a request.
func (a *assembler) current(l *line) *Span {
	if len(a.open) == 0 {
		a.begin(l)
	}
	s := a.open[len(a.open)-1]
	s.extend(l)
	return s
}

func (a *assembler) prompt(l *line, e *logline.Event) {
	if n := len(a.open); n > 0 {
		switch s := a.open[n-1]; {
		case s.fresh && s.echo != e.Echo:
			s.fresh = false
			if s.echo {
				s.Request = e.Text
			}
			s.extend(l)
			return
		case e.Key != 0 && e.Key == s.key:
			return
		}
	}
	s := a.begin(l)
	s.Request, s.key, s.fresh, s.echo = e.Text, e.Key, true, e.Echo
	s.extend(l)
}

// lookBack bounds the search for a call, so that the time for a turn does not grow with the square of its steps.
const lookBack = 1000

func (a *assembler) call(l *line, e *logline.Event) {
	s := a.current(l)
	for i := len(s.calls) - 1; i >= max(0, len(s.calls)-lookBack); i-- {
		c, step := &s.calls[i], &s.Steps[i]
		sameID := e.ID != 0 && c.id == e.ID
		if sameID && c.implied {
			step.Tool, step.Args, step.Summary, step.Line = e.Step.Tool, e.Step.Args, e.Step.Summary, l.Line
			c.implied = false
			return
		}
		stillOpen := sameID && step.Disposition == model.Unknown && step.Line != l.Line
		if e.Key != 0 && c.key == e.Key || stillOpen && step.Summary == e.Step.Summary {
			return
		}
	}
	a.addStep(l, e)
}

func (a *assembler) addStep(l *line, e *logline.Event) {
	s := a.current(l)
	e.Step.Line, s.fresh = l.Line, false
	s.Steps = append(s.Steps, e.Step)
	s.calls = append(s.calls, call{e.ID, e.Key, e.Kind == logline.Completed, e.Step.Skill})
	s.creditSkill(len(s.Steps) - 1)
}

// settle gives an outcome to its call, and reports whether there is one.
func (a *assembler) settle(l *line, e *logline.Event) bool {
	for _, s := range slices.Backward(a.open) {
		i := s.callFor(e.ID)
		if i < 0 {
			continue
		}
		// Of two reports of one call, the more severe knows more.
		step := &s.Steps[i]
		now, was := severity(e.Step.Disposition), severity(step.Disposition)
		if now > was || now == was && step.Disposition == model.Ran && step.Result == "" {
			step.Disposition, step.Result, step.Words = e.Step.Disposition, e.Step.Result, e.Step.Words
			step.ResultLine = cmp.Or(step.ResultLine, l.Line)
			s.creditSkill(i)
		}
		s.extend(l)
		return true
	}
	return false
}

// callFor returns the earliest step with that id that has no outcome, else the latest that has, else -1.
func (s *Span) callFor(id uint64) int {
	found := -1
	for i := len(s.calls) - 1; i >= max(0, len(s.calls)-lookBack); i-- {
		if s.calls[i].id == id && (s.Steps[i].Disposition == model.Unknown || found < 0 && id != 0) {
			found = i
		}
	}
	return found
}

func severity(d model.Disposition) int {
	return slices.Index([]model.Disposition{model.Unknown, model.Ran, model.Failed, model.Denied, model.Blocked}, d)
}

package transcript

import (
	"cmp"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// lateTurns is for how many further turns one waits for a result, which can come late after an interrupt.
const lateTurns = 3

// undoneTurns is how many turns back an undo can reach.
const undoneTurns = 10

// Span is a turn and the bytes of its file that hold it.
type Span struct {
	model.Turn
	Start, End int64
	// Captured is set if the turn is one line of the capture format.
	Captured bool

	key, requestHash uint64 // of the prompt, and of its text alone
	calls            []call // one for each step
	// A turn is fresh while it has only its prompt, in one form.
	fresh, echo bool
	// queue holds the remarks that a later line may yet put elsewhere.
	queue []queued
	// answerLine and answerAfter place the answer, should it turn out to be a note. answerSize is its length in the log.
	answerLine, answerAfter int
	answerSize              uint64
	// rewinds is the host's Logs.Rewinds.
	rewinds bool
	// In an outline, remarkHashes stands for the text of the remarks, and waited for what waits said.
	remarkHashes []uint64
	waited       bool
}

// call is what ties a step to other lines.
type call struct {
	id, key uint64
	// implied is set while only a report of its end has told of the call.
	implied bool
	// skill is the one that the call asks for.
	skill string
	// script is set on a call that gives way to the calls that it makes.
	script bool
	// process names the command that the call left running, or waits for.
	process uint64
}

// creditSkill gives a step its skill only while the step is known to have run.
func (s *Span) creditSkill(i int) {
	s.Steps[i].Skill = ""
	if s.Steps[i].Disposition == model.Ran {
		s.Steps[i].Skill = s.calls[i].skill
	}
}

func (s *Span) extend(l *line) { s.End, s.LastLine = l.end, l.Line }

// patience is for how many further turns a turn may wait.
func (s *Span) patience() int {
	if s.rewinds {
		return undoneTurns
	}
	return lateTurns
}

func (s *Span) waits() bool {
	return s.rewinds || len(s.queue) > 0 || slices.ContainsFunc(s.Steps, awaitsResult)
}

func awaitsResult(step model.Step) bool {
	return step.Disposition == model.Unknown && step.ResultLine == 0
}

// assembler joins the events of one file into turns.
type assembler struct {
	// thread, parent, cwd and delegated are the header's, and hold for the lines that do not say.
	file, thread, parent, cwd string
	delegated                 bool
	// open holds the turns that a later line may add to, oldest first.
	open []*Span
}

// add takes in a line, and yields the turns that it completes.
func (a *assembler) add(l *line, yield func(*Span) bool) bool {
	if l.Record != nil {
		s := &Span{Turn: *l.Record, Start: l.Offset, End: l.end, Captured: true}
		s.TurnRef, s.LastLine = model.TurnRef{File: a.file, Line: l.Line}, l.Line
		s.Session = cmp.Or(s.Session, s.Thread)
		for i := range s.Remarks {
			s.Remarks[i].Line = l.Line
		}
		for i := range s.Steps {
			s.Steps[i].Line, s.Steps[i].ResultLine = l.Line, l.Line
		}
		return yield(s)
	}
	for i := range l.Events {
		a.apply(l, &l.Events[i])
	}
	for len(a.open) > 1 && (len(a.open) > 1+a.open[0].patience() || !a.open[0].waits()) {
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
		a.current(l).answer(l, e)
	case logline.Error:
		a.current(l).Error = e.Text
	case logline.Remark, logline.Queued, logline.Withdrawn, logline.Absorbed, logline.Dequeued:
		a.remark(l, e)
	case logline.Undo:
		a.undo(l, e.Count)
	case logline.Thought:
	case logline.SkillLoad:
		if s := a.current(l); e.Text != "" && !slices.Contains(s.Skills, e.Text) {
			s.Skills = append(s.Skills, e.Text)
		}
	case logline.Call:
		a.call(l, e)
	case logline.Result:
		if !a.settle(l, e) && e.Step.Words != "" && a.isBeforePrompts() {
			e.Step.Tool, e.Step.ResultLine = cmp.Or(e.Step.Tool, "unknown"), l.Line
			a.addStep(l, e)
		}
	case logline.Completed:
		if e.ID == 0 || !a.settle(l, e) {
			e.Step.ResultLine = l.Line
			a.current(l).dropScript(e)
			a.addStep(l, e)
		}
	}
}

// isBeforePrompts reports whether the log has had no prompt yet, as when it goes on from one that holds the calls.
func (a *assembler) isBeforePrompts() bool {
	return len(a.open) == 0 || len(a.open) == 1 && a.open[0].key == 0 && a.open[0].Request == ""
}

// undo marks the last turns that still stand.
func (a *assembler) undo(l *line, count int) {
	for _, s := range slices.Backward(a.open) {
		if count > 0 && !s.Undone {
			s.Undone, s.End = true, l.end
			count--
		}
	}
}

// dropScript removes a script that is under way, for the first call that it made to take its place.
func (s *Span) dropScript(made *logline.Event) {
	if last := len(s.calls) - 1; last >= 0 && s.calls[last].script && awaitsResult(s.Steps[last]) {
		made.Key = s.calls[last].key
		s.Steps, s.calls = s.Steps[:last], s.calls[:last]
	}
}

func (a *assembler) begin(l *line) *Span {
	s := &Span{Start: l.Offset, Turn: model.Turn{
		TurnRef: model.TurnRef{File: a.file, Line: l.Line},
		At:      l.At, Host: l.Host, Channel: l.Host, Thread: cmp.Or(l.Thread, a.thread), Cwd: cmp.Or(l.Cwd, a.cwd),
	}}
	s.Session, s.rewinds = cmp.Or(l.Parent, a.parent, s.Thread), hosts.Get(l.Host).Logs.Rewinds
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
	a.unqueue(l, e)
	s := a.begin(l)
	s.Relayed, s.requestHash = e.Relayed || a.delegated, logline.Hash(e.Text)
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
		stillOpen := sameID && awaitsResult(*step) && step.Line != l.Line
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
	s.calls = append(s.calls, call{e.ID, e.Key, e.Kind == logline.Completed, e.Step.Skill, e.Script, e.Process})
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
		if now > was || now == was && now <= severity(model.Ran) && step.Result == "" {
			step.Disposition, step.Result, step.Words = e.Step.Disposition, e.Step.Result, e.Step.Words
			step.ResultLine = cmp.Or(step.ResultLine, l.Line)
			s.creditSkill(i)
		}
		if e.Process != 0 {
			s.calls[i].process = e.Process
		} else if s.calls[i].process != 0 && e.Step.Disposition == model.Failed {
			a.failProcess(l, s.calls[i].process, step)
		}
		s.extend(l)
		return true
	}
	return false
}

// failProcess gives the failure that a wait brought to the command that was waited for.
func (a *assembler) failProcess(l *line, process uint64, wait *model.Step) {
	for _, s := range slices.Backward(a.open) {
		for i, c := range slices.Backward(s.calls) {
			if step := &s.Steps[i]; c.process == process && hosts.IsShell(step.Tool) {
				step.Disposition, step.Result, s.End = model.Failed, wait.Result, l.end
				return
			}
		}
	}
}

// callFor returns the earliest step with that id that has no outcome, else the latest that has, else -1.
func (s *Span) callFor(id uint64) int {
	found := -1
	for i := len(s.calls) - 1; i >= max(0, len(s.calls)-lookBack); i-- {
		if s.calls[i].id == id && (awaitsResult(s.Steps[i]) || found < 0 && id != 0) {
			found = i
		}
	}
	return found
}

func severity(d model.Disposition) int {
	return slices.Index([]model.Disposition{model.Unknown, model.Ran, model.Failed, model.Denied, model.Blocked}, d)
}

package lesson

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// The most characters that an observation keeps of a form and of a message.
const longestForm, longestMessage = 300, 160

// mistake is an Observation before it is masked and placed.
type mistake struct {
	kind                      model.LessonKind
	fault                     Fault
	key, form, right, message string
}

// attempt is a step, with what is needed to judge it.
type attempt struct {
	*model.Step
	cwd   string
	later []model.Step
	commandLines
}

// attemptsIn yields the steps of a turn.
func attemptsIn(t *model.Turn) iter.Seq[attempt] {
	return func(yield func(attempt) bool) {
		known := commandLines{}
		for i := range t.Steps {
			if !yield(attempt{&t.Steps[i], t.Cwd, t.Steps[i+1:], known}) {
				return
			}
		}
	}
}

// next returns the steps that could still be an answer to this one.
func (a attempt) next() []model.Step { return a.later[:min(len(a.later), 6)] }

func (a attempt) failed() bool { return a.Disposition.Kind() == model.Failed }

// Observe returns what a turn shows. The turn must have been read in full.
func Observe(t *model.Turn) []Observation {
	o := observer{turn: t}
	if !t.Relayed {
		o.hear(t.Request, t.Line, model.RepeatedRequest)
	}
	for _, remark := range t.Remarks {
		o.hear(remark.Text, remark.Line, model.RepeatedRequest)
	}
	for a := range attemptsIn(t) {
		for _, m := range a.mistakes() {
			o.add(m, a.Line, a.Summary)
		}
		o.hear(a.Words, a.Line, model.Correction)
		o.tried.addAttempt(a)
		if a.Disposition.Kind() == model.Ran && (hosts.IsRead(a.Tool) || hosts.IsEdit(a.Tool)) {
			o.noteFolder(path.Dir(inProject(a.Summary, t.Cwd)), a.Line)
		}
	}
	o.noteTries()
	return o.all
}

// mistakes returns what an instruction could have prevented in a step.
func (a attempt) mistakes() []mistake {
	switch kind := a.Disposition.Kind(); {
	case kind != model.Ran && wasStopped(a.Result):
		return nil
	case kind == model.Denied || kind == model.Blocked:
		return a.denial()
	case kind == model.Failed && strings.HasPrefix(a.Result, "<tool_use_error>"): // the host spoke, and no program
		return a.toolMistakes()
	case hosts.IsShell(a.Tool) && (kind == model.Ran || kind == model.Failed):
		return a.shellMistakes()
	case kind == model.Failed:
		return a.toolMistakes()
	default:
		return nil
	}
}

// wasStopped reports whether a step ended for no fault of its own.
func wasStopped(result string) bool {
	ending := result[max(0, len(result)-100):]
	return containsAny(ending, "Command aborted", "aborted by user", "interrupted by user", "Sibling tool call errored") ||
		strings.HasPrefix(result, "<tool_use_error>Cancelled")
}

// observer gathers the observations of one turn.
type observer struct {
	turn    *model.Turn
	all     []Observation
	folders []string
	tried   operations
}

func (o *observer) at(line int, kind model.LessonKind) Observation {
	return Observation{
		Example: model.Example{File: o.turn.File, Line: line, At: o.turn.At},
		Host:    o.turn.Host,
		Session: cmp.Or(o.turn.Session, o.turn.Thread, o.turn.File),
		Kind:    kind,
	}
}

func (o *observer) add(m mistake, line int, call string) {
	seen := o.at(line, m.kind)
	seen.Fault = m.fault
	seen.Form, seen.Right = masked(m.form, longestForm), masked(m.right, longestForm)
	switch m.key { // masking is the costliest part of observing
	case m.form:
		seen.Key = seen.Form
	case string(m.fault):
		seen.Key = m.key
	default:
		seen.Key = masked(m.key, longestForm)
	}
	seen.Message = masked(m.message, longestMessage)
	seen.Text = masked(call, longestMessage)
	if seen.Message != "" {
		seen.Text += " → " + seen.Message
	}
	o.all = append(o.all, seen)
}

// hear notes the sentences of what a person said that could be said again.
func (o *observer) hear(text string, line int, kind model.LessonKind) {
	const longest = 1500
	if text == "" || fromHost.MatchString(strings.TrimSpace(text)) {
		return
	}
	if len(text) > longest { // what was pasted follows what is asked
		text, _, _ = strings.Cut(text, "\n")
		if len(text) > longestMessage || !slices.ContainsFunc(contentWords(text), isChore) {
			return
		}
	}
	if gists(text, kind) == nil {
		return
	}
	// A secret can span sentences, so the text is masked before any is picked.
	text = scrub.Mask(text)
	for _, said := range gists(text, kind) {
		seen := o.at(line, said.kind)
		seen.Form = strings.Clone(said.text)
		seen.Text, seen.Key = seen.Form, strings.Join(contentWords(seen.Form), " ")
		if len(text) <= longestForm {
			seen.Text = strings.Clone(oneLine(text))
		}
		o.all = append(o.all, seen)
	}
}

// noteFolder notes, once a turn, that a folder of the project exists.
func (o *observer) noteFolder(folder string, line int) {
	if folder == "." || !isInProject(folder) || slices.Contains(o.folders, folder) {
		return
	}
	o.folders = append(o.folders, folder)
	seen := o.at(line, model.MissingPath)
	seen.Key, seen.Worked = masked(folder, longestForm), true
	o.all = append(o.all, seen)
}

// masked returns one short line that shares no memory with the turn.
func masked(text string, limit int) string {
	if text == "" {
		return ""
	}
	return strings.Clone(oneLine(scrub.Cut(text, limit)))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func containsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// isOneOf reports whether a word is in a list of words that has a space around each.
func isOneOf(word, list string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

package transcript

import (
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// Failure stands for a command together with the error that it met.
type Failure uint64

// Failures knows which failures came up in more than one thread. The zero Failures is empty.
type Failures struct {
	// threads holds the one thread that had a failure, or several.
	threads map[Failure]uint64
	// Repeats counts the failures that have.
	Repeats int
}

const several = 0

// FailuresOf returns the failures of a turn that could be a lesson if they recur.
func FailuresOf(t *model.Turn) (all []Failure) {
	for i := range t.Steps {
		if f, message := failureOf(t, i); message != "" && !slices.Contains(all, f) {
			all = append(all, f)
		}
	}
	return all
}

// Add notes the failures of a turn.
func (fs *Failures) Add(t *model.Turn, failures []Failure) {
	if fs.threads == nil {
		fs.threads = map[Failure]uint64{}
	}
	for _, f := range failures {
		thread := logline.Hash(t.Channel, t.Thread)
		if first, ok := fs.threads[f]; !ok {
			fs.threads[f] = thread
		} else if first != thread && first != several {
			fs.threads[f] = several
			fs.Repeats++
		}
	}
}

// Repeated reports whether a failure came up in more than one thread.
func (fs *Failures) Repeated(f Failure) bool {
	thread, ok := fs.threads[f]
	return ok && thread == several
}

// Lessons returns all the lessons of a turn.
func (fs *Failures) Lessons(t *model.Turn) []model.Sign {
	lessons := Lessons(t)
	if fs.Repeats == 0 {
		return lessons
	}
	for i := range t.Steps {
		if f, message := failureOf(t, i); message != "" && fs.Repeated(f) {
			lessons = withLesson(lessons, model.RepeatedFailure,
				"`%s` went wrong the same way in another thread: %s", t.Steps[i].Summary, message)
		}
	}
	return lessons
}

// failureOf returns a step's failure and the line that tells of it, which is "" for a step that is ordinary work.
func failureOf(t *model.Turn, i int) (Failure, string) {
	step := &t.Steps[i]
	if kind := step.Disposition.Kind(); kind != model.Failed && kind != model.Blocked {
		return 0, ""
	}
	words := wordsOf(step.Summary)
	if len(words) == 0 || wasStopped(step.Result) {
		return 0, ""
	}
	// An edit that misses, or a look at a file that is not there, is part of every day.
	isLook := hosts.IsRead(step.Tool) || hosts.IsShell(step.Tool) && isProbe(words) && !saysMisuse(step.Result)
	if step.Disposition.Kind() == model.Failed && (hosts.IsEdit(step.Tool) || isLook) {
		return 0, ""
	}
	message := errorLine(step.Result)
	withoutNumbers := strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, message)
	return Failure(logline.Hash(words...) ^ logline.Hash(step.Tool, withoutNumbers)), message
}

// errorLine returns the first line of a result that speaks of an error, or else its last line. A bare status does not count.
func errorLine(result string) (last string) {
	const mostLines, longest = 200, 1000
	count := 0
	for line := range strings.Lines(result) {
		count++
		if count > mostLines {
			return ""
		}
		line = strings.TrimSpace(line)
		lowered := strings.ToLower(line)
		if line == "" || len(line) > longest || isStatus(lowered) {
			continue
		}
		speaksOfError := containsAny(lowered, "error", "fail", "fatal", "not found", "no such", "denied", "cannot", "refused")
		if speaksOfError && !strings.HasSuffix(line, "):") { // which only heads a Python traceback
			return line
		}
		last = line
	}
	return last
}

func isStatus(line string) bool {
	return len(line) < 40 && slices.ContainsFunc([]string{
		"exit code", "exit status", "command exited", "process exited", "wall time", "chunk id", "output:", "original token count",
	}, func(status string) bool { return strings.HasPrefix(line, status) })
}

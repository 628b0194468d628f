package claims

import (
	"context"
	"errors"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/shmobster"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

// The logs speak through the latest few turns of a fortnight, and are clear only if there are enough.
const (
	recent      = 14 * 24 * time.Hour
	latestTurns = 5
	enoughTurns = 3
)

// attempt is what became of a claim's command in a turn.
type attempt struct {
	turn    model.TurnRef
	at      time.Time
	outcome Outcome
}

// history gathers the latest attempts of one claim's commands in one channel, newest first.
type history struct {
	says   Outcome
	latest []attempt
}

// see notes an attempt. A turn counts once, and for the claim if any of its steps does.
func (h *history) see(s attempt) {
	if i := slices.IndexFunc(h.latest, func(l attempt) bool { return l.turn == s.turn }); i >= 0 {
		if s.outcome == h.says {
			h.latest[i] = s
		}
		return
	}
	i := 0
	for i < len(h.latest) && h.latest[i].at.After(s.at) {
		i++
	}
	h.latest = slices.Insert(h.latest, i, s)
	h.latest = h.latest[:min(len(h.latest), latestTurns)]
}

// showing returns the latest turns that had an outcome.
func (h *history) showing(outcome Outcome) (turns []model.TurnRef) {
	for _, s := range h.latest {
		if s.outcome == outcome {
			turns = append(turns, s.turn)
		}
	}
	return turns
}

// clear returns the outcome of the last turn if enough turns, and four in five, had it too.
func (h *history) clear() (Outcome, bool) {
	if len(h.latest) < enoughTurns {
		return "", false
	}
	last := h.latest[0].outcome
	return last, 5*len(h.showing(last)) >= 4*len(h.latest)
}

// logSearch matches logged commands to histories. It finds them by the literal words that they start with, so its cost
// for each step does not grow with the number of skills.
type logSearch struct {
	histories map[string]*history
	byStart   map[start][]form
}

type start struct{ channel, words string }

type form struct {
	pattern *regexp.Regexp
	history *history
}

// historyOf returns the history for a claim in a judge's channel. Like claims share one.
func (l *logSearch) historyOf(c Claim, judge Judge) *history {
	var shapes []string
	for _, command := range c.Commands {
		shapes = append(shapes, shapeOf(command, c.general))
	}
	key := strings.Join(append([]string{judge.Name, string(c.Says)}, shapes...), "\n")
	if h := l.histories[key]; h != nil {
		return h
	}
	h := &history{says: c.Says}
	l.histories[key] = h
	// The outcome of a list or a pipe may be that of another part, so no placeholder stands for one.
	const word, words = `(?:[^\s;&|<>(\x60'"]|'[^']*'|"[^"(\x60]*")+`, `(?:[^\n;&|<>(\x60'"]|'[^']*'|"[^"(\x60]*")*`
	for _, shape := range shapes {
		source := strings.NewReplacer(hole, word, " "+gap, `(?: `+words+`)?`, gap, words).Replace(regexp.QuoteMeta(shape))
		pattern, err := regexp.Compile(`^` + source + `$`)
		if err != nil { // the skill is not UTF-8, which no log's command is
			continue
		}
		for _, channel := range slices.Compact([]string{judge.Name, judge.LogName}) {
			at := start{channel, wordsBefore(shape, hole+gap)}
			l.byStart[at] = append(l.byStart[at], form{pattern, h})
		}
	}
	return h
}

// shapeOf marks what may vary in a command: its placeholders, and in an example of a kind all from the first path on.
func shapeOf(c Command, general bool) string {
	shape := oneLine(withHoles(c.Text))
	if words := wordsBefore(shape, "/"+hole+gap); general && words != "" {
		return words + " " + gap
	}
	return shape
}

// wordsBefore returns the words of a command that come before the first to hold one of chars.
func wordsBefore(command, chars string) string {
	if i := strings.IndexAny(command, chars); i >= 0 {
		return command[:max(0, strings.LastIndexByte(command[:i], ' '))]
	}
	return command
}

// read makes one pass over the logs. Unless they are named, or OnTurn wants every turn, it passes over what
// cannot bear on a claim.
func (l *logSearch) read(ctx context.Context, from Logs, now time.Time) error {
	since := now.Add(-recent)
	var filter query.Query
	if from.OnTurn == nil && !from.Named {
		if len(l.byStart) == 0 {
			return nil
		}
		filter = l.filter()
		from.Files = slices.DeleteFunc(slices.Clone(from.Files), func(file string) bool {
			info, err := os.Stat(file)
			return err == nil && info.ModTime().Before(since)
		})
	}
	report := transcript.Skim(from.Files, filter, logline.Brief, func(t *model.Turn) bool {
		for i := range t.Steps {
			if step := &t.Steps[i]; t.At.After(since) && hosts.IsShell(step.Tool) {
				l.see(t, step)
			}
		}
		if from.OnTurn != nil {
			from.OnTurn(t)
		}
		return ctx.Err() == nil
	})
	return errors.Join(append(report.Problems, ctx.Err())...)
}

// filter spares the scan the lines that have none of the commands, as long as seeking them costs less than parsing.
func (l *logSearch) filter() query.Query {
	const most = 8
	phrases := map[string]query.Query{}
	for at := range l.byStart {
		phrases[at.words] = query.Phrase(at.words)
		if at.words == "" || len(phrases) > most {
			return query.Query{}
		}
	}
	return query.Any(slices.Collect(maps.Values(phrases))...)
}

func (l *logSearch) see(t *model.Turn, step *model.Step) {
	const longest = 500 // bytes; more is a script
	command := strings.TrimSpace(step.Summary)
	if len(command) > longest {
		return
	}
	for end := range len(command) + 1 {
		if end < len(command) && command[end] != ' ' {
			continue
		}
		for _, f := range l.byStart[start{t.Channel, command[:end]}] {
			if outcome := shownBy(t, step, f.history.says); outcome != "" && f.pattern.MatchString(command) {
				f.history.see(attempt{t.TurnRef, t.At, outcome})
			}
		}
	}
}

// shownBy returns what a step shows that bears on a claim, or "".
func shownBy(t *model.Turn, step *model.Step, says Outcome) Outcome {
	kind := step.Disposition.Kind()
	switch {
	case says == Fails && kind == model.Failed:
		return Fails
	case says == Fails && kind == model.Ran:
		return Runs
	case says == Fails:
		return ""
	case kind == model.Blocked:
		return Blocked
	case kind == model.Parked, kind == model.Denied, strings.HasPrefix(string(step.Disposition), "approved"):
		return Parks
	case kind == model.Ran && says != Parks, ranUnasked(t, step):
		return Runs
	}
	return ""
}

// ranUnasked reports whether a step ran and nobody was asked. Only shmobster and our own server log an approved command
// apart from the rest, and a turn that resumes after a card may repeat its command.
func ranUnasked(t *model.Turn, step *model.Step) bool {
	return (t.Host == shmobster.ID || t.Host == "mcp") && step.Tool == "run_shell" && !strings.HasPrefix(t.Request, "[system] ") &&
		(step.Disposition == model.Ran || step.Disposition == model.Failed)
}

package promote

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

// How much of a thread an outline quotes: turns, steps of each list, and characters of each text.
const (
	outlineTurns = 3
	outlineSteps = 5
	outlineText  = 500
)

// Outline drafts without a model. It quotes what the record holds, and draws no conclusion from it.
func (s Subject) Outline() Draft {
	lines := tellingLines(s.Turns)
	var steps []model.Step
	for _, line := range lines {
		steps = append(steps, s.Turns[line-1].Steps...)
	}
	failed, worked := failedAndWorked(steps)

	heading, ran := "## ", "What ran"
	if s.Existing.Exists {
		heading = "### "
	}
	if len(failed) > 0 {
		ran = "What worked afterwards"
	}
	var body strings.Builder
	section := func(title string, parts ...string) {
		if parts = slices.Compact(parts); len(parts) > 0 {
			fmt.Fprintf(&body, "\n%s%s\n\n%s", heading, title, strings.Join(parts[max(len(parts)-outlineSteps, 0):], "\n"))
		}
	}
	body.WriteString("This is an outline of one thread's record, not a tested procedure.\n")
	section("Why it was kept", quotation(s.Why)...)
	section("The task", quotation(s.Turns[lines[0]-1].Request)...)
	section("What failed", failed...)
	section(ran, worked...)
	section("What the agent concluded", quotation(s.Turns[lines[len(lines)-1]-1].Answer)...)

	if !s.Existing.Exists {
		return Draft{s.skill(s.Why, "# "+s.Name+"\n\n"+body.String()), lines}
	}
	addition := "\n## Notes from a later thread\n\n" + body.String()
	if !strings.HasSuffix(s.Existing.Text, "\n") {
		addition = "\n" + addition
	}
	return Draft{s.Existing.Text + s.withLineEnds(addition), lines}
}

// failedAndWorked quotes the steps that went wrong, and the commands and edits that ran just after each.
// If nothing went wrong, it quotes all that ran.
func failedAndWorked(steps []model.Step) (failed, worked []string) {
	const reach = 2
	room := len(steps)
	if slices.ContainsFunc(steps, wentWrong) {
		room = 0
	}
	for _, step := range steps {
		switch {
		case wentWrong(step):
			failed, room = append(failed, failure(step)), reach
		case room > 0 && step.Disposition.Kind() == model.Ran && step.Summary != "" && (hosts.IsShell(step.Tool) || hosts.IsEdit(step.Tool)):
			worked, room = append(worked, fenced(call(step))), room-1
		}
	}
	return failed, worked
}

// tellingLines returns the lines of the last turns in which a step went wrong or that follow one, or else of the last turns.
func tellingLines(turns []model.Turn) []int {
	var all, telling []int
	for i, t := range turns {
		all = append(all, i+1)
		if slices.ContainsFunc(t.Steps, wentWrong) || i > 0 && slices.ContainsFunc(turns[i-1].Steps, wentWrong) {
			telling = append(telling, i+1)
		}
	}
	if len(telling) == 0 {
		telling = all
	}
	return telling[max(len(telling)-outlineTurns, 0):]
}

// wentWrong leaves out a parked step, which only waits.
func wentWrong(step model.Step) bool {
	return step.Disposition.IsProblem() && step.Disposition.Kind() != model.Parked
}

func call(step model.Step) string {
	if hosts.IsShell(step.Tool) {
		return "$ " + quoted(step.Summary, outlineText)
	}
	return oneLine(step.Tool, maxName) + " " + quoted(step.Summary, outlineText)
}

func failure(step model.Step) string {
	said := quoted(cmp.Or(step.Words, step.Result, "no output"), outlineText)
	return fenced(fmt.Sprintf("%s\n%s: %s", call(step), step.Disposition.Kind(), said))
}

// quotation returns text as one paragraph of a block quote, or nothing if it is blank.
func quotation(text string) []string {
	if text = oneLine(text, outlineText); text == "" {
		return nil
	}
	return []string{"> " + strings.ReplaceAll(text, "<!--", "<! --") + "\n"}
}

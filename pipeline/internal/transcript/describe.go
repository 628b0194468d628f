package transcript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// Describe returns a line of any host's log as short readable text: a line for each prompt, call, result or answer in it.
// It reports false for a line that has none. The text is masked, since that must come before it is shortened.
func Describe(text []byte) (string, bool) {
	r := newReader(logline.Full)
	r.Thoughts = true
	var rows []string
	for _, object := range r.parser.Split(logline.Trim(text)) {
		if e, err := r.Read(logline.Trim(object)); err == nil {
			rows = append(rows, describeEntry(e)...)
		}
	}
	return strings.Join(rows, "\n"), rows != nil
}

func describeEntry(e logline.Entry) (rows []string) {
	add := func(cells ...string) {
		rows = append(rows, strings.Join(slices.DeleteFunc(cells, func(cell string) bool { return cell == "" }), "  "))
	}
	if t := e.Record; t != nil {
		add("user", short(t.Request))
		for _, remark := range t.Remarks {
			add("user", short(remark.Text))
		}
		for _, step := range t.Steps {
			add(short(step.Tool), short(string(step.Disposition)), describeStep(step))
		}
		if t.Answer != "" {
			add("agent", short(t.Answer))
		}
	}
	for _, event := range e.Events {
		switch step := event.Step; event.Kind {
		case logline.Prompt, logline.Remark, logline.Queued:
			if event.Text == "" {
				add("notice")
			} else {
				add("user", short(event.Text))
			}
		case logline.Error:
			add("error", short(event.Text))
		case logline.Thought:
			add("thinking", short(event.Text))
		case logline.Withdrawn, logline.Absorbed, logline.Dequeued, logline.Undo:
		case logline.Answer:
			add("agent", short(event.Text))
		case logline.SkillLoad:
			add("skill", short(event.Text))
		case logline.Call:
			add(short(step.Tool), describeStep(step))
		case logline.Result, logline.Completed:
			add(short(step.Tool), string(step.Disposition), describeStep(step))
		}
	}
	return rows
}

func describeStep(step model.Step) string {
	summary, outcome := short(step.Summary), short(step.Result)
	if step.Words != "" {
		outcome = fmt.Sprintf("“%s”", short(step.Words))
	}
	if summary != "" && outcome != "" {
		return summary + ": " + outcome
	}
	return summary + outcome
}

func short(text string) string {
	const length = 400
	return strings.Join(strings.Fields(scrub.Cut(text, length)), " ")
}

package transcript

import (
	"context"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
)

// Outlines remembers the turns of logs without their text, so that a log is read again only once it has changed.
// It is safe for concurrent use.
type Outlines struct{ files watch.Memo[fileOutline] }

type fileOutline struct {
	spans    []Span
	problems []error
}

// Each yields the turns of some logs, each tool call once, until ctx ends. It returns what could not be read.
func (o *Outlines) Each(ctx context.Context, paths []string, yield func(*model.Turn)) (problems []error) {
	var seen Seen
	for _, path := range paths {
		if ctx.Err() != nil {
			break
		}
		file := o.files.Get(path, watch.StampOf(path), func() fileOutline { return outlineOf(path) })
		problems = append(problems, file.problems...)
		for _, s := range file.spans {
			s.Steps, s.calls = slices.Clone(s.Steps), slices.Clone(s.calls) // Admit changes them
			if seen.Admit(&s) {
				yield(&s.Turn)
			}
		}
	}
	return problems
}

func outlineOf(path string) (o fileOutline) {
	o.problems = scan([]string{path}, query.Query{}, logline.Outline, func(s *Span) bool {
		kept := *s
		kept.Request, kept.Answer, kept.Extra = "", "", ""
		kept.Steps, kept.calls = make([]model.Step, len(s.Steps)), slices.Clone(s.calls)
		for i, step := range s.Steps {
			kept.Steps[i] = model.Step{Tool: step.Tool, Disposition: step.Disposition, Skill: step.Skill, Agent: step.Agent}
		}
		o.spans = append(o.spans, kept)
		return true
	}).Problems
	return o
}

package lesson

import (
	"cmp"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// Observe returns what a turn shows. The turn must have been read in full.
func Observe(t *model.Turn) (all []Observation) {
	for _, step := range t.Steps {
		if step.Disposition.Kind() == model.Failed && hosts.IsRead(step.Tool) {
			path := scrub.Cut(step.Summary, 200)
			all = append(all, Observation{
				Example: model.Example{File: t.File, Line: step.Line, At: t.At, Text: path},
				Session: cmp.Or(t.Session, t.Thread), Kind: model.MissingPath, Key: path, Form: path,
			})
		}
	}
	return all
}

package precedent

import (
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Refusal is a line of a run's refusals.jsonl. One without objections takes back an earlier one.
type Refusal struct {
	Version  int        `json:"version"`
	Proposal model.Hash `json:"proposal"`
	Entry
}

// Refusals returns the refusals that stand in a run's state folder, oldest first.
func Refusals(state run.State) ([]Refusal, error) {
	lines, err := store.LoadLines[Refusal](state.Path(run.RefusalsFile))
	var standing []Refusal
	for _, line := range lines {
		standing = slices.DeleteFunc(standing, func(r Refusal) bool { return r.Proposal == line.Proposal })
		if len(line.Objections) > 0 {
			standing = append(standing, line)
		}
	}
	return standing, err
}

// NoteVerdicts records what is new in the verdicts on a run's items, for as many refusals as a history can hold.
func NoteVerdicts(state run.State, id string, items []model.Item, now time.Time) error {
	standing, err := Refusals(state)
	if _, err := store.SplitDamage(err); err != nil {
		return err
	}
	known := map[model.Hash][]model.Finding{}
	for _, r := range standing {
		known[r.Proposal] = r.Objections
	}
	var news []Refusal
	refused := 0
	for _, item := range items {
		objections := item.Verdict.Objections[:min(len(item.Verdict.Objections), maxObjections)]
		if len(objections) > 0 {
			refused++
		}
		if item.Arriving || slices.Equal(objections, known[item.Subject.Proposal]) || len(objections) > 0 && refused > MaxEntries {
			continue
		}
		known[item.Subject.Proposal] = objections
		p := item.Proposal
		news = append(news, Refusal{store.Version, item.Subject.Proposal, Entry{
			Run: id, Index: item.Index, At: now, Objections: objections,
			Path: scrub.Cut(p.TargetPath, maxField), Justification: scrub.Cut(p.Justification, maxField), Diff: scrub.Cut(p.Diff, maxDiff),
		}})
	}
	return store.Append(state.Path(run.RefusalsFile), news...)
}

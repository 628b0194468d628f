package review

import (
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
)

// maxRivals is how many rivals are laid out for reading.
const maxRivals = 20

// rivalry gathers the rivals of one change.
type rivalry struct {
	ours  model.Change
	first []model.Rival
	total int
}

// Rivals returns the first few of the waiting proposals that change the same lines as item, or would no longer apply
// once it is applied, and how many there are. Other runs count as they were last outlined.
func (l *Outliner) Rivals(judged model.Run, item model.Item) (first []model.Rival, total int) {
	r := rivalry{ours: item.Change}
	if r.ours.Before == r.ours.After || judged.Frozen() != "" {
		return nil, 0
	}
	for _, other := range judged.Items {
		if other.File != item.File && other.Change.Path == r.ours.Path && other.Verdict.Passed && other.Choice() != model.Rejected {
			// What is accepted in the same run is written together with the item, and so cannot go stale.
			r.consider(judged.RunRef, other.Index, origin.Proposal{Stored: run.Stored{Proposal: other.Proposal}}, other.Choice() == model.Accepted)
		}
	}
	root := l.runs.open(judged.RunRef).base.Root
	for _, other := range *l.last.Load() {
		if !other.waits || other.ref == judged.RunRef || other.root != root {
			continue
		}
		for i, p := range other.proposals {
			if p.path == r.ours.Path && !p.settled {
				r.consider(other.ref, i, p.Proposal, false)
			}
		}
	}
	return r.first, r.total
}

func (r *rivalry) consider(ref model.RunRef, index int, other origin.Proposal, together bool) {
	ours, p := r.ours, other.Proposal
	theirs, err := patch.Apply(ours.Before, p.TargetPath, p.Diff)
	if err != nil {
		return
	}
	both, overlap := patch.Combine(ours.Before, ours.After, theirs.After)
	_, err = patch.Apply(ours.After, p.TargetPath, p.Diff)
	result, applies := both, err == nil
	if other.Replay != nil {
		result, applies = other.Replay(ours.After) // a rewrite of the whole file applies, and overwrites ours
	}
	if overlap == nil && result == both && (applies || together) {
		return
	}
	r.total++
	if r.total <= maxRivals {
		r.first = append(r.first, model.Rival{
			Run: ref, Index: index, Justification: scrub.Cut(p.Justification, run.MaxNote), GoesStale: !applies,
			Diff: MaskedDiff(model.Change{Path: Mask(ours.Path), Before: ours.Before, After: theirs.After}),
		})
	}
}

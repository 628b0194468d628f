package gate

import (
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
)

// Comparison is changes that have been made already: on disk, on a branch, or between two folders.
type Comparison struct {
	Before, After snapshot.Snapshot
}

// Changed lists, in order, the files that differ and are agent files on either side.
func (c Comparison) Changed() []string {
	before, after := snapshot.Cached(c.Before), snapshot.Cached(c.After)
	names := slices.Concat(parallel.Map([]snapshot.Snapshot{before, after}, AgentFiles)...)
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return before.Read(name) == after.Read(name) })
}

// Judge returns an item for each name, with its target, change, verdict, effects and what is notable.
func (c Comparison) Judge(names []string) []model.Item {
	return parallel.Map(names, func(name string) model.Item {
		j := newJudgement(nil)
		j.Proposal.TargetPath = name
		j.Change = model.Change{Path: name, Before: c.Before.Read(name).Content, After: c.After.Read(name).Content}
		j.size()
		j.addedText()
		return j.masked()
	})
}

package apply

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
)

// WholeRun stands for every proposal of a run.
const WholeRun = -1

// PlanRollback plans taking one proposal, or the WholeRun, out of the tree. It keeps edits that were made since.
// The run's proposals are needed only to make sense of another tool's apply.
func (w *Writer) PlanRollback(proposal int, proposals []Proposal) (*Plan, error) {
	st, id := w.Status, w.to.Run.ID
	p := &Plan{planner: w.to.newPlanner(st.Record), move: Move{Action: model.ActionRollback}}
	switch {
	case st.State != model.RunApplied && st.State != model.RunInterrupted:
		return nil, model.Refuse("run %s is not applied, so there is nothing to roll back", id)
	case st.Foreign:
		if err := p.adopt(proposals); err != nil {
			return nil, err
		}
		p.Doubt = "another tool applied this run, and its snapshots cannot be checked against our history"
	case !w.to.isRoot(st.Record.Root):
		return nil, model.Refuse("run %s was applied to %s, not to this project", id, st.Record.Root)
	default:
		p.Doubt = p.checkManifest(st.State == model.RunInterrupted)
	}

	was := p.record.Live
	p.record.Live, p.move.Proposals = []int{}, was
	if proposal != WholeRun {
		switch {
		case st.State == model.RunInterrupted || p.record.Adopted:
			return nil, model.Refuse("run %s can be rolled back only as a whole", id)
		case !slices.Contains(was, proposal):
			return nil, model.Refuse("proposal %d of run %s is not applied", proposal, id)
		}
		p.record.Live = slices.DeleteFunc(slices.Clone(was), func(n int) bool { return n == proposal })
		p.move.Proposals = []int{proposal}
	}

	var cutShort Move
	if st.State == model.RunInterrupted {
		cutShort = p.record.Moves[len(p.record.Moves)-1]
		p.move.Proposals = union(was, cutShort.Proposals)
		p.Recovers = slices.Equal(p.move.Proposals, cutShort.Proposals)
	}
	for i, f := range p.record.Files {
		if len(f.among(p.move.Proposals)) > 0 {
			if err := p.takeOut(&p.record.Files[i], f.among(was), cutShort); err != nil {
				return nil, err
			}
		}
	}
	// Another tool's manifest names no root. Going on in the wrong one would discard the right one's snapshots.
	if st.Foreign && !slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Before != s.After }) {
		return nil, model.Refuse("none of the changes of run %s is in %s. If it was applied to another tree, pass that as --root; "+
			"if it has been undone by hand, delete %s", id, w.to.Root, filepath.Join(w.to.Run.Dir, run.ApplyManifestFile))
	}
	return p, nil
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// takeOut plans the file's way from holding the proposals in held to holding only those that stay live.
func (p *Plan) takeOut(f *File, held []int, cutShort Move) error {
	current, err := p.current(*f)
	if err != nil {
		return err
	}
	// An interrupted write may or may not have reached this file. If it has been edited too, we cannot tell, and take
	// out whatever of ours is there.
	if i := slices.IndexFunc(cutShort.Writes, func(w Write) bool { return w.Path == f.Path }); i >= 0 {
		if write := cutShort.Writes[i]; current.Hash() == write.Before {
			held = write.Was
		} else if current.Hash() != write.After {
			held = union(held, write.Was)
		}
	}

	from, fromErr := p.with(*f, held)
	to, toErr := p.with(*f, p.record.Live)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	after, err := patch.Carry(from, to, current)
	if err != nil {
		return model.Refuse("%s has been edited since the apply, and our change cannot be taken out alone: %v. "+
			"Nothing was changed. Undo that edit, or roll back the other proposals one by one", f.Path, err)
	}
	step := Step{Change: model.Change{Path: f.Path, Before: current, After: after}, Proposals: f.among(p.move.Proposals), KeepsEdits: after != to}
	return p.add(f, step, held)
}

// PlanRestore plans undoing the latest rollback.
func (w *Writer) PlanRestore() (*Plan, error) {
	if !w.Status.CanRestore() {
		return nil, model.Refuse("run %s has no rollback to undo", w.to.Run.ID)
	}
	p := &Plan{planner: w.to.newPlanner(w.Status.Record), Doubt: "this puts back what a rollback took out"}
	rollback := &p.record.Moves[p.record.lastRollback()]
	rollback.Undone = true
	p.move = Move{Action: model.ActionRestore, Proposals: rollback.Proposals}
	was := p.record.Live
	p.record.Live = union(was, rollback.Proposals)

	for at, f := range p.record.Files {
		i := slices.IndexFunc(rollback.Writes, func(w Write) bool { return w.Path == f.Path })
		if i < 0 {
			continue
		}
		from, fromErr := p.blob(rollback.Writes[i].After)
		to, toErr := p.blob(rollback.Writes[i].Before)
		current, err := p.current(f)
		if err := cmp.Or(p.checkTarget(f.Path), fromErr, toErr, err); err != nil {
			return nil, err
		}
		after, err := patch.Carry(from, to, current)
		if err != nil {
			return nil, model.Refuse("%s has been edited since the rollback, and the change cannot be put back: %v. Nothing was changed", f.Path, err)
		}
		step := Step{Change: model.Change{Path: f.Path, Before: current, After: after}, Proposals: f.among(rollback.Proposals), KeepsEdits: after != to}
		if err := p.add(&p.record.Files[at], step, f.among(was)); err != nil {
			return nil, err
		}
	}
	return p, nil
}

package review

import (
	"fmt"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/disk"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// WholeRun stands for every proposal of a run.
const WholeRun = apply.WholeRun

// Intent is a write that a person asks for.
type Intent struct {
	Action model.Action
	Run    model.RunRef
	// Proposal is the one proposal to roll back or to make an own edit, or WholeRun. Other actions ignore it.
	Proposal int
}

// Plan is exactly what an Intent would write.
type Plan struct {
	Intent
	// Root is the folder that the paths of Files start from.
	Root  string
	Files []PlannedFile
	// Request is set if the plan opens a pull request in place of writing.
	Request *model.RequestPlan
	// Keeping is set for changes on disk.
	Keeping *Keeping
	// Own is the proposal that an own edit is made from.
	Own *Shown
	// Doubt says why every row of the plan must be shown before it is confirmed.
	Doubt string
	// Gains and Flaws are the gate's objections to a rollback or a restore. A gain of power needs a person to confirm it.
	// A flaw does not, or a proposal that mended one could not be rolled back.
	Gains, Flaws []Objection
	// Later counts the proposals that an apply moves to the run FollowUp.
	Later    int
	FollowUp string

	fingerprint model.Hash
}

// PlannedFile is what a Plan does to one file.
type PlannedFile struct {
	model.Change
	Proposals []int
	// KeepsEdits marks a file that has been edited since, whose edits stay.
	KeepsEdits bool
}

// Objection is what the gate holds against one file of a Plan.
type Objection struct {
	Path string
	model.Finding
}

func (o Objection) String() string { return fmt.Sprintf("%s: %s (%s)", Mask(o.Path), o.Detail, o.Rule) }

// prepared is a Plan and the means to carry it out. It is good only while the lock is held.
type prepared struct {
	Plan
	opened   opened
	writer   *apply.Writer
	steps    *apply.Plan
	delivery origin.Delivery
	followUp *followUp
	// unattended marks a write that no person confirms.
	unattended bool
	// rests is all that the plan rests on. If it changes, the plan must be confirmed again.
	rests strings.Builder
}

func (p *prepared) restsOn(facts ...any) { fmt.Fprintln(&p.rests, facts...) }

func (i Intent) undoes() bool {
	return i.Action == model.ActionRollback || i.Action == model.ActionRestore
}

func (w *Writer) prepare(p *prepared) (err error) {
	onDisk, isOnDisk := p.opened.Run.(*disk.Run)
	if isOnDisk {
		p.Keeping = &Keeping{}
	}
	switch {
	case p.writer.Status.State == model.RunRequested:
		err = model.Refuse("run %s is in a pull request, so nothing was written here; close or revert the request to undo it", p.Run.ID)
	case p.Action == model.ActionApply && isOnDisk:
		err = w.preparePutBack(p, onDisk)
	case p.Action == model.ActionApply:
		err = w.prepareApply(p)
	case p.Action == model.ActionOwnEdit:
		err = w.prepareOwnEdit(p)
	case p.Action == model.ActionRollback:
		err = w.prepareRollback(p)
	case p.Action == model.ActionRestore:
		err = w.prepareRestore(p)
	default:
		err = fmt.Errorf("%q is not a write", p.Action)
	}
	if err != nil {
		return err
	}

	switch undoes := p.undoes(); {
	case undoes && !p.steps.Recovers: // a half-written tree is not a state that anyone chose, and must not stay
		p.judgeUndoing()
	case !undoes && p.opened.base.IsProject && !p.opened.to.IsCopy && !p.opened.Rules().Kind.IsMade():
		if err := w.runs.CheckDecided(pathsOf(p.steps.Changes())...); err != nil {
			return err
		}
	}
	for _, step := range p.steps.Steps {
		p.Files = append(p.Files, PlannedFile{step.Change, step.Proposals, step.KeepsEdits})
		p.restsOn(step.Path, step.Before.Hash(), step.After.Hash(), step.Proposals)
	}
	for _, kept := range p.steps.MovesKept() {
		p.Keeping.Kept = append(p.Keeping.Kept, Mask(kept.Path))
		p.restsOn(kept)
	}
	p.Doubt, p.Request = p.steps.Doubt, p.delivery.Request
	p.restsOn(p.Doubt, p.Gains, p.Flaws, store.Compact(p.Request))
	p.fingerprint = model.HashOf(p.rests.String())
	return nil
}

func pathsOf(changes []model.Change) []string {
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.Path
	}
	return paths
}

func (w *Writer) prepareRestore(p *prepared) (err error) {
	if record := p.writer.Status.Record; record != nil && record.Own == model.ActionOwnEdit {
		if err := w.checkOwnEdits(); err != nil {
			return err
		}
	}
	p.steps, err = p.writer.PlanRestore()
	return err
}

func (w *Writer) prepareRollback(p *prepared) (err error) {
	status := p.writer.Status
	if p.opened.Rules().AllOrNone && p.Proposal != WholeRun && status.Record != nil && len(status.Record.Live) > 1 {
		return model.Refuse("run %s is applied all or none, so it can be rolled back only as a whole", p.Run.ID)
	}
	var files []string
	if status.Foreign {
		if err := checkWorktrees(w.project, p.Run.ID); err != nil {
			return err
		}
		files, _ = run.ProposalFiles(p.Run) // the plan says so if one that it needs is missing
	}
	p.steps, err = p.writer.PlanRollback(p.Proposal, noted(forApply(parallel.Map(files, p.opened.Proposal))))
	return err
}

// judgeUndoing judges the changes of a rollback or a restore against the tree as it is now.
func (p *prepared) judgeUndoing() {
	changes := p.steps.Changes()
	for i, findings := range gate.JudgeTogether(p.opened.tree(nil), changes) {
		for _, finding := range findings {
			if finding.Rule == model.CapabilityWidening {
				p.Gains = append(p.Gains, Objection{changes[i].Path, finding})
			} else if finding.Class != model.Reserved {
				p.Flaws = append(p.Flaws, Objection{changes[i].Path, finding})
			}
		}
	}
}

// noted masks the justifications, which are going into the history.
func noted(proposals []apply.Proposal) []apply.Proposal {
	for i := range proposals {
		proposals[i].Justification = scrub.Cut(proposals[i].Justification, run.MaxNote)
	}
	return proposals
}

// judgeAgain reads and judges the run as it is now, and refuses one that may not be confirmed yet.
func (w *Writer) judgeAgain(p *prepared) (in *input, judged model.Run, err error) {
	if in, err = w.judge.readAll(p.opened, p.writer.Status); err != nil {
		return in, judged, err
	}
	judged = w.judge.judge(in)
	return in, judged, checkUnlocked(judged)
}

// prepareApply judges the run again, and plans what is accepted.
func (w *Writer) prepareApply(p *prepared) error {
	if p.opened.Rules().Kind.IsMade() {
		return model.Refuse("the changes of run %s have been made already, so there is nothing to apply", p.Run.ID)
	}
	if err := p.opened.update(p.writer); err != nil {
		return err
	}
	in, judged, err := w.judgeAgain(p)
	if err != nil {
		return err
	}
	for _, item := range judged.Items {
		p.restsOn(item.File, item.Subject, item.Choice())
	}
	p.restsOn(in.claims.hash())

	confirmed := origin.Confirmed{Accepted: judged.Chosen(model.Accepted)}
	if confirmed.Card, err = w.drafts.Check(p.Run); err != nil {
		return err
	}
	if p.steps, err = planAccepted(p.writer, in.tree, confirmed.Accepted); err != nil {
		return err
	}
	confirmed.Changes = p.steps.Changes()
	if p.delivery, err = p.opened.Plan(confirmed); err != nil {
		return err
	}
	if p.followUp, err = planFollowUp(judged, in.revisions); p.followUp != nil {
		p.Later, p.FollowUp = len(p.followUp.proposals), p.followUp.ref.ID
	}
	return err
}

func checkUnlocked(judged model.Run) error {
	for _, item := range judged.Items {
		if lapse := item.Lapse(); lapse != "" && judged.Frozen() == "" {
			return model.Refuse("apply is locked: %s after proposal %d was reviewed; review it again", lapse, item.Index)
		}
	}
	if why := judged.Lock(); why != "" {
		return model.Refuse("apply is locked: %s", why)
	}
	return nil
}

func toWrite(item model.Item) apply.Proposal {
	source := apply.Source{Index: item.Index, Hash: item.Subject.Proposal}
	return apply.Proposal{Source: source, Proposal: item.Proposal, Change: item.Change}
}

func planAccepted(writer *apply.Writer, tree *gate.Tree, items []model.Item) (*apply.Plan, error) {
	var accepted []apply.Proposal
	for _, item := range items {
		if !item.Verdict.Passed {
			return nil, model.Refuse("apply is locked: the gate refuses proposal %d", item.Index)
		}
		accepted = append(accepted, toWrite(item))
	}
	steps, err := writer.PlanApply(noted(accepted))
	if err != nil {
		return nil, err
	}
	changes := steps.Changes()
	for i, objections := range gate.JudgeTogether(tree, changes) {
		if len(objections) > 0 {
			return nil, model.Refuse("the gate refuses the accepted proposals together. %s: %s: %s. Reject one of them",
				changes[i].Path, objections[0].Rule, objections[0].Detail)
		}
	}
	return steps, nil
}

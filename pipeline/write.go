package pipeline

import (
	"errors"
	"fmt"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/hermes"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// WholeRun stands for every proposal of a run.
const WholeRun = apply.WholeRun

// Intent is a write that a person asks for.
type Intent struct {
	Action model.Action
	Run    model.RunRef
	// Proposal is the one proposal to roll back, or WholeRun. Other actions ignore it.
	Proposal int
}

// Plan is exactly what an Intent would write.
type Plan struct {
	Intent
	// Root is the folder that the paths of Files start from.
	Root  string
	Files []PlannedFile
	// Request is set if the plan opens a pull request in place of writing.
	Request *RequestPlan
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
	steps    *apply.Plan
	followUp *followUp
	// These are set for an apply.
	accepted    []model.Item
	destination destination
	// hermesFiles is the run as it was judged, if it is one of Hermes's.
	hermesFiles hermes.Files
}

// Plan works out what the intent would write, and writes nothing.
func (w *Workspace) Plan(intent Intent) (Plan, error) {
	return w.underLock(intent, func(*apply.Writer, prepared) error { return nil })
}

// Execute carries out a plan that a person has confirmed. It plans again under the lock,
// and writes nothing if anything that the plan rested on has changed. See IsAftermath for an error that is no failure.
func (w *Workspace) Execute(confirmed Plan) error {
	if site := w.site(confirmed.Run); site.FromHermes && site.Fault == nil {
		_ = store.MakeDir(site.Root) // a new home has no skills yet; if it cannot be made, Lock says so
	}
	return w.holdingCard(confirmed.Run, func() error {
		_, err := w.underLock(confirmed.Intent, func(writer *apply.Writer, p prepared) error {
			if p.fingerprint != confirmed.fingerprint {
				return refuse("a target, a proposal or gate-results.json changed after the list was drawn; nothing was written")
			}
			return w.execute(writer, p)
		})
		return err
	})
}

// Rollback undoes an apply without a person's confirmation. Any process can call it, so it works only from our own
// untouched records, and gains no power.
func (w *Workspace) Rollback(ref model.RunRef, proposal int) (Plan, error) {
	return w.underLock(Intent{model.ActionRollback, ref, proposal}, func(writer *apply.Writer, p prepared) error {
		inConsole := fmt.Sprintf("run refine-tui apply %s and press R", ref.ID)
		if proposal != WholeRun {
			inConsole = fmt.Sprintf("run refine-tui apply %s and press u on proposal %d", ref.ID, proposal)
		}
		if p.Doubt != "" {
			return refuse("%s. Nothing was changed. To see what a rollback would write, %s", p.Doubt, inConsole)
		}
		if len(p.Gains) > 0 {
			var gains strings.Builder
			for _, gain := range p.Gains {
				fmt.Fprintf(&gains, "  %s\n", gain)
			}
			return refuse("this rollback would let an agent do more than it can now:\n%s"+
				"Nothing was changed. To confirm it yourself, %s", &gains, inConsole)
		}
		return w.execute(writer, p)
	})
}

func (w *Workspace) execute(writer *apply.Writer, p prepared) error {
	w.place.Claim()
	if p.hermesFiles != nil {
		if err := (keptRun{Files: p.hermesFiles}).save(w.stateOf(p.Run)); err != nil {
			return fmt.Errorf("cannot keep a copy of Hermes's record: %w. Nothing was changed", err)
		}
	}
	// The follow-up comes first: a kill may then leave a proposal in two runs, but never in none.
	discard, err := p.followUp.create(w)
	if err != nil {
		return fmt.Errorf("%w. Nothing was changed", err)
	}
	if p.Request != nil {
		err = w.openRequest(p)
	} else {
		err = writer.Execute(p.steps, w.who)
	}
	var rescued error
	if names := p.steps.Rescued; len(names) > 0 {
		rescued = fmt.Errorf("an edit was saved in the middle of a write, and is kept as %s", strings.Join(names, ", "))
	}
	if err != nil {
		return errors.Join(err, rescued, discard())
	}
	if err := errors.Join(rescued, w.settleQueue(p.Run), w.updateCard(p.Run), w.updateDossier(p.Run)); err != nil {
		return aftermathError{err}
	}
	return nil
}

func (w *Workspace) underLock(intent Intent, then func(*apply.Writer, prepared) error) (Plan, error) {
	writer, err := w.site(intent.Run).Lock()
	if err != nil {
		return Plan{}, err
	}
	defer writer.Close()
	p, err := w.prepare(writer, intent)
	if err == nil {
		err = then(writer, p)
	}
	if refused, ok := errors.AsType[*apply.RefusedError](err); ok {
		refused.Reason = scrub.Mask(refused.Reason) // it may quote a line of the file
	}
	return p.Plan, err
}

func (w *Workspace) prepare(writer *apply.Writer, intent Intent) (p prepared, err error) {
	p.Intent, p.Root = intent, w.site(intent.Run).Root
	if writer.Status.State == model.RunRequested {
		return p, refuse("run %s is in a pull request, so nothing was written here; close or revert the request to undo it", intent.Run.ID)
	}
	if w.hermes.owns(intent.Run) {
		if err := w.prepareHermes(writer, &p); err != nil {
			return p, err
		}
	}
	var rests strings.Builder // on what the plan rests
	switch intent.Action {
	case model.ActionApply:
		err = w.prepareApply(writer, &p, &rests)
	case model.ActionRollback:
		var stored []runs.Stored
		if writer.Status.Foreign {
			if err := w.checkWorktrees(intent.Run.ID); err != nil {
				return p, err
			}
			stored, _ = readProposals(intent.Run) // the plan says so if one that it needs is missing
		}
		p.steps, err = writer.PlanRollback(intent.Proposal, noted(forApply(stored)))
	case model.ActionRestore:
		p.steps, err = writer.PlanRestore()
	default:
		err = fmt.Errorf("%q is not a write", intent.Action)
	}
	if err != nil {
		return p, err
	}

	p.Doubt = p.steps.Doubt
	// Recovery is exempt: a half-written tree is not a state that anyone chose, and must not stay.
	if intent.Action != model.ActionApply && !p.steps.Recovers {
		p.Gains, p.Flaws = w.judgeUndoing(intent.Run, p.steps.Changes())
		fmt.Fprintln(&rests, p.Gains, p.Flaws)
	}
	for _, step := range p.steps.Steps {
		p.Files = append(p.Files, PlannedFile{step.Change, step.Proposals, step.KeepsEdits})
		fmt.Fprintln(&rests, step.Path, step.Before.Hash(), step.After.Hash(), step.Proposals)
	}
	if r := p.Request; r != nil {
		fmt.Fprintln(&rests, r.Catalog, r.Branch, r.Title, r.Body, r.Warnings)
	}
	p.fingerprint = model.HashOf(rests.String() + p.Doubt)
	return p, nil
}

// judgeUndoing judges the changes of a rollback or a restore against the tree as it is now.
func (w *Workspace) judgeUndoing(ref model.RunRef, changes []model.Change) (gains, flaws []Objection) {
	for i, findings := range gate.JudgeTogether(w.treeOf(w.site(ref), nil), changes) {
		for _, finding := range findings {
			if finding.Rule == model.CapabilityWidening {
				gains = append(gains, Objection{changes[i].Path, finding})
			} else {
				flaws = append(flaws, Objection{changes[i].Path, finding})
			}
		}
	}
	return gains, flaws
}

// noted masks the justifications, which are going into the history.
func noted(proposals []apply.Proposal) []apply.Proposal {
	for i := range proposals {
		proposals[i].Justification = scrub.Cut(proposals[i].Justification, maxNote)
	}
	return proposals
}

func (w *Workspace) prepareApply(writer *apply.Writer, p *prepared, rests *strings.Builder) error {
	j, err := w.judge(p.Run, writer.Status)
	if err != nil {
		return err
	}
	for _, item := range j.Items {
		if lapse := item.Lapse(); lapse != "" && j.Run.Frozen() == "" {
			return refuse("apply is locked: %s after proposal %d was reviewed; step through it again", lapse, item.Index)
		}
		fmt.Fprintln(rests, item.File, item.Subject, item.Choice())
	}
	if why := j.Run.Lock(); why != "" {
		return refuse("apply is locked: %s", why)
	}
	fmt.Fprintln(rests, j.results)

	p.accepted, p.destination = j.Run.Chosen(model.Accepted), j.destination
	card, err := w.checkConfirmer(p.Run, p.destination)
	if err != nil {
		return err
	}

	var accepted []apply.Proposal
	for _, item := range p.accepted {
		if !item.Verdict.Passed {
			return refuse("apply is locked: the gate refuses proposal %d", item.Index)
		}
		source := apply.Source{Index: item.Index, Hash: item.Subject.Proposal}
		accepted = append(accepted, apply.Proposal{Source: source, Proposal: item.Proposal, Change: item.Change})
	}
	if p.steps, err = writer.PlanApply(noted(accepted)); err != nil {
		return err
	}

	changes := p.steps.Changes()
	for i, objections := range gate.JudgeTogether(j.tree, changes) {
		if len(objections) > 0 {
			return refuse("the gate refuses the accepted proposals together. %s: %s: %s. Reject one of them",
				changes[i].Path, objections[0].Rule, objections[0].Detail)
		}
	}

	if p.destination.Catalog != "" {
		if err := w.planRequest(p, card, changes); err != nil {
			return err
		}
	}
	if p.followUp, err = planFollowUp(j); p.followUp != nil {
		p.Later, p.FollowUp = len(p.followUp.proposals), p.followUp.ref.ID
	}
	return err
}

package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
)

// Judge has the gate judge runs. No verdict is stored: each call reads the disk and judges afresh.
type Judge struct {
	runs     *Runs
	evidence *Evidence
	history  *History
}

// NewJudge returns a Judge.
func NewJudge(runs *Runs, evidence *Evidence, history *History) *Judge {
	return &Judge{runs, evidence, history}
}

// Run judges a run, and keeps the lines that it cites, in case their source goes. An applied run is judged against the
// files as they were before the apply.
//
// held are items that the caller keeps from an earlier judging. They decide nothing, but equal texts share their memory.
func (j *Judge) Run(ref model.RunRef, held ...model.Item) (model.Run, error) {
	defer j.runs.disk.Release()
	in, err := j.readCurrent(ref)
	if err != nil {
		return model.Run{}, err
	}
	in.tree.Share(held)
	judged := j.judge(in)
	if in.excerpts.Changed {
		_ = in.State().Save(run.ExcerptsFile, in.excerpts) // on a full or read-only disk they are kept on a later look
	}
	return judged, nil
}

// Inspect is Run for a command that only reads: it does not keep the cited lines.
func (j *Judge) Inspect(ref model.RunRef) (model.Run, error) {
	in, err := j.readCurrent(ref)
	if err != nil {
		return model.Run{}, err
	}
	return j.judge(in), nil
}

// Up to these sizes, Run takes no longer than Preview would. Thousands of runs mean thousands of skills to walk.
const maxJudgedAtOnce, maxRunsAround = 50, 1000

// Preview judges only the first proposal of a run that is large or one of very many, and lists the others as Pending.
// ok is false for any other run, and for one that has been applied or dismissed.
func (j *Judge) Preview(ref model.RunRef) (judged model.Run, ok bool, err error) {
	o := j.runs.open(ref)
	if o.Rules().Kind.IsMade() {
		return model.Run{}, false, nil
	}
	status, statusErr := o.current()
	files, listErr := o.Files()
	if err := cmp.Or(statusErr, listErr); err != nil || status.State != "" || len(files) == 0 {
		return model.Run{}, false, err
	}
	if len(files) <= maxJudgedAtOnce {
		if around, err := j.runs.project.Refs(); err != nil || len(around) <= maxRunsAround {
			return model.Run{}, false, err
		}
	}
	in, err := j.read(o, status, files[:1], files[1:])
	if err != nil || in.dismissal != nil {
		return model.Run{}, false, err
	}
	in.tree.Hasty = true
	judged = j.judge(in)
	judged.Partial = true
	return judged, true, nil
}

func (j *Judge) judge(in *input) model.Run {
	var items []model.Item
	if in.Rules().Kind.IsMade() {
		items = in.sides.Judge(parallel.Map(in.proposals, func(p origin.Proposal) string { return p.File }))
	} else {
		items = gate.Judge(in.tree, in.candidates(), in.citations)
		in.judgeOwnEdits(items)
		j.history.warnOfRepeats(in.State(), items)
	}
	in.annotate(items)
	choices := settle(items)
	for _, file := range in.pending {
		items = append(items, model.Item{Index: len(items), File: file, Pending: true})
		choices = append(choices, in.marks[file].Choice)
	}

	judged := model.Run{
		RunSummary: in.summaryOf(in.status, in.dismissal, choices, nil),
		Items:      items, Manifest: MaskedManifest(in.sources.Manifest), Room: run.Room(in.ref),
		Foreign: in.status.Foreign, CanRestore: in.status.CanRestore(), AllOrNone: in.Rules().AllOrNone,
		Destination: in.base.Name, Request: in.request.Request,
	}
	for _, edit := range in.ownEdits {
		judged.CanRestore = judged.CanRestore || edit.status.CanRestore()
	}
	j.runs.noteDamage(&judged.RunSummary, in.State())
	if in.applyErr != nil {
		judged.Problem = in.applyErr.Error()
	}
	if !in.sources.Arriving {
		judged.ManifestProblem = in.sources.Problem
	}
	return judged
}

func (in *input) candidates() []gate.Candidate {
	candidates := make([]gate.Candidate, len(in.proposals))
	for i, p := range in.proposals {
		candidates[i] = candidateOf(p.Revised(in.revisions.Of(p.File, p.Hash).Current()))
		candidates[i].Warning = in.Rules().Warning
	}
	return candidates
}

func candidateOf(p origin.Proposal) gate.Candidate {
	return gate.Candidate{Proposal: p.Proposal, Faults: p.Faults, Refusal: p.Refusal}
}

// annotate adds to the gate's items what people and the verifier have done, and what a decision on each would be about.
func (in *input) annotate(items []model.Item) {
	before := map[string]model.Hash{} // many proposals may have one large target
	for i, p := range in.proposals {
		item := &items[i]
		item.Index, item.File, item.Arriving = i, p.File, p.Arriving || in.sources.Arriving
		item.Mark, item.Outcome = in.marks[p.File], cmp.Or(item.Outcome, in.applied.Outcomes[apply.Source{Index: i, Hash: p.Hash}])
		item.Author = p.Author

		path := item.Change.Path
		was, known := before[path]
		if item.Outcome == model.OwnEdited { // it was judged against the file of its day
			was = item.Change.Before.Hash()
		} else if !known {
			was = item.Change.Before.Hash()
			before[path] = was
		}
		item.Subject = model.Subject{Proposal: p.Hash, Path: path, Before: was, After: item.Change.After.Hash()}
		noteRevisions(item, in.revisions)
		passedGate := item.Verdict.Passed
		in.findings.Note(item, in.lostFinding)
		item.Subject.Objections, item.Subject.Dispute = rulesOf(item.Verdict), in.claims.dispute(*item, passedGate)
	}
}

func rulesOf(v model.Verdict) string {
	rules := make([]string, len(v.Objections))
	for i, o := range v.Objections {
		rules[i] = string(o.Rule)
	}
	slices.Sort(rules)
	return strings.Join(slices.Compact(rules), " ")
}

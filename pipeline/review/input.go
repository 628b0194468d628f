package review

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/evidence"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/verify"
)

// input is all that one judging reads.
type input struct {
	opened
	status apply.Status
	// proposals are judged, and pending are the files of any that are only listed.
	proposals []origin.Proposal
	pending   []string
	tree      *gate.Tree
	// sides takes the place of tree and of the evidence, for changes that have been made.
	sides gate.Comparison

	// From the run's own folder, which proves nothing.
	sources   run.Evidence
	citations map[model.Citation]evidence.Check
	claims    claims

	// From our state.
	revisions   run.Revisions
	marks       map[string]model.Mark
	dismissal   *run.Dismissal
	findings    verify.Findings
	lostFinding store.DamageError
	request     run.Request
	excerpts    evidence.Kept
	applied     apply.Applied
	applyErr    error
	ownEdits    map[model.Hash]ownEdit
}

func (j *Judge) readCurrent(ref model.RunRef) (in *input, err error) {
	o := j.runs.open(ref)
	status, err := o.current()
	if err == nil {
		in, err = j.readAll(o, status)
	}
	if err != nil {
		return nil, cmp.Or(j.runs.DamageIn(o.State()), err) // which has a next step
	}
	return in, nil
}

func (j *Judge) readAll(o opened, status apply.Status) (*input, error) {
	files, err := o.Files()
	if err != nil {
		return nil, err
	}
	return j.read(o, status, files, nil)
}

func (j *Judge) read(o opened, status apply.Status, files, pending []string) (*input, error) {
	in := &input{opened: o, status: status, pending: pending}
	if err := cmp.Or(run.CheckID(o.ref.ID), in.loadState(slices.Concat(files, pending))); err != nil {
		return nil, err
	}
	in.proposals = parallel.Map(files, o.Proposal)
	in.applied, in.applyErr = o.to.Describe(status, forApply(in.proposals))
	in.tree = o.tree(in.applied.Earlier)
	if o.Rules().Kind.IsMade() {
		var err error
		in.sides, err = o.Sides()
		return in, err
	}
	in.sources, in.claims = j.evidence.Sources(o.ref), readClaims(o.ref, len(files))
	in.ownEdits = j.runs.ownEdits(o.ref, in.marks)
	in.checkCitations()
	return in, nil
}

func (in *input) loadState(files []string) error {
	state := in.State()
	var errs [6]error
	in.revisions, errs[0] = in.Revisions()
	in.marks, errs[1] = state.Marks()
	in.dismissal, errs[2] = state.StandingDismissal(in.ref, in.Source, files)
	in.request, errs[3] = state.Request()
	_, errs[4] = state.Load(run.ExcerptsFile, &in.excerpts)
	in.findings, errs[5] = verify.Load(state)
	in.lostFinding, errs[5] = store.SplitDamage(errs[5])
	return errors.Join(errs[:]...)
}

func (in *input) checkCitations() {
	var cited []model.Citation
	for _, p := range in.proposals {
		cited = append(cited, p.Proposal.Evidence...)
	}
	in.citations = evidence.CheckAll(in.sources.Manifest, cited, &in.excerpts)
	account := in.Account()
	for c, check := range in.citations {
		if in.sources.Problem != "" {
			check.Objection.Detail = fmt.Sprintf("“%s” cannot be looked up: %s", c.Source, in.sources.Problem)
		}
		if account != "" {
			check.Excerpt.Lines, check.Excerpt.Omitted = []model.SourceLine{{Number: 1, Text: maskedLine(account, run.MaxNote)}}, 0
		}
		in.citations[c] = check
	}
}

func forApply(stored []origin.Proposal) []apply.Proposal {
	proposals := make([]apply.Proposal, len(stored))
	for i, s := range stored {
		proposals[i] = apply.Proposal{Source: apply.Source{Index: i, Hash: s.Hash}, Proposal: s.Proposal}
	}
	return proposals
}

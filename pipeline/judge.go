package pipeline

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/evidence"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/hermes"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/verify"
)

const excerptsFile = "excerpts.json"

// judged is a run together with what it was judged from.
type judged struct {
	model.Run
	tree        *gate.Tree
	destination destination
	revisions   runs.Revisions
	// results is the hash of gate-results.json.
	results model.Hash
	// excerpts are the cited lines, some perhaps read for the first time.
	excerpts evidence.Kept
}

// Judge reads a run and judges it afresh, whatever its gate-results.json says.
// An applied run is judged against the files as they were before the apply.
//
// held are items that the caller keeps from an earlier judging. They decide nothing, but equal texts share their memory.
func (w *Workspace) Judge(ref model.RunRef, held ...model.Item) (model.Run, error) {
	j, err := w.inspect(ref, held...)
	if j.excerpts.Changed {
		// On a full or read-only disk the run can still be read; its lines are kept on a later look.
		_ = writeBelow(w.stateOf(ref), excerptsFile, store.Compact(j.excerpts), store.Private())
	}
	return j.Run, err
}

// Inspect is Judge for a command that only reads: it does not keep the cited lines.
func (w *Workspace) Inspect(ref model.RunRef) (model.Run, error) {
	j, err := w.inspect(ref)
	return j.Run, err
}

func (w *Workspace) inspect(ref model.RunRef, held ...model.Item) (j judged, err error) {
	status, err := w.currentStatus(ref)
	if err == nil {
		j, err = w.judge(ref, status, held...)
	}
	if err != nil {
		return judged{}, cmp.Or(w.damageIn(w.stateOf(ref)), err) // which has a next step
	}
	return j, nil
}

func (w *Workspace) judge(ref model.RunRef, status apply.Status, held ...model.Item) (judged, error) {
	files, err := runs.ProposalFiles(ref)
	if err != nil {
		return judged{}, err
	}
	return w.judgeFiles(ref, files, status, true, held...)
}

// judgeFiles judges a run's proposal files. Unless whole is set, it judges only the first, hastily, and leaves the others pending.
func (w *Workspace) judgeFiles(ref model.RunRef, files []string, status apply.Status, whole bool, held ...model.Item) (judged, error) {
	site, n := w.site(ref), len(files)
	if !whole {
		n = 1
	}
	stored := inParallel(files[:n], func(file string) runs.Stored { return readProposal(site, file) })
	revisions, revisionsErr := loadRevisions(site)
	dismissal, dismissalErr := runs.StandingDismissal(site.State, ref, files)
	marks, marksErr := runs.Marks(site.State)
	findings, findingsErr := verify.Load(site.State)
	findingsDamage, findingsErr := store.SplitDamage(findingsErr)
	bound, boundErr := w.destinationOf(ref)
	opened, openedErr := requestIn(site.State)
	if err := cmp.Or(runs.CheckID(ref.ID), revisionsErr, dismissalErr, marksErr, findingsErr, boundErr, openedErr); err != nil {
		return judged{}, err
	}
	applied, describeErr := site.Describe(status, forApply(stored))
	sources := w.sourcesOf(ref)
	checks, excerpts, err := checkCitations(site.State, sources, stored)
	if err != nil {
		return judged{}, err
	}

	if site.FromHermes {
		citeInWords(checks, hermes.RecordOf(ref).Account(sources.CreatedAt))
	}

	j := judged{tree: w.treeOf(site, applied.Earlier), revisions: revisions, excerpts: excerpts}
	j.tree.Hasty, j.Glimpsed = !whole, !whole
	j.tree.Share(held)
	candidates := make([]gate.Candidate, len(stored))
	for i, s := range stored {
		revision := revisions.Of(s.File, s.Hash).Current()
		if revision.Number > 0 {
			waiveMismatch(j.tree, s.Proposal)
		}
		candidates[i] = gate.Candidate{Proposal: revision.Over(s.Proposal), Faults: s.Faults}
	}
	j.Items = gate.Judge(j.tree, candidates, checks)
	w.warnOfRepeats(ref, j.Items)

	claims := readClaims(ref, n)
	if whole {
		j.results = claims.hash()
	}
	before := map[string]model.Hash{}
	for i, s := range stored {
		item := &j.Items[i]
		item.Index, item.File, item.Arriving = i, s.File, s.Arriving || sources.Arriving
		item.Mark, item.Outcome = marks[s.File], applied.Outcomes[apply.Source{Index: i, Hash: s.Hash}]
		item.Subject.Proposal = s.Hash
		noteRevisions(item, revisions)
		passedGate := item.Verdict.Passed
		if item.Verification = verificationOf(*item, findings); item.Verification.Outcome == model.Refuted {
			item.Verdict.Object(refutation(item.Verification))
		}
		objectIfFindingLost(item, findingsDamage)
		if _, ok := before[item.Change.Path]; !ok {
			before[item.Change.Path] = item.Change.Before.Hash()
		}
		item.Subject = model.Subject{
			Proposal: s.Hash, Path: item.Change.Path, Before: before[item.Change.Path], After: item.Change.After.Hash(),
			Revision: item.Subject.Revision, Objections: rulesOf(item.Verdict), Dispute: claims.dispute(*item, passedGate),
		}
	}
	j.Items = slices.Grow(j.Items, len(files)-n)
	for i := n; i < len(files); i++ {
		j.Items = append(j.Items, model.Item{Index: i, File: files[i], Pending: true})
	}
	choices := settle(j.Items)
	for i := n; i < len(files); i++ {
		choices[i] = marks[files[i]].Choice
	}

	j.RunSummary, j.AllOrNone = summary(site, status, dismissal, choices, nil), site.FromHermes
	w.noteDamage(&j.RunSummary)
	if describeErr != nil {
		j.Problem = describeErr.Error()
	}
	j.Manifest, j.Foreign, j.CanRestore = maskedManifest(sources.Manifest), status.Foreign, status.CanRestore()
	j.destination, j.Destination, j.Request = bound, bound.Catalog, opened.Request
	j.Room, _ = w.Room(ref)
	if !sources.Arriving {
		j.ManifestProblem = sources.Problem
	}
	return j, nil
}

func readProposals(ref model.RunRef) ([]runs.Stored, error) {
	files, err := runs.ProposalFiles(ref)
	return inParallel(files, func(file string) runs.Stored { return runs.ReadProposal(ref, file) }), err
}

func forApply(stored []runs.Stored) []apply.Proposal {
	proposals := make([]apply.Proposal, len(stored))
	for i, s := range stored {
		proposals[i] = apply.Proposal{Source: apply.Source{Index: i, Hash: s.Hash}, Proposal: s.Proposal}
	}
	return proposals
}

// checkCitations checks every citation. It returns the lines that were kept too, with any that it has now read.
func checkCitations(state string, sources runs.Evidence, stored []runs.Stored) (map[model.Citation]evidence.Check, evidence.Kept, error) {
	var kept evidence.Kept
	path := filepath.Join(state, excerptsFile)
	if _, err := store.Load(path, &kept); err != nil {
		return nil, kept, err
	}
	var citations []model.Citation
	for _, s := range stored {
		citations = append(citations, s.Proposal.Evidence...)
	}
	checks := evidence.CheckAll(sources.Manifest, citations, &kept)
	if sources.Problem != "" {
		for c, check := range checks {
			check.Objection.Detail = fmt.Sprintf("“%s” cannot be looked up: %s", c.Source, sources.Problem)
			checks[c] = check
		}
	}
	return checks, kept, nil
}

// citeInWords puts an account of Hermes's record in place of its JSON, most of which the change itself shows.
func citeInWords(checks map[model.Citation]evidence.Check, account string) {
	for c, check := range checks {
		check.Excerpt.Lines, check.Excerpt.Omitted = []model.SourceLine{{Number: 1, Text: maskedLine(account, maxNote)}}, 0
		checks[c] = check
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

func maskedManifest(m model.Manifest) model.Manifest {
	m.Present, m.Missing = slices.Clone(m.Present), slices.Clone(m.Missing)
	for _, sources := range [][]model.Source{m.Present, m.Missing} {
		for i, s := range sources {
			sources[i].Label, sources[i].Reason = scrub.Mask(s.Label), scrub.Mask(s.Reason)
		}
	}
	return m
}

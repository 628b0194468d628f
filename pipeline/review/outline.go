package review

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/gate"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin"
	"github.com/refine-tui/refine-tui/pipeline/internal/parallel"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
)

// maxSummary is how many characters an outline's summary has.
const maxSummary = 80

// Outliner says what each of many runs is about, and reads again only what has changed. It is safe for concurrent use.
type Outliner struct {
	runs *Runs
	// outlining keeps a slow pass from replacing a later one.
	outlining sync.Mutex
	last      atomic.Pointer[[]outlined]
}

// NewOutliner returns an Outliner that has read nothing yet.
func (r *Runs) NewOutliner() *Outliner {
	o := &Outliner{runs: r}
	o.last.Store(new([]outlined))
	return o
}

// outlined is a run as it was last outlined.
type outlined struct {
	model.Outline
	ref  model.RunRef
	root string
	// waits marks a run whose proposals were tried on their targets.
	waits     bool
	proposals []waiting
}

// waiting is a proposal with its revision, and the files that it was read from and tried on.
type waiting struct {
	origin.Proposal
	revisions int
	// path is the target with links resolved, or "" if it is not in the root. shown is its name for a list.
	path, shown    string
	file, target   watch.Stamp
	tried, applies bool
	// settled marks one that was rejected, or seen to be refused.
	settled bool
}

// Outlines outlines the runs, and forgets any others.
func (l *Outliner) Outlines(summaries []model.RunSummary) map[model.RunRef]model.Outline {
	l.outlining.Lock()
	defer l.outlining.Unlock()
	earlier := map[model.RunRef]outlined{}
	for _, o := range *l.last.Load() {
		earlier[o.ref] = o
	}
	open := l.runs.opener()
	now := parallel.Map(summaries, func(s model.RunSummary) outlined {
		o, was := open(s.RunRef), earlier[s.RunRef]
		if s.Kind.IsMade() { // it has no diff that could go stale, or stand in another's way
			files, _ := o.Files() // judging the run reports it
			outline := model.Outline{Targets: parallel.Map(files, Mask), Summary: maskedLine(o.Summary(), maxSummary)}
			return outlined{Outline: outline, ref: s.RunRef}
		}
		if s.State.NeedsPerson() && (o.Lags() || o.Source() != "" && o.mayHaveMoved(was)) {
			_, _ = o.current() // judging the run reports it
		}
		return o.outline(s, was)
	})
	l.last.Store(&now)

	outlines := make(map[model.RunRef]model.Outline, len(now))
	for _, o := range now {
		outlines[o.ref] = o.Outline
	}
	return outlines
}

// mayHaveMoved reports whether a target may have changed since.
func (o opened) mayHaveMoved(since outlined) bool {
	moved := func(p waiting) bool { return p.target != o.stampOf(p) }
	return len(since.proposals) == 0 || slices.ContainsFunc(since.proposals, moved)
}

func (o opened) outline(s model.RunSummary, earlier outlined) outlined {
	files, listErr := o.Files()
	revisions, revisionsErr := o.Revisions()
	marks, marksErr := o.State().Marks()
	// Judging reports a run that cannot be read. It must not pass for stale.
	waits := (s.State == model.RunWaiting || s.State == model.RunReady) && cmp.Or(listErr, revisionsErr, marksErr) == nil
	now := outlined{Outline: model.Outline{Summary: earlier.Summary, Stale: waits && len(files) > 0}, ref: s.RunRef, root: o.base.Root, waits: waits}

	known := make(map[string]waiting, len(earlier.proposals))
	for _, p := range earlier.proposals {
		known[p.File] = p
	}
	changed, listed := len(files) != len(earlier.proposals), map[string]bool{"": true}
	for _, file := range files {
		p, isKnown := known[file]
		stamp := watch.StampOf(run.ProposalPath(o.ref, file))
		if !isKnown || p.Arriving || p.file != stamp || p.revisions != len(revisions.Of(file, p.Hash)) {
			stored := o.Proposal(file)
			own := revisions.Of(file, stored.Hash)
			p = waiting{Proposal: stored.Revised(own.Current()), revisions: len(own), file: stamp}
			changed, isKnown = true, false
		}
		if !isKnown || waits {
			o.lookAtTarget(&p, waits)
		}
		mark := marks[file]
		p.settled = mark.Choice.TurnsDown() && mark.Subject.Proposal == p.Hash && mark.Subject.Revision == p.revisions

		now.proposals = append(now.proposals, p)
		now.Stale = now.Stale && !p.applies && !p.Arriving
		if !listed[p.shown] {
			listed[p.shown] = true
			now.Targets = append(now.Targets, p.shown)
		}
	}
	if changed {
		now.Summary = o.Summary()
		if len(files) == 1 {
			now.Summary = cmp.Or(now.Summary, now.proposals[0].Stored.Proposal.Justification)
		}
		now.Summary = maskedLine(now.Summary, maxSummary)
	}
	return now
}

func (o opened) stampOf(p waiting) watch.Stamp {
	return watch.StampOf(o.pathOf(p.Stored.Proposal.TargetPath))
}

// lookAtTarget finds the proposal's target and, if try is set, asks the gate whether it has a result there.
func (o opened) lookAtTarget(p *waiting, try bool) {
	asked, now := p.Stored.Proposal.TargetPath, o.stampOf(*p)
	if asked == "" || p.tried && p.target == now {
		return
	}
	p.path, _ = store.Within(o.base.Root, asked) // the gate says why a target is not in the root
	p.shown, p.target, p.tried = Mask(cmp.Or(p.path, asked)), now, try
	p.applies = try && gate.HasResult(o.tree(nil), candidateOf(p.Proposal))
}

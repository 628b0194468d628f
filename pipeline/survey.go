package pipeline

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/hermes"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const (
	// maxRivals is how many rivals are laid out for reading.
	maxRivals = 20
	// maxSummary is how many characters an outline's summary has.
	maxSummary = 80
)

// Surveyor looks across runs without judging them, and reads again only what has changed. It is safe for concurrent use.
type Surveyor struct {
	ws *Workspace
	// surveying keeps a slow survey from replacing a later one, and mu guards last.
	surveying, mu sync.Mutex
	last          []surveyed
}

// surveyed is a run at its last survey.
type surveyed struct {
	model.RunRef
	root string
	// waits marks a run whose proposals were tried on their targets.
	waits     bool
	proposals []surveyedProposal
	summary   string
}

type surveyedProposal struct {
	runs.Stored
	// revision is the count of revisions that Stored takes in.
	revision int
	// replayed marks one whose change comes from a record of Hermes's, which is tried afresh whenever its target changes.
	replayed bool
	// path is the target with links resolved, or "" if it is not in the root. shown is its name for a list.
	path, shown    string
	file, target   stamp
	tried, applies bool
	// settled marks one that was rejected, or seen to be refused.
	settled bool
}

// stamp changes when a file does. The zero stamp is a file that is not there.
type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

// NewSurveyor returns a Surveyor that has read nothing yet.
func (w *Workspace) NewSurveyor() *Surveyor { return &Surveyor{ws: w} }

// Survey outlines the runs, and forgets any others.
func (s *Surveyor) Survey(summaries []model.RunSummary) map[model.RunRef]model.Outline {
	s.surveying.Lock()
	defer s.surveying.Unlock()
	earlier := make(map[model.RunRef]surveyed, len(s.last))
	for _, run := range s.last {
		earlier[run.RunRef] = run
	}
	s.ws.refreshSurveyed(summaries, earlier)
	now := inParallel(summaries, func(run model.RunSummary) surveyed { return s.ws.survey(run, earlier[run.RunRef]) })
	s.mu.Lock()
	s.last = now
	s.mu.Unlock()

	outlines := make(map[model.RunRef]model.Outline, len(now))
	for _, run := range now {
		outlines[run.RunRef] = run.outline()
	}
	return outlines
}

func (w *Workspace) survey(run model.RunSummary, earlier surveyed) surveyed {
	site := w.site(run.RunRef)
	files, listErr := runs.ProposalFiles(run.RunRef)
	revisions, revisionsErr := loadRevisions(site)
	marks, marksErr := runs.Marks(site.State)
	// Judging reports a run that cannot be read. It must not pass for stale.
	waits := (run.State == model.RunWaiting || run.State == model.RunReady) && cmp.Or(listErr, revisionsErr, marksErr) == nil

	known := make(map[string]surveyedProposal, len(earlier.proposals))
	for _, p := range earlier.proposals {
		known[p.File] = p
	}
	proposals := make([]surveyedProposal, len(files))
	summary, changed := earlier.summary, len(files) != len(earlier.proposals)
	for i, file := range files {
		p, ok := known[file]
		now := stampOf(runs.ProposalPath(run.RunRef, file))
		if !ok || p.Arriving || p.file != now || p.revision != len(revisions.Of(file, p.Hash)) {
			p, ok = surveyedProposal{Stored: readProposal(site, file), file: now}, false
			changed = true
			own := revisions.Of(file, p.Hash)
			p.Proposal, p.revision = own.Current().Over(p.Proposal), len(own)
			p.replayed = site.FromHermes && own.Current().Number == 0
		}
		if !ok || waits {
			p.lookAtTarget(site.Root, waits)
		}
		mark := marks[file]
		p.settled = mark.Choice.TurnsDown() && mark.Subject.Proposal == p.Hash && mark.Subject.Revision == p.revision
		proposals[i] = p
	}
	if changed {
		summary = summaryOf(site, proposals)
	}
	return surveyed{run.RunRef, site.Root, waits, proposals, summary}
}

func summaryOf(site apply.Site, proposals []surveyedProposal) string {
	switch {
	case site.FromHermes:
		return maskedLine(hermes.RecordOf(site.Run).Title(), maxSummary)
	case len(proposals) == 1:
		return maskedLine(proposals[0].Proposal.Justification, maxSummary)
	}
	return ""
}

// maskedLine returns the start of text as one masked line of at most limit characters.
func maskedLine(text string, limit int) string {
	return strings.Join(strings.Fields(scrub.Cut(strings.TrimSpace(text), limit)), " ")
}

// lookAtTarget finds the proposal's target and, if try is set, whether the diff applies to it.
func (p *surveyedProposal) lookAtTarget(root string, try bool) {
	asked := p.Proposal.TargetPath
	now := stampOf(filepath.Join(root, asked))
	if asked == "" || p.tried && p.target == now {
		return
	}
	p.path, _ = store.Within(root, asked) // the gate says why a target is not in the root
	p.shown, p.target, p.tried, p.applies = Mask(cmp.Or(p.path, asked)), now, try, false
	if try && p.path != "" {
		before, readErr := store.Read(filepath.Join(root, p.path), store.MaxFile)
		_, err := patch.Apply(before, asked, p.Proposal.Diff)
		p.applies = cmp.Or(readErr, err) == nil
	}
}

func (s surveyed) outline() model.Outline {
	o := model.Outline{Summary: s.summary, Stale: s.waits && len(s.proposals) > 0}
	listed := map[string]bool{"": true}
	for _, p := range s.proposals {
		if !listed[p.shown] {
			listed[p.shown], o.Targets = true, append(o.Targets, p.shown)
		}
		o.Stale = o.Stale && !p.applies && !p.Arriving
	}
	return o
}

// Rivals returns the first few of the waiting proposals that change the same lines as item, or would no longer apply
// once it is applied, and how many there are. Other runs count as they were last surveyed.
func (s *Surveyor) Rivals(run model.Run, item model.Item) (rivals []model.Rival, total int) {
	ours := item.Change
	if ours.Before == ours.After || run.Frozen() != "" {
		return nil, 0
	}
	skills := hermes.SkillsAt(s.ws.hermes.root)
	// What is accepted in the same run is written together with the item, and so cannot go stale.
	consider := func(ref model.RunRef, index int, p model.Proposal, together, replayed bool) {
		theirs, err := patch.Apply(ours.Before, p.TargetPath, p.Diff)
		if err != nil {
			return
		}
		both, overlap := patch.Combine(ours.Before, ours.After, theirs.After)
		var applies, overwrites bool
		if replayed {
			var result model.Content
			result, applies = skills.Result(hermes.RecordOf(ref), p.TargetPath, ours.After)
			overwrites = result != both // as a rewrite of the whole file does
		} else {
			_, err = patch.Apply(ours.After, p.TargetPath, p.Diff)
			applies = err == nil
		}
		if overlap == nil && !overwrites && (applies || together) {
			return
		}
		if total++; total <= maxRivals {
			diff := MaskedDiff(model.Change{Path: Mask(ours.Path), Before: ours.Before, After: theirs.After})
			rivals = append(rivals, model.Rival{Run: ref, Index: index, Justification: scrub.Cut(p.Justification, maxNote), Diff: diff, GoesStale: !applies})
		}
	}

	for _, other := range run.Items {
		if other.File == item.File || other.Change.Path != ours.Path || !other.Verdict.Passed {
			continue
		}
		if choice := other.Choice(); choice != model.Rejected {
			consider(run.RunRef, other.Index, other.Proposal, choice == model.Accepted, false)
		}
	}
	s.mu.Lock()
	last := s.last
	s.mu.Unlock()
	root := s.ws.site(run.RunRef).Root
	for _, other := range last {
		if !other.waits || other.RunRef == run.RunRef || other.root != root {
			continue
		}
		for i, p := range other.proposals {
			if p.path == ours.Path && !p.settled {
				consider(other.RunRef, i, p.Proposal, false, p.replayed)
			}
		}
	}
	return rivals, total
}

package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// The stages of Refine, in order.
const (
	stageCollect = "collect"
	stagePropose = "propose"
	stageGate    = "gate"
	stageVerify  = "verify"
)

// RefineRequest names the evidence: a log, the thread of a turn, or a run that is collected already.
// With none of them it is the root's latest agent log.
type RefineRequest struct {
	Log  string
	Turn *model.Turn
	Run  model.RunRef
	// Deliberate is how many retrospectives work together, if more than one.
	Deliberate int
}

// Refine collects, proposes, gates and verifies. Called again for the same evidence, it resumes the unfinished run after
// its last finished stage. With no back end it collects, and returns the run and an error for which IsNoBackend is true.
// progress may be nil.
func (w *Workspace) Refine(ctx context.Context, r RefineRequest, progress func(Progress)) (model.RunRef, error) {
	if err := checkDeliberate(r.Deliberate); err != nil {
		return model.RunRef{}, err
	}
	report := &reporter{to: progress}
	report.begin(r.Run, stageCollect, "listing the evidence")
	note, err := w.collectOrResume(r)
	if err != nil {
		return model.RunRef{}, err
	}
	ref := note.Run
	asking := func(stage string) func(Progress) {
		if _, err := w.backend(); err != nil {
			return nil // nothing will be asked, and the stage says why
		}
		return report.begin(ref, stage, "asking the model")
	}

	if !note.hasProposed() {
		if err := w.Propose(ctx, ref, r.Deliberate, asking(stagePropose)); err != nil {
			return ref, err
		}
	}
	// The gate is quick, and the tree may have changed since an earlier try, so it always runs.
	report.begin(ref, stageGate, "judging the proposals")
	results, err := w.Gate(ref)
	if err != nil {
		return ref, err
	}
	if slices.ContainsFunc(results, func(r GateResult) bool { return r.Verdict.Passed }) {
		// A pass that fails is shown with each proposal as not run, if that could be saved.
		if err := w.Verify(ctx, ref, asking(stageVerify)); err != nil && ctx.Err() != nil || errors.Is(err, errNotSaved) {
			return ref, err
		}
	}
	note.Finished = stageVerify
	return ref, w.saveRefining(note)
}

// collectOrResume returns the unfinished run of the request's evidence, or else collects one.
func (w *Workspace) collectOrResume(r RefineRequest) (refining, error) {
	if r.Run.ID != "" {
		if note, found := refiningOf(w.site(r.Run).State); found {
			return note, nil
		}
		note := refining{Run: r.Run, Finished: stageCollect}
		return note, w.saveRefining(note)
	}

	log, evidence, err := w.evidenceOf(r)
	if err != nil {
		return refining{}, err
	}
	note, found := w.unfinishedRefining(evidence)
	switch {
	case found && (r.Turn != nil || note.hasProposed() || !hasGrown(note.Run)):
		return note, nil
	case r.Turn != nil:
		note.Run, err = w.CollectThread(*r.Turn)
	default:
		note.Run, _, err = w.Collect(CollectRequest{Run: note.Run.ID, Logs: []string{log}})
	}
	if err != nil {
		return refining{}, err
	}
	note.Evidence, note.Finished = evidence, stageCollect
	return note, w.saveRefining(note)
}

// evidenceOf returns the log of a request, and a name for its evidence that a second try arrives at too.
func (w *Workspace) evidenceOf(r RefineRequest) (log, evidence string, err error) {
	switch {
	case r.Turn != nil:
		log = r.Turn.File
		evidence = fmt.Sprintf(" thread %s %s", r.Turn.Channel, cmp.Or(r.Turn.Thread, fmt.Sprint("at line ", r.Turn.Line)))
	case r.Log != "":
		log = w.env.Expand(r.Log)
	default:
		if log, err = w.latestLog(); err != nil {
			return "", "", err
		}
	}
	f, _, err := store.Open(log)
	if err != nil {
		return "", "", fmt.Errorf("cannot read the log %s: %w", log, store.Cause(err))
	}
	resolved, err := store.Resolve(log)
	return log, resolved + evidence, errors.Join(err, f.Close())
}

// latestLog prefers a host's transcript to our captured turns, which repeat it in short.
func (w *Workspace) latestLog() (string, error) {
	found := w.logFinder(nil).Find()
	if len(found.Files) == 0 {
		return "", fmt.Errorf("found no agent log of %s in %s; name one, as in refine-tui refine LOG", w.root, strings.Join(found.Looked, ", "))
	}
	if transcripts := slices.DeleteFunc(slices.Clone(found.Files), func(f transcript.File) bool { return f.Captured }); len(transcripts) > 0 {
		found.Files = transcripts
	}
	latest := slices.MaxFunc(found.Files, func(a, b transcript.File) int { return a.Modified.Compare(b.Modified) })
	return collect.SessionOf(latest.Path), nil
}

// hasGrown reports whether a run's session transcript is no longer the size that was collected.
func hasGrown(ref model.RunRef) bool {
	return slices.ContainsFunc(runs.ReadEvidence(ref).Present, func(s model.Source) bool {
		info, err := os.Stat(s.Path)
		return s.Kind == collect.Session && s.Bytes != nil && err == nil && info.Size() != *s.Bytes
	})
}

// hasProposed also goes by the run's folder, so that Refine never replaces what another tool put there.
func (note refining) hasProposed() bool {
	files, _ := runs.ProposalFiles(note.Run) // Gate says why they cannot be listed
	return note.Finished != stageCollect || len(files) > 0
}

// refiningFile, in a run's state folder, says how far Refine has come.
const refiningFile = "refining.json"

type refining struct {
	Version  int          `json:"version"`
	Run      model.RunRef `json:"run"`
	Evidence string       `json:"evidence"`
	// Finished is the last finished stage that a second try skips.
	Finished string `json:"finished"`
}

func (w *Workspace) saveRefining(note refining) error {
	note.Version = store.Version
	return writeBelow(w.site(note.Run).State, refiningFile, store.Compact(note), store.Private())
}

// refiningOf passes over a note that cannot be read: all that is lost is the chance to resume.
func refiningOf(state string) (note refining, found bool) {
	found, err := store.Load(filepath.Join(state, refiningFile), &note)
	return note, found && err == nil
}

// unfinishedRefining looks among the runs of our sessions that still wait for proposals or for a review.
func (w *Workspace) unfinishedRefining(evidence string) (refining, bool) {
	refs, _ := w.refs() // Collect says why they cannot be listed
	for _, ref := range refs {
		note, found := refiningOf(w.site(ref).State)
		if !found || note.Evidence != evidence || note.Finished == stageVerify {
			continue
		}
		if state := w.summarise(ref).State; state == model.RunEmpty || state == model.RunWaiting {
			return note, true
		}
	}
	return refining{}, false
}

package refine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// collectOrResume returns the unfinished run of the request's evidence, or else collects one.
func (s *Service) collectOrResume(r Request) (refining, error) {
	if r.Run.ID != "" {
		if note, found := refiningOf(s.runs.StateOf(r.Run)); found {
			return note, nil
		}
		note := refining{Run: r.Run, Finished: stageCollect}
		return note, s.saveRefining(note)
	}

	log, evidence, err := s.evidenceOf(r)
	if err != nil {
		return refining{}, err
	}
	note, found := s.unfinishedRefining(evidence)
	switch {
	case found && (r.Turn != nil || note.hasProposed() || !hasGrown(note.Run)):
		return note, nil
	case r.Turn != nil:
		note.Run, err = s.collector.Thread(*r.Turn)
	default:
		note.Run, _, err = s.collector.Collect(CollectRequest{Run: note.Run.ID, Logs: []string{log}})
	}
	if err != nil {
		return refining{}, err
	}
	note.Evidence, note.Finished = evidence, stageCollect
	return note, s.saveRefining(note)
}

// evidenceOf returns the log of a request, and a name for its evidence that a second try arrives at too.
func (s *Service) evidenceOf(r Request) (log, evidence string, err error) {
	switch {
	case r.Turn != nil:
		log = r.Turn.File
		evidence = fmt.Sprintf(" thread %s %s", r.Turn.Channel, cmp.Or(r.Turn.Thread, fmt.Sprint("at line ", r.Turn.Line)))
	case r.Log != "":
		log = s.project.Env.Expand(r.Log)
	default:
		if log, err = s.logs.Latest(); err != nil {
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

// hasGrown reports whether a run's session transcript is no longer the size that was collected.
func hasGrown(ref model.RunRef) bool {
	return slices.ContainsFunc(run.ReadEvidence(ref).Present, func(s model.Source) bool {
		info, err := os.Stat(s.Path)
		return s.Kind == collect.Session && s.Bytes != nil && err == nil && info.Size() != *s.Bytes
	})
}

// refining says how far Refine has come with a run.
type refining struct {
	Version  int          `json:"version"`
	Run      model.RunRef `json:"run"`
	Evidence string       `json:"evidence"`
	// Finished is the last finished stage that a second try skips.
	Finished string `json:"finished"`
}

// hasProposed also goes by the run's folder, so that Refine never replaces what another tool put there.
func (note refining) hasProposed() bool {
	files, _ := run.ProposalFiles(note.Run) // Gate says why they cannot be listed
	return note.Finished != stageCollect || len(files) > 0
}

func (s *Service) saveRefining(note refining) error {
	note.Version = store.Version
	return s.runs.StateOf(note.Run).Save(run.RefiningFile, note)
}

// refiningOf passes over a note that cannot be read: all that is lost is the chance to resume.
func refiningOf(state run.State) (note refining, found bool) {
	found, err := state.Load(run.RefiningFile, &note)
	return note, found && err == nil
}

// IsFinished reports whether Refine has taken a run through all its stages.
func (s *Service) IsFinished(ref model.RunRef) bool {
	note, _ := refiningOf(s.runs.StateOf(ref))
	return note.Finished == stageVerify
}

// unfinishedRefining looks among the runs of our sessions that still wait for proposals or for a review.
func (s *Service) unfinishedRefining(evidence string) (refining, bool) {
	refs, _ := s.project.Refs() // Collect says why they cannot be listed
	for _, ref := range refs {
		note, found := refiningOf(s.runs.StateOf(ref))
		if !found || note.Evidence != evidence || note.Finished == stageVerify {
			continue
		}
		if state := s.runs.Summary(ref).State; state == model.RunEmpty || state == model.RunWaiting {
			return note, true
		}
	}
	return refining{}, false
}

package pipeline

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/capture"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// expireTurns removes the days that are past keep_days, but for those that an open run or card needs. In doubt it removes nothing.
func (w *Workspace) expireTurns(turns *capture.Folder) error {
	if w.settings.KeepDays == 0 {
		return nil
	}
	expired := turns.Expired(time.Now().AddDate(0, 0, -w.settings.KeepDays))
	if len(expired) == 0 {
		return nil
	}
	needed, err := w.openEvidence()
	if err != nil {
		return err
	}
	threads, err := w.openThreads()
	if err != nil {
		return err
	}
	for _, path := range expired {
		if resolved, _ := store.Resolve(path); !needed[resolved] && !holdsThread(path, threads) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// openThreads returns the threads of the cards that can still be drafted, and have not led to a skill.
func (w *Workspace) openThreads() (map[string]bool, error) {
	if err := w.tieToThreads(); err != nil {
		return nil, err
	}
	all, err := w.cardStore().List()
	threads := map[string]bool{}
	for _, c := range all {
		if c.Kind == model.SkillCard && c.State != model.CardDeclined && c.State != model.CardMerged {
			threads[c.Thread] = true
		}
	}
	return threads, err
}

// holdsThread reports whether a day has a turn of one of the threads, or cannot be read.
func holdsThread(day string, threads map[string]bool) (holds bool) {
	if len(threads) == 0 {
		return false
	}
	err := eachSpan(day, func(s *transcript.Span) bool {
		holds = threads[s.Thread]
		return !holds
	})
	return holds || err != nil
}

// knownRefs returns the runs in our sessions, and those collected into any other.
func (w *Workspace) knownRefs() ([]model.RunRef, error) {
	refs, err := w.refs()
	if err != nil {
		return nil, err
	}
	for _, state := range w.stateDirs() {
		var collected collectedRun
		if found, err := store.Load(filepath.Join(state, collectedFile), &collected); err != nil {
			return nil, err
		} else if found && !slices.Contains(refs, collected.Run) {
			others, _ := runs.Session{Dir: filepath.Dir(collected.Run.Dir)}.List() // its follow-up runs are beside it
			refs = append(refs, others...)
		}
	}
	return refs, nil
}

// openEvidence returns the resolved path of every source of an open run.
func (w *Workspace) openEvidence() (map[string]bool, error) {
	refs, err := w.knownRefs()
	if err != nil {
		return nil, err
	}
	needed := map[string]bool{}
	for _, run := range inParallel(refs, w.summarise) {
		if slices.Contains([]model.RunState{model.RunApplied, model.RunRolledBack, model.RunClosed, model.RunRequested}, run.State) {
			continue
		}
		sources := runs.ReadEvidence(run.RunRef)
		if sources.Arriving {
			return nil, errors.New(sources.Problem)
		}
		for _, source := range sources.Present {
			if resolved, err := store.Resolve(source.Path); err == nil {
				needed[resolved] = true
			}
		}
	}
	return needed, nil
}

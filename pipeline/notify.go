package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/cards"
	"github.com/refine-tui/refine-tui/pipeline/internal/notify"
	"github.com/refine-tui/refine-tui/pipeline/internal/roots"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

func (w *Workspace) notify(m notify.Message) error {
	if len(w.settings.Notify) == 0 {
		return nil
	}
	m.Root, m.TrustedUsers = w.root, w.trustedUsers()
	command := append([]string{w.env.Expand(w.settings.Notify[0])}, w.settings.Notify[1:]...)
	return notify.Send(context.Background(), command, m)
}

// notifyCard announces a new card. It returns what went wrong, which it has recorded on the card.
func (w *Workspace) notifyCard(card model.Card) (problem string) {
	if err := w.notify(notify.Message{Event: "card", Card: &card}); err != nil {
		problem = scrub.Mask(err.Error())
		_ = w.cardStore().Update(card.ID, cards.Change{NotifyProblem: problem}, nil) // the caller reports it all the same
	}
	return problem
}

// announcement says how the announcing of a run failed.
type announcement struct {
	Version int    `json:"version"`
	Problem string `json:"problem,omitempty"`
}

// notifyRun announces a run that waits for a person, once. If that failed, now or earlier, it says why.
func (w *Workspace) notifyRun(ref model.RunRef) error {
	if len(w.settings.Notify) == 0 {
		return nil
	}
	return w.announce(w.summarise(ref))
}

// AnnounceRuns gives the notify command each waiting run that it has not had, whoever wrote it.
// The error names every waiting run on which the command failed, now or earlier.
func (w *Workspace) AnnounceRuns() error {
	if len(w.settings.Notify) == 0 {
		return nil
	}
	runs, err := w.Runs()
	for _, run := range runs {
		err = errors.Join(err, w.announce(run))
	}
	return err
}

func (w *Workspace) announce(run model.RunSummary) error {
	if run.State != model.RunWaiting {
		return nil
	}
	note, err := w.announceOnce(run)
	if err == nil && note.Problem != "" {
		err = errors.New(note.Problem)
	}
	if err != nil {
		return fmt.Errorf("run %s is stored, but was not announced: %w", run.ID, err)
	}
	return nil
}

// announceOnce claims the run by making a folder, which only one process can.
func (w *Workspace) announceOnce(run model.RunSummary) (announcement, error) {
	note := announcement{Version: store.Version}
	claim := filepath.Join(w.state, "announced", roots.FolderFor(run.Dir))
	failure := filepath.Join(claim, "failure.json")
	if err := store.MakeDir(filepath.Dir(claim)); err != nil {
		return note, err
	}
	if err := os.Mkdir(claim, 0o700); os.IsExist(err) {
		_, err := store.Load(failure, &note)
		return note, err
	} else if err != nil {
		return note, err
	}
	if err := w.notify(notify.Message{Event: "run", Run: &run}); err != nil {
		note.Problem = scrub.Mask(err.Error())
		return note, store.WriteFile(failure, store.Compact(note), store.Private())
	}
	return note, nil
}

package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/cardstore"
	"github.com/refine-tui/refine-tui/pipeline/internal/notify"
	"github.com/refine-tui/refine-tui/pipeline/internal/roots"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
)

// notYetSent is a new card's NotifyProblem, so that a kill before its notice leaves word of that.
const notYetSent = "the notify command has yet to take it"

// notice is something to tell people of. It is marked as sent only afterwards, so it is sent at least once.
type notice struct {
	name     string
	message  notify.Message
	isSent   func() bool
	markSent func() error
}

// Announce gives the notify command each waiting run and open card that it has not yet taken.
// The error names the runs that it failed on. A card says so itself.
func (w *Workspace) Announce() error {
	if len(w.settings.Notify) == 0 {
		return nil
	}
	all, _ := w.cardStore().List() // Cards reports it
	for _, card := range all {
		if card.State == model.CardOpen && card.NotifyProblem != "" && errors.Is(w.announceCard(card), notify.ErrTooSlow) {
			break
		}
	}
	runs, err := w.Runs()
	for _, run := range runs {
		if err = errors.Join(err, w.announceRun(run)); errors.Is(err, notify.ErrTooSlow) {
			break // each of the others would take as long
		}
	}
	return err
}

// notifyCard announces a new card. It returns what went wrong, which it has recorded on the card.
func (w *Workspace) notifyCard(card model.Card) (problem string) {
	if len(w.settings.Notify) == 0 {
		return ""
	}
	if err := w.announceCard(card); err != nil {
		return scrub.Mask(err.Error())
	}
	return ""
}

func (w *Workspace) announceCard(card model.Card) error {
	known := card.NotifyProblem
	card.NotifyProblem = ""
	err := w.send(notice{
		name:    card.ID,
		message: notify.Message{Event: "card", Card: &card},
		isSent: func() bool {
			now, err := w.currentCard(card.ID)
			return err == nil && known != "" && now.NotifyProblem == ""
		},
		markSent: func() error { return w.cardStore().Update(card.ID, cardstore.Change{Announced: true}, nil) },
	})
	if err != nil && scrub.Mask(err.Error()) != known {
		_ = w.cardStore().Update(card.ID, cardstore.Change{NotifyProblem: scrub.Mask(err.Error())}, nil) // err says more
	}
	return err
}

// notifyRun announces a run if it waits for a person.
func (w *Workspace) notifyRun(ref model.RunRef) error {
	if len(w.settings.Notify) == 0 {
		return nil
	}
	return w.announceRun(w.summarise(ref))
}

func (w *Workspace) announceRun(run model.RunSummary) error {
	if run.State != model.RunWaiting {
		return nil
	}
	mark := filepath.Join(w.announcedDir(), roots.FolderFor(run.Dir))
	failure := filepath.Join(mark, "failure.json") // the first release made the mark beforehand, and then added this
	err := w.send(notice{
		name:    filepath.Base(mark),
		message: notify.Message{Event: "run", Run: &run},
		isSent:  func() bool { return !isAbsent(mark) && isAbsent(failure) },
		markSent: func() error {
			if err := os.Remove(failure); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return store.MakeDir(mark)
		},
	})
	if err != nil {
		return fmt.Errorf("run %s is stored, but was not announced: %w", run.ID, err)
	}
	return nil
}

func (w *Workspace) announcedDir() string { return filepath.Join(w.state, "announced") }

// send sends a notice, unless that is done or another process is at it. One process tries once a minute.
func (w *Workspace) send(n notice) error {
	if n.isSent() {
		return nil
	}
	minute := watch.Stamp(time.Since(w.memo.began) / time.Minute)
	return w.memo.notices.Get(n.name, minute, func() error {
		if err := store.MakeDir(w.announcedDir()); err != nil {
			return err
		}
		lock := flock.New(filepath.Join(w.announcedDir(), n.name+".sending"))
		defer lock.Close()
		if ours, err := lock.TryLock(); !ours || n.isSent() {
			return err
		}
		n.message.Root, n.message.TrustedUsers = w.root, w.trustedUsers()
		command := append([]string{w.env.Expand(w.settings.Notify[0])}, w.settings.Notify[1:]...)
		if err := notify.Send(context.Background(), command, n.message); err != nil {
			return err
		}
		if err := n.markSent(); err != nil {
			return err
		}
		_ = os.Remove(lock.Path()) // whoever locks it next finds the notice sent
		return nil
	})
}

package notify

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
	"github.com/refine-tui/refine-tui/pipeline/internal/roots"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Sender gives the project's notify command what people are to hear of.
type Sender struct {
	project *project.Project
	// tries holds how the last try at each notice went, and began is when the tries are timed from.
	tries watch.Memo[error]
	began time.Time
}

// NewSender returns a Sender that has tried nothing.
func NewSender(p *project.Project) *Sender { return &Sender{project: p, began: time.Now()} }

// Notice is something to tell people of. It is marked as sent only afterwards, so it is sent at least once.
type Notice struct {
	Name     string
	Message  Message
	IsSent   func() bool
	MarkSent func() error
}

// IsOn reports whether the settings name a command.
func (s *Sender) IsOn() bool { return len(s.project.Settings.Notify) > 0 }

func (s *Sender) dir() string { return filepath.Join(s.project.State, "announced") }

// Send sends a notice, unless that is done or another process is at it. One process tries once a minute.
func (s *Sender) Send(n Notice) error {
	if n.IsSent() {
		return nil
	}
	minute := watch.Stamp(time.Since(s.began) / time.Minute)
	return s.tries.Get(n.Name, minute, func() error {
		if err := store.MakeDir(s.dir()); err != nil {
			return err
		}
		lock := flock.New(filepath.Join(s.dir(), n.Name+".sending"))
		defer lock.Close()
		if ours, err := lock.TryLock(); !ours || n.IsSent() {
			return err
		}
		p := s.project
		n.Message.Root, n.Message.TrustedUsers = p.Root, p.TrustedUsers()
		command := append([]string{p.Env.Expand(p.Settings.Notify[0])}, p.Settings.Notify[1:]...)
		if err := Send(context.Background(), command, n.Message); err != nil {
			return err
		}
		if err := n.MarkSent(); err != nil {
			return err
		}
		_ = os.Remove(lock.Path()) // whoever locks it next finds the notice sent
		return nil
	})
}

// SendRun announces a run if it waits for a person.
func (s *Sender) SendRun(waiting model.RunSummary) error {
	if waiting.State != model.RunWaiting {
		return nil
	}
	mark := filepath.Join(s.dir(), roots.FolderFor(waiting.Dir))
	failure := filepath.Join(mark, "failure.json") // the first release made the mark beforehand, and then added this
	err := s.Send(Notice{
		Name:    filepath.Base(mark),
		Message: Message{Event: "run", Run: &waiting},
		IsSent:  func() bool { return !store.IsAbsent(mark) && store.IsAbsent(failure) },
		MarkSent: func() error {
			if err := os.Remove(failure); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return store.MakeDir(mark)
		},
	})
	if err != nil {
		return fmt.Errorf("run %s is stored, but was not announced: %w", waiting.ID, err)
	}
	return nil
}

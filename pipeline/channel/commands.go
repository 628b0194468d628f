package channel

import (
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/shell"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Envelope returns the bounds of a channel's commands. Its channel may be FromRoot, which must never run one.
func (s *Service) Envelope(channel string) (shell.Envelope, error) {
	c, err := s.Find(channel)
	if err != nil {
		return shell.Envelope{}, err
	}
	hidden := slices.Concat(c.Exclude, s.project.OwnPlaces())
	for i, path := range hidden {
		if resolved, err := store.Resolve(path); err == nil {
			hidden[i] = resolved
		}
	}
	e := shell.Envelope{Channel: c, Writable: c.WritableRoots(), Hidden: hidden, Env: s.project.Env}
	e.FindGuarded(s.project.Tree, s.project.Settings.Surface)
	return e, nil
}

// Explain says what would become of a command in a channel, and why. It runs nothing.
func (s *Service) Explain(channel, command string) (model.Ruling, error) {
	envelope, err := s.Envelope(channel)
	if err != nil {
		return model.Ruling{}, err
	}
	ruling := envelope.Judge(command).Ruling
	ruling.Reason = scrub.Mask(ruling.Reason)
	return ruling, nil
}

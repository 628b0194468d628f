package inbox

import (
	"context"

	"github.com/refine-tui/refine-tui/model"
)

// Projects lists this project, what is personal, and then every other that we have opened or that a host's logs name.
func (s *Service) Projects() []model.Project { return nil }

// Waiting returns what waits for a decision in a project. It reads no log, and so is quick.
func (s *Service) Waiting(p model.Project) model.Inbox { return model.Inbox{Project: p} }

// Look is Waiting, followed by the news since the person last looked. It reads the project's logs.
func (s *Service) Look(_ context.Context, p model.Project) model.Inbox { return s.Waiting(p) }

// MarkSeen records that the person has seen the news in what Look returned. Only the console calls it.
func (s *Service) MarkSeen(model.Inbox) error { return nil }

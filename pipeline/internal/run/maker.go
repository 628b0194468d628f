package run

import (
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// QueuedPrefix starts the id of each run that an agent has queued.
const QueuedPrefix = "agent-"

// MarkFromSkills notes that a person made the run on the Skills screen. No agent can write that note.
func (s State) MarkFromSkills() error {
	return s.Save(fromSkillsFile, map[string]int{"version": store.Version})
}

// Maker says where the run that has this state was made.
func (s State) Maker(ref model.RunRef) model.Maker {
	switch {
	case strings.HasPrefix(ref.ID, QueuedPrefix):
		return model.FromAgent
	case s.Has(LessonFile):
		return model.FromLesson
	case s.Has(fromSkillsFile):
		return model.FromSkills
	}
	return 0
}

package lessons

import (
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const dismissalsFile = "dismissals.jsonl"

// dismissal is a line of the journal: a lesson was dismissed, or reopened.
type dismissal struct {
	Version int               `json:"version"`
	Lesson  string            `json:"lesson"`
	State   model.LessonState `json:"state"`
	Reason  string            `json:"reason,omitempty"`
	Who     string            `json:"who"`
	At      time.Time         `json:"at"`
}

// Dismiss sets a lesson aside, however often it happens again.
func (s *Service) Dismiss(id, reason string) error {
	return s.record(id, model.LessonDismissed, scrub.Cut(strings.TrimSpace(reason), run.MaxNote))
}

// Reopen undoes Dismiss.
func (s *Service) Reopen(id string) error { return s.record(id, model.LessonOpen, "") }

func (s *Service) record(id string, state model.LessonState, reason string) error {
	if _, err := s.listed(id); err != nil {
		return err
	}
	s.project.Place.Claim()
	return store.Append(s.stateFile(dismissalsFile), dismissal{store.Version, id, state, reason, s.project.Who, time.Now().UTC()})
}

// markDismissed sets the state of the dismissed lessons, and moves them to the end.
func (s *Service) markDismissed(all []model.Lesson) error {
	journal, err := store.LoadLines[dismissal](s.stateFile(dismissalsFile))
	last := map[string]dismissal{}
	for _, d := range journal {
		last[d.Lesson] = d
	}
	var open, dismissed []model.Lesson
	for _, l := range all {
		if d := last[l.ID]; d.State == model.LessonDismissed {
			l.State, l.Reason = d.State, d.Reason
			dismissed = append(dismissed, l)
		} else {
			open = append(open, l)
		}
	}
	copy(all, slices.Concat(open, dismissed))
	return err
}

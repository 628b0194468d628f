package lessons

import (
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const datesFile = "dates.jsonl"

// givenDate is a line of the journal: a person said when a lesson was fixed, or took that back.
type givenDate struct {
	Version int       `json:"version"`
	Lesson  string    `json:"lesson"`
	FixedAt time.Time `json:"fixedAt,omitzero"`
	Who     string    `json:"who"`
	At      time.Time `json:"at"`
}

// SetFixDate records when a listed lesson was fixed, in place of any fix that was found. The zero time takes that back.
func (s *Service) SetFixDate(id string, fixedAt time.Time) error {
	if _, err := s.listed(id); err != nil {
		return err
	}
	now := time.Now().UTC()
	if fixedAt.After(now) {
		return model.Refuse("%s is in the future; give the day on which the fix was made", fixedAt.Format(time.DateOnly))
	}
	s.project.Place.Claim()
	return store.Append(s.stateFile(datesFile), givenDate{store.Version, id, fixedAt.UTC(), s.project.Who, now})
}

// givenDates returns the latest date that was given for each lesson, by its id.
func (s *Service) givenDates() (map[string]time.Time, error) {
	journal, err := store.LoadLines[givenDate](s.stateFile(datesFile))
	dates := map[string]time.Time{}
	for _, d := range journal {
		dates[d.Lesson] = d.FixedAt
	}
	return dates, err
}

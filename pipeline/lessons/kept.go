package lessons

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

const keptFile = "evidence.json"

// kept is the lessons as the console last saw them. Hosts delete logs after some weeks.
type kept struct {
	Version int          `json:"version"`
	Lessons []keptLesson `json:"lessons"`
}

type keptLesson struct {
	ID           string                `json:"id"`
	Observations []*lesson.Observation `json:"observations"`
	// Tried has the sessions that went well too, or else the past would look worse as its logs go.
	Tried []lesson.Session `json:"tried,omitempty"`
}

// Keep stores the masked evidence of what List last found in the root's own logs. Only the console calls it.
func (s *Service) Keep() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.latest.isOwn || len(s.latest.found) == 0 {
		return nil
	}
	before, err := s.loadKept()
	if err != nil {
		return err // writing would destroy what may yet be read
	}
	now := kept{Version: store.Version}
	for _, f := range s.latest.found {
		now.Lessons = append(now.Lessons, keptLesson{f.ID, f.Observations, oldestFirst(s.latest.tried[f.ID]())})
	}
	// A lesson that is not listed today may be again, and its logs may be gone by then.
	for _, old := range before.Lessons {
		if !slices.ContainsFunc(now.Lessons, func(l keptLesson) bool { return l.ID == old.ID }) {
			now.Lessons = append(now.Lessons, old)
		}
	}
	text := store.Compact(now)
	if text == store.Compact(before) {
		return nil
	}
	s.project.Place.Claim()
	return store.WriteBelow(filepath.Dir(s.stateFile(keptFile)), keptFile, text, store.Private())
}

func (s *Service) loadKept() (kept, error) {
	var k kept
	if _, err := store.Load(s.stateFile(keptFile), &k); err != nil {
		return kept{}, fmt.Errorf("lessons whose logs are gone are left out: %w", err)
	}
	for i := range k.Lessons {
		k.Lessons[i].Observations = slices.DeleteFunc(k.Lessons[i].Observations, func(o *lesson.Observation) bool { return o == nil })
	}
	return k, nil
}

// occurrence tells an observation from others, wherever its log lies and whichever fork of the session repeats it.
type occurrence struct {
	session, key string
	kind         model.LessonKind
	at           int64
}

func occurrenceOf(o *lesson.Observation) occurrence {
	return occurrence{o.Session, o.Key, o.Kind, o.At.UnixMilli()}
}

// addTo adds to what the logs show what was kept of logs that are gone.
func (k kept) addTo(evidence *lesson.Evidence) {
	if len(k.Lessons) == 0 {
		return
	}
	logs, seen := maps.Clone(evidence.Logs), map[occurrence]bool{}
	for _, o := range evidence.Observed {
		seen[occurrenceOf(o)] = true
	}
	for _, l := range k.Lessons {
		gone := slices.DeleteFunc(slices.Clone(l.Observations), func(o *lesson.Observation) bool {
			return logs[o.File] || seen[occurrenceOf(o)]
		})
		for _, o := range gone {
			seen[occurrenceOf(o)] = true
			evidence.Add(o)
		}
	}
}

// withTries adds the sessions that were kept of a lesson. One whose first log is gone began earlier than the others tell.
func (k kept) withTries(id string, tried map[string]lesson.Session) map[string]lesson.Session {
	for _, l := range k.Lessons {
		for _, session := range l.Tried {
			if known, ok := tried[session.ID]; l.ID == id && (!ok || session.Began.Before(known.Began)) {
				tried[session.ID] = session
			}
		}
	}
	return tried
}

// passOnIDs gives a lesson with a new id the id of a kept one that is no longer listed, if it has most of that one's
// evidence. New prompts can change the words by which a cluster of them is known.
func (k kept) passOnIDs(found []lesson.Found) {
	isKept := func(id string) bool {
		return slices.ContainsFunc(k.Lessons, func(l keptLesson) bool { return l.ID == id })
	}
	for _, old := range k.Lessons {
		if slices.ContainsFunc(found, func(f lesson.Found) bool { return f.ID == old.ID }) {
			continue
		}
		heir, most := -1, len(old.Observations)/2
		for i, f := range found {
			if n := countShared(old.Observations, f.Observations); n > most && !isKept(f.ID) {
				heir, most = i, n
			}
		}
		if heir >= 0 {
			found[heir].ID = old.ID
		}
	}
}

func countShared(these, those []*lesson.Observation) (n int) {
	has := make(map[occurrence]bool, len(those))
	for _, o := range those {
		has[occurrenceOf(o)] = true
	}
	for _, o := range these {
		if has[occurrenceOf(o)] {
			n++
		}
	}
	return n
}

package lesson

import (
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
)

// Evidence gathers observations. Most tell of something that went well, and of those it keeps only what is asked later.
// The zero Evidence is empty.
type Evidence struct {
	// Observed has the mistakes, what was said, and the first file that was found in each folder.
	Observed []*Observation
	// Logs has the files that any observation is from.
	Logs map[string]bool
	// Skipped is what could not be read of the logs.
	Skipped model.Skips

	firstFinds map[string]*Observation
	sessions   map[string]*triedIn
}

// Session is when and where a session began.
type Session struct {
	ID    string    `json:"id"`
	Began time.Time `json:"began"`
	Cwd   string    `json:"cwd,omitempty"`
}

// triedIn is a session and all that it tried.
type triedIn struct {
	Session
	tried operations
}

// Add takes in a copy of an observation. The order in which they come does not matter.
func (e *Evidence) Add(o *Observation) {
	if e.Logs == nil {
		e.Logs, e.firstFinds, e.sessions = map[string]bool{}, map[string]*Observation{}, map[string]*triedIn{}
	}
	e.Logs[o.File] = true
	switch {
	case o.Kind == "":
		e.addTries(o)
	case !o.Worked:
		e.Observed = append(e.Observed, new(*o))
	case e.firstFinds[o.Key] == nil:
		e.firstFinds[o.Key] = new(*o)
		e.Observed = append(e.Observed, e.firstFinds[o.Key])
	case byAge(o, e.firstFinds[o.Key]) < 0:
		*e.firstFinds[o.Key] = *o
	}
}

// addTries leaves out the turns whose logs tell no time.
func (e *Evidence) addTries(o *Observation) {
	if o.At.IsZero() {
		return
	}
	s := e.sessions[o.Session]
	if s == nil {
		s = new(triedIn)
		e.sessions[o.Session] = s
	}
	if s.Began.IsZero() || o.At.Before(s.Began) {
		s.Session = Session{o.Session, o.At, o.Cwd}
	}
	s.tried = append(s.tried, o.Tried...)
}

// SessionsThatTried returns, by id, the sessions that made a lesson's mistake or did the same thing without it.
func (e *Evidence) SessionsThatTried(f Found) map[string]Session {
	found := map[string]Session{}
	if f.IsSaid() {
		return found
	}
	for _, o := range f.Observations {
		if s := e.sessions[o.Session]; s != nil {
			found[s.ID] = s.Session
		}
	}
	wanted := f.operations()
	isWanted := func(op Operation) bool { return slices.Contains(wanted, op) }
	for _, s := range e.sessions {
		if slices.ContainsFunc(s.tried, isWanted) {
			found[s.ID] = s.Session
		}
	}
	return found
}

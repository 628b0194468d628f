// Package logsscreen is the Logs screen: the turns of any agent, filtered, followed and read step by step.
package logsscreen

import (
	"context"
	"fmt"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/ui/internal/list"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Services are those that the screen uses.
type Services struct {
	Logs      *logs.Service
	Cards     *cards.Service
	Collector *refine.Collector
	Refiner   *refine.Service
}

// Screen lists turns, oldest first, above the selected one.
type Screen struct {
	env      screen.Env
	services Services
	// paths are the logs that are open, and named those of the command line. Without any, they are the root's.
	paths, named []string
	logs         *logs.Index
	stop         context.CancelFunc

	query     string
	loading   work.Single
	snapshot  snapshot
	cursor    list.List
	following bool
	// sought is a line to open as soon as its turn is indexed.
	sought model.TurnRef

	detail    detail
	detailing work.Single
	reading   bool
}

// snapshot is what one look at the index found.
type snapshot struct {
	query     string
	selection *logs.Selection
	progress  logs.Progress
	// rows holds the turns around the cursor, by their place in selection.
	rows map[int]model.Turn
	// places says where logs were looked for, if there is no turn.
	places []string
}

func (s snapshot) len() int {
	if s.selection == nil {
		return 0
	}
	return s.selection.Len()
}

// New returns the screen. It reads no log until it is first shown.
func New(env screen.Env, services Services, paths []string, query string) *Screen {
	s := &Screen{env: env, services: services, paths: paths, named: paths, query: query, following: true}
	s.cursor.OnMove = s.moved
	return s
}

// Refresh opens the logs. From then on they say themselves when they change.
func (s *Screen) Refresh() {
	if s.logs == nil {
		s.open(s.paths)
	}
}

func (s *Screen) open(paths []string) {
	if s.stop != nil {
		s.stop()
	}
	ctx, stop := context.WithCancel(s.env.Context)
	logs := s.services.Logs.Open(ctx, paths)
	s.paths, s.logs, s.stop = paths, logs, stop
	s.snapshot, s.detail, s.reading = snapshot{}, detail{}, false
	s.cursor.Reset(0, 0)
	s.env.Queue.Relay(logs.Changes(), s.load)
	s.load()
}

// Show opens the turn that holds a line.
func (s *Screen) Show(at model.TurnRef) {
	s.sought, s.following = at, false
	if s.snapshot.selection != nil {
		if _, listed := s.snapshot.selection.IndexOf(at.File, at.Line); listed {
			s.load()
			return
		}
	}
	s.query = ""
	s.open([]string{at.File})
}

func (s *Screen) selected() model.TurnRef {
	if s.snapshot.len() == 0 {
		return model.TurnRef{}
	}
	return s.snapshot.selection.Ref(s.cursor.At())
}

func (s *Screen) moved() {
	s.following = false
	s.load()
}

// place is where the cursor wants to be, whatever has come before it since.
type place struct {
	turn  model.TurnRef
	atEnd bool
}

func (s *Screen) place() place {
	if s.sought.File != "" {
		return place{turn: s.sought}
	}
	return place{s.selected(), s.following}
}

func (p place) in(selection *logs.Selection) (at int, found bool) {
	at, found = selection.IndexOf(p.turn.File, p.turn.Line)
	if found && !p.atEnd {
		return at, true
	}
	return max(selection.Len()-1, 0), false
}

func (s *Screen) load() {
	logs, query, place, reach := s.logs, s.query, s.place(), max(s.cursor.PageSize(), 30)
	work.Background(s.env.Queue.Single(&s.loading, s.load), func() (snapshot, error) {
		found := snapshot{query: query, progress: logs.Progress(), rows: map[int]model.Turn{}}
		if found.progress.Turns == 0 {
			found.places = s.services.Logs.Describe(found.progress.Looked)
		}
		var err error
		if found.selection, err = logs.Select(query); err != nil {
			return found, err
		}
		at, _ := place.in(found.selection)
		from := max(at-reach, 0)
		// A row that cannot be read was in a file that has just been cut or moved, and the index is about to drop it.
		turns, _ := found.selection.Rows(from, min(at+reach+1, found.len()))
		for i, turn := range turns {
			found.rows[from+i] = turn
		}
		return found, nil
	}, func(found snapshot, err error) {
		if logs == s.logs && query == s.query {
			s.loaded(found, err)
		}
	})
}

func (s *Screen) loaded(found snapshot, err error) {
	if err != nil {
		s.env.Fail(err)
		if s.query != s.snapshot.query {
			s.query = s.snapshot.query
			s.load()
		}
		return
	}
	at, isThere := s.place().in(found.selection)
	s.snapshot = found
	s.cursor.Reset(found.len(), at)

	switch line := s.sought.Line; {
	case line > 0 && isThere:
		s.sought, s.reading, s.detail = model.TurnRef{}, true, detail{soughtLine: line}
	case line > 0 && found.progress.Done && found.selection.Complete():
		s.env.Warn(fmt.Sprintf("Line %d of %s is in no turn.", line, s.sought.File))
		s.sought = model.TurnRef{}
	}
	s.loadDetail()
	if !found.selection.Complete() {
		s.load()
	}
}

func (s *Screen) filter(query string) {
	s.query, s.reading = query, false
	s.load()
}

// jump moves to the turn that next finds, in a direction.
func (s *Screen) jump(next func(*logs.Selection, int, int) (int, bool), step int, what string) func() {
	return func() {
		if at, found := next(s.snapshot.selection, s.cursor.At(), step); found {
			s.cursor.Move(at - s.cursor.At())
		} else {
			s.env.Warn(fmt.Sprintf("There is no %s %s.", map[int]string{1: "later", -1: "earlier"}[step], what))
		}
	}
}

// Package lessonsscreen is the Lessons screen: the mistakes that an agent keeps making, each with its cause and a fix.
package lessonsscreen

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/lessons"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/ui/internal/browser"
	"github.com/refine-tui/refine-tui/ui/internal/draw"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Services are those that the screen uses.
type Services struct {
	Lessons *lessons.Service
	Logs    *logs.Service
	Refiner *refine.Service
	History *review.History
	Writer  *review.Writer
}

// Screen lists the lessons by rank, above the selected one.
type Screen struct {
	env      screen.Env
	services Services
	lessons  *browser.Browser[model.Lesson]

	open, dismissed []model.Lesson
	showsDismissed  bool

	loading, stamping work.Single
	// stamp is that of the logs when they were last read, and percent how far the reading has come.
	stamp   logs.Stamp
	percent int64
	problem error
	// shown is set once the screen has been in view, and listed once it has something to say.
	shown, listed bool
}

// New returns the screen.
func New(env screen.Env, services Services) *Screen {
	return &Screen{env: env, services: services, lessons: browser.New(env, entries{env, services.Logs})}
}

// Refresh finds the lessons again, for a screen that is in view.
func (s *Screen) Refresh() {
	s.shown = true
	s.load()
}

// Follow finds the lessons again and keeps their evidence, but only if the logs have changed.
func (s *Screen) Follow() {
	work.Background(s.env.Queue.Single(&s.stamping, s.Follow), func() (logs.Stamp, error) {
		return s.services.Logs.Stamp(), nil
	}, func(stamp logs.Stamp, _ error) {
		if stamp != s.stamp && !s.loading.Busy() {
			s.load()
		}
	})
}

func (s *Screen) load() {
	var stamp logs.Stamp
	work.Background(s.env.Queue.Single(&s.loading, s.load), func() ([]model.Lesson, error) {
		stamp = s.services.Logs.Stamp()
		return s.services.Lessons.List(s.env.Context, nil, s.progress())
	}, func(all []model.Lesson, err error) {
		s.stamp, s.problem, s.listed = stamp, err, true
		if err != nil && len(all) > 0 && s.shown {
			s.env.Fail(err)
		}
		s.set(all)
		s.keep()
	})
}

func (s *Screen) keep() {
	work.Write(s.env.Queue, func() (struct{}, error) {
		return struct{}{}, s.services.Lessons.Keep()
	}, func(_ struct{}, err error) {
		if err != nil && s.shown {
			s.env.Fail(err)
		}
	})
}

// progress returns a function that redraws the screen once for each percent of the logs that is read.
func (s *Screen) progress() func(done, total int64) {
	var posted atomic.Int64
	return func(done, total int64) {
		percent := 100 * done / max(total, 1)
		if posted.Swap(percent) != percent {
			s.env.Queue.Post(func() { s.percent = percent })
		}
	}
}

func (s *Screen) set(all []model.Lesson) {
	s.open = slices.DeleteFunc(slices.Clone(all), isDismissed)
	s.dismissed = slices.DeleteFunc(all, func(l model.Lesson) bool { return !isDismissed(l) })
	s.list()
}

func (s *Screen) list() {
	s.showsDismissed = s.showsDismissed && len(s.dismissed) > 0
	if s.showsDismissed {
		s.lessons.Set(s.dismissed)
	} else {
		s.lessons.Set(s.open)
	}
}

// Draw draws the screen.
func (s *Screen) Draw(width, height int) screen.Frame {
	t := s.env.Theme
	box := draw.Box{Width: width, Height: height, Title: draw.Title(t, "Lessons", s.counts())}
	if !s.showsDismissed && slices.ContainsFunc(s.open, func(l model.Lesson) bool { return l.Cause != nil }) {
		box.Status = draw.Spans{draw.In(t.Warning, "●"), draw.In(t.Muted, " an instruction is the cause")}
	}
	return screen.Frame{Rows: s.lessons.Draw(box, s.placeholder())}
}

func (s *Screen) counts() string {
	switch {
	case !s.listed:
		return "what keeps going wrong"
	case s.showsDismissed:
		return fmt.Sprintf("%d dismissed", len(s.dismissed))
	}
	open, fixed := 0, 0
	for _, l := range s.open {
		if l.NeedsFix() {
			open++
		} else if l.Effect != nil {
			fixed++
		}
	}
	counts := fmt.Sprintf("%d open", open)
	if fixed > 0 {
		counts += fmt.Sprintf(" · %d with a fix", fixed)
	}
	if len(s.dismissed) > 0 {
		counts += fmt.Sprintf(" · %d dismissed", len(s.dismissed))
	}
	return counts
}

func (s *Screen) placeholder() []pager.Line {
	t := s.env.Theme
	switch {
	case !s.listed:
		bar := append(draw.Bar(t, s.percent, 100, 30), draw.In(t.Muted, fmt.Sprintf(" %d%%", s.percent)))
		return append(pager.Placeholder(t, nil, "Reading your agent's logs…", "The other screens work meanwhile."),
			pager.Line{}, pager.Styled(bar...))
	case len(s.dismissed) > 0:
		return pager.Placeholder(t, s.problem, "No open lessons.", "v lists those that you have dismissed.")
	}
	return pager.Placeholder(t, s.problem, "No lessons yet.",
		"A lesson shows here when the same thing happens in three of your agent's sessions in this project: "+
			"a command fails, a file is not found, or you type the same correction or request. "+
			"It needs no model and no settings. 2 shows the logs that were found. "+
			"If your agent works in another folder, press 0 and then p to go to that project.")
}

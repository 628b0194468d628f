package lessonsscreen

import (
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Keys returns the keys that work now.
func (s *Screen) Keys() keys.Table {
	l := s.lessons.Selected()
	none := keys.When(s.lessons.Len() == 0, "there is no lesson")
	dismissed := keys.When(isDismissed(l), "this lesson is dismissed; x reopens it")
	decide, decideHint := s.dismiss, "dismiss"
	viewHint := keys.When(len(s.dismissed) > 0, "show dismissed")
	if s.showsDismissed {
		decide, decideHint, viewHint = s.reopen, "reopen", "show the others"
	}
	own := keys.Table{
		keys.New(keys.Deciding, "f", "draft the fix and open it in Review, or show the text to copy", func() { s.fix(l) }).
			Unless(none, dismissed),
		keys.New(keys.Deciding, "R", "preview a rollback of the fix; Y then does it", func() { s.rollBack(*l.Effect) }).
			Hinted("roll the fix back").
			Unless(none, keys.When(!canRollBack(l), "this lesson has no fix that refine-tui wrote")),
		keys.New(keys.Deciding, "x", "dismiss the lesson with a reason, or reopen it", func() { decide(l) }).
			Hinted(decideHint).Unless(none),
		keys.New(keys.Deciding, "m", "ask the model for a fix, with all the lesson's evidence", func() { s.askModel(l) }).
			Hinted(keys.When(l.NeedsFix(), "ask a model")).Unless(none, dismissed),
		keys.New(keys.Deciding, "d", "say when you fixed it some other way, to see whether that worked", func() { s.askDate(l) }).
			Hinted(keys.When(l.NeedsFix(), "I fixed it already")).Unless(none, dismissed),
		keys.New(keys.Ordinary, "t", "show what CLAUDE.md and its like cost in tokens", s.showCosts),
		keys.New(keys.Ordinary, "v", "list the dismissed lessons, and back", s.switchList).
			Hinted(viewHint).Unless(keys.When(len(s.dismissed) == 0, "no lesson is dismissed")),
		keys.New(keys.Ordinary, "r", "look at the logs again", s.load),
	}
	for i, ordinal := range []string{"first", "second", "third", "fourth", "fifth"} {
		open := func() { s.openExample(l.Examples[i]) }
		own = append(own, keys.New(keys.Ordinary, exampleKeys[i:i+1], "open the "+ordinal+" example in Logs", open).
			Unless(none, keys.When(i >= len(l.Examples), "this lesson has no "+ordinal+" example")))
	}
	if l.NeedsFix() && l.Offer != "" {
		own.Lead("f", "fix it")
	}
	return s.lessons.Keys(own...)
}

func (s *Screen) switchList() {
	s.showsDismissed = !s.showsDismissed
	s.list()
}

func (s *Screen) openExample(example model.Example) {
	work.Background(s.env.Queue, func() (bool, error) {
		return isThere(s.services.Logs, example), nil
	}, func(there bool, _ error) {
		if !there {
			s.env.Warn("That log is gone. What the lesson shows of it was kept.")
			return
		}
		s.env.ShowLog(model.TurnRef{File: example.File, Line: example.Line})
		s.env.Say("6 goes back to the lesson.")
	})
}

func (s *Screen) dismiss(l model.Lesson) {
	s.env.Ask("Dismiss. Reason: ", "", func(reason string) {
		l.State, l.Reason = model.LessonDismissed, reason
		s.record(l, "Dismissed. v lists the dismissed lessons.", func() error { return s.services.Lessons.Dismiss(l.ID, reason) })
	})
}

func (s *Screen) reopen(l model.Lesson) {
	l.State, l.Reason = model.LessonOpen, ""
	s.record(l, "Reopened.", func() error { return s.services.Lessons.Reopen(l.ID) })
}

// record writes a lesson's new state, and shows it at once, since ranking large logs again takes a while.
func (s *Screen) record(changed model.Lesson, outcome string, write func() error) {
	work.Write(s.env.Queue, func() (struct{}, error) { return struct{}{}, write() }, func(_ struct{}, err error) {
		if err != nil {
			s.env.Fail(err)
			return
		}
		all := slices.Concat(s.open, s.dismissed)
		if i := slices.IndexFunc(all, func(l model.Lesson) bool { return l.ID == changed.ID }); i >= 0 {
			all[i] = changed
		}
		s.set(all)
		s.env.Say(outcome)
		s.load()
	})
}

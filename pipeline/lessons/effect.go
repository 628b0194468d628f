package lessons

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/effect"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
)

// tries finds, for the id of a lesson, the sessions that tried its operation, by their ids. Few lessons need that.
type tries map[string]func() map[string]lesson.Session

// measure returns the lessons, each with the effect of its fix if it has one. Those that need nothing now come last.
func (s *Service) measure(ctx context.Context, in *instructions, all []explained, tried tries) ([]model.Lesson, error) {
	since := time.Now()
	for _, e := range all {
		if !e.First.IsZero() && e.First.Before(since) {
			since = e.First
		}
	}
	changes, checkouts := s.changesSince(ctx, since, in), s.checkouts()
	dates, err := s.givenDates()
	var pressing, fixed, idle []model.Lesson
	for _, e := range all {
		fix, found := in.fixOf(e, changes)
		if date := dates[e.ID]; !date.IsZero() {
			fix, found = pastFix{Effect: model.Effect{FixedAt: date, By: model.FixedByDate}}, true
		}
		e.Offer = in.draftOf(e).offer
		if found {
			e.conclude(count(e.Found, fix, tried[e.ID](), checkouts))
		}
		switch {
		case e.NeedsFix():
			pressing = append(pressing, e.Lesson)
		case e.Effect != nil:
			fixed = append(fixed, e.Lesson)
		default:
			idle = append(idle, e.Lesson)
		}
	}
	return slices.Concat(pressing, fixed, idle), err
}

// count sorts the sessions that tried a lesson's operation into those before its fix and those after.
func count(f lesson.Found, fix pastFix, tried map[string]lesson.Session, checkouts checkouts) model.Effect {
	counted := fix.Effect
	if counted.Uncounted = f.IsSaid(); counted.Uncounted {
		return counted
	}
	failed := map[string]bool{}
	for _, o := range f.Observations {
		failed[o.Session] = true
	}
	for _, session := range oldestFirst(tried) {
		try := model.Try{Began: session.Began, Failed: failed[session.ID], After: session.Began.After(fix.FixedAt)}
		side := &counted.Before
		if try.After {
			if checkouts.lacked(session, fix) {
				continue
			}
			side = &counted.After
		}
		side.Tried++
		if try.Failed {
			side.Failed++
		}
		counted.Sessions = append(counted.Sessions, try)
	}
	return counted
}

func oldestFirst(sessions map[string]lesson.Session) []lesson.Session {
	return slices.SortedFunc(maps.Values(sessions), func(a, b lesson.Session) int {
		return cmp.Or(a.Began.Compare(b.Began), cmp.Compare(a.ID, b.ID))
	})
}

// conclude gives a lesson its effect, and the state and the advice that follow from that.
func (e *explained) conclude(counted model.Effect) {
	e.Effect, e.State = &counted, effect.Verdict(counted.Before, counted.After)
	if e.State == model.LessonRecurred {
		counted.Next = e.nextStep()
		return
	}
	if e.State == model.LessonTooEarly && !counted.Uncounted {
		counted.Needs = effect.Needs(counted.Before, counted.After)
	}
	// The line that says the right thing is the fix, and nothing shows that it is ignored.
	if e.Ignored != nil && e.Cause == nil && e.Kind != model.RepeatedRequest {
		e.Remedy = e.instruction
	}
	e.Ignored = nil
}

// nextStep says what to do about a fix that did not help.
func (e explained) nextStep() string {
	stronger := "ask a model for another remedy"
	words, limits := commandWords(e.Found), e.host.Limits
	switch {
	case e.Cause != nil:
		stronger = fmt.Sprintf("mend %s, which still names %s", e.Cause, code(e.Wrong))
	case e.Ignored == nil && !e.isOver:
		stronger = "fix the lesson again, which adds a line to the standing instructions"
	case words != nil && (limits.Hook != nil || e.Kind == model.DeniedCommand && limits.Deny != nil):
		stronger = "fix the lesson again, which gives a rule or a hook that stops the command"
	}
	switch e.Effect.By {
	case model.FixedByApply, model.FixedByOwnEdit:
		return fmt.Sprintf("Roll the fix back in History, or %s.", stronger)
	case model.FixedByCommit:
		return fmt.Sprintf("Revert that part of commit %.7s, or %s.", e.Effect.Commit, stronger)
	default:
		return fmt.Sprintf("That was not enough, so %s.", stronger)
	}
}

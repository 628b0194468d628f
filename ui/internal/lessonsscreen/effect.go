package lessonsscreen

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/review"
	"github.com/refine-tui/refine-tui/ui/internal/confirm"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// canRollBack reports whether a lesson's fix is one that we wrote.
func canRollBack(l model.Lesson) bool {
	return l.Effect != nil && (l.Effect.By == model.FixedByApply || l.Effect.By == model.FixedByOwnEdit)
}

func (s *Screen) rollBack(fix model.Effect) {
	work.Read(s.env.Queue, s.services.History.List, func(events []model.Event, err error) {
		i := slices.IndexFunc(events, fix.IsOf)
		switch {
		case i < 0:
			s.env.Fail(errors.Join(errors.New("the fix is no longer in History"), err))
		case events[i].Worktree != "":
			s.env.Warn("The fix was made in another work tree; start refine-tui in " + events[i].Worktree)
		default:
			intent := review.Intent{Action: model.ActionRollback, Run: events[i].RunRef, Proposal: events[i].Proposal}
			confirm.Write(s.env, s.services.Writer, intent)
		}
	})
}

func (s *Screen) askDate(l model.Lesson) {
	given := ""
	if l.Effect != nil && l.Effect.By == model.FixedByDate {
		given = l.Effect.FixedAt.Local().Format("2006-01-02 15:04")
	}
	s.env.Ask("Fixed on (YYYY-MM-DD, or empty for no date): ", given, func(answer string) {
		work.Write(s.env.Queue, func() (time.Time, error) {
			at, err := parseDate(answer, time.Now())
			if err != nil {
				return at, err
			}
			return at, s.services.Lessons.SetFixDate(l.ID, at)
		}, func(_ time.Time, err error) {
			if err != nil {
				s.env.Fail(err)
			}
			s.load()
		})
	})
}

// parseDate reads a local time, or a day. A day means its end, since its sessions may have come before the fix.
func parseDate(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if at, err := time.ParseInLocation("2006-1-2 15:04", text, time.Local); err == nil || text == "" {
		return at, nil
	}
	day, err := time.ParseInLocation("2006-1-2", text, time.Local)
	end := day.AddDate(0, 0, 1).Add(-time.Second)
	switch {
	case err != nil:
		return time.Time{}, fmt.Errorf("%q is no date; write it like %s", text, now.Format(time.DateOnly))
	case day.Before(now) && end.After(now):
		return now, nil
	}
	return end, nil
}

package inbox

import (
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

func TestAVerdictIsNewsOnceAndAgainWhenItTurns(t *testing.T) {
	for _, c := range []struct {
		state      model.LessonState
		last, want model.InboxKind
	}{
		{model.LessonHeld, "", model.InboxHeld},
		{model.LessonHeld, model.InboxLesson, model.InboxHeld},
		{model.LessonHeld, model.InboxHeld, ""},
		{model.LessonRecurred, model.InboxHeld, model.InboxRecurred},
		{model.LessonRecurred, model.InboxRecurred, ""},
		{model.LessonOpen, model.InboxRecurred, ""},
		{model.LessonTooEarly, "", ""},
		{model.LessonDismissed, "", ""},
	} {
		before := seen{Lessons: map[string]model.InboxKind{"id": c.last}}
		if got := before.newsOf(model.Lesson{ID: "id", State: c.state}); got != c.want {
			t.Errorf("a lesson that is %s and was seen as %q is news as %q, want %q", c.state, c.last, got, c.want)
		}
	}
}

package logsscreen

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/channel"
	"github.com/refine-tui/refine-tui/pipeline/logs"
	"github.com/refine-tui/refine-tui/pipeline/refine"
	"github.com/refine-tui/refine-tui/ui/internal/keys"
	"github.com/refine-tui/refine-tui/ui/internal/refining"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Keys returns the keys that work now.
func (s *Screen) Keys() keys.Table {
	empty := keys.When(s.snapshot.len() == 0, "there is no turn")
	unread := keys.When(s.detail.text == nil || s.detail.turn.TurnRef != s.selected(), "the turn is still being read")
	turn, progress := s.detail.turn, s.snapshot.progress
	problem, thread := (*logs.Selection).NextProblem, (*logs.Selection).NextInThread
	talk, inChannel := talkOf(turn), isInChannel(turn)
	damaged := progress.Skipped+len(progress.Problems) > 0

	common := keys.Table{
		keys.New(keys.Moving, "p", "next turn with a problem or a lesson", s.jump(problem, 1, "problem")).
			Hinted("next problem").Unless(empty),
		keys.New(keys.Moving, "P", "previous turn with a problem or a lesson", s.jump(problem, -1, "problem")).
			Unless(empty),
		keys.New(keys.Moving, "t", "next turn of this "+talk, s.jump(thread, 1, "turn in this "+talk)).Unless(empty),
		keys.New(keys.Moving, "T", "previous turn of this "+talk, s.jump(thread, -1, "turn in this "+talk)).
			Unless(empty),
		keys.New(keys.Ordinary, "o", "list only this "+talk, func() { s.filter("thread:" + strconv.Quote(turn.Thread)) }).
			Unless(empty, unread, keys.When(turn.Thread == "", "this turn is in no "+talk)),
		keys.New(keys.Moving, "J", "next turn", func() { s.cursor.Move(1) }),
		keys.New(keys.Moving, "K", "previous turn", func() { s.cursor.Move(-1) }),
		keys.New(keys.Ordinary, "r", "the raw lines, from the step at the top", s.showRaw).
			Hinted(keys.When(s.reading, "raw log")).Unless(empty, unread),
		keys.New(keys.Deciding, "m", "ask a model what this "+talk+" teaches, and review its proposals", func() {
			refining.Refine(s.env, s.services.Refiner, refine.Request{Turn: &turn})
		}).Hinted("ask a model").Unless(empty, unread),
		keys.New(keys.Deciding, "c", "start a run from this "+talk+", without asking a model", func() { s.collect(turn) }).
			Unless(empty, unread),
		keys.New(keys.Deciding, "f", "note that this "+talk+" is worth a skill", func() { s.flag(turn) }).
			Hinted(keys.When(inChannel, "flag")).Unless(empty, unread),
		keys.New(keys.Ordinary, "i", "inspect the lines that were skipped", s.showSkipped).
			Hinted(keys.When(damaged, "skipped")).Unless(keys.When(!damaged, "no line was skipped")),
	}
	if s.reading && s.detail.text != nil {
		return slices.Concat(keys.Table{
			keys.New(keys.Ordinary, "esc tab", "back to the list", func() { s.reading = false }).Hinted("back"),
			keys.New(keys.Ordinary, "e", "unfold long texts, and fold them again", s.unfold).Hinted("unfold"),
		}, common, keys.Scroll(s.detail.text), s.detail.text.Keys(s.env))
	}

	terms := "is:, tool:, " + keys.When(inChannel, "channel:, ") + "skill:, thread:, since:, until:"
	other, hint := s.named, keys.When(len(s.named) > 0, "named logs")
	if len(s.paths) > 0 {
		other, hint = nil, "all logs"
	}
	return slices.Concat(keys.Table{
		keys.New(keys.Ordinary, "enter tab", "read the turn's steps", func() { s.reading, s.following = true, false }).
			Hinted("read").Unless(empty),
		keys.New(keys.Prompting, "/", "filter by words, "+terms+"; - negates", func() {
			s.env.Ask("Filter (words, is:failed, since:7d): ", s.query, s.filter)
		}).Hinted("filter"),
	}, common, keys.Table{
		keys.New(keys.Ordinary, "F", "follow new turns, until you scroll", func() {
			s.following = !s.following
			s.load()
		}).Hinted("follow"),
		keys.New(keys.Ordinary, "esc", "drop the filter", func() { s.filter("") }).
			Hinted(keys.When(s.query != "", "show all")),
		keys.New(keys.Ordinary, "a", "from the logs that were named to all the project's, and back", func() {
			s.following = true
			s.open(other)
		}).Hinted(hint).Unless(keys.When(hint == "", "these are all the project's logs")),
	}, keys.Scroll(&s.cursor))
}

func isInChannel(turn model.Turn) bool {
	return turn.Channel != "" && !channel.IsHostName(turn.Channel)
}

// talkOf returns what the people who had a turn call its thread.
func talkOf(turn model.Turn) string {
	if isInChannel(turn) {
		return "thread"
	}
	return "session"
}

func (s *Screen) collect(turn model.Turn) {
	work.Write(s.env.Queue, func() (model.RunRef, error) {
		return s.services.Collector.Thread(turn)
	}, func(ref model.RunRef, err error) {
		if err != nil {
			s.env.Fail(err)
			return
		}
		s.env.ShowRun(ref)
		s.env.Say(fmt.Sprintf("Started run %s, which has no proposals yet. m asks a model for some.", ref.ID))
	})
}

func (s *Screen) flag(turn model.Turn) {
	lesson := ""
	if len(turn.Lessons) > 0 {
		lesson = turn.Lessons[0].Detail
	}
	s.env.Ask("Name for the new skill: ", "", func(name string) {
		s.env.Ask("Why it is worth one: ", lesson, func(why string) {
			work.Write(s.env.Queue, func() (bool, error) {
				flag := cards.Flag{Name: name, Why: why, Channel: turn.Channel, Thread: turn.Thread}
				_, fresh, err := s.services.Cards.Flag(flag)
				return fresh, err
			}, s.flagged)
		})
	})
}

func (s *Screen) flagged(fresh bool, err error) {
	s.env.Changed()
	switch {
	case err != nil:
		s.env.Fail(err)
	case !fresh:
		s.env.Warn("This has a card already; 3 shows it.")
	}
}

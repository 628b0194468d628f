package cards

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/cardstore"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
	"github.com/refine-tui/refine-tui/pipeline/logs"
)

// maxTurnText is where each text of a card's turns is cut.
const maxTurnText = 8000

// Turns returns the turns of a card's thread, masked, from the log of any host.
func (s *Service) Turns(ctx context.Context, card model.Card) ([]model.Turn, error) {
	if card.Thread == "" {
		return nil, nil
	}
	// The outlines say which few logs are worth reading whole.
	var flagging []string
	byThread := map[string][]model.TurnRef{}
	problems := s.logs.EachOutline(ctx, s.logs.Since(time.Time{}, card.Worktree), func(t *model.Turn) {
		byThread[t.Thread] = append(byThread[t.Thread], t.TurnRef)
		if slices.ContainsFunc(t.Steps, cardstore.IsFlag) {
			flagging = append(flagging, t.File)
		}
	})
	flagging = slices.DeleteFunc(slices.Compact(flagging), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.ModTime().Add(logs.ClockSlack).Before(card.RaisedAt)
	})
	found, _ := flaggingTurn(ctx, card, flagging)
	thread, own := cmp.Or(found.Thread, card.Thread), cmp.Or(found.Channel, card.Channel)
	inThread, err := query.Parse("thread:"+strconv.Quote(thread), time.Now())
	if err != nil || strconv.Quote(thread) != `"`+thread+`"` { // a filter cannot spell it
		inThread = query.Query{}
	}
	var files []string
	wanted := map[model.TurnRef]bool{}
	for _, ref := range byThread[thread] {
		files = append(files, ref.File)
		wanted[ref] = true
	}
	var turns []model.Turn
	report := transcript.Scan(slices.Compact(files), inThread, logline.Full, func(t model.Turn) bool {
		// A host's own log knows no channel, and has the host's name there.
		if wanted[t.TurnRef] && (own == "" || t.Channel == own || t.Channel == t.Host || cardstore.IsSession(thread) || s.channels.ID(t.Channel) == own) {
			turns = append(turns, transcript.Masked(t, maxTurnText))
		}
		return ctx.Err() == nil
	})
	slices.SortStableFunc(turns, func(a, b model.Turn) int { return a.At.Compare(b.At) })
	if len(turns) == 0 { // a log that could not be read matters only if it may be the one
		return nil, cmp.Or(ctx.Err(), errors.Join(append(problems, report.Problems...)...))
	}
	return turns, ctx.Err()
}

// flaggingTurn finds the turn in which flag_skill was answered with a card's id.
func flaggingTurn(ctx context.Context, c model.Card, files []string) (turn model.Turn, found bool) {
	transcript.Scan(files, query.Phrase(c.ID), logline.Full, func(t model.Turn) bool {
		if t.Thread != "" && slices.ContainsFunc(t.Steps, func(step model.Step) bool { return cardstore.AnsweredWith(step, c.ID) }) {
			turn, found = t, true
		}
		return !found && ctx.Err() == nil
	})
	return turn, found
}

// TieToThreads gives each recent card whose thread was guessed the thread in whose log its id now is.
func (s *Service) TieToThreads() error {
	const recent = 14 * 24 * time.Hour // a card that no log ever shows must not slow every later flag
	all, err := s.store.List()
	_, err = store.SplitDamage(err) // List reports it
	for _, card := range all {
		if !card.ThreadGuessed || time.Since(card.RaisedAt) > recent {
			continue
		}
		if turn, found := flaggingTurn(context.Background(), card, s.logs.Since(card.RaisedAt, card.Worktree)); found {
			err = errors.Join(err, s.store.Update(card.ID, cardstore.Change{Thread: scrub.Mask(turn.Thread)}, nil))
		}
	}
	return err
}

// ThreadAwaiting returns the thread whose log ends in an unanswered flag of that name, or "" unless exactly one does.
func (s *Service) ThreadAwaiting(name string) string {
	const permissionPrompt = 10 * time.Minute // which the host may have shown between logging the call and making it
	var threads []string
	for _, path := range s.logs.Since(time.Now().Add(-permissionPrompt), s.worktree()) {
		if t, err := transcript.LastTurn(path); err == nil && slices.ContainsFunc(t.Steps, func(step model.Step) bool { return cardstore.Awaits(step, name) }) {
			threads = append(threads, t.Thread)
		}
	}
	if threads = slices.Compact(threads); len(threads) != 1 {
		return ""
	}
	return threads[0]
}

// NeededDays returns a test of whether a day of captured turns has the thread of a card that can still be drafted.
func (s *Service) NeededDays() (isNeeded func(day string) bool, err error) {
	if err := s.TieToThreads(); err != nil {
		return nil, err
	}
	all, err := s.store.List()
	threads := map[string]bool{}
	for _, card := range all {
		if card.Kind == model.SkillCard && card.State != model.CardDeclined && card.State != model.CardMerged {
			threads[card.Thread] = true
		}
	}
	return func(day string) bool { return holdsThread(day, threads) }, err
}

// holdsThread reports whether a day has a turn of one of the threads, or cannot be read.
func holdsThread(day string, threads map[string]bool) (holds bool) {
	if len(threads) == 0 {
		return false
	}
	err := transcript.EachSpan(day, func(s *transcript.Span) bool {
		holds = threads[s.Thread]
		return !holds
	})
	return holds || err != nil
}

// worktree returns the linked work tree in which the agent that started us works, or "".
func (s *Service) worktree() string {
	if s.project.Tree == s.project.Root {
		return ""
	}
	return s.project.Tree
}

package pipeline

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
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

const (
	// maxTurnText is where each text of a card's turns is cut.
	maxTurnText = 8000
	// clockSlack allows for a log that is stamped by a coarser clock than ours, or written a little before the call.
	clockSlack = time.Minute
)

// CardTurns returns the turns of a card's thread, masked, from the log of any host.
func (w *Workspace) CardTurns(ctx context.Context, c model.Card) ([]model.Turn, error) {
	if c.Thread == "" {
		return nil, nil
	}
	// The outlines say which few logs are worth reading whole.
	var flagging []string
	byThread := map[string][]model.TurnRef{}
	problems := w.memo.logs.Each(ctx, w.logsSince(time.Time{}), func(t *model.Turn) {
		byThread[t.Thread] = append(byThread[t.Thread], t.TurnRef)
		if slices.ContainsFunc(t.Steps, cardstore.IsFlag) {
			flagging = append(flagging, t.File)
		}
	})
	flagging = slices.DeleteFunc(slices.Compact(flagging), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.ModTime().Add(clockSlack).Before(c.RaisedAt)
	})
	found, _ := flaggingTurn(ctx, c, flagging)
	thread, channel := cmp.Or(found.Thread, c.Thread), cmp.Or(found.Channel, c.Channel)
	inThread, err := query.Parse("thread:"+strconv.Quote(thread), time.Now())
	if err != nil || strconv.Quote(thread) != `"`+thread+`"` { // a filter cannot spell it
		inThread = query.Query{}
	}
	var files []string
	wanted := map[model.TurnRef]bool{}
	for _, ref := range byThread[thread] {
		files, wanted[ref] = append(files, ref.File), true
	}
	var turns []model.Turn
	report := transcript.Scan(slices.Compact(files), inThread, host.Full, func(t model.Turn) bool {
		// A host's own log knows no channel, and has the host's name there.
		if wanted[t.TurnRef] && (channel == "" || t.Channel == channel || t.Channel == t.Host || cardstore.IsSession(thread) || w.channelID(t.Channel) == channel) {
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
	transcript.Scan(files, query.Phrase(c.ID), host.Full, func(t model.Turn) bool {
		if t.Thread != "" && slices.ContainsFunc(t.Steps, func(s model.Step) bool { return cardstore.AnsweredWith(s, c.ID) }) {
			turn, found = t, true
		}
		return !found && ctx.Err() == nil
	})
	return turn, found
}

// tieToThreads gives each recent card whose thread was guessed the thread in whose log its id now is.
func (w *Workspace) tieToThreads() error {
	const recent = 14 * 24 * time.Hour // a card that no log ever shows must not slow every later flag
	all, err := w.cardStore().List()
	_, err = store.SplitDamage(err) // Cards reports it
	for _, c := range all {
		if !c.ThreadGuessed || time.Since(c.RaisedAt) > recent {
			continue
		}
		if turn, found := flaggingTurn(context.Background(), c, w.logsSince(c.RaisedAt)); found {
			err = errors.Join(err, w.cardStore().Update(c.ID, cardstore.Change{Thread: scrub.Mask(turn.Thread)}, nil))
		}
	}
	return err
}

// threadAwaiting returns the thread whose log ends in an unanswered flag of that name, or "" unless exactly one does.
func (w *Workspace) threadAwaiting(name string) string {
	const permissionPrompt = 10 * time.Minute // which the host may have shown between logging the call and making it
	var threads []string
	for _, path := range w.logsSince(time.Now().Add(-permissionPrompt)) {
		if t, err := transcript.LastTurn(path); err == nil && slices.ContainsFunc(t.Steps, func(s model.Step) bool { return cardstore.Awaits(s, name) }) {
			threads = append(threads, t.Thread)
		}
	}
	if threads = slices.Compact(threads); len(threads) != 1 {
		return ""
	}
	return threads[0]
}

// logsSince returns the root's logs that were written at or after a time.
func (w *Workspace) logsSince(since time.Time) (paths []string) {
	for _, f := range w.logFinder(nil).Find().Files {
		if f.Modified.Add(clockSlack).After(since) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// channelID returns the id of a channel. One that no policy describes keeps its name: its threads can be flagged too.
func (w *Workspace) channelID(name string) string {
	channel, err := w.channel(name)
	if (err != nil || channel.Unlisted) && (name == "" || IsHostName(name)) {
		return defaultChannel
	}
	return cmp.Or(channel.ID, name)
}

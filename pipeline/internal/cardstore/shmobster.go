package cardstore

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/shmobster"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// ShmobsterState is the file in which shmobster notes what became of each thread's card.
const ShmobsterState = "shmobster-state.json"

// The limits on a card's text, in characters.
const (
	MaxName = 200
	MaxWhy  = 4000
)

var shmobsterStates = map[string]model.CardState{
	"flagged": model.CardOpen, "proposed": model.CardRequested, "declined": model.CardDeclined,
}

// OfShmobster returns the cards of a shmobster folder, masked. Another folder has none.
// The files that can be read are, whatever the error.
func OfShmobster(dir string, env settings.Env) ([]model.Card, error) {
	states, statesErr := threadStates(filepath.Join(dir, ShmobsterState))
	cards, turnsErr := flaggedInTurns(shmobster.Trajectories(dir, env))
	for _, thread := range slices.Sorted(maps.Keys(states)) {
		if !slices.ContainsFunc(cards, func(c model.Card) bool { return c.Thread == thread }) {
			cards = append(cards, pruned(thread))
		}
	}
	for i := range cards {
		c := &cards[i]
		c.Kind, c.State, c.ReadOnly = model.SkillCard, cmp.Or(shmobsterStates[states[c.Thread]], model.CardOpen), true
		c.Events = append([]model.CardEvent{}, c.Events...)
		c.Channel, c.Thread = scrub.Cut(c.Channel, MaxName), scrub.Cut(c.Thread, MaxName)
		c.Name, c.Why = scrub.Cut(c.Name, MaxName), scrub.Cut(c.Why, MaxWhy)
	}
	return cards, errors.Join(statesErr, turnsErr)
}

func threadStates(path string) (map[string]string, error) {
	content, err := store.Read(path, store.MaxFile)
	if err != nil || !content.Exists {
		return nil, err
	}
	var state struct {
		Threads map[string]string `json:"skill_threads"`
	}
	if err := store.ParseJSON(content.Text, &state); err != nil {
		return nil, fmt.Errorf("cannot read what became of shmobster's cards: %s: %w", path, err)
	}
	return state.Threads, nil
}

// pruned is the card of a thread whose turns are gone. A Slack thread is named after the time at which it began.
func pruned(thread string) model.Card {
	const why = "Its turns are no longer in trajectories/."
	card := model.Card{ID: fmt.Sprintf("%.16s-0", model.HashOf(thread)), Thread: thread, Why: why}
	if seconds, err := strconv.ParseUint(wholeSeconds.FindString(thread), 10, 32); err == nil {
		card.RaisedAt = time.Unix(int64(seconds), 0).UTC()
	}
	return card
}

var (
	wholeSeconds = regexp.MustCompile(`^\d+`)
	receipt      = regexp.MustCompile("flagged \\[([[:xdigit:]]{16}-\\d+)\\] `([^`]*)")
)

func flaggedInTurns(dir string) (cards []model.Card, err error) {
	days, _ := fs.Glob(os.DirFS(dir), "*/*.jsonl") // the pattern is valid
	for _, day := range days {
		err = errors.Join(err, eachTurnWithReceipt(filepath.Join(dir, day), func(t model.Turn) {
			for _, card := range flaggedIn(t) {
				if indexOf(cards, card.ID) < 0 {
					cards = append(cards, card)
				}
			}
		}))
	}
	return cards, err
}

// eachTurnWithReceipt parses only the few lines that could hold one.
func eachTurnWithReceipt(path string, do func(model.Turn)) error {
	text, err := transcript.Open(path)
	if err != nil {
		return err
	}
	defer text.Close()
	reading := transcript.Reading{File: path, Detail: logline.Full, Wanted: func(line []byte) bool { return bytes.Contains(line, []byte("flagged [")) }}
	return reading.Read(text, text.Info.Size(), func(s *transcript.Span) bool {
		do(s.Turn)
		return true
	})
}

func flaggedIn(t model.Turn) (cards []model.Card) {
	add := func(text, why string) {
		if m := receipt.FindStringSubmatch(text); m != nil {
			cards = append(cards, model.Card{
				ID: m[1], Channel: t.Channel, Thread: t.Thread, Name: m[2], Why: strings.TrimSpace(why), RaisedAt: t.At,
				Events: []model.CardEvent{{At: t.At, Who: "shmobster", State: model.CardOpen}},
			})
		}
	}
	for _, step := range t.Steps {
		if IsFlag(step) {
			add(step.Result, gjson.Get(step.Args+` "}`, "why").String()) // the log may have cut the arguments short
		}
	}
	add(gjson.Get(t.Extra, "flag_considered").String(), "Flagged by the check after the answer.")
	return cards
}

package cards_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func flagThread(p *pipelinetest.Fixture, channel, thread string) (model.Card, bool) {
	p.T.Helper()
	card, fresh, err := p.Cards.Flag(cards.Flag{Name: "utc-tests", Why: "They pass only in UTC.", Channel: channel, Thread: thread})
	storetest.Must(p.T, err)
	return card, fresh
}

func TestRacingFlagsRaiseOneCardForEachThread(t *testing.T) {
	p := pipelinetest.New(t)
	var group sync.WaitGroup
	for i := range 12 {
		w := p.At("root")
		group.Go(func() {
			if _, _, err := w.Cards.Flag(cards.Flag{Name: fmt.Sprint("n", i), Why: "why", Thread: fmt.Sprint(i % 3)}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	cards := p.AllCards()
	if len(cards) != 3 {
		t.Fatalf("3 threads have %d cards", len(cards))
	}
	for _, card := range cards {
		if !regexp.MustCompile(`^[0-9a-f]{16}-[123]$`).MatchString(card.ID) {
			t.Errorf("a card has the id %q", card.ID)
		}
	}
}

func TestAThreadIsOfItsChannelUnlessItIsASession(t *testing.T) {
	p := pipelinetest.New(t).WithSettings("[channels.dev]\n")
	for thread, wantFresh := range map[string]bool{"main": true, pipelinetest.FirstSession: false} {
		flagThread(p, "dev", thread)
		if _, fresh := flagThread(p, "", thread); fresh != wantFresh {
			t.Errorf("thread %s in a second channel: fresh is %t", thread, fresh)
		}
	}
}

func TestAHostsOwnLogIsInTheDefaultChannel(t *testing.T) {
	if card, _ := flagThread(pipelinetest.New(t), "claude-code", pipelinetest.FirstSession); card.Channel != "default" {
		t.Errorf("the card is in %s", card.Channel)
	}
}

func TestADeclineIsKeptWithItsReasonAndMadeOnce(t *testing.T) {
	p := pipelinetest.New(t)
	card, _ := flagThread(p, "", "t1")
	storetest.Must(t, p.Cards.Decline(card, "It is in the README."))
	if err := p.Cards.Decline(card, "From a console that is behind."); !model.IsRefusal(err) {
		t.Errorf("a second decline gave %v", err)
	}
	card, fresh := flagThread(p.At("root"), "", "t1")
	if last := card.Events[len(card.Events)-1]; fresh || card.State != model.CardDeclined || last.Note != "It is in the README." || last.Who == "" || last.At.IsZero() {
		t.Errorf("flagged again, the thread has %+v, and fresh is %t", card, fresh)
	}
}

func TestAnUntrustedUserIsRefusedOnTheRecord(t *testing.T) {
	p := pipelinetest.New(t).WithSettings(`trusted_users = ["somebody-else"]`)
	card, _ := flagThread(p, "", "t1")
	if err := p.Cards.Decline(card, ""); !model.IsRefusal(err) || !strings.Contains(err.Error(), "somebody-else") {
		t.Errorf("the decline gave %v", err)
	}
	if card = p.AllCards()[0]; card.State != model.CardOpen || len(card.Events) != 2 || !card.Events[1].Refused {
		t.Errorf("the card is %+v", card)
	}
}

func TestTheOwnerOfTheStateIsTrustedByDefault(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can give a folder away")
	}
	p := pipelinetest.New(t)
	card, _ := flagThread(p, "", "t1")
	states, _ := filepath.Glob(filepath.Join(p.Home, ".local/state/refine-tui/roots/*"))
	storetest.Must(t, os.Chown(states[0], 54321, -1))
	if err := p.Cards.Decline(card, ""); !model.IsRefusal(err) || !strings.Contains(err.Error(), "54321") {
		t.Errorf("the decline gave %v", err)
	}
}

func TestACardHasTheTurnsOfItsOwnThread(t *testing.T) {
	p := pipelinetest.New(t)
	const thread = `a "b" c`
	for _, turn := range []model.Turn{
		{Channel: "dev", Thread: thread, Request: "first"},
		{Channel: "ops", Thread: thread, Request: "another channel"},
		{Channel: "dev", Thread: "other", Request: "another thread"},
		{Channel: "dev", Thread: thread, Request: "second"},
	} {
		storetest.Must(t, p.Logs.Capture(turn))
	}
	for thread, want := range map[string][]string{thread: {"first", "second"}, "other": {"another thread"}} {
		card, _ := flagThread(p, "dev", thread)
		if got := p.RequestsOf(card); !slices.Equal(got, want) {
			t.Errorf("the turns of %s are %q", thread, got)
		}
	}
}

func TestShmobstersCardsAreOnlyShown(t *testing.T) {
	p := pipelinetest.New(t)
	storetest.Write(t, p.Path("shmobster-state.json"), `{"skill_threads": {"1790000000.1": "flagged"}}`)
	storetest.Write(t, p.Path("trajectories/C0DEV/2026-10-01.jsonl"), `{"ts":"2026-10-01T09:00:05+00:00","channel":"C0DEV","thread_ts":"1790000000.1",`+
		`"request":"fix it","steps":[],"flag_considered":"flagged [00aa11bb22cc33dd-1] `+"`fix`"+`"}`+"\n")
	before := p.Tree()
	card := p.AllCards()[0]
	if got := p.RequestsOf(card); !slices.Equal(got, []string{"fix it"}) {
		t.Errorf("the turns are %q", got)
	}
	if err := p.Cards.Decline(card, ""); !model.IsRefusal(err) {
		t.Errorf("the decline gave %v", err)
	}
	if got, want := fmt.Sprint(p.Tree()), fmt.Sprint(before); got != want {
		t.Errorf("the folder is now %s", got)
	}
}

func TestWatchSeesANewCard(t *testing.T) {
	p := pipelinetest.New(t)
	w := p.Inbox.Watch(t.Context())
	<-w.Changes()
	flagThread(p.At("root"), "", "t1")
	select {
	case <-w.Changes():
	case <-time.After(30 * time.Second):
		t.Fatal("the watcher said nothing")
	}
}

func TestDamagedCardsAreNamedAndFlaggingGoesOn(t *testing.T) {
	p := pipelinetest.New(t)
	card := p.CardFor("port", "8080 is taken", pipelinetest.PortTurn())
	ref, _ := p.Drafted(draft.Request{Card: card})
	storetest.Must(t, p.Cards.Decline(card, ""))
	p.ReplaceIn(p.Cards.Paths()[0], "declined", "declinex")
	p.WantNo(model.ActionApply, ref, "draft it again")
	again, _ := p.Drafted(draft.Request{Card: card})
	p.Plan(model.ActionApply, again)

	for _, zeroed := range []string{"", strings.Repeat("\x00", 300)} {
		storetest.Write(t, p.Cards.Paths()[0], zeroed)
		flagThread(p, "", "t2")
		cards, err := p.Cards.List()
		if storetest.WantError(t, err, "cards.jsonl is damaged at line 1", "move it away"); len(cards) != 1 {
			t.Errorf("the cards are %+v", cards)
		}
	}
}

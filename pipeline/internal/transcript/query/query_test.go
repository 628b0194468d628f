package query

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/refine-tui/refine-tui/model"
)

type plain model.Turn

func (*plain) Raw() []byte         { return nil }
func (p *plain) Turn() *model.Turn { return (*model.Turn)(p) }

var now = time.Date(2026, 10, 3, 12, 0, 0, 0, time.UTC)

func TestNoWordMatchesInsideASecret(t *testing.T) {
	const token = "gh" + "p_Zq8LmX7vB4nT8cR1yW5dF3hJ6sA0gPeU2ik9"
	turn := model.Turn{Request: "Ünïcode \xff push with " + token, Steps: []model.Step{{Args: `{"command":"a\nexport T=` + token + `"}`}}}
	facts := FactsOf(&turn)
	for filter, want := range map[string]bool{"push": true, "export": true, "ghp_Zq8": false, "ghp_Zq9": false, "-ghp_Zq8": true, "T=g": false} {
		q, err := Parse(filter, time.Now())
		if err != nil || q.Match(&facts, (*plain)(&turn)) != want {
			t.Errorf("%s: want %v (%v)", filter, want, err)
		}
	}
}

func TestTerms(t *testing.T) {
	turn := model.Turn{
		At: now.Add(-3 * time.Hour), Host: "shmobster", Channel: "C0DEV", Thread: "17.01", Request: "Deploy the CAFÉ app, still blocked",
		Steps: []model.Step{
			{Tool: "run_shell", Args: `{"command":"git push --force \"a\u0062\""}`, Disposition: "approved-failed", Result: "error: see https://x.test/y"},
			{Tool: "Skill", Disposition: "ok", Skill: "ops:deploy"},
		},
	}
	facts := FactsOf(&turn)
	for want, filters := range map[bool][]string{
		true: {
			"", "-", "deploy café", `"the café"`, `"the caf`, "is:failed is:ran is:problem", "-is:blocked blocked", "--force", `ab`, "error:",
			"https://x.test", "tool:RUN_SHELL", "skill:deploy", "skill:ops:deploy", "channel:c0dev", "channel:shmobster", "thread:17.01",
			"since:4h until:2h", "since:7d", "since:today", "until:2026-10-03", "since:09:00 until:09:00", "since:2026-10-03T11:00+02:00", `-"café the"`,
		},
		false: {
			"is:blocked", "is:lesson", "-deploy", `"café the"`, "tool:run", "skill:ops", "thread:17", "c0dev", "u0062", "since:2h", "until:yesterday",
			"since:2026-10-03T09:00:01", "deploy absent",
		},
	} {
		for _, filter := range filters {
			if q, err := Parse(filter, now); err != nil || q.Match(&facts, (*plain)(&turn)) != want {
				t.Errorf("%s: error %v, want a match to be %v", filter, err, want)
			}
		}
	}
	none, _ := Parse("skill:other", now)
	if !Any(none, Phrase(`--force "ab"`)).Match(&facts, (*plain)(&turn)) || Any(none, Phrase("git pull")).Match(&facts, (*plain)(&turn)) {
		t.Error("Any must match what one of its queries does, and no more")
	}
}

func TestBadTermsAreNamed(t *testing.T) {
	for filter, hint := range map[string]string{"is:broken": "blocked", "tol:bash": "tool:", "since:01/02/2026": "2026-10-01", "tool:": "name", "until:-2h": "7d"} {
		if _, err := Parse("fine "+filter, now); err == nil || !strings.Contains(err.Error(), filter) || !strings.Contains(err.Error(), hint) {
			t.Errorf("%s: %v", filter, err)
		}
	}
}

func TestNeedleFindsWhatIndexFinds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`[ab"]{2,5}`).Draw(t, "word")
		text := []byte(strings.Repeat("-", rapid.IntRange(0, 200).Draw(t, "before")) + rapid.StringMatching(`[abAB"\x02]{0,12}-{0,70}`).Draw(t, "text"))
		n := newNeedle(word)
		if got, want := n.index(text), bytes.Index(bytes.ToLower(text), []byte(word)); got != want {
			t.Fatalf("found at %d, want %d", got, want)
		}
		if got, want := indexPair(text, text, 'a', 'a'), indexPairPortable(text, text, 'a', 'a'); got != want {
			t.Fatalf("a pair at %d, and portably at %d", got, want)
		}
	})
}

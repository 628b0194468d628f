package transcript_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosttest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

func promptLine(session, cwd, text string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":%q,"cwd":%q,"uuid":%q,"message":{"content":%[3]q}}`+"\n", session, cwd, text)
}

func TestAForkAndItsSubagentAreOfTheFirstSession(t *testing.T) {
	dir := t.TempDir()
	var logs, got []string
	for i, text := range []string{
		promptLine("a", "/p", "one"), promptLine("b", "/p", "one") + promptLine("b", "/p/x", "two"),
		promptLine("b", "/p", "task"), promptLine("c", "/p", "other"),
	} {
		logs = append(logs, fmt.Sprintf("%s/%d.jsonl", dir, i))
		storetest.Write(t, logs[i], text)
	}
	transcript.Skim(logs, query.Query{}, logline.Brief, func(turn *model.Turn) bool {
		got = append(got, turn.Request+" "+turn.Session+" "+turn.Cwd)
		return true
	})
	if want := []string{"one a /p", "two a /p/x", "task a /p", "other c /p"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARootFindsItsOwnLogs(t *testing.T) {
	home := t.TempDir()
	for log, text := range map[string]string{
		".claude/projects/-my-shop/own":             promptLine("a", "/my-shop", "x"),
		".claude/projects/-my-shop/namesake":        promptLine("b", "/my_shop", "x"),
		".claude/projects/-a--/emoji":               promptLine("c", "/a🛒", "x"),
		".pi/agent/sessions/--my-shop-web--/inner":  `{"type":"session","id":"d","cwd":"/my-shop/web"}`,
		".pi/agent/sessions/--my-shop-web--/beside": `{"type":"session","id":"e","cwd":"/my-shop-web"}`,
	} {
		storetest.Write(t, filepath.Join(home, log), text)
	}
	for root, want := range map[string][]string{"/my-shop": {"inner", "own"}, "/my_shop": {"namesake"}, "/a🛒": {"emoji"}} {
		var got []string
		for _, file := range transcript.OfRoot(root, hosttest.Env("HOME", home)).Find().Files {
			got = append(got, filepath.Base(file.Path))
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", root, got, want)
		}
	}
}

func TestThinkingIsCitedAsItsText(t *testing.T) {
	for line, want := range map[string]string{
		`{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"Hm.","signature":"Eq8"}]}}`:                "thinking  Hm.",
		`{"type":"assistant","message":{"content":[{"type":"redacted_thinking","data":"Eq8"}]}}`:                             "thinking",
		`{"type":"response_item","payload":{"type":"reasoning","summary":[{"text":"Hm."}],"encrypted_content":"Eq8"}}`:       "thinking  Hm.",
		`{"type":"message","message":{"role":"assistant","content":[{"type":"thinking","thinking":"Hm.","signature":"E"}]}}`: "thinking  Hm.",
	} {
		if got, _ := transcript.Describe([]byte(line)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARemarkIsFoundMaskedAndRecorded(t *testing.T) {
	const secret = "ghp_" + "Zq8kLm2Np4Rs6Tv8Wx0Yz1Ab3Cd5Ef7Gh9Jk"
	log := filepath.Join(t.TempDir(), "log.jsonl")
	storetest.Write(t, log, promptLine("a", "/p", "go")+
		`{"type":"queue-operation","operation":"enqueue","content":"rather use `+secret+`"}`+"\n"+promptLine("a", "/p", "next"))
	var found []model.Turn
	transcript.Scan([]string{log}, query.Phrase("rather"), logline.Full, func(turn model.Turn) bool {
		found = append(found, turn)
		return true
	})
	if len(found) != 1 {
		t.Fatalf("found %+v", found)
	}
	recorded, err := transcript.Decode(transcript.MaskedRecord(found[0]).JSON())
	storetest.Must(t, err)
	for _, turn := range []model.Turn{recorded, transcript.Masked(found[0], 100)} {
		if len(turn.Remarks) != 1 || !strings.HasPrefix(turn.Remarks[0].Text, "rather use [REDACTED") || turn.Cwd != "/p" {
			t.Errorf("got %+v", turn)
		}
	}
}

package pipeline_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/refine"
)

func march(day int) time.Time { return time.Date(2020, 3, day, 12, 0, 0, 0, time.UTC) }

// days returns the files of captured turns.
func (p *fixture) days() []string {
	p.t.Helper()
	paths, err := filepath.Glob(filepath.Join(p.home, ".local/state/refine-tui/roots/*/turns/*/*.jsonl"))
	storetest.Must(p.t, err)
	return paths
}

func (p *fixture) linesOf(path string) []string {
	p.t.Helper()
	text, err := os.ReadFile(path)
	storetest.Must(p.t, err)
	return slices.Collect(strings.Lines(string(text)))
}

func TestCaptureMasksEveryFieldBeforeCutting(t *testing.T) {
	p, secret := newProject(t), "gh"+"p_"+"R8tLq2Zx7VbN4mKc"+"9WdY3sHf6JgP1aEu5oTi"
	across := func(limit int) string { return strings.Repeat("é", limit-12) + " " + secret + " and so on" }
	storetest.Must(t, p.Logs.Capture(model.Turn{
		Channel: secret, User: secret, Thread: secret, Host: secret, Request: across(4000), Answer: across(4000),
		Steps: []model.Step{{Tool: secret, Args: across(1000), Disposition: model.Disposition(secret), Result: across(600), Words: secret, Skill: secret, Summary: secret}},
	}))
	path := p.days()[0]
	line := p.linesOf(path)[0]
	if strings.Contains(path+line, secret[:6]) {
		t.Errorf("a secret is in %s: %s", path, line)
	}
	for field, limit := range map[string]int{"request": 4000, "answer": 4000, "steps.0.args": 1000, "steps.0.result": 600} {
		if n := utf8.RuneCountInString(gjson.Get(line, field).Str); n != limit {
			t.Errorf("%s has %d characters, want %d", field, n, limit)
		}
	}
}

func TestEachChannelHasAFolderOfItsOwn(t *testing.T) {
	p := newProject(t)
	channels := []string{"..", ".", "../../up", "/abs", "a/b", "a_b", "a b", "a\x00b", "#ops", "運用", strings.Repeat("long", 100)}
	for _, channel := range channels {
		storetest.Must(t, p.Logs.Capture(model.Turn{Channel: channel, Request: "hi"}))
	}
	if days := p.days(); len(days) != len(channels) {
		t.Errorf("%d channels are in %q", len(channels), days)
	}
}

func TestParallelCapturesAfterATornLine(t *testing.T) {
	p := newProject(t)
	storetest.Must(t, p.Logs.Capture(model.Turn{At: march(1), Request: "first"}))
	storetest.Must(t, os.Truncate(p.days()[0], 20))
	var writers sync.WaitGroup
	for n := range 20 {
		writers.Go(func() {
			if err := p.Logs.Capture(model.Turn{At: march(1), Request: strconv.Itoa(n), Answer: strings.Repeat("words ", 900)}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	whole := map[string]bool{}
	for _, line := range p.linesOf(p.days()[0]) {
		if gjson.Valid(line) {
			whole[gjson.Get(line, "request").Str] = true
		}
	}
	if len(whole) != 20 {
		t.Errorf("the whole turns are %v", whole)
	}
}

func TestRetentionSparesWhatAnOpenRunLists(t *testing.T) {
	for config, want := range map[string][]int{"": {1, 2, 5}, "capture.keep_days = 0": {1, 2, 3, 4, 5}} {
		p := newProject(t)
		storetest.Write(t, filepath.Join(p.home, ".config/refine-tui/config.toml"), config)
		p = p.at("root")
		for day := 1; day <= 5; day++ {
			storetest.Must(t, p.Logs.Capture(model.Turn{At: march(day), Request: "hi"}))
		}
		days := p.days()
		elsewhere, err := pipeline.Open(project.Options{Root: p.Project.Root, Session: filepath.Join(p.home, "elsewhere"), Getenv: homeAt(p.home)})
		storetest.Must(t, err)
		p.propose("closed", rewording("Tag it.", "Tag it once."))
		var ref model.RunRef
		for i, w := range []*pipeline.Workspace{p.Workspace, elsewhere, p.Workspace} {
			ref, _, err = w.Collector.Collect(refine.CollectRequest{Run: []string{"open", "far", "closed"}[i], Suites: []refine.NamedPath{{Name: "notes", Path: days[i]}}})
			storetest.Must(t, err)
		}
		storetest.Must(t, p.try(ref, 0, model.Rejected))
		for _, path := range days[:4] { // the fifth was captured just now
			storetest.Must(t, os.Chtimes(path, march(9), march(9)))
		}

		storetest.Must(t, p.Logs.Capture(model.Turn{Request: "today"}))
		var kept []int
		for i, path := range days {
			if slices.Contains(p.days(), path) {
				kept = append(kept, i+1)
			}
		}
		if !slices.Equal(kept, want) {
			t.Errorf("with %q the days %v are kept, want %v", config, kept, want)
		}
	}
}

func TestCollectThreadTakesItsTurnsFromEveryDay(t *testing.T) {
	p := newProject(t)
	for _, turn := range []model.Turn{
		{At: march(1), Thread: "a", Request: "a1"}, {At: march(1), Thread: "b", Request: "b1"},
		{At: march(2), Request: "alone"}, {At: march(2), Thread: "a", Request: "a2"}, {At: march(2), Request: "apart"},
		{At: march(2), Thread: "a", Channel: "ops", Request: "other channel"}, {At: march(3), Thread: "a", Request: "a3"},
	} {
		storetest.Must(t, p.Logs.Capture(turn))
	}
	for line, want := range map[int]string{1: "alone", 2: "a1 a2 a3"} {
		ref, err := p.Collector.Thread(model.Turn{TurnRef: model.TurnRef{File: p.days()[1], Line: line}})
		storetest.Must(t, err)
		source := p.judge(ref).Manifest.Present[0]
		var got []string
		for _, line := range p.linesOf(source.Path) {
			got = append(got, gjson.Get(line, "request").Str)
		}
		if strings.Join(got, " ") != want || source.Label != "session transcript" || !regexp.MustCompile(`^[0-9a-f]{8}$`).MatchString(ref.ID) {
			t.Errorf("run %s has %q as “%s”, want %s", ref.ID, got, source.Label, want)
		}
	}
	_, err := p.Collector.Thread(model.Turn{TurnRef: model.TurnRef{File: p.days()[1], Line: 9}})
	storetest.WantError(t, err, "line 9")
}

func TestCollectThreadOfASubagentTakesItsSession(t *testing.T) {
	p := newProject(t)
	session, child := filepath.Join(p.home, "s1.jsonl"), filepath.Join(p.home, "s1/subagents/agent-a1.jsonl")
	for _, path := range []string{session, child} {
		storetest.Write(t, path, `{"type":"user","uuid":"u1","sessionId":"s1","message":{"role":"user","content":"hello"}}`+"\n")
	}
	ref, err := p.Collector.Thread(model.Turn{TurnRef: model.TurnRef{File: child, Line: 1}})
	storetest.Must(t, err)
	if got := p.judge(ref).Manifest.Present; len(got) != 2 || got[0].Path != session || got[1].Path != child {
		t.Errorf("got %+v", got)
	}
}

func TestTheTurnsOfAnOpenCardAreKept(t *testing.T) {
	p := newProject(t)
	var cards []model.Card
	for day := 1; day <= 2; day++ {
		turn := portTurn()
		turn.At = march(day)
		cards = append(cards, p.cardFor("port", strings.Repeat("taken ", day), turn))
	}
	storetest.Must(t, p.Cards.Decline(cards[1], ""))
	days := p.days()
	for _, path := range days {
		storetest.Must(t, os.Chtimes(path, march(9), march(9)))
	}
	storetest.Must(t, p.Logs.Capture(model.Turn{Request: "today"}))
	if left := p.days(); !slices.Contains(left, days[0]) || slices.Contains(left, days[1]) {
		t.Errorf("of %v, the days left are %v", days, left)
	}
	p.drafted(draft.Request{Card: cards[0]})
}

package logs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/refine"
)

func TestCaptureMasksEveryFieldBeforeCutting(t *testing.T) {
	p, secret := pipelinetest.New(t), "gh"+"p_"+"R8tLq2Zx7VbN4mKc"+"9WdY3sHf6JgP1aEu5oTi"
	across := func(limit int) string { return strings.Repeat("é", limit-12) + " " + secret + " and so on" }
	storetest.Must(t, p.Logs.Capture(model.Turn{
		Channel: secret, User: secret, Thread: secret, Host: secret, Request: across(4000), Answer: across(4000),
		Steps: []model.Step{{Tool: secret, Args: across(1000), Disposition: model.Disposition(secret), Result: across(600), Words: secret, Skill: secret, Summary: secret}},
	}))
	path := p.Days()[0]
	line := p.LinesOf(path)[0]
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
	p := pipelinetest.New(t)
	channels := []string{"..", ".", "../../up", "/abs", "a/b", "a_b", "a b", "a\x00b", "#ops", "運用", strings.Repeat("long", 100)}
	for _, channel := range channels {
		storetest.Must(t, p.Logs.Capture(model.Turn{Channel: channel, Request: "hi"}))
	}
	if days := p.Days(); len(days) != len(channels) {
		t.Errorf("%d channels are in %q", len(channels), days)
	}
}

func TestParallelCapturesAfterATornLine(t *testing.T) {
	p := pipelinetest.New(t)
	storetest.Must(t, p.Logs.Capture(model.Turn{At: pipelinetest.March(1), Request: "first"}))
	storetest.Must(t, os.Truncate(p.Days()[0], 20))
	var writers sync.WaitGroup
	for n := range 20 {
		writers.Go(func() {
			if err := p.Logs.Capture(model.Turn{At: pipelinetest.March(1), Request: strconv.Itoa(n), Answer: strings.Repeat("words ", 900)}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	whole := map[string]bool{}
	for _, line := range p.LinesOf(p.Days()[0]) {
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
		p := pipelinetest.New(t)
		storetest.Write(t, filepath.Join(p.Home, ".config/refine-tui/config.toml"), config)
		p = p.At("root")
		for day := 1; day <= 5; day++ {
			storetest.Must(t, p.Logs.Capture(model.Turn{At: pipelinetest.March(day), Request: "hi"}))
		}
		days := p.Days()
		elsewhere, err := pipeline.Open(project.Options{Root: p.Project.Root, Session: filepath.Join(p.Home, "elsewhere"), Getenv: pipelinetest.HomeAt(p.Home)})
		storetest.Must(t, err)
		p.Propose("closed", pipelinetest.Rewording("Tag it.", "Tag it once."))
		var ref model.RunRef
		for i, w := range []*pipeline.Workspace{p.Workspace, elsewhere, p.Workspace} {
			ref, _, err = w.Collector.Collect(refine.CollectRequest{Run: []string{"open", "far", "closed"}[i], Suites: []refine.NamedPath{{Name: "notes", Path: days[i]}}})
			storetest.Must(t, err)
		}
		storetest.Must(t, p.Try(ref, 0, model.Rejected))
		for _, path := range days[:4] { // the fifth was captured just now
			storetest.Must(t, os.Chtimes(path, pipelinetest.March(9), pipelinetest.March(9)))
		}

		storetest.Must(t, p.Logs.Capture(model.Turn{Request: "today"}))
		var kept []int
		for i, path := range days {
			if slices.Contains(p.Days(), path) {
				kept = append(kept, i+1)
			}
		}
		if !slices.Equal(kept, want) {
			t.Errorf("with %q the days %v are kept, want %v", config, kept, want)
		}
	}
}

func TestTheTurnsOfAnOpenCardAreKept(t *testing.T) {
	p := pipelinetest.New(t)
	var cards []model.Card
	for day := 1; day <= 2; day++ {
		turn := pipelinetest.PortTurn()
		turn.At = pipelinetest.March(day)
		cards = append(cards, p.CardFor("port", strings.Repeat("taken ", day), turn))
	}
	storetest.Must(t, p.Cards.Decline(cards[1], ""))
	days := p.Days()
	for _, path := range days {
		storetest.Must(t, os.Chtimes(path, pipelinetest.March(9), pipelinetest.March(9)))
	}
	storetest.Must(t, p.Logs.Capture(model.Turn{Request: "today"}))
	if left := p.Days(); !slices.Contains(left, days[0]) || slices.Contains(left, days[1]) {
		t.Errorf("of %v, the days left are %v", days, left)
	}
	p.Drafted(draft.Request{Card: cards[0]})
}

package refine_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/refine"
)

func TestCollectThreadTakesItsTurnsFromEveryDay(t *testing.T) {
	p := pipelinetest.New(t)
	for _, turn := range []model.Turn{
		{At: pipelinetest.March(1), Thread: "a", Request: "a1"}, {At: pipelinetest.March(1), Thread: "b", Request: "b1"},
		{At: pipelinetest.March(2), Request: "alone"}, {At: pipelinetest.March(2), Thread: "a", Request: "a2"}, {At: pipelinetest.March(2), Request: "apart"},
		{At: pipelinetest.March(2), Thread: "a", Channel: "ops", Request: "other channel"}, {At: pipelinetest.March(3), Thread: "a", Request: "a3"},
	} {
		storetest.Must(t, p.Logs.Capture(turn))
	}
	for line, want := range map[int]string{1: "alone", 2: "a1 a2 a3"} {
		ref, err := p.Collector.Thread(model.Turn{TurnRef: model.TurnRef{File: p.Days()[1], Line: line}})
		storetest.Must(t, err)
		source := p.Judged(ref).Manifest.Present[0]
		var got []string
		for _, line := range p.LinesOf(source.Path) {
			got = append(got, gjson.Get(line, "request").Str)
		}
		if strings.Join(got, " ") != want || source.Label != "session transcript" || !regexp.MustCompile(`^[0-9a-f]{8}$`).MatchString(ref.ID) {
			t.Errorf("run %s has %q as “%s”, want %s", ref.ID, got, source.Label, want)
		}
	}
	_, err := p.Collector.Thread(model.Turn{TurnRef: model.TurnRef{File: p.Days()[1], Line: 9}})
	storetest.WantError(t, err, "line 9")
}

func TestCollectTakesTheLogsOfAFolder(t *testing.T) {
	p := pipelinetest.New(t)
	dir := filepath.Join(p.Home, "logs")
	storetest.Write(t, dir+"/notes.txt", "no log")
	_, _, err := p.Collector.Collect(refine.CollectRequest{Logs: []string{dir}})
	storetest.WantError(t, err, "holds no agent's log")

	storetest.Write(t, dir+"/deep/s1.jsonl", `{"type":"user","sessionId":"s1","message":{"content":"hello"}}`+"\n")
	_, manifest, err := p.Collector.Collect(refine.CollectRequest{Logs: []string{dir}})
	storetest.Must(t, err)
	if len(manifest.Present) != 1 || manifest.Present[0].Path != dir+"/deep/s1.jsonl" || len(manifest.Missing) > 0 {
		t.Errorf("got %+v", manifest)
	}
}

func TestCollectThreadOfASubagentTakesItsSession(t *testing.T) {
	p := pipelinetest.New(t)
	session, child := filepath.Join(p.Home, "s1.jsonl"), filepath.Join(p.Home, "s1/subagents/agent-a1.jsonl")
	for _, path := range []string{session, child} {
		storetest.Write(t, path, `{"type":"user","uuid":"u1","sessionId":"s1","message":{"role":"user","content":"hello"}}`+"\n")
	}
	ref, err := p.Collector.Thread(model.Turn{TurnRef: model.TurnRef{File: child, Line: 1}})
	storetest.Must(t, err)
	if got := p.Judged(ref).Manifest.Present; len(got) != 2 || got[0].Path != session || got[1].Path != child {
		t.Errorf("got %+v", got)
	}
}

package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/llm/modeltest"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/refine"
)

const diary = "Dear diary,\nI told nobody.\n"

// citing writes a run whose one source is the file at path.
func (p *fixture) citing(id, path string) model.RunRef {
	ref := p.propose(id, rewording("Tag it.", "Tag it once."), creating(newPath, newText))
	p.replaceIn(filepath.Join(ref.Dir, run.ManifestFile), "notes.log", path)
	return ref
}

func (p *fixture) wantRead(ref model.RunRef, want bool) {
	p.t.Helper()
	item := p.judge(ref).Items[0]
	read, warned := strings.Contains(fmt.Sprint(item.Excerpts), "nobody"), strings.Contains(fmt.Sprint(item.Verdict.Warnings), "source-outside")
	if read != want || warned == want || !item.Verdict.Passed {
		p.t.Errorf("want read = %t, got %v with the verdict %v", want, item.Excerpts, item.Verdict)
	}
}

func TestASourceOutsideIsNotReadUntilItIsOpened(t *testing.T) {
	t.Parallel()
	p, server := newVerifiedProject(t,
		modeltest.Use("read", `{"path": "notes"}`), modeltest.Use("search", `{"pattern": "told"}`), verdictOf("upheld", "Fine."), verdictOf("upheld", "Fine."))
	path := filepath.Join(p.home, "diary.txt")
	storetest.Write(t, path, diary)
	ref := p.citing("r1", path)
	p.wantRead(ref, false)
	wantInOrder(t, fmt.Sprint(p.judge(ref).Items[0].Verdict.Warnings), path)
	source := p.judge(ref).Manifest.Present[0]
	_, _, err := p.Evidence.Page(ref, source, 1)
	storetest.WantError(t, err, "has not been opened")

	storetest.Must(t, p.Refiner.Verify(t.Context(), ref, nil))
	if seen := fmt.Sprint(server.Requests(), storetest.Scan(t, filepath.Join(p.home, ".local"))); strings.Contains(seen, "nobody.") {
		t.Errorf("the file was sent or stored: %s", seen)
	}

	storetest.Must(t, p.Evidence.Open(ref, source))
	p.wantRead(ref, true)
	p.wantRead(p.citing("r2", path), false)
	p.decide(ref, model.Later, model.Accepted)
	storetest.Must(t, p.confirm(model.ActionApply, ref))
	later, err := p.Runs.Find("r1-later")
	storetest.Must(t, err)
	p.wantRead(later, true)
}

func TestWhereASourceMayBe(t *testing.T) {
	t.Parallel()
	for path, read := range map[string]bool{
		"root/test.log": true, "session/other.log": true, ".claude/projects/-shop/s.txt": true, ".codex/sessions/2026/s.txt": true,
		".claude/.credentials.json": false, ".codex/auth.json": false, "root-old/test.log": false, "session/../.netrc": false,
	} {
		t.Run(path, func(t *testing.T) {
			p := newProject(t)
			storetest.Write(t, filepath.Join(p.home, path), diary)
			p.wantRead(p.citing("r1", p.home+"/"+path), read)
		})
	}

	p := newProject(t)
	private := filepath.Join(p.home, "diary.txt")
	storetest.Write(t, private, diary)
	storetest.Must(t, os.Symlink(private, p.path("test.log")))
	p.wantRead(p.citing("link", p.path("test.log")), false)
	storetest.Write(t, filepath.Join(p.home, deployPath), deployText)
	p.at(".").wantRead(p.citing("home", private), false)
}

func TestCollectOpensWhatAPersonNamesAndNotWhatALogDoes(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	private, log := filepath.Join(p.home, "diary.txt"), filepath.Join(p.home, "saved/s.jsonl")
	storetest.Write(t, private, diary)
	storetest.Write(t, log, `{"type":"message","message":{"toolName":"subagent","details":{"runId":"x","results":[{"artifactPaths":{"outputPath":"`+private+`"}}]}}}`)
	ref, _, err := p.Collector.Collect(refine.CollectRequest{Run: "forged", Logs: []string{log}})
	storetest.Must(t, err)
	if sources := p.judge(ref).Manifest.Present; len(sources) != 2 || sources[0].Closed || !sources[1].Closed || sources[1].SHA256 != "" {
		t.Errorf("want the log open and the diary closed: %+v", sources)
	}

	ref = p.propose("named", rewording("Tag it.", "Tag it once."))
	_, _, err = p.Collector.Collect(refine.CollectRequest{Run: ref.ID, Artifacts: []refine.NamedPath{{Name: "notes", Path: private}}})
	storetest.Must(t, err)
	p.wantRead(ref, true)
}

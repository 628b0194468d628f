package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/llm/modeltest"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/refine"
)

const diary = "Dear diary,\nI told nobody.\n"

// citing writes a run whose one source is the file at path.
func citing(p *pipelinetest.Fixture, id, path string) model.RunRef {
	ref := p.Propose(id, pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	p.ReplaceIn(filepath.Join(ref.Dir, run.ManifestFile), "notes.log", path)
	return ref
}

func wantRead(p *pipelinetest.Fixture, ref model.RunRef, want bool) {
	p.T.Helper()
	item := p.Judged(ref).Items[0]
	read, warned := strings.Contains(fmt.Sprint(item.Excerpts), "nobody"), strings.Contains(fmt.Sprint(item.Verdict.Warnings), "source-outside")
	if read != want || warned == want || !item.Verdict.Passed {
		p.T.Errorf("want read = %t, got %v with the verdict %v", want, item.Excerpts, item.Verdict)
	}
}

func TestASourceOutsideIsNotReadUntilItIsOpened(t *testing.T) {
	t.Parallel()
	p, server := pipelinetest.NewVerifiedProject(t,
		modeltest.Use("read", `{"path": "notes"}`), modeltest.Use("search", `{"pattern": "told"}`), pipelinetest.VerdictOf("upheld", "Fine."), pipelinetest.VerdictOf("upheld", "Fine."))
	path := filepath.Join(p.Home, "diary.txt")
	storetest.Write(t, path, diary)
	ref := citing(p, "r1", path)
	wantRead(p, ref, false)
	pipelinetest.WantInOrder(t, fmt.Sprint(p.Judged(ref).Items[0].Verdict.Warnings), path)
	source := p.Judged(ref).Manifest.Present[0]
	_, _, err := p.Evidence.Page(ref, source, 1)
	storetest.WantError(t, err, "has not been opened")

	storetest.Must(t, p.Refiner.Verify(t.Context(), ref, nil))
	if seen := fmt.Sprint(server.Requests(), storetest.Scan(t, filepath.Join(p.Home, ".local"))); strings.Contains(seen, "nobody.") {
		t.Errorf("the file was sent or stored: %s", seen)
	}

	storetest.Must(t, p.Evidence.Open(ref, source))
	wantRead(p, ref, true)
	wantRead(p, citing(p, "r2", path), false)
	p.Decide(ref, model.Later, model.Accepted)
	storetest.Must(t, p.Confirm(model.ActionApply, ref))
	later, err := p.Runs.Find("r1-later")
	storetest.Must(t, err)
	wantRead(p, later, true)
}

func TestWhereASourceMayBe(t *testing.T) {
	t.Parallel()
	for path, read := range map[string]bool{
		"root/test.log": true, "session/other.log": true, ".claude/projects/-shop/s.txt": true, ".codex/sessions/2026/s.txt": true,
		".claude/.credentials.json": false, ".codex/auth.json": false, "root-old/test.log": false, "session/../.netrc": false,
	} {
		t.Run(path, func(t *testing.T) {
			p := pipelinetest.New(t)
			storetest.Write(t, filepath.Join(p.Home, path), diary)
			wantRead(p, citing(p, "r1", p.Home+"/"+path), read)
		})
	}

	p := pipelinetest.New(t)
	private := filepath.Join(p.Home, "diary.txt")
	storetest.Write(t, private, diary)
	storetest.Must(t, os.Symlink(private, p.Path("test.log")))
	wantRead(p, citing(p, "link", p.Path("test.log")), false)
	storetest.Write(t, filepath.Join(p.Home, pipelinetest.DeployPath), pipelinetest.DeployText)
	wantRead(p.At("."), citing(p, "home", private), false)
}

func TestCollectOpensWhatAPersonNamesAndNotWhatALogDoes(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	private, log := filepath.Join(p.Home, "diary.txt"), filepath.Join(p.Home, "saved/s.jsonl")
	storetest.Write(t, private, diary)
	storetest.Write(t, log, `{"type":"message","message":{"toolName":"subagent","details":{"runId":"x","results":[{"artifactPaths":{"outputPath":"`+private+`"}}]}}}`)
	ref, _, err := p.Collector.Collect(refine.CollectRequest{Run: "forged", Logs: []string{log}})
	storetest.Must(t, err)
	if sources := p.Judged(ref).Manifest.Present; len(sources) != 2 || sources[0].Closed || !sources[1].Closed || sources[1].SHA256 != "" {
		t.Errorf("want the log open and the diary closed: %+v", sources)
	}

	ref = p.Propose("named", pipelinetest.Rewording("Tag it.", "Tag it once."))
	_, _, err = p.Collector.Collect(refine.CollectRequest{Run: ref.ID, Artifacts: []refine.NamedPath{{Name: "notes", Path: private}}})
	storetest.Must(t, err)
	wantRead(p, ref, true)
}

package agent_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

const queued = `^Queued as run agent-\w{8}\. No file was changed\. [^.]*\.$`

func (c toolClient) wantProposed(pattern, path, old, with string) string {
	c.t.Helper()
	args := map[string]string{"path": path, "why": "The tag was unsigned.", "old_text": old, "new_text": with}
	return regexp.MustCompile(`agent-\w+`).FindString(c.wantAnswer(pattern, "propose_change", args))
}

func queuedRun(p *pipelinetest.Fixture, id string) model.Run {
	p.T.Helper()
	p = p.Open("root", "")
	ref, err := p.Runs.Find(id)
	storetest.Must(p.T, err)
	return p.Judged(ref)
}

func TestAProposalCitesTheTurnThatMadeIt(t *testing.T) {
	p := pipelinetest.New(t)
	folder := filepath.Join(p.Home, ".claude/projects", regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(p.Project.Root, "-"))
	line := func(session, role, content string) string {
		return fmt.Sprintf(`{"type":%q,"sessionId":%q,"cwd":%q,"message":{"role":%[1]q,"content":%[4]s}}`+"\n", role, session, p.Project.Root, content)
	}
	call := `[{"type":"tool_use","id":"t","name":"mcp__refine__propose_change","input":{"why":"The tag was unsigned."}}]`
	storetest.Write(t, folder+"/a.jsonl", line("a", "user", `"hello"`)+line("a", "user", `"ship it"`)+line("a", "assistant", call))
	storetest.Write(t, folder+"/b.jsonl", line("b", "user", `"something else"`))
	before := p.Tree()

	c := startServer(p, "", "", "CLAUDE_CODE_SESSION_ID", "b")
	id := c.wantProposed(queued, p.Path(pipelinetest.DeployPath), "it.\nTag", "it.\nSign and tag")
	c.wantProposed(id, pipelinetest.DeployPath, "it.\nTag", "it.\nSign and tag")
	storetest.WantTree(t, p.Project.Root, before)
	run := queuedRun(p, id)
	if name := run.Name(); name != "An agent's proposal" {
		t.Errorf("the run is called %q", name)
	}
	item := run.Items[0]
	if !item.Verdict.Passed || item.Change.After.Text != pipelinetest.DeployWith("Tag", "Sign and tag") {
		t.Errorf("the verdict is %v, and the result %q", item.Verdict, item.Change.After.Text)
	}
	if cited := run.Manifest.Present[0].Path + " " + item.Proposal.Evidence[0].Locator; cited != folder+"/a.jsonl lines 2-3" {
		t.Errorf("it cites %s", cited)
	}
}

func TestWithNoLogAProposalCitesTheCall(t *testing.T) {
	p := pipelinetest.New(t)
	item := queuedRun(p, startServer(p, "", "").wantProposed(queued, pipelinetest.NewPath, "", pipelinetest.NewText)).Items[0]
	if !item.Verdict.Passed || item.Change.After.Text != pipelinetest.NewText || len(item.Excerpts[0].Lines) == 0 {
		t.Errorf("got %+v", item)
	}
}

func TestProposingTellsNothingOfAFile(t *testing.T) {
	p := pipelinetest.New(t)
	storetest.Write(t, p.Path(".env"), "PIN=1234\nOTHER=hidden\n")
	c := startServer(p, "", "")
	for _, guess := range [][2]string{{".env", "PIN=1"}, {".env", "PIN=9"}, {".env", ""}, {"absent", "x"}, {pipelinetest.AgentPath, "find"}} {
		run := queuedRun(p, c.wantProposed(queued, guess[0], guess[1], "find, bash"))
		stored, err := store.Read(pipelinetest.ProposalPath(run.RunRef, 0), store.MaxFile)
		if err != nil || strings.Contains(stored.Text, "hidden") || run.Items[0].Verdict.Passed {
			t.Errorf("%v was stored as %s (%v), with the verdict %v", guess, stored.Text, err, run.Items[0].Verdict)
		}
	}
}

func TestProposingIsBounded(t *testing.T) {
	c := startServer(pipelinetest.New(t), "", "")
	for _, path := range []string{"", "../x.md", "/elsewhere/x.md", "~/.bashrc"} {
		c.wantProposed("^error: path must name a file", path, "a", "b")
	}
	c.wantProposed("^error: .*256 KiB", "CLAUDE.md", "", strings.Repeat("x", 256<<10+1))
	c.wantProposed("^error: .*nothing to propose", "CLAUDE.md", "", "")
	for n := range 30 {
		c.wantProposed(queued, "~/.claude/CLAUDE.md", "", fmt.Sprint(n))
	}
	c.wantProposed("^error: .*30 proposals a day", "CLAUDE.md", "", "one more")
}

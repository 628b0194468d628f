package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/scratch"
	"github.com/refine-tui/refine-tui/model"
)

const (
	lessonName = "utc-tests"
	lessonFix  = "TZ=UTC make test"
)

func TestAFlaggedSkillLoadsOnlyOnceMergedAndOnlyInItsChannel(t *testing.T) {
	t.Parallel()
	l := newLoop(t)
	l.flagInThread()
	l.wantCard(model.CardOpen)

	s := openConsole(t, l.Project)
	s.WaitFor("Cards")
	s.press("3", "Card ")
	s.press("d", "SKILL.md")
	s.pageUntil("all shown")
	s.press("y", "ready to promote")
	l.wantCard(model.CardDrafted)
	l.wantLoaded("dev", false)
	if pulls := l.gh("pulls?state=all", "--jq=length"); pulls != "0" {
		t.Fatalf("%s requests were opened before the confirming key", pulls)
	}

	s.press("A", "Open a pull request on "+l.host+"/"+l.repo)
	s.pageUntil("Y open")
	s.press("Y", "Opened the pull request")
	s.quitUnchanged()
	card := l.wantCard(model.CardRequested)
	if pulls := l.gh("pulls?state=all", "--jq=.[].head.ref"); pulls != "skill/dev/"+lessonName+"-"+card.ID {
		t.Errorf("the requests come from %q", pulls)
	}
	if body := l.gh("pulls/1", "--jq=.body"); !strings.Contains(body, card.ID) || !strings.Contains(body, "thread-1") {
		t.Errorf("the request lacks its provenance:\n%s", body)
	}
	l.git(l.clone, "fetch")
	l.git(l.clone, "switch", card.Request.Branch) // so the skill is on disk, too
	l.wantLoaded("dev", false)

	l.gh("pulls/1/merge", "--method=PUT")
	l.git(l.clone, "fetch")
	l.wantLoaded("dev", true)
	l.wantLoaded("ops", false)

	s = openConsole(t, l.Project)
	s.WaitFor("Cards")
	s.press("3", "✓ merged")
	s.quitUnchanged()
	l.wantCard(model.CardMerged)
}

// pageUntil reads on, a page at a time, until the screen shows text.
func (s session) pageUntil(text string) {
	s.t.Helper()
	// Each Space is seen to work before the next key, or the two could reach the console as one paste.
	rowsLeft := regexp.MustCompile(`\d+ rows? (not yet shown|to show before Y works) ↓`)
	for left := ""; ; s.Send(" ") {
		s.WaitUntil(text, func(screen string) bool {
			now := rowsLeft.FindString(screen)
			return strings.Contains(screen, text) || now != "" && now != left
		})
		screen := s.Screen()
		if left = rowsLeft.FindString(screen); strings.Contains(screen, text) {
			return
		}
	}
}

// loop is a project with the channels dev and ops, whose catalog is on a stand-in for GitHub.
type loop struct {
	*scratch.Project
	t                 *testing.T
	host, repo, clone string
}

// needPrograms skips a test that lacks a program, or fails it in CI.
func needPrograms(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
}

func newLoop(t *testing.T) *loop {
	t.Helper()
	needPrograms(t, "gh", "git")
	l := &loop{Project: newProject(t), t: t, clone: t.TempDir()}
	origin := t.TempDir()
	l.git(origin, "init", "--initial-branch=main")
	l.git(origin, "commit", "--allow-empty", "--message=Start")
	l.git(l.clone, "clone", origin, ".")
	l.serve(origin)
	l.Write(filepath.Join(l.Home, ".config/refine-tui/config.toml"), fmt.Sprintf(`
catalog = {host = %q, repo = %q, dir = '%s'}
channels.dev = {cwd = '%[4]s', skills = ['%[3]s/channels/dev/skills']}
channels.ops = {cwd = '%[4]s', skills = ['%[3]s/channels/ops/skills']}
`, l.host, l.repo, l.clone, l.Root))
	return l
}

// serve starts the stand-in, which logs in the project's gh.
func (l *loop) serve(origin string) {
	binary := filepath.Join(l.t.TempDir(), "serve")
	l.run(exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", binary, "../../pipeline/internal/forge/githubtest/serve"))
	server := l.Program(binary, origin, l.Home)
	server.Env = []string{"PATH=" + os.Getenv("PATH")} // the project's TMPDIR is too long for a socket
	stdin, err := server.StdinPipe()
	l.check(err)
	stdout, err := server.StdoutPipe()
	l.check(err)
	l.check(server.Start())
	l.t.Cleanup(func() {
		l.check(stdin.Close())
		l.check(server.Wait())
	})
	_, err = fmt.Fscanln(stdout, &l.host, &l.repo)
	l.check(err)
}

func (l *loop) check(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *loop) run(cmd *exec.Cmd) string {
	l.t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		l.t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (l *loop) git(dir string, args ...string) {
	l.t.Helper()
	l.run(l.Program("git", append([]string{"-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...))
}

func (l *loop) gh(endpoint, option string) string {
	l.t.Helper()
	return l.run(l.Program("gh", "api", "--hostname", l.host, "repos/"+l.repo+"/"+endpoint, option))
}

// call starts the MCP server of a channel, as an agent's host does, and calls a tool.
func (l *loop) call(channel, tool string, args map[string]string) (answer, instructions string, ok bool) {
	l.t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "agent", Version: "1"}, nil)
	server, err := client.Connect(l.t.Context(), &mcp.CommandTransport{Command: l.Command("mcp", "--channel", channel)}, nil)
	l.check(err)
	defer server.Close()
	result, err := server.CallTool(l.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	l.check(err)
	return result.Content[0].(*mcp.TextContent).Text, server.InitializeResult().Instructions, !result.IsError
}

// flagInThread flags, and then logs the turn. Only the card's id in the tool's answer ties the two together.
func (l *loop) flagInThread() {
	l.t.Helper()
	answer, _, ok := l.call("dev", "flag_skill", map[string]string{"name": lessonName, "why": "The date tests pass only in UTC."})
	if !ok {
		l.t.Fatalf("flag_skill: %s", answer)
	}
	capture := l.Command("capture")
	capture.Stdin = strings.NewReader(fmt.Sprintf(`{
		"channel": "dev", "thread_ts": "thread-1", "request": "Run the tests.", "answer": "They pass in UTC.", "steps": [
		{"tool": "run_shell", "args": {"command": "make test"}, "disposition": "failed", "result": "FAIL TestDueDate"},
		{"tool": "run_shell", "args": {"command": %q}, "disposition": "ran", "result": "ok"},
		{"tool": "flag_skill", "disposition": "ok", "result": %q}]}`, lessonFix, answer))
	l.run(capture)
}

func (l *loop) wantLoaded(channel string, want bool) {
	l.t.Helper()
	text, instructions, ok := l.call(channel, "load_skill", map[string]string{"name": lessonName})
	if ok != want || strings.Contains(text, lessonFix) != want || strings.Contains(instructions, lessonName) != want {
		l.t.Fatalf("in %s, the skill should load: %t; load_skill answers\n%s\nand the instructions are\n%s", channel, want, text, instructions)
	}
}

func (l *loop) wantCard(state model.CardState) model.Card {
	l.t.Helper()
	var cards []model.Card
	l.check(json.Unmarshal([]byte(l.run(l.Command("cards", "--json"))), &cards))
	if len(cards) != 1 || cards[0].State != state {
		l.t.Fatalf("the cards are %+v, want one that is %s", cards, state)
	}
	return cards[0]
}

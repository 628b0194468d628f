package agent_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/sandbox"
	"github.com/refine-tui/refine-tui/pipeline/internal/sandbox/sandboxtest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

const shellOn = "[channels.default]\nrun_shell = true\n"

// shellAgent is an agent that has run_shell, and the project in which a person answers its cards.
type shellAgent struct {
	*pipelinetest.Fixture
	client toolClient
}

func newShellAgent(t *testing.T, settings string) shellAgent {
	t.Helper()
	t.Parallel()
	p := pipelinetest.New(t).WithSettings(settings)
	sandboxtest.NeedOverlay(t)
	sandboxtest.Need(t, sandbox.Available(os.Getenv))
	return shellAgent{p, startServer(p, "", "t1", "PATH", os.Getenv("PATH"))}
}

// park sends a command that needs approval. It returns its card, and a function that waits for a matching answer.
func (a shellAgent) park(ctx context.Context, command string) (model.Card, func(pattern string)) {
	a.T.Helper()
	answer := make(chan string, 1)
	go func() {
		call := &mcp.CallToolParams{Meta: mcp.Meta{"progressToken": "t"}, Name: "run_shell", Arguments: map[string]string{"command": command}}
		if result, err := a.client.CallTool(ctx, call); err != nil {
			answer <- err.Error()
		} else {
			answer <- result.Content[0].(*mcp.TextContent).Text
		}
	}()
	for status := ""; !strings.Contains(status, "waits for a trusted person"); {
		select {
		case status = <-a.client.progress:
		case text := <-answer:
			a.T.Fatalf("%s did not park: %s", command, text)
		}
	}
	return a.lastCard(), func(pattern string) {
		a.T.Helper()
		if text := <-answer; !regexp.MustCompile(pattern).MatchString(text) {
			a.T.Errorf("%s answered %q, want %s", command, text, pattern)
		}
	}
}

func (a shellAgent) lastCard() model.Card {
	cards := a.AllCards()
	return cards[len(cards)-1]
}

// approveScript runs a script that the classifier cannot see into, so that only the sandbox stands in its way.
func (a shellAgent) approveScript(script, pattern string) {
	a.T.Helper()
	storetest.Write(a.T, a.Path("job.sh"), script)
	card, wantAnswer := a.park(a.T.Context(), "bash job.sh")
	storetest.Must(a.T, a.Cards.Approve(card))
	wantAnswer(pattern)
}

func (a shellAgent) wantCaptured(dispositions ...string) {
	a.T.Helper()
	turns, err := a.Cards.Turns(a.T.Context(), model.Card{Thread: "t1"})
	storetest.Must(a.T, err)
	var got []string
	for _, turn := range turns {
		got = append(got, string(turn.Steps[0].Disposition))
		if command, _, _ := strings.Cut(turn.Steps[0].Summary, " "); !strings.HasPrefix(turn.Request, "run_shell: "+command) {
			a.T.Errorf("the call of %q has the request %q", turn.Steps[0].Summary, turn.Request)
		}
	}
	if !slices.Equal(got, dispositions) {
		a.T.Errorf("captured %q, want %q", got, dispositions)
	}
}

func (a shellAgent) wantShell(pattern, command string) {
	a.T.Helper()
	a.client.wantAnswer(pattern, "run_shell", map[string]string{"command": command})
}

func TestRunShellIsOfferedOnlyWhereTheSettingsTurnItOn(t *testing.T) {
	for settings, want := range map[string]bool{"": false, "[channels.default]\n": false, shellOn: true} {
		p := pipelinetest.New(t).WithSettings(settings)
		storetest.Write(t, p.Path("shmobster-policies.json"), `{"default_policy": {"run_shell": true, "RunShell": true}}`)
		list, err := startServer(p, "", "").ListTools(t.Context(), nil)
		storetest.Must(t, err)
		if slices.ContainsFunc(list.Tools, func(tool *mcp.Tool) bool { return tool.Name == "run_shell" }) != want {
			t.Errorf("with the settings %q, offering run_shell is not %t", settings, want)
		}
	}
}

func TestGrantedAndBlockedCommandsAskNobody(t *testing.T) {
	a := newShellAgent(t, shellOn+"exclude = ['secrets']\n")
	token := "ghp_" + "a1B2c3D4e5F6g7H8i9J0" + "k1L2m3N4o5P6q7R8"
	storetest.Write(t, a.Path("notes"), "token "+token+" ends\n")
	a.wantShell(`^Exit status 0\n\ntoken \S*[^8] ends`, "cat notes")
	a.wantShell("^error: Exit status 1", "cat absent")
	a.wantShell("^error: NOT RUN: blocked", "cat secrets/key")
	a.wantShell("^error: NOT RUN: .*would mask", "./deploy "+token)
	a.wantShell("^error: NOT RUN: .*at most 8000", "./deploy "+strings.Repeat("x ", 4000))
	a.wantCaptured("ran", "failed", "blocked", "blocked", "blocked")
	if cards := a.AllCards(); len(cards) > 0 {
		t.Errorf("there are cards: %+v", cards)
	}
}

func TestWithNoSandboxNothingRuns(t *testing.T) {
	p := pipelinetest.New(t).WithSettings(shellOn)
	startServer(p, "", "", "PATH", p.Home).wantAnswer("^error: NOT RUN: .*install the package bubblewrap", "run_shell", map[string]string{"command": "ls"})
}

func TestAnApprovalIsGoodOnceForWhatTheCardShowed(t *testing.T) {
	a := newShellAgent(t, shellOn)
	storetest.Write(t, a.Path("job.sh"), "echo ran >> log")
	first, wantAnswer := a.park(t.Context(), "bash job.sh")
	if first.Command != "bash job.sh" || first.Dir != a.Project.Root || first.Channel != "default" || first.Network || first.Why == "" {
		t.Errorf("the card is %+v", first)
	}
	other := first
	other.Command = "ls"
	storetest.WantError(t, a.Cards.Approve(other), "not what you were shown")
	storetest.Must(t, a.Cards.Approve(first))
	wantAnswer("approved card .*\nExit status 0")

	second, wantAnswer := a.park(t.Context(), "bash job.sh")
	storetest.WantError(t, a.Cards.Approve(first), "already approved")
	storetest.Must(t, a.Cards.Decline(second, "once is enough"))
	wantAnswer("^NOT RUN: .*denied card .*: once is enough")
	storetest.WantText(t, a.Path("log"), "ran\n")
	a.wantCaptured("approved", "denied")
}

func TestOnlyATrustedPersonApproves(t *testing.T) {
	a := newShellAgent(t, "trusted_users = ['somebody else']\n[shell]\ncard_timeout = '300ms'\n"+shellOn)
	card, wantAnswer := a.park(t.Context(), "./deploy")
	storetest.WantError(t, a.Cards.Approve(card), "may not act on cards")
	wantAnswer("^NOT RUN: .*expired, as nobody answered")
	a.wantCaptured("parked")
}

func TestACardExpiresWithItsCall(t *testing.T) {
	a := newShellAgent(t, shellOn)
	ctx, cancel := context.WithCancel(t.Context())
	card, wantAnswer := a.park(ctx, "./deploy")
	cancel()
	wantAnswer("canceled")
	storetest.Must(t, a.client.Close())
	storetest.Must(t, <-a.client.ended)
	storetest.WantError(t, a.Cards.Approve(card), "has expired", "cancelled")
}

func TestThePolicyIsCheckedAgainAfterAnApproval(t *testing.T) {
	for pattern, settings := range map[string]string{"turned off": "", "channel has changed": shellOn + "cwd = '~/session'\n"} {
		t.Run(pattern, func(t *testing.T) {
			a := newShellAgent(t, shellOn)
			card, wantAnswer := a.park(t.Context(), "./deploy")
			storetest.Must(t, a.WithSettings(settings).Cards.Approve(card))
			wantAnswer("^NOT RUN: .*" + pattern)
			if state := a.lastCard().State; state != model.CardExpired {
				t.Errorf("the card is %s", state)
			}
		})
	}
}

func TestAnApprovedCommandStaysInTheEnvelope(t *testing.T) {
	a := newShellAgent(t, shellOn+"allow_read = ['~']\n")
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	storetest.Write(t, a.Path("MEMORY.md"), "Releases are on Tuesdays.\n")
	a.approveScript("cat ~/session/notes.log", "Exit status 0")
	before := a.Tree()
	for script, complaint := range map[string]string{
		"mkdir -p ~/.cache/refine-tui/logs":                                            "Read-only",
		"touch ~/session/new":                                                          "Read-only",
		"cat ~/.local/state/refine-tui/roots/*/cards/*":                                "No such file",
		"echo >> ~/.config/refine-tui/config.toml":                                     "Read-only",
		": </dev/tcp/" + strings.Replace(server.Listener.Addr().String(), ":", "/", 1): "refused",
	} {
		a.approveScript(script, "(?s)Exit status 1.*"+complaint)
	}
	for _, script := range []string{"mkdir -p .claude/skills/new", "touch a; echo Fridays >> MEMORY.md", "mkdir -p packages/x/skills/y"} {
		a.approveScript(script, "Exit status 0\nNone of its writes were kept: it changed what is guarded")
	}
	storetest.Write(t, a.Path("job.sh"), "cat ~/session/notes.log")
	storetest.WantTree(t, a.Project.Root, before)
}

func TestTheLoaderRefusesExactlyTheFoldersThatTheSandboxCanWrite(t *testing.T) {
	folders := []string{"root/own", "root.worktrees/own", "extra/own", "tmp/own", ".cache/own", ".npm/own", "catalog/own", "notes/own", "linked/own"}
	a := newShellAgent(t, shellOn+"allow_write = ['~/extra']\nallow_read = ['~/notes', '~/catalog', '~/linked']\nskills = ['~/"+strings.Join(folders, "', '~/")+"']\n")
	storetest.Must(t, os.MkdirAll(filepath.Join(a.Home, "extra/target"), 0o755))
	storetest.Must(t, os.Symlink("extra/target", filepath.Join(a.Home, "linked")))
	for i, folder := range folders {
		storetest.Write(t, filepath.Join(a.Home, folder, fmt.Sprint("s", i), "SKILL.md"), strings.Replace(pipelinetest.NewText, "paging", fmt.Sprint("s", i), 1))
	}
	a.approveScript("for d in "+strings.Join(folders, " ")+"; do touch ~/$d/written; done; true", "Exit status 0")
	for i, folder := range folders {
		_, err := os.Stat(filepath.Join(a.Home, folder, "written"))
		if safe := folder == "catalog/own" || folder == "notes/own"; safe == (err == nil) {
			t.Errorf("writing in %s: %v", folder, err)
		}
		a.client.wantAnswer(map[bool]string{true: "^error: .*writable root", false: "Stay calm"}[err == nil], "load_skill", map[string]string{"name": fmt.Sprint("s", i)})
	}
}

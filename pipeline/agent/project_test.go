package agent_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/agent"
	"github.com/refine-tui/refine-tui/pipeline/cards"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// home is a home folder with the repository shop, two linked work trees of it, and some that only look alike.
type home struct {
	t   *testing.T
	dir string
}

func newHome(t *testing.T) home {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir, err := store.Resolve(t.TempDir())
	storetest.Must(t, err)
	storetest.Write(t, dir+"/.config/refine-tui/config.toml", "[hook]\nguard_surface = true\n")
	storetest.Write(t, dir+"/shop/app/README.md", "Shop\n")
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", `
		git init shop && cd shop && git add . && git -c user.name=A -c user.email=a@example.com commit -m Start
		git worktree add .claude/worktrees/in && git worktree add ../beside && git init vendor/lib
		cd .. && cp -R beside copy && mkdir plain
		git clone --bare shop bare/.git && git -C bare worktree add one`)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return home{t, dir}
}

func (h home) path(name string) string {
	if name == "" {
		return ""
	}
	return filepath.Join(h.dir, name)
}

// open opens the project as the hook and the server do. Each name is from the home folder, or "".
func (h home) open(root, startedIn, cwd string) *pipeline.Workspace {
	h.t.Helper()
	env := map[string]string{"HOME": h.dir, "CLAUDE_PROJECT_DIR": h.path(startedIn)}
	w, err := pipeline.Open(project.Options{
		Root: h.path(root), AgentDir: h.path(cwd), Getenv: func(name string) string { return env[name] },
	})
	storetest.Must(h.t, err)
	return w
}

func TestAnAgentsProjectIsFoundAndItsCommandsStayInItsTree(t *testing.T) {
	h := newHome(t)
	const in = "shop/.claude/worktrees/in"
	for _, c := range []struct{ named, startedIn, cwd, root, tree string }{
		{"", "", "shop/app", "shop", "shop"},
		{"", "shop/app", "shop/vendor/lib", "shop", "shop"},
		{"", "shop/vendor/lib", "shop", "shop/vendor/lib", "shop/vendor/lib"},
		{"", in, in + "/app", "shop", in},
		{"", "", "beside/app", "shop", "beside"},
		{"", "", "copy", "copy", "copy"},
		{"", "", "bare/one", "bare/one", "bare/one"},
		{"", "plain", "shop", "plain", "plain"},
		{"beside", "shop", "shop", "beside", "beside"},
	} {
		w := h.open(c.named, c.startedIn, c.cwd)
		channel, err := w.Channels.Find("")
		if err != nil || w.Project.Root != h.path(c.root) || channel.Tree != h.path(c.tree) {
			t.Errorf("%+v: the root is %s, and commands run in %s (%v)", c, w.Project.Root, channel.Tree, err)
		}
	}
}

func TestTheGuardHoldsInEveryWorkTree(t *testing.T) {
	h := newHome(t)
	const skill = ".claude/skills/a/SKILL.md"
	for _, c := range []struct{ root, file, want string }{
		{"", "shop/" + skill, skill},
		{"", "shop/.claude/worktrees/in/" + skill, skill},
		{"", "beside/" + skill, skill},
		{"shop/app", "beside/app/" + skill, skill},
		{"shop/app", "beside/" + skill, ""},
		{"", "shop/.claude/worktrees/in/README.md", ""},
		{"", "shop/vendor/lib/" + skill, ""},
		{"", "bare/one/" + skill, ""},
	} {
		event := agent.HookEvent{Name: "PreToolUse", Tool: "Write", Input: map[string]any{"file_path": h.path(c.file)}}
		edit, err := h.open(c.root, "shop/.claude/worktrees/in", "shop/vendor/lib").Agent.Hook(event)
		if err != nil || (edit != nil) != (c.want != "") || edit != nil && edit.Target != c.want {
			t.Errorf("%+v: the hook refuses %+v (%v)", c, edit, err)
		}
	}
}

func TestADraftGoesToTheFolderOfAHostThatKeptNoLog(t *testing.T) {
	for client, folder := range map[string]string{"claude-code": ".claude/skills", "codex-mcp-client": ".agents/skills"} {
		h := newHome(t)
		serverIn, clientOut := io.Pipe()
		clientIn, serverOut := io.Pipe()
		server := h.open("", "", "beside").Agent
		go func() { _ = server.ServeMCP(t.Context(), "", "t1", serverIn, serverOut) }()
		transport := &mcp.IOTransport{Reader: clientIn, Writer: clientOut}
		session, err := mcp.NewClient(&mcp.Implementation{Name: client}, nil).Connect(t.Context(), transport, nil)
		storetest.Must(t, err)
		for _, call := range []*mcp.CallToolParams{
			{Name: "load_skill", Arguments: map[string]string{"name": "any"}},
			{Name: "flag_skill", Arguments: map[string]string{"name": "utc-tests", "why": "They pass only in UTC."}},
		} {
			_, err := session.CallTool(t.Context(), call)
			storetest.Must(t, err)
		}

		w := h.open("shop", "", "")
		all, err := w.Cards.List()
		if err != nil || len(all) != 1 {
			t.Fatalf("the project's cards are %v (%v)", all, err)
		}
		ref, err := w.Drafts.Draft(t.Context(), draft.Request{Card: all[0]}, nil)
		storetest.Must(t, err)
		run, err := w.Judge.Run(ref)
		storetest.Must(t, err)
		if got := run.Items[0].Change.Path; got != folder+"/utc-tests/SKILL.md" {
			t.Errorf("the draft for %s is %s", client, got)
		}
	}
}

func TestACardKeepsItsThreadWhenItsWorkTreeIsRemoved(t *testing.T) {
	h := newHome(t)
	folder := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(h.path("beside"), "-")
	storetest.Write(t, h.path(".claude/projects/"+folder+"/s1.jsonl"), fmt.Sprintf(
		`{"type":"user","uuid":"u1","sessionId":"s1","cwd":%q,"message":{"role":"user","content":"Mend it."}}`+"\n", h.path("beside")))
	card, _, err := h.open("", "", "beside").Cards.Flag(cards.Flag{Name: "a", Why: "b", Thread: "s1"})
	storetest.Must(t, err)
	storetest.Must(t, os.RemoveAll(h.path("beside")))

	turns, err := h.open("shop", "", "").Cards.Turns(t.Context(), card)
	if err != nil || len(turns) != 1 || turns[0].Request != "Mend it." {
		t.Errorf("the turns are %+v (%v)", turns, err)
	}
}

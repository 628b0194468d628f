package sandbox

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/sandbox/sandboxtest"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/shell"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// fixture is a scratch home with a tree, and a job in it that lacks only its command.
type fixture struct {
	Job
	t          *testing.T
	home, tree string
}

func newFixture(t *testing.T, files ...string) *fixture {
	t.Helper()
	t.Parallel()
	sandboxtest.NeedOverlay(t)
	return fixtureWith(t, os.Getenv("PATH"), files...)
}

func newFixtureWithoutOverlay(t *testing.T, files ...string) *fixture {
	t.Helper()
	t.Parallel()
	return fixtureWith(t, sandboxtest.OldBubblewrap(t)+":"+os.Getenv("PATH"), files...)
}

// eitherWay runs a test with an overlay and without.
func eitherWay(t *testing.T, test func(*testing.T, *fixture), files ...string) {
	t.Parallel()
	t.Run("overlay", func(t *testing.T) { test(t, newFixture(t, files...)) })
	t.Run("no overlay", func(t *testing.T) { test(t, newFixtureWithoutOverlay(t, files...)) })
}

func fixtureWith(t *testing.T, path string, files ...string) *fixture {
	t.Helper()
	home := guard.Follow(t.TempDir()).End
	t.Cleanup(func() { _ = removeAll(home) })
	vars := map[string]string{"HOME": home, "TMPDIR": home + "/tmp", "PATH": path, "PRIVATE": "the server's own"}
	env := settings.Env(func(name string) string { return vars[name] })
	sandboxtest.Need(t, Available(env))
	for _, name := range append(files, "tree/main.go", "tmp/keep") {
		storetest.Write(t, filepath.Join(home, name), "old\n")
	}
	storetest.Write(t, home+"/.gitconfig", "[user]\nname = t\nemail = t@example.com\n[init]\ndefaultBranch = main\n")
	channels, err := policy.Load(policy.Sources{Root: home + "/tree", Env: env, Settings: settings.Settings{
		Channels: map[string]settings.Policy{policy.Default: {AllowRead: []string{"~/notes"}}},
	}})
	storetest.Must(t, err)
	c := channels.All[0]
	return &fixture{t: t, home: home, tree: c.Tree, Job: Job{Timeout: time.Minute, Folder: Folder(home + "/state"), Envelope: shell.Envelope{
		Channel: c, Writable: c.WritableRoots(), Env: env, Hidden: []string{home + "/state", c.Tree + "/secrets", c.Tree + "/.env", home + "/notes/diary"},
	}}}
}

func (s *fixture) runUntil(ctx context.Context, command string) Result {
	s.t.Helper()
	job := s.Job
	job.FindGuarded(s.tree, nil)
	job.Command, job.Needs = command, job.Judge(command).Needs
	job.ReadOnly = job.ReadOnly || s.ReadOnly
	r, err := job.Run(ctx)
	if err != nil && strings.Contains(err.Error(), "guarded") {
		return Result{Discarded: err.Error()}
	}
	if err != nil || strings.HasPrefix(r.Output, "bwrap:") {
		s.t.Errorf("%s did not start: %v %s", command, err, r.Output)
	}
	return r
}

func (s *fixture) want(succeeds bool, command string) Result {
	s.t.Helper()
	r := s.runUntil(s.t.Context(), command)
	if (r.Exit == 0 && r.Discarded == "") != succeeds {
		s.t.Errorf("%s: success is not %t: %+v", command, succeeds, r)
	}
	return r
}

func (s *fixture) outside(script string) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), "bash", "-ec", script)
	cmd.Dir, cmd.Env = s.tree, s.environment()
	if said, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v: %s", script, err, said)
	}
}

// start runs a command that waits until the returned function is called, and returns once it is waiting.
func (s *fixture) start(name, before, after string) (finish func() Result) {
	s.t.Helper()
	fifo := filepath.Join(s.home, "tmp", name)
	storetest.Must(s.t, syscall.Mkfifo(fifo, 0o600))
	done := make(chan Result)
	go func() { done <- s.runUntil(s.t.Context(), before+"; cat "+fifo+"; "+after) }()
	w, err := os.OpenFile(fifo, os.O_WRONLY, 0)
	storetest.Must(s.t, err)
	return func() Result {
		w.Close()
		return <-done
	}
}

const commit = "git add -A && git commit -qm change"

func TestGuardedPathsHoldAndTheTreeIsLeftAsItWas(t *testing.T) {
	eitherWay(t, func(t *testing.T, s *fixture) {
		s.outside("git init -q && ln -s ../docs/rules.md sub/CLAUDE.md && ln -s ../../../docs/shared packages/a/skills/y")
		s.outside("ln MEMORY.md hard && echo @docs/imported.md > AGENTS.md")
		before := storetest.Scan(t, s.tree)
		for _, command := range []string{
			"echo new >> MEMORY.md", "rm MEMORY.md", "mv AGENTS.md MEMORY.md", "chmod +x MEMORY.md", "echo new >> hard",
			"echo new > .git/hooks/pre-commit", "git config core.pager new", "mv .git moved", "mv packages moved",
			"ln -s $PWD/MEMORY.md $TMPDIR/link && echo new > $TMPDIR/link", "echo new > docs/imported.md", "rm -r packages/a",
			"echo new > sub/CLAUDE.md", "echo new > docs/rules.md", "echo new > docs/shared/SKILL.md",
		} {
			s.want(false, command)
			storetest.WantTree(t, s.tree, before)
		}
		for _, name := range []string{"tree.worktrees", ".cache", ".npm"} {
			if exists(filepath.Join(s.home, name)) {
				t.Errorf("%s stayed behind", name)
			}
		}
	}, "tree/MEMORY.md", "tree/packages/a/skills/x/SKILL.md", "tree/docs/rules.md", "tree/docs/imported.md", "tree/docs/shared/SKILL.md", "tree/sub/keep")
}

func TestOrdinaryWorkIsLeftAlone(t *testing.T) {
	eitherWay(t, func(t *testing.T, s *fixture) {
		s.outside("git init -q")
		s.Channel.AllowRead = []string{s.home}
		for _, command := range []string{
			"echo new > main.go && ln -s main.go link && " + commit + ` && test "$(git ls-files | wc -l)" = 5`,
			"git mv src lib && " + commit, "echo newer > main.go && git stash -u", "git stash pop", commit,
			"mkdir -p node_modules/p venv/site-packages/.agents ~/.cache/tool && touch node_modules/p/CLAUDE.md",
			"echo node_modules > .git/info/exclude",
		} {
			if r := s.want(true, command); len(r.Notes) > 0 {
				t.Errorf("%s: %q", command, r.Notes)
			}
		}
		s.want(true, "git worktree add -q ../tree.worktrees/fix")
		s.want(true, `cd ../tree.worktrees/fix && test -z "$(git status --porcelain)" && touch more && `+commit)
		for _, name := range []string{"../tree.worktrees/fix/.git", "../tree.worktrees/fix/CLAUDE.md", ".git/worktrees/fix/commondir"} {
			s.want(false, "echo new > "+name)
		}
		s.outside(`test -z "$(git status --porcelain)"; git -C ../tree.worktrees/fix log; git fsck; test -d lib -a -d ~/.cache/tool`)
	}, "tree/CLAUDE.md", "tree/skills/x/SKILL.md", "tree/src/a.go")
}

func TestGitRewritesTheTreeWholeOrNotAtAll(t *testing.T) {
	eitherWay(t, func(t *testing.T, s *fixture) {
		s.outside("git init -q && " + commit + " && git checkout -qb mcp && echo {} > .mcp.json && echo new > main.go && " + commit + " && git checkout -q main")
		for _, c := range [][2]string{
			{"true", "git checkout mcp"}, {"true", "git merge mcp"},
			{"echo mine > AGENTS.md; echo mine > main.go", "git stash -u"}, {"echo mine > CLAUDE.md", "git stash"},
		} {
			s.outside(c[0])
			before := storetest.Scan(t, s.tree)
			s.want(false, c[1])
			storetest.WantTree(t, s.tree, before)
		}
		s.want(true, "git stash push main.go")
	}, "tree/CLAUDE.md")
}

func TestGitShowsNoExcludedFileUnasked(t *testing.T) {
	s := newFixture(t, "tree/secrets/key")
	s.Channel.Exclude = []string{s.tree + "/secrets"}
	want := func(outcome model.RulingOutcome, command string) {
		t.Helper()
		if got := s.Judge(command); got.Outcome != outcome {
			t.Errorf("%s: %+v", command, got)
		}
	}
	s.outside("git init -q && git add main.go")
	want(model.Runs, "git log -p")
	s.outside(commit)
	want(model.Parks, "git log -p")
	want(model.Parks, "git show")
	want(model.Runs, "git log --oneline")
}

func TestHasOverlay(t *testing.T) {
	eitherWay(t, func(t *testing.T, s *fixture) {
		if got := HasOverlay(s.Env); got == strings.HasSuffix(t.Name(), "no_overlay") {
			t.Errorf("got %t", got)
		}
	})
}

func TestAReadCannotWrite(t *testing.T) {
	eitherWay(t, func(t *testing.T, s *fixture) {
		s.ReadOnly = true
		s.want(true, "cat main.go > $TMPDIR/copy")
		s.want(false, "echo new > main.go")
		storetest.WantText(t, s.tree+"/main.go", "old\n")
	})
}

func TestWithoutAnOverlayWhatAppearsIsNamedAndStays(t *testing.T) {
	s := newFixtureWithoutOverlay(t, "tree/docs/keep")
	finish := s.start("wait", "echo new > AGENTS.md", "true")
	s.outside("echo mine > docs/CLAUDE.md")
	if notes := strings.Join(finish().Notes, "\n"); !strings.Contains(notes, "review AGENTS.md, docs/CLAUDE.md.") {
		t.Errorf("the notes are %q", notes)
	}
	storetest.WantText(t, s.tree+"/docs/CLAUDE.md", "mine\n")
	storetest.WantText(t, s.tree+"/AGENTS.md", "new\n")
}

func TestOnlyTheEnvelopeIsInReach(t *testing.T) {
	eitherWay(t, func(_ *testing.T, s *fixture) {
		s.want(true, `cat ~/notes/todo && touch made $TMPDIR/made && test -z "$PRIVATE" && test $$ -lt 10`)
		for _, command := range []string{
			"cat ~/private", "cat ~/notes/diary", "cat secrets/key", "cat .env", "cat ~/state/keep", "mv secrets shown", "ls /run",
			"touch ~/made", "touch ~/notes/made", "touch secrets/made", "grep -a PRIVATE= /proc/*/environ",
		} {
			s.want(false, command)
		}
	}, "notes/todo", "notes/diary", "private", "tree/secrets/key", "tree/.env", "state/keep")
}

func TestARootThatTheChannelCanRepointIsRefused(t *testing.T) {
	s := newFixture(t)
	s.outside("ln -s ~ build")
	s.Channel.AllowWrite = []string{s.tree + "/build"}
	_, err := s.Run(t.Context())
	storetest.WantError(t, err, "can change the link")
}

func TestTheNetworkIsGivenOnlyOnPurposeAndUnixSocketsNever(t *testing.T) {
	s := newFixture(t)
	_, err := exec.LookPath("curl")
	sandboxtest.Need(t, err)
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	socket, err := new(net.ListenConfig).Listen(t.Context(), "unix", fmt.Sprint("@refine-tui-test-", os.Getpid()))
	storetest.Must(t, err)
	defer socket.Close()
	go func() { _ = server.Config.Serve(socket) }()
	bySocket := "curl -s --abstract-unix-socket " + socket.Addr().String()[1:] + " " + server.URL

	s.outside(bySocket)
	s.want(false, "curl -s "+server.URL)
	s.Network = true
	s.want(true, "curl -s "+server.URL)
	s.want(false, bySocket)
}

func TestTimeAndOutputAreBoundedAndNothingOutlivesTheCommand(t *testing.T) {
	s := newFixture(t)
	if r := s.want(true, "head -c 1000000 /dev/zero"); len(r.Output) != MaxOutput {
		t.Errorf("%d bytes were kept", len(r.Output))
	}
	s.want(true, "exec 9> $TMPDIR/held && flock 9 && { setsid sleep 600 >/dev/null 2>&1 & }")
	s.outside("flock -n $TMPDIR/held true")
	s.Timeout = 200 * time.Millisecond
	if r := s.want(false, "echo half > main.go; flock $TMPDIR/held sleep 600"); !strings.Contains(r.Stopped, "past the limit") {
		t.Errorf("the result is %+v", r)
	}
	s.outside("flock -n $TMPDIR/held true && grep old main.go")
}

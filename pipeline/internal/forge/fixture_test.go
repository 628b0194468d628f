package forge

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge/githubtest"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

const (
	branch  = "skill/dev/port-7"
	created = "channels/dev/skills/{owner} 端口/SKILL.md"
	edited  = "shared/skills/style/SKILL.md"
	deleted = "shared/skills/old/SKILL.md"
)

// request creates, edits and deletes, in words that mean something to a shell, to gh and to git.
func request() Request {
	return Request{Branch: branch, Title: "--help $(id) {repo}", Body: "@/etc/passwd \"<b>\"\n\n# :owner", Changes: []model.Change{
		{Path: created, After: model.Present("\ufeffPort\r\nno newline")},
		{Path: edited, Before: model.Present("Style.\r\n"), After: model.Present("Style, é.\r\n")},
		{Path: deleted, Before: model.Present("Old.\n")},
	}}
}

// fixture is a Catalog and the repository behind it.
type fixture struct {
	Catalog
	t        *testing.T
	dir      string
	env      map[string]string
	settings settings.Catalog
	server   *githubtest.Server
}

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is not installed", program)
	}
}

func newLocal(t *testing.T) *fixture {
	t.Helper()
	need(t, "git")
	f := &fixture{t: t, dir: t.TempDir(), env: map[string]string{"HOME": t.TempDir(), "PATH": os.Getenv("PATH")}}
	f.git("init", "--initial-branch=main", "--template=")
	f.write(deleted, "Old.\n")
	f.write("build.sh", "make\n")
	storetest.Must(t, os.Symlink("shared/skills/old/SKILL.md", filepath.Join(f.dir, "link.md")))
	f.commit(edited, "Style.\r\n")
	f.configure(settings.Catalog{Dir: f.dir})
	return f
}

func newGitHub(t *testing.T) *fixture {
	t.Helper()
	need(t, "gh")
	f := newLocal(t)
	var err error
	f.server, err = githubtest.Start(f.dir, f.env["HOME"])
	storetest.Must(t, err)
	t.Cleanup(func() { storetest.Must(t, f.server.Close()) })
	f.configure(settings.Catalog{Host: githubtest.Host, Repo: githubtest.Repo})
	return f
}

// onBoth runs a test on each kind of catalog.
func onBoth(t *testing.T, test func(*testing.T, *fixture)) {
	t.Helper()
	t.Parallel()
	for name, start := range map[string]func(*testing.T) *fixture{"local": newLocal, "github": newGitHub} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, start(t))
		})
	}
}

func (f *fixture) configure(c settings.Catalog) {
	f.t.Helper()
	catalog, err := New(c, func(name string) string { return f.env[name] })
	storetest.Must(f.t, err)
	f.Catalog, f.settings = catalog, c
}

func (f *fixture) run(program string, args ...string) string {
	f.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = f.dir, []string{"HOME=" + f.env["HOME"], "PATH=" + os.Getenv("PATH"), "GH_HOST=" + githubtest.Host}
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func (f *fixture) git(args ...string) string {
	f.t.Helper()
	return f.run("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
}

func (f *fixture) gh(endpoint string, args ...string) string {
	f.t.Helper()
	return f.run("gh", append([]string{"api", "repos/" + githubtest.Repo + endpoint}, args...)...)
}

func (f *fixture) write(name, text string) { storetest.Write(f.t, filepath.Join(f.dir, name), text) }

func (f *fixture) commit(name, text string) {
	f.t.Helper()
	f.write(name, text)
	f.git("add", ".")
	f.git("commit", "--message=Edit by hand")
}

func (f *fixture) open() model.PullRequest {
	f.t.Helper()
	pr, err := f.Open(f.t.Context(), request())
	storetest.Must(f.t, err)
	return pr
}

// checkout returns a new checkout, which must come with one warning for each phrase.
func (f *fixture) checkout(warns ...string) string {
	f.t.Helper()
	dir := f.t.TempDir()
	warnings, err := f.Checkout(f.t.Context(), dir)
	storetest.Must(f.t, err)
	if !slices.EqualFunc(warnings, warns, strings.Contains) {
		f.t.Errorf("the warnings are %q, want %q", warnings, warns)
	}
	return dir
}

func (f *fixture) wantNoCheckout(says ...string) {
	f.t.Helper()
	_, err := f.Checkout(f.t.Context(), f.t.TempDir())
	storetest.WantError(f.t, err, says...)
}

// wantRefusal checks that Open fails with these words, and moves no ref.
func (f *fixture) wantRefusal(r Request, says ...string) {
	f.t.Helper()
	refs := f.git("show-ref")
	_, err := f.Open(f.t.Context(), r)
	storetest.WantError(f.t, err, says...)
	f.want("the refs", f.git("show-ref"), refs)
}

// wantState checks the state of pr, and that opening it again finds the same request.
func (f *fixture) wantState(pr model.PullRequest, state string) {
	f.t.Helper()
	now, err := f.State(f.t.Context(), pr)
	storetest.Must(f.t, err)
	pr.State = state
	f.want("the request", now, pr)
	f.want("the request, opened again,", f.open(), pr)
}

func (f *fixture) want(what string, got, want any) {
	f.t.Helper()
	if got != want {
		f.t.Fatalf("%s is %+v, want %+v", what, got, want)
	}
}

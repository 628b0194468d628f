package branch_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/branch"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge/githubtest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// fixture is a repository whose branch topic is checked out, and adds some skills to main.
type fixture struct {
	*testing.T
	repo, home string
}

func newFixture(t *testing.T, skills int) fixture {
	f := fixture{t, t.TempDir(), t.TempDir()}
	f.run("git", "init", "--initial-branch=main")
	f.run("git", "commit", "--allow-empty", "-m", "Start")
	f.run("git", "checkout", "-b", "topic")
	for n := range skills {
		f.write(n, "Tag the release.")
	}
	f.commit("Add skills")
	return f
}

func (f fixture) getenv(name string) string {
	return map[string]string{"HOME": f.home, "PATH": os.Getenv("PATH"), "GH_REPO": githubtest.Host + "/" + githubtest.Repo}[name]
}

func (f fixture) run(program string, args ...string) string {
	f.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "true" {
		f.Skipf("%s is not installed", program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = f.repo, []string{"HOME=" + f.home, "PATH=" + os.Getenv("PATH"), "GH_HOST=" + githubtest.Host,
		"GH_NO_UPDATE_NOTIFIER=1", "GIT_AUTHOR_NAME=Ben", "GIT_COMMITTER_NAME=Ben", "EMAIL=ben@example.com"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func (f fixture) write(n int, body string) {
	dir := filepath.Join(f.repo, fmt.Sprintf(".claude/skills/s%03d", n))
	storetest.Must(f, os.MkdirAll(dir, 0o755))
	text := fmt.Appendf(nil, "---\nname: s%03d\ndescription: Use for task %d.\n---\n%s\n", n, n, body)
	storetest.Must(f, os.WriteFile(dir+"/SKILL.md", text, 0o644))
}

func (f fixture) commit(subject string) {
	f.run("git", "add", ".")
	f.run("git", "commit", "-m", subject)
}

// open starts anew, as each command does.
func (f fixture) open(root string, r branch.Range, pull string) (*pipeline.Workspace, model.Run) {
	f.Helper()
	w, err := pipeline.Open(project.Options{Root: root, Getenv: f.getenv})
	storetest.Must(f, err)
	ref, _, err := w.Branches.Open(f.Context(), r, pull)
	storetest.Must(f, err)
	judged, err := w.Judge.Run(ref)
	storetest.Must(f, err)
	return w, judged
}

func (f fixture) decide(w *pipeline.Workspace, judged model.Run, choice model.Choice, reason string) {
	for _, item := range judged.Chosen("") {
		_, err := w.Decisions.Decide(judged, review.Show(item), choice, reason)
		storetest.Must(f, err)
	}
}

func (f fixture) serve() *githubtest.Server {
	server, err := githubtest.Start(f.repo, f.home)
	storetest.Must(f, err)
	f.Cleanup(func() { server.Close() })
	f.run("gh", "api", "repos/"+githubtest.Repo+"/pulls", "-f", "title=Add skills", "-f", "head=topic", "-f", "base=main")
	return server
}

func TestDecisionsLastUntilTheirFileChanges(t *testing.T) {
	t.Parallel()
	f, compared := newFixture(t, 2), branch.Range{Base: "main"}
	w, judged := f.open(f.repo, compared, "")
	if by := judged.Items[0].Author.Text; judged.Kind != model.OnBranch || !strings.Contains(by, "Ben") || !strings.Contains(by, "Add skills") {
		t.Errorf("the run is of kind %q, by %q", judged.Kind, by)
	}
	if _, err := w.Branches.Report(judged.RunRef); !model.IsRefusal(err) {
		t.Errorf("an unread run has a report: %v", err)
	}
	f.decide(w, judged, model.Accepted, "")
	stale, err := w.Branches.Report(judged.RunRef)
	storetest.Must(t, err)

	f.write(1, "Push the tag.")
	if err := w.Branches.Give(t.Context(), stale); !model.IsRefusal(err) {
		t.Errorf("a report was given on a file that has changed since: %v", err)
	}
	w, judged = f.open(f.repo, compared, "")
	if kept, changed := judged.Items[0], judged.Items[1]; kept.Choice() != model.Accepted || changed.Choice() != "" || !strings.Contains(changed.Author.Text, "not committed") {
		t.Fatalf("the decisions are %q and %q, by %q", kept.Choice(), changed.Choice(), changed.Author.Text)
	}
	f.decide(w, judged, model.Rejected, "Too soon")
	before := f.run("git", "status", "--porcelain", "--ignored")
	if _, err := w.Writer.Plan(review.Intent{Action: model.ActionApply, Run: judged.RunRef}); !model.IsRefusal(err) {
		t.Errorf("a branch's run can be applied: %v", err)
	}
	report, err := w.Branches.Report(judged.RunRef)
	storetest.Must(t, err)
	storetest.Must(t, w.Branches.Give(t.Context(), report))
	if saved, _ := os.ReadFile(report.File); !strings.Contains(string(saved), "**Objection.** Too soon") {
		t.Errorf("the report is:\n%s", saved)
	}
	if after := f.run("git", "status", "--porcelain", "--ignored"); after != before {
		t.Errorf("the work tree changed:\n%s", after)
	}
}

func TestAPullRequestGetsOneCommentOnWhatWasRead(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 2)
	server := f.serve()
	w, judged := f.open(f.repo, branch.Range{}, "1")
	f.decide(w, judged, model.Accepted, "")
	report, err := w.Branches.Report(judged.RunRef)
	storetest.Must(t, err)
	f.write(1, "Push the tag.")
	f.commit("Push")
	if err := w.Branches.Give(t.Context(), report); err == nil || !strings.Contains(err.Error(), "new commits") {
		t.Errorf("after a push: %v", err)
	}

	w, judged = f.open(f.repo, branch.Range{}, "http://"+githubtest.Host+"/"+githubtest.Repo+"/pull/1/files")
	if judged.Unstepped() != 1 {
		t.Errorf("%d files are unread after one changed", judged.Unstepped())
	}
	f.decide(w, judged, model.Accepted, "")
	report, err = w.Branches.Report(judged.RunRef)
	storetest.Must(t, err)
	storetest.Must(t, w.Branches.Give(t.Context(), report))
	if err := w.Branches.Give(t.Context(), report); !model.IsRefusal(err) {
		t.Errorf("the second time: %v", err)
	}
	writes := slices.DeleteFunc(slices.Clone(server.Calls()[1:]), func(call string) bool { return strings.HasPrefix(call, "GET") })
	if want := "POST /repos/" + githubtest.Repo + "/issues/1/comments"; !slices.Equal(writes, []string{want}) {
		t.Errorf("the writes are %q", writes)
	}
	if posted := f.run("gh", "api", "repos/"+githubtest.Repo+"/issues/1/comments", "--jq", ".[].body"); posted != report.Text+"\n" {
		t.Errorf("the comment is:\n%s", posted)
	}
}

func TestALargePullRequestNeedsNoCloneAndFewCalls(t *testing.T) {
	t.Parallel()
	const skills = 350 // GitHub gives no diff above 300 files
	f := newFixture(t, skills)
	server := f.serve()
	server.Set(githubtest.Rules{MaxListed: 2*skills + 1})
	_, judged := f.open(t.TempDir(), branch.Range{}, "1")
	unread := slices.ContainsFunc(judged.Items, func(item model.Item) bool { return item.Change.After.Text == "" })
	if calls := len(server.Calls()); len(judged.Items) != skills || unread || calls > 30 {
		t.Errorf("got %d files in %d calls; some unread: %v", len(judged.Items), calls, unread)
	}
}

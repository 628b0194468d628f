package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

const (
	deploy       = pipelinetest.DeployPath
	localRules   = ".claude/settings.local.json"
	narrowSkill  = "---\nname: deploy\ndescription: Ship a release.\n---\n\nBuild it.\n"
	widenedSkill = "---\nname: deploy\ndescription: Ship a release.\nallowed-tools: Bash\n---\n\nBuild it.\n"
)

// onDisk is a project whose files are edited directly.
type onDisk struct{ *pipelinetest.Fixture }

func newOnDisk(t *testing.T) onDisk {
	t.Helper()
	t.Parallel()
	return onDisk{pipelinetest.New(t)}
}

// newRepository commits the project with some further files, as pairs of name and text.
func newRepository(t *testing.T, files ...string) onDisk {
	t.Helper()
	pipelinetest.SkipWithout(t, "git")
	p := newOnDisk(t)
	p.write(files...)
	p.git("init", "--initial-branch=main")
	p.commit("Begin")
	return p
}

func (p onDisk) git(args ...string) {
	p.T.Helper()
	time.Sleep(10 * time.Millisecond) // files are stamped by a coarser clock than a review
	pipelinetest.Cataloged{Fixture: p.Fixture, Dir: p.Project.Root}.Git(args...)
}

func (p onDisk) commit(subject string) {
	p.git("add", ".")
	p.git("commit", "-m", subject)
}

func (p onDisk) pathOf(name string) string {
	if rest, isPersonal := strings.CutPrefix(name, "~/"); isPersonal {
		return filepath.Join(p.Home, rest)
	}
	return p.Path(name)
}

func (p onDisk) write(namesAndTexts ...string) {
	for pair := range slices.Chunk(namesAndTexts, 2) {
		storetest.Write(p.T, p.pathOf(pair[0]), pair[1])
	}
}

func (p onDisk) pin() review.Pinned {
	p.T.Helper()
	pinned, err := p.Runs.Pin()
	storetest.Must(p.T, err)
	return pinned
}

// wantWaiting wants exactly these files to wait, and returns their run.
func (p onDisk) wantWaiting(names ...string) (judged model.Run) {
	p.T.Helper()
	listed, err := p.Runs.List()
	storetest.Must(p.T, err)
	var got []string
	for _, s := range listed {
		if s.Kind == model.OnDisk && s.State.NeedsPerson() {
			judged = p.Judged(s.RunRef)
		}
	}
	for _, item := range judged.Items {
		got = append(got, item.File)
	}
	if !slices.Equal(got, names) {
		p.T.Fatalf("%q wait, want %q", got, names)
	}
	return judged
}

func (p onDisk) confirmAll(choice model.Choice, names ...string) {
	p.T.Helper()
	ref := p.wantWaiting(names...).RunRef
	p.Decide(ref, slices.Repeat([]model.Choice{choice}, len(names))...)
	storetest.Must(p.T, p.Confirm(model.ActionApply, ref))
	p.wantWaiting()
}

func TestTheFirstBaselinesAreHeadAndTheRestAsFound(t *testing.T) {
	p := newRepository(t, ".gitignore", "*.local.json\n", "CLAUDE.md", "Be brief.\n", "AGENTS.md", "Be kind.\n")
	p.write(localRules, "{}\n", "~/.claude/CLAUDE.md", "Mine.\n", "CLAUDE.md", "Be long.\n", pipelinetest.NewPath, pipelinetest.NewText)
	storetest.Must(t, os.Remove(p.Path("AGENTS.md")))
	p.wantWaiting()
	if !store.IsAbsent(p.Project.StateHome()) {
		t.Error("listing the runs wrote our state")
	}

	if pinned := p.pin(); pinned.Found != 2 {
		t.Errorf("got %+v", pinned)
	}
	state := storetest.Scan(t, p.Project.StateHome())
	judged := p.wantWaiting("AGENTS.md", "CLAUDE.md", pipelinetest.NewPath)
	if c := judged.Items[1].Change; c.Before.Text != "Be brief.\n" || judged.Items[2].Change.Before.Exists {
		t.Errorf("got %+v", judged.Items)
	}
	storetest.WantTree(t, p.Project.StateHome(), state)
	p.commit("Committing reviews nothing")
	p.write(localRules, `{"env": {"A": "b"}}`, "~/.claude/CLAUDE.md", "Yours.\n")
	p.wantWaiting(localRules, "AGENTS.md", "CLAUDE.md", pipelinetest.NewPath, "~/.claude/CLAUDE.md")
}

func TestLineEndsOfACheckoutAreNoChange(t *testing.T) {
	p := newRepository(t)
	p.git("clone", "--config", "core.autocrlf=true", ".", "../clone")
	p = onDisk{p.At("clone")}
	p.pin()
	p.wantWaiting()
}

func TestKeepingAndPuttingBackAreUndoneByAPersonAlone(t *testing.T) {
	const script, personal = "skills/deploy/run.sh", "~/.claude/CLAUDE.md"
	p := newRepository(t, script, "ls\n", "CLAUDE.md", "Be brief.\n", personal, "Mine.\n")
	storetest.Must(t, os.Chmod(p.Path(script), 0o755))
	p.pin()
	storetest.Must(t, os.Remove(p.Path(script)))
	p.write("CLAUDE.md", "Be long.\n", deploy, widenedSkill, pipelinetest.NewPath, "NUL\x00", personal, "Yours.\n", "AGENTS.md", "Later.\n")
	p.git("add", ".")
	all := []string{"AGENTS.md", "CLAUDE.md", deploy, script, pipelinetest.NewPath, personal}
	ref, edited := p.wantWaiting(all...).RunRef, p.Tree()

	p.Decide(ref, model.Later, model.Accepted, model.Rejected, model.Rejected, model.Rejected)
	p.WantNo(model.ActionApply, ref, "1 change still unread")
	storetest.Must(t, p.Try(ref, 5, model.Rejected))
	if k := p.Plan(model.ActionApply, ref).Keeping; len(k.Kept) != 1 || len(k.Unexplained) != 4 || k.Obstacles != nil {
		t.Errorf("got %+v", k)
	}
	storetest.Must(t, p.Confirm(model.ActionApply, ref))
	p.wantWaiting("AGENTS.md")
	storetest.WantText(t, p.Path(deploy), pipelinetest.DeployText)
	storetest.WantText(t, p.pathOf(personal), "Mine.\n")
	if now := p.Tree(); now["/.git/index"] != edited["/.git/index"] || !strings.HasPrefix(now["/"+script], "-rwx") {
		t.Errorf("the index changed, or the script is %q", now["/"+script])
	}
	p.WantOutcomes(ref, "", model.Applied, model.Applied, model.Applied, model.Applied, model.Applied)
	for _, e := range p.History.Events() {
		if diff, err := p.History.DiffOf(e); e.Path == "CLAUDE.md" && (err != nil || diff.Stat() != "+1 −1") {
			t.Errorf("%+v has the diff %+v (%v)", e, diff, err)
		}
	}

	p.WantNoRollbackCommand(ref, review.WholeRun, "only a person")
	storetest.Must(t, p.Confirm(model.ActionRollback, ref))
	storetest.WantTree(t, p.Project.Root, edited)
	p.wantWaiting(all...)
	p.WantNo(model.ActionApply, ref, "disk-2")
	storetest.Must(t, p.Confirm(model.ActionRestore, ref))
	p.wantWaiting("AGENTS.md")
}

func TestAnEditAfterTheDialogIsNeitherKeptNorPutBack(t *testing.T) {
	p := newOnDisk(t)
	p.pin()
	for _, choice := range []model.Choice{model.Accepted, model.Rejected} {
		p.write(deploy, narrowSkill)
		ref := p.wantWaiting(deploy).RunRef
		p.Decide(ref, choice)
		plan := p.Plan(model.ActionApply, ref)
		p.write(deploy, widenedSkill)
		p.WantRefused(func() error { return p.Writer.Execute(plan) }, "review it again")
		p.wantWaiting(deploy)
	}
}

func TestSwitchingBranchesRaisesOnlyWhatIsNew(t *testing.T) {
	p := newRepository(t)
	p.pin()
	p.git("checkout", "-b", "feature")
	p.write(deploy, widenedSkill, pipelinetest.NewPath, pipelinetest.NewText)
	p.confirmAll(model.Accepted, deploy, pipelinetest.NewPath)
	p.commit("Widen")
	p.git("checkout", "main")
	p.wantWaiting()

	// An edit here is compared with this branch's version.
	p.write(deploy, narrowSkill)
	if before := p.wantWaiting(deploy).Items[0].Change.Before.Text; before != pipelinetest.DeployText {
		t.Errorf("it is compared with %q", before)
	}
	p.confirmAll(model.Accepted, deploy)
	p.commit("Shorten")
	for _, branch := range []string{"feature", "main"} {
		p.git("checkout", branch)
		p.wantWaiting()
	}
	p.git("worktree", "add", "../other", "feature")
	other := onDisk{p.At("other")}
	other.pin()
	other.wantWaiting()

	// The same bytes are a gain when no switch brings them, and any others that were reviewed stay quiet.
	p.write(deploy, widenedSkill)
	p.wantWaiting(deploy)
	p.write(deploy, pipelinetest.DeployText)
	p.wantWaiting()
}

func TestBringingBackAGrantWaits(t *testing.T) {
	p := newRepository(t, deploy, widenedSkill)
	p.pin()
	p.write(deploy, narrowSkill)
	p.confirmAll(model.Accepted, deploy)
	p.git("checkout", "-b", "narrow")
	p.git("checkout", "--", deploy)
	p.wantWaiting(deploy)

	p.write(deploy, narrowSkill)
	p.commit("Narrow")
	p.git("checkout", "main")
	p.wantWaiting()
	p.git("checkout", "-b", "again", "narrow")
	p.git("revert", "--no-edit", "HEAD")
	ref := p.wantWaiting(deploy).RunRef
	p.Runs.FindAuthors(t.Context(), ref)
	pipelinetest.WantPhrases(t, p.Judged(ref).Items[0].Author.Text, "Committed by", "Revert")
}

func TestDeletingAKeptFileWaitsEvenAfterASwitch(t *testing.T) {
	p := newRepository(t)
	p.pin()
	p.write(pipelinetest.NewPath, pipelinetest.NewText)
	p.confirmAll(model.Accepted, pipelinetest.NewPath)
	p.git("checkout", "-b", "other")
	storetest.Must(t, os.Remove(p.Path(pipelinetest.NewPath)))
	p.confirmAll(model.Rejected, pipelinetest.NewPath)
	storetest.WantText(t, p.Path(pipelinetest.NewPath), pipelinetest.NewText)
}

func TestAFileThatIsNewlyImportedIsNotDeleted(t *testing.T) {
	p := newRepository(t, "README.md", "Read me.\n", "CLAUDE.md", "Be brief.\n", ".gitignore", "notes.md\n", "notes.md", "Mine.\n")
	p.pin()
	p.write("CLAUDE.md", "See @README.md and @notes.md\n")
	p.confirmAll(model.Rejected, "CLAUDE.md", "notes.md")
	storetest.WantText(t, p.Path("notes.md"), "Mine.\n")
}

func TestOurOwnWritesRaiseNothingAndVouchForNothing(t *testing.T) {
	p := newOnDisk(t)
	p.pin()
	first := p.Applied("r1", pipelinetest.Rewording("Push it.", "Push it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	p.wantWaiting()
	p.ReplaceIn(p.Path(deploy), "Build it.", "Build it as root.")
	p.Rollback(first, review.WholeRun)
	if item := p.wantWaiting(deploy).Items[0]; item.Change.Before.Text != pipelinetest.DeployText {
		t.Errorf("it is compared with %q", item.Change.Before.Text)
	}

	second := p.Accepted("r2", pipelinetest.Replacing(deploy, pipelinetest.DeployWith("Build it.", "Build it as root."), "Push it.", "Push the tag."))
	p.WantNo(model.ActionApply, second, "has changed on disk", "disk-1")
	p.Decide(p.wantWaiting(deploy).RunRef, model.Accepted)
	storetest.Must(t, p.Confirm(model.ActionApply, second))
	p.wantWaiting()
}

func TestAPersonalChangeWaitsEverywhereUntilDecidedOnce(t *testing.T) {
	const personal = "~/.claude/skills/mine/SKILL.md"
	p := newOnDisk(t)
	p.CopyRoot("root", "other")
	other := onDisk{p.At("other")}
	p.pin()
	p.write(personal, pipelinetest.NewText)
	other.pin()
	p.wantWaiting(personal)
	other.confirmAll(model.Accepted, personal)
	p.wantWaiting()
}

func TestAPluginsUpdateIsComparedWithItsOldVersion(t *testing.T) {
	const cache = "~/.claude/plugins/cache/market/tidy/"
	p := newOnDisk(t)
	install := func(version, hooks string) {
		p.write(cache+version+"/skills/a/SKILL.md", pipelinetest.NewText, cache+version+"/hooks/hooks.json", hooks, cache+version+"/README.md", version,
			"~/.claude/plugins/installed_plugins.json",
			fmt.Sprintf(`{"plugins": {"tidy@market": [{"scope": "user", "installPath": %q}]}}`, p.pathOf(cache+version)))
	}
	install("1.0.0", "{}")
	p.pin()
	install("1.1.0", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make"}]}]}}`)
	judged := p.wantWaiting(cache + "hooks/hooks.json")
	if item := judged.Items[0]; item.Change.Before.Text != "{}" {
		t.Errorf("got %+v", item)
	}
	p.Decide(judged.RunRef, model.Rejected)
	p.WantNo(model.ActionApply, judged.RunRef, "claude plugin disable tidy@market")
	p.write("~/.claude/settings.json", `{"enabledPlugins": {"tidy@market": false}}`)
	p.wantWaiting("~/.claude/settings.json")
}

func TestWhoMadeAChange(t *testing.T) {
	p := newOnDisk(t)
	p.write("CLAUDE.md", "Be brief.\n", "AGENTS.md", "Be kind.\n")
	p.pin()
	p.write("CLAUDE.md", "Be brief.\nUse pnpm.\n", "AGENTS.md", "Be kind.\nUse pnpm.\n", localRules, `{"permissions": {"allow": ["Bash(ls)", "Bash(pwd)"], "deny": []}}`)
	line := func(kind, content string) string {
		return fmt.Sprintf(`{"type":%q,"sessionId":"s","cwd":%q,"timestamp":%q,"message":{"role":%[1]q,"content":%[4]s}}`+"\n",
			kind, p.Project.Root, time.Now().Format(time.RFC3339), content)
	}
	call := func(id, tool, name string) string {
		return line("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":%q,"input":{"file_path":%q,"new_string":"Use pnpm."}}]`, id, tool, p.Path(name))) +
			line("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":"ok"}]`, id))
	}
	folder := strings.NewReplacer("/", "-", "_", "-", ".", "-").Replace(p.Project.Root)
	p.write("~/.claude/projects/"+folder+"/s.jsonl", line("user", `"Look around"`)+call("a", "Read", "AGENTS.md")+
		line("user", `"Remember pnpm"`)+call("b", "Edit", "CLAUDE.md")+call("c", "Edit", "sub/AGENTS.md"))
	longAgo := line("user", `"An old edit"`) + call("d", "Edit", "AGENTS.md")
	p.write("~/.claude/projects/"+folder+"/copied.jsonl", strings.ReplaceAll(longAgo, time.Now().Format(`"2006-`), `"2020-`))

	ref := p.wantWaiting(localRules, "AGENTS.md", "CLAUDE.md").RunRef
	if !p.Runs.FindAuthors(t.Context(), ref) || p.Runs.FindAuthors(t.Context(), ref) {
		t.Error("the authors are news once")
	}
	items := p.Judged(ref).Items
	pipelinetest.WantPhrases(t, items[0].Author.Text, "2 allow rules")
	pipelinetest.WantPhrases(t, items[2].Author.Text, "Claude Code", "Remember pnpm")
	if items[1].Author != (model.Author{}) || items[2].Author.Turn.Line != 4 {
		t.Errorf("the authors are %+v and %+v", items[1].Author, items[2].Author)
	}
	p.Decide(ref, model.Accepted, model.Rejected, model.Rejected)
	if got := p.Plan(model.ActionApply, ref).Keeping.Unexplained; !slices.Equal(got, []string{"AGENTS.md"}) {
		t.Errorf("%q are unexplained", got)
	}
}

func TestWhatTheCommandUndoesOfAnOwnEditWaits(t *testing.T) {
	p := newOnDisk(t)
	p.write("CLAUDE.md", "Be brief.\n")
	p.pin()
	storetest.Must(t, p.Writer.AllowOwnEdits())
	ref := p.Propose("r1", pipelinetest.Replacing("CLAUDE.md", "Be brief.\n", "brief", "careful"))
	plan, err := p.Writer.Plan(review.Intent{Action: model.ActionOwnEdit, Run: ref})
	storetest.Must(t, err)
	storetest.Must(t, p.Writer.Execute(plan))
	p.wantWaiting()
	p.Rollback(ref, review.WholeRun)
	p.wantWaiting("CLAUDE.md")
}

func TestTheRechecksTextsOfTheFirstReleaseBecomeBaselines(t *testing.T) {
	p := newRepository(t, deploy, widenedSkill)
	stored := map[string]any{"version": 1, "skills": map[string]any{
		p.Path(deploy): map[string]any{"at": "2026-03-01T10:00:00Z", "text": []byte(narrowSkill)},
	}}
	storetest.Write(t, filepath.Join(p.Project.State, "recheck/baselines.json"), store.Compact(stored))
	for range 2 {
		pipelinetest.WantPhrases(t, p.WantConcerns("deploy unreviewed-change")[0].Detail, "2026-03-01")
	}
	p.confirmAll(model.Rejected, deploy)
	storetest.WantText(t, p.Path(deploy), narrowSkill)
	p.WantConcerns()
}

func TestDamagedBaselinesAreNamedAndLoseNothing(t *testing.T) {
	p := newOnDisk(t)
	p.pin()
	p.write(deploy, narrowSkill)
	storetest.Write(t, filepath.Join(p.Project.State, "disk/texts"), "torn")
	ref := p.wantWaiting(deploy).RunRef
	p.Decide(ref, model.Rejected)
	p.WantNo(model.ActionApply, ref, "no copy", "damaged")

	storetest.Write(t, filepath.Join(p.Project.State, "disk/baselines.json"), "{")
	pipelinetest.WantPhrases(t, p.Runs.Summary(ref).Problem, "baselines.json is damaged", "move it away")
}

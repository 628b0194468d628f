package skills_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/skills"
)

func TestFindingsComeThoughBaselinesCannotBeKept(t *testing.T) {
	p := pipelinetest.New(t)
	storetest.Write(t, p.Path(".claude/skills/torn/SKILL.md"), "---\nname: torn\n")
	// Even root cannot lock a folder as a file.
	storetest.Must(t, os.MkdirAll(filepath.Join(p.Cards.Paths()[0], "../../recheck/lock"), 0o700))
	concerns, err := p.Rechecker.Recheck(t.Context(), skills.RecheckRequest{})
	if storetest.WantError(t, err, "cannot keep baselines"); len(concerns) == 0 || !model.IsWarning(err) {
		t.Errorf("the concerns are %+v", concerns)
	}
}

func skillAt(p *pipelinetest.Fixture, path string) model.Skill {
	p.T.Helper()
	skills, err := p.Skills.List()
	i := slices.IndexFunc(skills, func(s model.Skill) bool { return s.Path == path })
	if i < 0 {
		p.T.Fatalf("%s is not among %+v (%v)", path, skills, err)
	}
	return skills[i]
}

// withChannels is withSettings, with a temporary folder that does not hold the home, since every channel can write there.
func withChannels(p *pipelinetest.Fixture, settings string) *pipelinetest.Fixture {
	p.T.Helper()
	p.WithSettings(settings)
	variables := map[string]string{"HOME": p.Home, "PATH": os.Getenv("PATH"), "TMPDIR": p.Home + "/tmp"}
	w, err := pipeline.Open(project.Options{Root: p.Project.Root, Session: p.Home + "/session", Getenv: func(name string) string { return variables[name] }})
	storetest.Must(p.T, err)
	return &pipelinetest.Fixture{Workspace: w, T: p.T, Home: p.Home}
}

func daysAgo(days int) time.Time { return time.Now().AddDate(0, 0, -days) }

// logTurns writes a log of channel dev, with a turn at each time that has these steps.
func logTurns(p *pipelinetest.Fixture, name, steps string, times ...time.Time) {
	var log strings.Builder
	for i, at := range times {
		fmt.Fprintf(&log, `{"ts":%q,"channel":"dev","user":"U","thread_ts":"%s%d","request":"Go.","steps":[%s],"answer":"Done."}`+"\n", at.Format(time.RFC3339), name, i, steps)
	}
	storetest.Write(p.T, p.Path("trajectories/dev/"+name+".jsonl"), log.String())
}

const loadsDeploy = `{"tool":"load_skill","args":"{\"name\":\"deploy\"}","disposition":"ok","result":"Build it."}`

func TestOnlyAnEditFromOutsideIsUnreviewed(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	p.WantConcerns()
	ref := p.Applied("r1", pipelinetest.Rewording("Push it.", "Push it once."))
	p.WantConcerns()

	listed := skillAt(p, p.Path(pipelinetest.DeployPath))
	p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Build it.", "Build it as root.")
	p.Rollback(ref, 0) // a write of ours elsewhere in the file does not vouch for it
	for range 2 {
		if c := p.WantConcerns("deploy unreviewed-change")[0]; c.Line != 6 || c.Diff.Stat() != "+1 −1" {
			t.Errorf("got %v, with %+v", c, c.Diff)
		}
	}
	storetest.WantError(t, p.Rechecker.MarkChecked(listed), "has changed")
	storetest.Must(t, p.Rechecker.MarkChecked(skillAt(p, listed.Path)))
	p.WantConcerns()
	if s := skillAt(p, listed.Path); s.CheckedBy == "" || s.CheckedAt.IsZero() {
		t.Errorf("got %+v", s)
	}
	storetest.WantError(t, p.WithSettings(`trusted_users = ["nobody-else"]`).Rechecker.MarkChecked(skillAt(p, listed.Path)), "trusted_users")
}

func TestAPolicyChangeStaysUntilChecked(t *testing.T) {
	t.Parallel()
	const dev = "[channels.dev]\ncwd = '~/root'\nskills = ['~/dev']\n"
	p := withChannels(pipelinetest.New(t), dev+"allow_domains = ['example.com']")
	path := filepath.Join(p.Home, "dev/paging/SKILL.md")
	storetest.Write(t, path, pipelinetest.NewText+"\n```sh\ncurl https://example.com/status\n```\n")
	p.WantConcerns()
	p = withChannels(p, dev+"allow_domains = ['example.org']")
	for range 2 {
		if c := p.WantConcerns("paging policy-changed")[0]; c.Line != 9 || c.Channel != "dev" || !strings.Contains(c.Detail, "it ran freely before") {
			t.Errorf("got %v", c)
		}
	}
	storetest.Must(t, p.Rechecker.MarkChecked(skillAt(p, path)))
	p.WantConcerns()
}

func TestWhyASkillDoesNotLoad(t *testing.T) {
	t.Parallel()
	p := withChannels(pipelinetest.New(t), "[channels.dev]\ncwd = '~/root'\nskills = ['~/a', '~/b', '~/root/skills', '$UNSET/c']")
	storetest.Write(t, filepath.Join(p.Home, "a/paging/SKILL.md"), pipelinetest.NewText)
	storetest.Write(t, filepath.Join(p.Home, "b/paging/SKILL.md"), pipelinetest.NewText)
	storetest.Write(t, filepath.Join(p.Home, "b/torn/SKILL.md"), "---\nname: torn\n")
	p.WantConcerns("$UNSET/c not-loaded", "deploy writable-root", "paging shadowed", "torn broken")
}

func TestAnOldSkillExpiresAndMayBeUnused(t *testing.T) {
	t.Parallel()
	p := withChannels(pipelinetest.New(t), "[channels.dev]\ncwd = '~/work'\nskills = ['~/root/skills']")
	storetest.Must(t, os.Chtimes(p.Path(pipelinetest.DeployPath), time.Time{}, daysAgo(100)))
	logTurns(p, "burst", "", slices.Repeat([]time.Time{daysAgo(2)}, 150)...)
	p.WantConcerns("deploy expired")
	logTurns(p, "earlier", "", daysAgo(40))
	p.WantConcerns("deploy expired", "deploy unused")
	logTurns(p, "use", loadsDeploy, daysAgo(50))
	p.WantConcerns("deploy expired")
	storetest.Must(t, p.Rechecker.MarkChecked(skillAt(p, p.Path(pipelinetest.DeployPath))))
	p.WantConcerns()
}

func TestAPreloadedSkillIsNotUnused(t *testing.T) {
	t.Parallel()
	p := withChannels(pipelinetest.New(t), "[channels.dev]\ncwd = '~/work'\nskills = ['~/root/skills']")
	storetest.Must(t, os.Chtimes(p.Path(pipelinetest.DeployPath), time.Time{}, daysAgo(50)))
	logTurns(p, "many", "", append(slices.Repeat([]time.Time{daysAgo(2)}, 150), daysAgo(40))...)
	p.WantConcerns("deploy unused")
	storetest.Write(t, p.Path(".claude/agents/ship.md"), "---\nname: ship\ndescription: Ships\nskills: [deploy]\n---\n")
	p.WantConcerns()
}

func TestTheRecheckReadsDefinitionsAsTheirHostsDo(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	for path, text := range map[string]string{
		".claude/agents/colon.md":          "name: colon\ndescription: Use when: tagging",
		".claude/skills/colon/SKILL.md":    "description: Use when: tagging",
		".claude/skills/cut/SKILL.md":      "description: Posts to #releases",
		".claude/skills/ops/deep/SKILL.md": "description: Too deep",
		".claude/skills/flat.md":           "description: Too shallow",
		".agents/skills/long/SKILL.md":     "name: long\ndescription: " + strings.Repeat("word ", 300),
		"plugins/p/commands/run.md":        "allowed-tools: Bash(${CLAUDE_PLUGIN_ROOT}/bin/x.sh *)",
	} {
		storetest.Write(t, p.Path(path), "---\n"+text+"\n---\nBe brief.\n")
	}
	p.WantConcerns("cut description-cut", "deep broken", "flat broken", "long not-loaded", "run dead-path")
}

func TestTheRecheckNamesWhatAHostSkipsForTheWayItIsSaved(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	skill := func(name string) string { return "---\r\nname: " + name + "\r\ndescription: Ships\r\n---\r\n" }
	storetest.Write(t, p.Path(".claude/skills/read/SKILL.md"), "\ufeff"+skill("read"))
	storetest.Write(t, p.Path(".claude/skills/late/SKILL.md"), "\n"+skill("late"))
	storetest.Write(t, p.Path(".codex/skills/marked/SKILL.md"), "\ufeff"+skill("marked"))
	storetest.Write(t, p.Path("CLAUDE.md"), "\xff\xfeA\x00")
	p.WantConcerns("CLAUDE.md broken", "late not-loaded", "marked not-loaded")
}

func TestACommittedSkillIsAsOldAsItsCommit(t *testing.T) {
	t.Parallel()
	pipelinetest.SkipWithout(t, "git")
	p := pipelinetest.New(t)
	c := pipelinetest.Cataloged{Fixture: p, Dir: p.Project.Root}
	c.Git("init", "--initial-branch=main")
	c.Git("add", ".")
	c.Git("commit", "-m", "Begin")
	for _, name := range []string{pipelinetest.DeployPath, pipelinetest.AgentPath} {
		storetest.Must(t, os.Chtimes(p.Path(name), time.Time{}, daysAgo(100)))
	}
	p.ReplaceIn(p.Path(pipelinetest.AgentPath), "first", "twice")
	storetest.Must(t, os.Chtimes(p.Path(pipelinetest.AgentPath), time.Time{}, daysAgo(100)))
	p.WantConcerns("scout expired", "scout unreviewed-change")
}

func TestASkillIsDatedInEveryKindOfClone(t *testing.T) {
	t.Parallel()
	pipelinetest.SkipWithout(t, "git")
	for name, c := range map[string]struct {
		init, clone []string
		cut         bool
	}{
		"autocrlf": {clone: []string{"--config", "core.autocrlf=true"}},
		"sha256":   {init: []string{"--object-format=sha256"}},
		"shallow":  {clone: []string{"--depth", "1"}, cut: true},
	} {
		t.Run(name, func(t *testing.T) {
			p := pipelinetest.New(t)
			git := func(daysOld int, args ...string) {
				cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
				cmd.Dir, cmd.Env = p.Project.Root, []string{"HOME=" + p.Home, "GIT_COMMITTER_DATE=" + daysAgo(daysOld).Format(time.RFC3339)}
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Fatalf("git %s: %v\n%s", args, err, out)
				}
			}
			git(0, append([]string{"init"}, c.init...)...)
			git(0, "add", ".")
			git(300, "commit", "-m", "Begin")
			git(0, "commit", "--allow-empty", "-m", "Go on")
			git(0, append([]string{"clone", "file://" + p.Project.Root, "../clone"}, c.clone...)...)

			warned := ""
			concerns, err := p.At("clone").Rechecker.Recheck(t.Context(), skills.RecheckRequest{Warn: func(w string) { warned = w }})
			storetest.Must(t, err)
			if expired := strings.Count(fmt.Sprint(concerns), "not checked lately"); c.cut != strings.Contains(warned, "shallow") || c.cut != (expired == 0) {
				t.Errorf("got %v, and the warning %q", concerns, warned)
			}
		})
	}
}

func TestAHistoryThatGitDoesNotTrustIsNamed(t *testing.T) {
	t.Parallel()
	pipelinetest.SkipWithout(t, "git")
	if os.Getuid() != 0 {
		t.Skip("only root can give a folder away")
	}
	p := pipelinetest.New(t)
	pipelinetest.Cataloged{Fixture: p, Dir: p.Project.Root}.Git("init")
	storetest.Must(t, os.Chown(p.Path(".git"), 12345, 12345))
	warned := ""
	_, err := p.Rechecker.Recheck(t.Context(), skills.RecheckRequest{Warn: func(w string) { warned = w }})
	storetest.Must(t, err)
	pipelinetest.WantPhrases(t, warned, "may have expired unseen", "safe.directory")
}

func TestAnEditAfterAnApplyIsUnreviewedAtTheFirstRecheck(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	p.Applied("r1", pipelinetest.Rewording("Tag it.", "Tag it once."), pipelinetest.Creating(pipelinetest.NewPath, pipelinetest.NewText))
	p.ReplaceIn(p.Path(pipelinetest.DeployPath), "Push it.", "Force it.")
	if diff := fmt.Sprint(*p.WantConcerns("deploy unreviewed-change")[0].Diff); !strings.Contains(diff, "Force it.") {
		t.Errorf("the difference is %s", diff)
	}
}

func TestAFindingLeadsToAProposalThatCitesIt(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	before := pipelinetest.DeployText + "See [the steps](steps.md).\n"
	storetest.Write(t, p.Path(pipelinetest.DeployPath), before)
	concerns, s := p.WantConcerns("deploy dead-path"), skillAt(p, p.Path(pipelinetest.DeployPath))
	_, err := p.Rechecker.Edit(s, concerns, pipelinetest.DeployText, "anything")
	storetest.WantError(t, err, "has changed")

	ref, err := p.Rechecker.Edit(s, concerns, before, pipelinetest.DeployText)
	storetest.Must(t, err)
	if item := p.Judged(ref).Items[0]; !strings.Contains(fmt.Sprint(item.Excerpts), "there is no steps.md") || len(item.Verdict.Warnings) > 0 {
		t.Errorf("got %+v", item)
	}
	p.Decide(ref, model.Accepted)
	storetest.Must(t, p.Confirm(model.ActionApply, ref))
	p.WantConcerns()

	_, err = p.Rechecker.Retire(s, nil)
	storetest.WantError(t, err, "has changed")
	ref, err = p.Rechecker.Retire(skillAt(p, s.Path), nil)
	storetest.Must(t, err)
	p.Decide(ref, model.Accepted)
	storetest.Must(t, p.Confirm(model.ActionApply, ref))
	if _, err := os.Stat(s.Path); !os.IsNotExist(err) {
		t.Errorf("the skill is still there (%v)", err)
	}
}

func TestAMergedRequestIsReviewed(t *testing.T) {
	t.Parallel()
	c := pipelinetest.NewCataloged(t, "")
	c.Fixture = withChannels(c.Fixture, "catalog.dir = '~/catalog'\nchannels.ops = {cwd = '~/work', skills = ['~/catalog/shared/skills']}")
	c.WantConcerns()
	s := skillAt(c.Fixture, filepath.Join(c.Dir, pipelinetest.SharedDeploy))
	if s.Revision != model.HashOf(pipelinetest.DeployText) {
		t.Fatalf("the revision of %+v is not of the merged text", s)
	}
	ref, err := c.Rechecker.Edit(s, nil, pipelinetest.DeployText, pipelinetest.DeployWith("Tag it.", "Tag it once."))
	storetest.Must(t, err)
	c.Decide(ref, model.Accepted)
	storetest.Must(t, c.Confirm(model.ActionApply, ref))
	c.Git("reset", "--hard", c.Judged(ref).Request.Branch)
	c.WantConcerns()
	storetest.Write(t, s.Path, pipelinetest.DeployWith("Tag it.", "Skip the tag."))
	c.Git("commit", "-am", "Skip the tag")
	c.WantConcerns("deploy unreviewed-change")
}

func TestALoadThatItsHostLogsTooCountsOnce(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	logTurns(p, "host", loadsDeploy, time.Now())
	for range 2 { // the second is by a host that keeps no log
		step := model.Step{Tool: "load_skill", Args: `{"name":"deploy"}`, Disposition: "ok"}
		storetest.Must(t, p.Logs.Capture(model.Turn{Host: "mcp", Channel: "dev", Thread: "guessed", Steps: []model.Step{step}}))
	}
	_, uses, usesErr := p.Logs.Uses(t.Context())
	stages, err := p.Skills.Funnel(t.Context())
	if err != nil || usesErr != nil || uses.Skills["deploy"].Turns != 2 || stages[0].Count != 1 {
		t.Errorf("got %v and %v (%v, %v)", uses, stages, usesErr, err)
	}
}

func TestBrokenClaudeSettingsAreReportedBesideTheConcerns(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	path := p.Path(".claude/skills/ship/SKILL.md")
	storetest.Write(t, path, strings.ReplaceAll(pipelinetest.DeployText, "deploy", "ship")+"Run `git push`. See [the steps](steps.md).\n")
	storetest.Write(t, p.Path(".claude/settings.json"), "{")
	concerns, err := p.Rechecker.Recheck(t.Context(), skills.RecheckRequest{})
	storetest.WantError(t, err, ".claude/settings.json")
	if len(concerns) != 1 || concerns[0].Rule != model.DeadPath {
		t.Errorf("got %v, want a dead path", concerns)
	}
	storetest.WantError(t, p.Rechecker.MarkChecked(skillAt(p, path)), ".claude/settings.json")
}

func TestANamedLogIsReportedThoughNoFindingNeedsIt(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	script := p.Path("scripts/deploy.sh")
	storetest.Write(t, script, "#!/bin/sh\nmake deploy\n")
	logTurns(p, "good", "", daysAgo(1))
	recheck := func(log string) error {
		_, err := p.Rechecker.Recheck(t.Context(), skills.RecheckRequest{Logs: []string{log}})
		return err
	}
	storetest.WantError(t, recheck(script), "deploy.sh: not a log")
	storetest.WantError(t, recheck(p.Path("gone.jsonl")), "gone.jsonl")
	storetest.Must(t, recheck(p.Path("trajectories")))
}

package pipeline_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/skills"
)

// wantConcerns re-checks, and wants exactly these, each as "skill rule".
func (p *fixture) wantConcerns(want ...string) []model.Concern {
	p.t.Helper()
	concerns, err := p.Rechecker.Recheck(p.t.Context(), skills.RecheckRequest{})
	storetest.Must(p.t, err)
	var got []string
	for _, c := range concerns {
		got = append(got, fmt.Sprint(c.Skill, " ", c.Rule))
	}
	if !slices.Equal(got, want) {
		p.t.Fatalf("got %v, want %v", concerns, want)
	}
	return concerns
}

func (p *fixture) skillAt(path string) model.Skill {
	p.t.Helper()
	skills, err := p.Skills.List()
	i := slices.IndexFunc(skills, func(s model.Skill) bool { return s.Path == path })
	if i < 0 {
		p.t.Fatalf("%s is not among %+v (%v)", path, skills, err)
	}
	return skills[i]
}

// withChannels is withSettings, with a temporary folder that does not hold the home, since every channel can write there.
func (p *fixture) withChannels(settings string) *fixture {
	p.t.Helper()
	p.withSettings(settings)
	variables := map[string]string{"HOME": p.home, "PATH": os.Getenv("PATH"), "TMPDIR": p.home + "/tmp"}
	w, err := pipeline.Open(project.Options{Root: p.Project.Root, Session: p.home + "/session", Getenv: func(name string) string { return variables[name] }})
	storetest.Must(p.t, err)
	return &fixture{w, p.t, p.home}
}

func daysAgo(days int) time.Time { return time.Now().AddDate(0, 0, -days) }

// logTurns writes a log of channel dev, with a turn at each time that has these steps.
func (p *fixture) logTurns(name, steps string, times ...time.Time) {
	var log strings.Builder
	for i, at := range times {
		fmt.Fprintf(&log, `{"ts":%q,"channel":"dev","user":"U","thread_ts":"%s%d","request":"Go.","steps":[%s],"answer":"Done."}`+"\n", at.Format(time.RFC3339), name, i, steps)
	}
	storetest.Write(p.t, p.path("trajectories/dev/"+name+".jsonl"), log.String())
}

const loadsDeploy = `{"tool":"load_skill","args":"{\"name\":\"deploy\"}","disposition":"ok","result":"Build it."}`

func TestOnlyAnEditFromOutsideIsUnreviewed(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.wantConcerns()
	ref := p.applied("r1", rewording("Push it.", "Push it once."))
	p.wantConcerns()
	p.rollback(ref, 0)
	p.wantConcerns()

	listed := p.skillAt(p.path(deployPath))
	p.replaceIn(p.path(deployPath), "Build it.", "Build it as root.")
	// A reviewed change elsewhere in the file does not vouch for it.
	p.applied("r2", replacing(deployPath, deployWith("Build it.", "Build it as root."), "Push it.", "Push the tag."))
	for range 2 {
		if c := p.wantConcerns("deploy unreviewed-change")[0]; c.Line != 6 || c.Diff.Stat() != "+1 −1" {
			t.Errorf("got %v, with %+v", c, c.Diff)
		}
	}
	storetest.WantError(t, p.Rechecker.MarkChecked(listed), "has changed")
	storetest.Must(t, p.Rechecker.MarkChecked(p.skillAt(listed.Path)))
	p.wantConcerns()
	if s := p.skillAt(listed.Path); s.CheckedBy == "" || s.CheckedAt.IsZero() {
		t.Errorf("got %+v", s)
	}
	storetest.WantError(t, p.withSettings(`trusted_users = ["nobody-else"]`).Rechecker.MarkChecked(p.skillAt(listed.Path)), "trusted_users")
}

func TestAPolicyChangeStaysUntilChecked(t *testing.T) {
	t.Parallel()
	const dev = "[channels.dev]\ncwd = '~/root'\nskills = ['~/dev']\n"
	p := newProject(t).withChannels(dev + "allow_domains = ['example.com']")
	path := filepath.Join(p.home, "dev/paging/SKILL.md")
	storetest.Write(t, path, newText+"\n```sh\ncurl https://example.com/status\n```\n")
	p.wantConcerns()
	p = p.withChannels(dev + "allow_domains = ['example.org']")
	for range 2 {
		if c := p.wantConcerns("paging policy-changed")[0]; c.Line != 9 || c.Channel != "dev" || !strings.Contains(c.Detail, "ran, and now") {
			t.Errorf("got %v", c)
		}
	}
	storetest.Must(t, p.Rechecker.MarkChecked(p.skillAt(path)))
	p.wantConcerns()
}

func TestWhyASkillDoesNotLoad(t *testing.T) {
	t.Parallel()
	p := newProject(t).withChannels("[channels.dev]\ncwd = '~/root'\nskills = ['~/a', '~/b', '~/root/skills', '$UNSET/c']")
	storetest.Write(t, filepath.Join(p.home, "a/paging/SKILL.md"), newText)
	storetest.Write(t, filepath.Join(p.home, "b/paging/SKILL.md"), newText)
	storetest.Write(t, filepath.Join(p.home, "b/torn/SKILL.md"), "---\nname: torn\n")
	p.wantConcerns("$UNSET/c not-loaded", "deploy writable-root", "paging shadowed", "torn broken")
}

func TestAnOldSkillExpiresAndMayBeUnused(t *testing.T) {
	t.Parallel()
	p := newProject(t).withChannels("[channels.dev]\ncwd = '~/work'\nskills = ['~/root/skills']")
	storetest.Must(t, os.Chtimes(p.path(deployPath), time.Time{}, daysAgo(100)))
	p.logTurns("burst", "", slices.Repeat([]time.Time{daysAgo(2)}, 150)...)
	p.wantConcerns("deploy expired")
	p.logTurns("earlier", "", daysAgo(40))
	p.wantConcerns("deploy expired", "deploy unused")
	p.logTurns("use", loadsDeploy, daysAgo(50))
	p.wantConcerns("deploy expired")
	storetest.Must(t, p.Rechecker.MarkChecked(p.skillAt(p.path(deployPath))))
	p.wantConcerns()
}

func TestAPreloadedSkillIsNotUnused(t *testing.T) {
	t.Parallel()
	p := newProject(t).withChannels("[channels.dev]\ncwd = '~/work'\nskills = ['~/root/skills']")
	storetest.Must(t, os.Chtimes(p.path(deployPath), time.Time{}, daysAgo(50)))
	p.logTurns("many", "", append(slices.Repeat([]time.Time{daysAgo(2)}, 150), daysAgo(40))...)
	p.wantConcerns("deploy unused")
	storetest.Write(t, p.path(".claude/agents/ship.md"), "---\nname: ship\ndescription: Ships\nskills: [deploy]\n---\n")
	p.wantConcerns()
}

func TestTheRecheckReadsDefinitionsAsTheirHostsDo(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for path, text := range map[string]string{
		".claude/agents/colon.md":          "name: colon\ndescription: Use when: tagging",
		".claude/skills/colon/SKILL.md":    "description: Use when: tagging",
		".claude/skills/cut/SKILL.md":      "description: Posts to #releases",
		".claude/skills/ops/deep/SKILL.md": "description: Too deep",
		".claude/skills/flat.md":           "description: Too shallow",
		".agents/skills/long/SKILL.md":     "name: long\ndescription: " + strings.Repeat("word ", 300),
		"plugins/p/commands/run.md":        "allowed-tools: Bash(${CLAUDE_PLUGIN_ROOT}/bin/x.sh *)",
	} {
		storetest.Write(t, p.path(path), "---\n"+text+"\n---\nBe brief.\n")
	}
	p.wantConcerns("cut description-cut", "deep broken", "flat broken", "long not-loaded", "run dead-path")
}

func TestACommittedSkillIsAsOldAsItsCommit(t *testing.T) {
	t.Parallel()
	skipWithout(t, "git")
	p := newProject(t)
	c := cataloged{p, p.Project.Root}
	c.git("init", "--initial-branch=main")
	c.git("add", ".")
	c.git("commit", "-m", "Begin")
	for _, name := range []string{deployPath, agentPath} {
		storetest.Must(t, os.Chtimes(p.path(name), time.Time{}, daysAgo(100)))
	}
	p.replaceIn(p.path(agentPath), "first", "twice")
	storetest.Must(t, os.Chtimes(p.path(agentPath), time.Time{}, daysAgo(100)))
	p.wantConcerns("scout expired")
}

func TestASkillIsDatedInEveryKindOfClone(t *testing.T) {
	t.Parallel()
	skipWithout(t, "git")
	for name, c := range map[string]struct {
		init, clone []string
		cut         bool
	}{
		"autocrlf": {clone: []string{"--config", "core.autocrlf=true"}},
		"sha256":   {init: []string{"--object-format=sha256"}},
		"shallow":  {clone: []string{"--depth", "1"}, cut: true},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			git := func(daysOld int, args ...string) {
				cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
				cmd.Dir, cmd.Env = p.Project.Root, []string{"HOME=" + p.home, "GIT_COMMITTER_DATE=" + daysAgo(daysOld).Format(time.RFC3339)}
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
			concerns, err := p.at("clone").Rechecker.Recheck(t.Context(), skills.RecheckRequest{Warn: func(w string) { warned = w }})
			storetest.Must(t, err)
			if expired := strings.Count(fmt.Sprint(concerns), "expired"); c.cut != strings.Contains(warned, "shallow") || c.cut != (expired == 0) {
				t.Errorf("got %v, and the warning %q", concerns, warned)
			}
		})
	}
}

func TestAnEditAfterAnApplyIsUnreviewedAtTheFirstRecheck(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.applied("r1", rewording("Tag it.", "Tag it once."), creating(newPath, newText))
	p.replaceIn(p.path(deployPath), "Push it.", "Force it.")
	if diff := fmt.Sprint(*p.wantConcerns("deploy unreviewed-change")[0].Diff); !strings.Contains(diff, "Force it.") {
		t.Errorf("the difference is %s", diff)
	}
}

func TestAFindingLeadsToAProposalThatCitesIt(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	before := deployText + "See [the steps](steps.md).\n"
	storetest.Write(t, p.path(deployPath), before)
	concerns, s := p.wantConcerns("deploy dead-path"), p.skillAt(p.path(deployPath))
	_, err := p.Rechecker.Edit(s, concerns, deployText, "anything")
	storetest.WantError(t, err, "has changed")

	ref, err := p.Rechecker.Edit(s, concerns, before, deployText)
	storetest.Must(t, err)
	if item := p.judge(ref).Items[0]; !strings.Contains(fmt.Sprint(item.Excerpts), "there is no steps.md") || len(item.Verdict.Warnings) > 0 {
		t.Errorf("got %+v", item)
	}
	p.decide(ref, model.Accepted)
	storetest.Must(t, p.confirm(model.ActionApply, ref))
	p.wantConcerns()

	_, err = p.Rechecker.Retire(s, nil)
	storetest.WantError(t, err, "has changed")
	ref, err = p.Rechecker.Retire(p.skillAt(s.Path), nil)
	storetest.Must(t, err)
	p.decide(ref, model.Accepted)
	storetest.Must(t, p.confirm(model.ActionApply, ref))
	if _, err := os.Stat(s.Path); !os.IsNotExist(err) {
		t.Errorf("the skill is still there (%v)", err)
	}
}

func TestAMergedRequestIsReviewed(t *testing.T) {
	t.Parallel()
	c := newCataloged(t, "")
	c.fixture = c.withChannels("catalog.dir = '~/catalog'\nchannels.ops = {cwd = '~/work', skills = ['~/catalog/shared/skills']}")
	c.wantConcerns()
	s := c.skillAt(filepath.Join(c.dir, sharedDeploy))
	if s.Revision != model.HashOf(deployText) {
		t.Fatalf("the revision of %+v is not of the merged text", s)
	}
	ref, err := c.Rechecker.Edit(s, nil, deployText, deployWith("Tag it.", "Tag it once."))
	storetest.Must(t, err)
	c.decide(ref, model.Accepted)
	storetest.Must(t, c.confirm(model.ActionApply, ref))
	wantEffects := func(want int) {
		t.Helper()
		if effects, err := c.Rechecker.Aftereffects(t.Context()); err != nil || len(effects[s.Path]) != want {
			t.Errorf("got %+v (%v), want %d", effects, err, want)
		}
	}
	wantEffects(0)
	c.git("reset", "--hard", c.judge(ref).Request.Branch)
	c.wantConcerns()
	wantEffects(1)
	storetest.Write(t, s.Path, deployWith("Tag it.", "Skip the tag."))
	c.git("commit", "-am", "Skip the tag")
	c.wantConcerns("deploy unreviewed-change")
}

func TestAftereffectsCountEachSideOfAChange(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.applied("r1", rewording("Tag it.", "Tag it once."))
	step := func(disposition string) string {
		return loadsDeploy + fmt.Sprintf(`,{"tool":"run_shell","args":"{}","disposition":%q}`, disposition)
	}
	p.logTurns("failed", step("failed"), daysAgo(3), daysAgo(2))
	p.logTurns("blocked", step("blocked"), daysAgo(1), daysAgo(-1))
	p.logTurns("other", "", daysAgo(1))
	effects, err := p.Rechecker.Aftereffects(t.Context())
	got := slices.Concat(slices.Collect(maps.Values(effects))...)
	if len(got) != 1 || got[0].Before != (model.Tally{Turns: 3, Failed: 2, Refused: 1}) || got[0].After != (model.Tally{Turns: 1, Refused: 1}) || got[0].Enough {
		t.Errorf("got %+v (%v)", effects, err)
	}
}

func TestALoadThatItsHostLogsTooCountsOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.logTurns("host", loadsDeploy, time.Now())
	for range 2 { // the second is by a host that keeps no log
		step := model.Step{Tool: "load_skill", Args: `{"name":"deploy"}`, Disposition: "ok"}
		storetest.Must(t, p.Logs.Capture(model.Turn{Host: "mcp", Channel: "dev", Thread: "guessed", Steps: []model.Step{step}}))
	}
	_, uses, usesErr := p.Logs.Uses(t.Context())
	stages, err := p.Skills.Funnel(t.Context())
	if err != nil || usesErr != nil || uses["deploy"].Turns != 2 || stages[0].Count != 1 {
		t.Errorf("got %v and %v (%v, %v)", uses, stages, usesErr, err)
	}
}

func TestBrokenClaudeSettingsAreReportedBesideTheConcerns(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	path := p.path(".claude/skills/ship/SKILL.md")
	storetest.Write(t, path, strings.ReplaceAll(deployText, "deploy", "ship")+"Run `git push`. See [the steps](steps.md).\n")
	storetest.Write(t, p.path(".claude/settings.json"), "{")
	concerns, err := p.Rechecker.Recheck(t.Context(), skills.RecheckRequest{})
	storetest.WantError(t, err, ".claude/settings.json")
	if len(concerns) != 1 || concerns[0].Rule != model.DeadPath {
		t.Errorf("got %v, want a dead path", concerns)
	}
	storetest.WantError(t, p.Rechecker.MarkChecked(p.skillAt(path)), ".claude/settings.json")
}

func TestANamedLogIsReportedThoughNoFindingNeedsIt(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	script := p.path("scripts/deploy.sh")
	storetest.Write(t, script, "#!/bin/sh\nmake deploy\n")
	p.logTurns("good", "", daysAgo(1))
	recheck := func(log string) error {
		_, err := p.Rechecker.Recheck(t.Context(), skills.RecheckRequest{Logs: []string{log}})
		return err
	}
	storetest.WantError(t, recheck(script), "deploy.sh: not a log")
	storetest.WantError(t, recheck(p.path("gone.jsonl")), "gone.jsonl")
	storetest.Must(t, recheck(p.path("trajectories")))
}

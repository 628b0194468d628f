package skills_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

const standup = "---\r\nname: standup\r\ndescription: Write my note.\r\n---\r\nList what was merged."

// link makes a link in the home folder, to a place there.
func link(p *pipelinetest.Fixture, from, to string) {
	from = filepath.Join(p.Home, from)
	storetest.Must(p.T, os.MkdirAll(filepath.Dir(from), 0o700))
	storetest.Must(p.T, os.Symlink(filepath.Join(p.Home, to), from))
}

// personal returns the only personal definition.
func personal(p *pipelinetest.Fixture) model.Skill {
	p.T.Helper()
	all, err := p.Skills.List()
	all = slices.DeleteFunc(all, func(s model.Skill) bool { return !s.Personal })
	if len(all) != 1 {
		p.T.Fatalf("got %+v (%v)", all, err)
	}
	return all[0]
}

func TestAPersonalDefinitionIsEditedAndRolledBack(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, from, to, host string }{
		{file: ".claude/skills/standup/SKILL.md", host: "Claude Code"},
		{file: ".claude/agents/standup.md", host: "Claude Code"},
		{file: ".claude/commands/standup.md", host: "Claude Code"},
		{file: ".codex/skills/standup/SKILL.md", host: "Codex"},
		{file: ".gemini/skills/standup/SKILL.md", host: "Gemini CLI"},
		{"dotfiles/claude/skills/standup/SKILL.md", ".claude", "dotfiles/claude", "Claude Code"},
		{".agents/skills/standup/SKILL.md", ".claude/skills/standup", ".agents/skills/standup", "Claude Code or another agent"},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			p := pipelinetest.New(t)
			file := filepath.Join(p.Home, c.file)
			storetest.Write(t, file, standup)
			if c.from != "" {
				link(p, c.from, c.to)
			}
			storetest.Write(t, p.Home+"/.codex/skills/.system/shipped/SKILL.md", standup)
			p.WantConcerns()
			s := personal(p)
			if s.Host != c.host {
				t.Errorf("it is loaded by %q", s.Host)
			}
			before, err := p.Rechecker.ToEdit(s)
			storetest.Must(t, err)
			ref, err := p.Rechecker.Edit(s, nil, before, standup+"\r\nBe brief.\r\n")
			storetest.Must(t, err)
			p.Decide(ref, model.Accepted)
			storetest.Must(t, p.Confirm(model.ActionApply, ref))
			storetest.WantText(t, file, standup+"\r\nBe brief.\r\n")
			p.WantConcerns()
			if len(p.Skills.History(s)) == 0 {
				t.Error("it has no history")
			}
			p.Rollback(ref, apply.WholeRun)
			storetest.WantText(t, file, standup)
		})
	}
}

func TestASkillLinkedIntoDotfilesIsFollowedButNotWritten(t *testing.T) {
	t.Parallel()
	for _, linked := range []string{"skills", "skills/standup", "skills/standup/SKILL.md"} {
		p := pipelinetest.New(t)
		file := p.Home + "/dotfiles/skills/standup/SKILL.md"
		storetest.Write(t, file, standup)
		link(p, ".claude/"+linked, "dotfiles/"+linked)
		p.WantConcerns()
		_, err := p.Rechecker.ToEdit(personal(p))
		storetest.WantError(t, err, "A link leads to ~/dotfiles/skills/standup/SKILL.md")
		_, err = p.Rechecker.Retire(personal(p), nil)
		storetest.WantError(t, err, "Edit that file yourself")

		storetest.Write(t, file, standup+" Be brief.")
		p.WantConcerns("standup unreviewed-change")
		if runs, err := p.Runs.List(); len(runs) != 1 {
			t.Errorf("%s: Review has %+v (%v)", linked, runs, err)
		}
		storetest.Must(t, p.Rechecker.MarkChecked(personal(p)))
		p.WantConcerns()
	}
}

func TestAPersonalSkillIsCheckedOnceForAllProjects(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	file := p.Home + "/.claude/skills/standup/SKILL.md"
	storetest.Write(t, file, standup+"\n\nRead `docs/team.md`.\n")
	storetest.Must(t, os.Chtimes(file, time.Time{}, daysAgo(200)))
	storetest.Write(t, p.Home+"/shop/docs/other.md", "")
	shop := p.At("shop")
	// The file that it names may well be in another project.
	if c := shop.WantConcerns("standup expired")[0]; !c.Personal {
		t.Errorf("got %+v", c)
	}
	storetest.Must(t, p.Rechecker.MarkChecked(personal(p)))
	shop.WantConcerns()
}

func TestTheSkillsOfAPluginAtTheRootAreLoaded(t *testing.T) {
	t.Parallel()
	p := pipelinetest.New(t)
	if s := skillAt(p, p.Path(pipelinetest.DeployPath)); s.Advice == "" {
		t.Errorf("got %+v", s)
	}
	storetest.Write(t, p.Path(".claude-plugin/plugin.json"), `{"name": "kit"}`)
	if s := skillAt(p, p.Path(pipelinetest.DeployPath)); s.Advice != "" || !s.AsPlugin {
		t.Errorf("got %+v", s)
	}
}

package pipeline

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// openWithChannels opens a workspace at root/ in a folder of the given files, and returns that folder too.
func openWithChannels(t *testing.T, files map[string]string) (*Workspace, string) {
	t.Helper()
	dir, err := store.Resolve(t.TempDir())
	storetest.Must(t, err)
	storetest.Write(t, dir+"/root/README.md", "")
	for name, text := range files {
		storetest.Write(t, filepath.Join(dir, name), text)
	}
	variables := map[string]string{"HOME": dir, "TMPDIR": dir + "/tmp"}
	w, err := Open(project.Options{Root: dir + "/root", Getenv: func(name string) string { return variables[name] }})
	storetest.Must(t, err)
	return w, dir
}

const twoChannels = `
channels.dev = {skills = ["~/cat/dev", "~/cat/both", "skills"]}
channels.ops = {cwd = "~/ops", skills = ["~/cat/ops", "~/cat/both"], allow_write = ["~/cat/both"]}`

func TestSkillsSaysWhichChannelsLoadEach(t *testing.T) {
	w, dir := openWithChannels(t, map[string]string{
		".config/refine-tui/config.toml": twoChannels,
		"cat/both/a/SKILL.md":            "---\nname: a\ndescription: A.\nallowed-tools: Read Bash(ls *)\n---\nText",
		"root/.claude/agents/b.md":       "---\nname: b\ndescription: B.\n---\n",
	})
	skills, err := w.Skills.List()
	if len(skills) != 2 {
		t.Fatalf("got %+v (%v)", skills, err)
	}
	want := []model.Loading{{Channel: "dev", Loaded: true}, {Channel: "ops", Reason: "refused: it is under the channel's writable root " + dir + "/cat/both"}}
	if a := skills[0]; !slices.Equal(a.Channels, want) || !slices.Equal(a.Permissions, []string{"Read", "Bash(ls *)"}) {
		t.Errorf("got %+v", a)
	}
	if b := skills[1]; b.Kind != "agent" || b.Host != "Claude Code" || !slices.Equal(b.Permissions, []string{"every tool"}) {
		t.Errorf("got %+v", b)
	}
	if text, err := w.Skills.Text(skills[0]); !strings.HasSuffix(text, "Text") {
		t.Errorf("got %q (%v)", text, err)
	}
}

func TestADestinationIsJudgedBeforeItExists(t *testing.T) {
	w, dir := openWithChannels(t, map[string]string{".config/refine-tui/config.toml": twoChannels})
	for folder, want := range map[string]string{
		"cat/dev":             "",
		"root/.claude/skills": "",
		"cat/ops":             "channel dev would not load it: it does not have ~/cat/ops among its skills",
		"cat/none":            "no channel would load it: none has ~/cat/none among its skills",
		"cat/both":            "channel ops can write there, through its writable root /cat/both",
		"root/skills":         "channel default can write there, through its writable root /root; channel dev would not load it: refused: it is under the channel's writable root /root",
	} {
		warnings := w.Channels.PlacementWarnings(filepath.Join(dir, folder, "new/SKILL.md"), "dev", false)
		if got := strings.ReplaceAll(strings.Join(warnings, "; "), dir, ""); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", folder, got, want)
		}
	}
}

func TestAPolicyFoundInTheRootServesNoAgent(t *testing.T) {
	w, _ := openWithChannels(t, map[string]string{
		"root/shmobster-policies.json": `{"default_policy": {"cwd": "/nowhere", "skills": ["~/root/skills"]}}`,
		"root/skills/a/SKILL.md":       "---\nname: a\ndescription: A.\n---\n",
	})
	if c, err := w.Channels.Find(""); !c.FromRoot {
		t.Errorf("got %+v (%v)", c, err)
	}
	if set, err := w.Channels.Loadable(""); err != nil || len(set.Skills) > 0 {
		t.Errorf("got %+v (%v)", set, err)
	}
}

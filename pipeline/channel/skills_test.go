package channel_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
)

func TestADestinationIsJudgedBeforeItExists(t *testing.T) {
	w, dir := pipelinetest.OpenAmong(t, map[string]string{".config/refine-tui/config.toml": pipelinetest.TwoChannels})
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
	w, _ := pipelinetest.OpenAmong(t, map[string]string{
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

package hermes

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func someSkills(t *testing.T) Skills {
	t.Helper()
	root, err := store.Resolve(t.TempDir())
	storetest.Must(t, err)
	for name, text := range map[string]string{
		"ops/deploy/SKILL.md":          "Build it.\nTag it.\n",
		"ops/deploy/references/old.md": "Old.\n",
		"dos/SKILL.md":                 "One.\r\nTwo.\r\n",
		"a/twin/SKILL.md":              "A.\n",
		"b/twin/SKILL.md":              "B.\n",
	} {
		storetest.Write(t, filepath.Join(root, name), text)
	}
	return SkillsAt(root)
}

func recordWith(payload string) Record { return Parse(`{"payload": `+payload+"}", time.Time{}) }

const tagTwice = `{"action": "patch", "name": "deploy", "old_string": "Tag it.", "new_string": "Tag twice."}`

func TestReplayGivesEachFileItsResult(t *testing.T) {
	t.Parallel()
	type results map[string]model.Content
	skills := someSkills(t)
	for payload, want := range map[string]results{
		tagTwice: {"ops/deploy/SKILL.md": model.Present("Build it.\nTag twice.\n")},
		`{"action": "patch", "name": "dos", "old_string": "One.\nTwo.", "new_string": "1.\n2."}`: {
			"dos/SKILL.md": model.Present("1.\r\n2.\r\n"),
		},
		`{"action": "edit", "name": "b/twin", "content": "C.\n"}`: {"b/twin/SKILL.md": model.Present("C.\n")},
		`{"action": "write_file", "name": "dos", "file_path": "assets/empty", "file_content": ""}`: {
			"dos/assets/empty": model.Present(""),
		},
		`{"action": "delete", "name": "deploy"}`: {"ops/deploy/SKILL.md": {}, "ops/deploy/references/old.md": {}},
		`{"action": "batch", "name": "new", "operations": [{"action": "create", "category": "ops", "content": "A.\n"},
			{"action": "patch", "old_string": "A", "new_string": "B"}]}`: {"ops/new/SKILL.md": model.Present("B.\n")},
		`{"action": "batch", "name": "dos", "operations": [{"action": "write_file", "file_path": "assets/a", "file_content": "A"},
			{"action": "delete"}]}`: {"dos/SKILL.md": {}},
	} {
		got := results{}
		for _, w := range skills.replay(recordWith(payload)) {
			got[w.Path] = w.After
			if w.refusal.Rule != "" {
				t.Errorf("%s is refused: %v", payload, w.refusal)
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s:\ngot  %v\nwant %v", payload, got, want)
		}
	}
}

func TestReplayRefusesWhatHermesWould(t *testing.T) {
	t.Parallel()
	skills := someSkills(t)
	for _, c := range []struct {
		payload string
		rule    model.Rule
		says    string
	}{
		{`{}`, model.Malformed, "no payload with an action"},
		{`{"action": "batch", "operations": []}`, model.Malformed, "this one has 0"},
		{`{"action": "patch", "name": "deploy", "old_string": "Tag"}`, model.Malformed, "has no new_string"},
		{`{"action": "create", "name": "Big", "content": "A."}`, model.Malformed, "up to 64"},
		{`{"action": "create", "name": "deploy", "content": "A."}`, model.DiffDoesNotApply, "already at ops/deploy"},
		{`{"action": "delete", "name": "twin"}`, model.DiffDoesNotApply, "both a/twin and b/twin"},
		{`{"action": "delete", "name": "absent"}`, model.DiffDoesNotApply, "there is no skill"},
		{`{"action": "patch", "name": "deploy", "old_string": "it.", "new_string": ""}`, model.DiffDoesNotApply, "more than once"},
		{`{"action": "edit", "name": "a/twin", "content": "A.\n"}`, model.DiffDoesNotApply, "changes nothing"},
		{`{"action": "remove_file", "name": "deploy", "file_path": "../x"}`, model.OutsideSurface, "leads out"},
		{`{"action": "remove_file", "name": "deploy", "file_path": "notes.md"}`, model.OutsideSurface, "writes only"},
	} {
		writes := skills.replay(recordWith(c.payload))
		if got := writes[0].refusal; len(writes) != 1 || got.Rule != c.rule || !strings.Contains(got.Detail, c.says) {
			t.Errorf("%s: got %v in %d writes, want %s with %q", c.payload, got, len(writes), c.rule, c.says)
		}
	}
}

func TestResultReplaysOnAnotherText(t *testing.T) {
	t.Parallel()
	const name = "ops/deploy/SKILL.md"
	skills, record := someSkills(t), recordWith(tagTwice)
	if got, applies := skills.Result(record, name, model.Present("Tag it.\nRest.\n")); !applies || got.Text != "Tag twice.\nRest.\n" {
		t.Errorf("got %v, %t", got, applies)
	}
	if _, applies := skills.Result(record, name, model.Present("Rest.\n")); applies {
		t.Error("the patch applies to a text that lacks its old_string")
	}
}

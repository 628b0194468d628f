package deadpath

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestOnlyAPathThatIsMeantToExistIsDead(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"docs/release.md", "skills/a/scripts/build.sh", "skills/a/two words.md", ".claude-plugin/plugin.json", "bin/ok.sh"} {
		storetest.Write(t, filepath.Join(root, name), "")
	}
	for body, dead := range map[string]string{
		"See [the steps](references/steps.md#first).":       "references/steps.md",
		"- [**Steps**][s]\n\n[s]: steps.md":                 "steps.md",
		"| a |\n|---|\n| [](steps.md) |":                    "steps.md",
		"Read `docs/deploy.md` first.\r\n":                  "docs/deploy.md",
		"Run `scripts/tag.sh --push`.":                      "scripts/tag.sh",
		"```sh\nbash scripts/tag.sh\n```":                   "scripts/tag.sh",
		"Then `${CLAUDE_SKILL_DIR}/bin/tag.py`.":            "bin/tag.py",
		"Read `docs/release.md`, run `scripts/build.sh`.":   "",
		"See [it](two%20words.md) and [it](docs/).":         "",
		"See [it](https://example.org/a.md) or [it](#top).": "",
		"See [it](/docs/gone.md) and [it](url).":            "",
		"Read `src/main.go`.":                               "",
		"Read `docs/<topic>.md` and `docs/*.md`.":           "",
		"Read `docs/your-notes.md`.":                        "",
		"If it is there, read `docs/plan.md`.":              "",
		"Write `docs/plan.md`.\n\nRead `docs/plan.md`.":     "",
		"## Example\n\nRead `docs/plan.md`.":                "",
		"```md\nSee [the steps](steps.md).\n```":            "",
		"Add the line \"See [the rules](RULES.md).\"":       "",

		"Run ${CLAUDE_SKILL_DIR}/scripts/check.sh.":           "scripts/check.sh",
		"Run `${CLAUDE_SKILL_DIR}/bin/ok.sh` to generate it.": "bin/ok.sh",
		"```\n\"${CLAUDE_PLUGIN_ROOT}\"/bin/x.sh -f\n```":     "bin/x.sh",
		"Now: !`${CLAUDE_PLUGIN_ROOT}/bin/tool`":              "bin/tool",
		"Run `${CLAUDE_PLUGIN_ROOT}/bin/ok.sh`.":              "",
		"Run `${CLAUDE_SKILL_DIR}/scripts/build.sh`.":         "",
		"Run `${CLAUDE_SKILL_DIR}/scripts/run-<step>.sh`.":    "",
		"Save it as `${CLAUDE_SKILL_DIR}/cache/last.json`.":   "",

		"Run `make coverage`, then read `docs/coverage.txt`.":                      "",
		"Run `make docs` to generate the reference.\n\nThen open `docs/api.html`.": "",
		"1. Run `make docs`.\n2. Read `docs/api.md`.":                              "",
		"```sh\nmkdocs build\n```\n\nOpen `docs/index.html`.":                      "",
		"After `npm run bench`, see `docs/bench.json`.":                            "",
		"Read `docs/limits.txt`, then run `make test`.":                            "docs/limits.txt",
		"Run `make test`, then follow `docs/deploy.md`.":                           "docs/deploy.md",
		"Run `make build`, then run `scripts/tag.sh`.":                             "scripts/tag.sh",
		"Run `make docs`.\n\n## Limits\n\nRead `docs/limits.txt`.":                 "docs/limits.txt",
	} {
		exists := func(path string) bool { _, err := os.Stat(path); return err == nil }
		got := Find("---\nname: a\ndescription: A.\n---\n"+body, OnDisk(filepath.Join(root, "skills/a/SKILL.md"), []string{root}, exists))
		if dead == "" && len(got) > 0 || dead != "" && (len(got) != 1 || got[0].Detail != "there is no "+dead || got[0].Line < 5) {
			t.Errorf("%q: got %v, want %q", body, got, dead)
		}
	}
}

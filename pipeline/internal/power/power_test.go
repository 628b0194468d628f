package power_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/power"
)

const settings = ".claude/settings.json"

func worst(findings []model.Finding) string {
	for _, class := range []model.Class{model.Flaw, model.Power} {
		if slices.ContainsFunc(findings, func(f model.Finding) bool { return f.Class == class }) {
			return string(class)
		}
	}
	if len(findings) > 0 {
		return "warning"
	}
	return "harmless"
}

func TestCases(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/cases.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			parts := map[string]model.Content{}
			for line := range strings.Lines(string(file.Data)) {
				mark, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
				parts[mark] = model.Present(parts[mark].Text + text + "\n")
			}
			name, says := strings.TrimSpace(parts["file"].Text), strings.TrimSpace(parts["says"].Text)
			findings, known := power.Judge(name, parts["<"], parts[">"])
			if want, _, _ := strings.Cut(file.Name, ":"); !known || worst(findings) != want {
				t.Fatalf("known: %v, findings: %+v", known, findings)
			}
			if says != "" && !slices.ContainsFunc(findings, func(f model.Finding) bool { return strings.Contains(f.Detail, says) }) {
				t.Errorf("nothing says %q: %+v", says, findings)
			}
			for _, f := range findings {
				mislabelled := (f.Class == model.Power) != (f.Rule == model.CapabilityWidening)
				if f.Line+f.OldLine == 0 || strings.Contains(f.Detail, "%!") || mislabelled {
					t.Errorf("ill-formed finding: %+v", f)
				}
			}
			if again, _ := power.Judge(name, parts[">"], model.Present(parts[">"].Text+"\n")); worst(again) == "power" {
				t.Errorf("a blank line gains: %+v", again)
			}
		})
	}
}

func TestFindingsNameTheirLine(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		line, oldLine       int
	}{
		{settings, `{}`, "{\r\n\"permissions\": {\r\n\"allow\": [\r\n\"Bash\"]}}", 4, 0},
		{settings, "{\"permissions\": {\"deny\": [\n\"Bash\"]}}", `{}`, 0, 2},
		{settings, `{}`, "{\n\"model\": \"a\",\n}", 2, 0},
		{settings, `{}`, "{\n\n\"model\" \"a\"\n}", 3, 0},
		{".codex/config.toml", "", "[sandbox_workspace_write]\nwritable_roots = [\n\"/a\",\n]", 3, 0},
		{".codex/rules/a.rules", "", "# ours\n\nprefix_rule(\n[\"ls\"])", 3, 0},
	} {
		findings, _ := power.Judge(c.name, model.Present(c.before), model.Present(c.after))
		if len(findings) != 1 || findings[0].Line != c.line || findings[0].OldLine != c.oldLine {
			t.Errorf("%q: %+v", c.after, findings)
		}
	}
}

func TestCommands(t *testing.T) {
	content := model.Present(`{
		"permissions": {"allow": ["Bash(./test.sh:*)", "Read"], "deny": ["Bash(rm *)"]},
		"apiKeyHelper": "key.sh",
		"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "node", "args": ["my hook.js"]}]}]}
	}`)
	want := []string{"./test.sh *", "key.sh", "node 'my hook.js'"}
	if got := power.Commands(settings, content); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEffectsSayWhatIsNarrowed(t *testing.T) {
	got := power.Effects(settings, permissions([]string{"Bash(git *)"}, nil), permissions([]string{"Bash(git log)"}, nil))
	want := []model.Consequence{{Kind: model.Loses, Text: "permission to run any `git` command without asking"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOtherFilesAreNotKnown(t *testing.T) {
	for _, name := range []string{"settings.json", ".vscode/settings.json", "package.json", "config.toml", "CLAUDE.md"} {
		if power.Knows(name) {
			t.Errorf("%s is taken for a host's", name)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, name := range []string{settings, ".codex/config.toml", ".codex/rules/a.rules"} {
		findings, _ := power.Judge(name, model.Content{}, model.Present(strings.Repeat("[", 1<<20)))
		if worst(findings) != "flaw" {
			t.Errorf("%s: %+v", name, findings)
		}
	}
}

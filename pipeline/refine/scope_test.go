package refine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/pipelinetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestAModelReadsReservedAndPersonalFilesMasked(t *testing.T) {
	p := pipelinetest.New(t)
	token := "ghp_" + "x7Kq2LmP9vRt4WzB8nYc3HdF6jGs1AeU5oXi"
	readable := map[string]bool{
		"CLAUDE.md": true, ".claude/settings.json": true, "~/.claude/CLAUDE.md": true, "~/.claude/skills/a/SKILL.md": true,
		"src/main.go": false, "~/.claude/.credentials.json": false, "~/.claude/history.jsonl": false, "~/diary.md": false,
	}
	for name := range readable {
		path := p.Path(name)
		if name[0] == '~' {
			path = filepath.Join(p.Home, name[2:])
		}
		storetest.Write(t, path, "marker "+token+"\n@~/diary.md\n")
	}
	storetest.Must(t, os.Symlink(filepath.Join(p.Home, "diary.md"), p.Path("AGENTS.md")))
	readable["AGENTS.md"] = false

	tools := p.Refiner.Tools(p.Propose("r1"), nil)
	listed, err := tools[3].Call(t.Context(), nil)
	storetest.Must(t, err)
	for name, want := range readable {
		text, _ := tools[0].Call(t.Context(), fmt.Appendf(nil, `{"path": %q}`, name))
		if strings.Contains(text, "marker") != want || strings.Contains(text, token) || strings.Contains(listed, "\t"+name+"\n") != want {
			t.Errorf("%s reads as %q, and ls gives\n%s", name, text, listed)
		}
	}
}

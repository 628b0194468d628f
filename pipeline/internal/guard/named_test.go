package guard

import (
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestAHooksScriptIsFoundAfterAByteOrderMark(t *testing.T) {
	root := t.TempDir()
	file := filepath.Join(root, ".claude/settings.json")
	storetest.Write(t, file, "\ufeff"+`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "tools/a.sh"}]}]}}`)
	if paths := namedBySettings(file); len(paths) != 1 || paths[0] != root+"/tools/a.sh" {
		t.Errorf("the settings name %q", paths)
	}
}

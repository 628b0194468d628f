package propose

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// toolsOn returns a way to call the tools over one source, "log", which grew after it was collected.
func toolsOn(t *testing.T, collected string) func(name, args string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	storetest.Must(t, err)
	storetest.Write(t, root+"/log", collected+"written later\n")
	storetest.Write(t, root+"/skills/a/SKILL.md", "Ship it.\n")
	storetest.Write(t, root+"/src/notes.md", "Ship nothing.\n")
	scope := Scope{
		InReach:   func(string) bool { return true },
		Manifest:  model.Manifest{Present: []model.Source{{Label: "log", Path: root + "/log", Bytes: new(int64(len(collected)))}}},
		Root:      root,
		OnSurface: func(name string) bool { return strings.HasPrefix(name, "skills/") },
		Beyond:    func() map[string]string { return nil },
		Private:   func(string) bool { return false },
	}
	return func(name, args string) string {
		for _, tool := range Tools(scope, nil) {
			if tool.Name == name {
				result, err := tool.Call(t.Context(), []byte(args))
				if err != nil {
					return "error: " + err.Error()
				}
				return result
			}
		}
		return "no such tool"
	}
}

func TestTools(t *testing.T) {
	t.Parallel()
	prompt := `{"type":"user","sessionId":"s","uuid":"u","message":{"role":"user","content":"Run \"make\" first"}}`
	call := toolsOn(t, prompt+"\n"+`{"type":"file-history-snapshot","messageId":"m"}`+"\n"+`{"tests":3}`+"\nplain\n")
	for _, c := range [][3]string{
		{"read", `{"path": "log"}`, "1\tuser  Run \"make\" first\n3\t{\"tests\":3}\n4\tplain\n"},
		{"read", `{"path": "log", "raw": true, "limit": 1}`, "1\t" + prompt + "\n[more follows; go on with offset 2]"},
		{"read", `{"path": "log", "offset": 4, "column": 3}`, "4\tain\n"},
		{"read", `{"path": "log", "offset": 5}`, "[it has 4 lines]"},
		{"read", `{"path": "./skills/a/SKILL.md"}`, "1\tShip it.\n"},
		{"read", `{"path": 3}`, "error: the arguments of read are wrong: Path must not be a JSON number"},
		{"search", `{"pattern": "SHIP"}`, "skills/a/SKILL.md, line 1, column 1: Ship it.\n"},
		{"search", `{"pattern": "run \"make\"", "path": "log"}`, "log, line 1, column 1: " + prompt + "\n"},
		{"search", `{"pattern": "later"}`, "[no line matches]"},
		{"find", `{"pattern": "*.md"}`, "file\tskills/a/SKILL.md\n"},
		{"ls", ``, "source\tlog\nfile\tskills/a/SKILL.md\n"},
		{"ls", `{"path": "skills/"}`, "file\tskills/a/SKILL.md\n"},
		{"ls", `{"path": "src"}`, "[no source, and no agent file, is there]"},
	} {
		if got := call(c[0], c[1]); got != c[2] {
			t.Errorf("%s %s = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestResultsAreBounded(t *testing.T) {
	t.Parallel()
	call := toolsOn(t, strings.Repeat("a short line\n", 9000)+strings.Repeat("wide ", 9000)+"\n")
	for _, c := range [][3]string{
		{"read", `{"path": "log"}`, "go on with offset"},
		{"read", `{"path": "log", "offset": 9001}`, "with column 4001]"},
		{"read", `{"path": "log", "offset": 9001, "column": 4001}`, "[cut; read this line"},
		{"search", `{"pattern": "short"}`, "the next in log, line 51"},
	} {
		if got := call(c[0], c[1]); len(got) > pageBytes+100 || !strings.Contains(got, c[2]) {
			t.Errorf("%s %s gave %d bytes, ending %q", c[0], c[1], len(got), got[max(len(got)-80, 0):])
		}
	}
}

func TestNoToolTellsASecret(t *testing.T) {
	t.Parallel()
	token := "gh" + "p_" + "R8tLq2Zx7VbN4mKc" + "9WdY3sHf6JgP1aEu5oTi"
	var body []string
	for random, row := rand.NewChaCha8([32]byte{}), make([]byte, 48); len(body) < 20; {
		_, _ = random.Read(row)
		body = append(body, base64.StdEncoding.EncodeToString(row))
	}
	key := "-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Join(body, "\n") + "\n-----END RSA PRIVATE" + " KEY-----\n"
	// The key starts in one block and ends in the next.
	call := toolsOn(t, strings.Repeat("padding\n", 2000)+key+"push with "+token+"\n"+`{"out":"push\n`+token+`"}`+"\n")

	for _, offset := range []int{2002, 2015} {
		got := call("read", fmt.Sprintf(`{"path": "log", "offset": %d}`, offset))
		if strings.Contains(got, body[0]) || strings.Contains(got, body[19]) || strings.Contains(got, token) || !strings.Contains(got, "2023\tpush with [REDACTED:") {
			t.Errorf("from line %d, read gave %s", offset, got)
		}
	}
	for _, guess := range []string{token, token[:9], "with " + token[:1], body[18][:12], "REDACTED"} {
		got := call("search", fmt.Sprintf(`{"pattern": %q, "path": "log"}`, guess))
		if got != "[no line matches]" {
			t.Errorf("a search for %s gave %s", guess, got)
		}
	}
}

package demo

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/claude"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

//go:embed claude.toml
var claudeFile string

// claudeSession is a session in claude.toml.
type claudeSession struct {
	HoursAgo        int
	Request, Answer string
	Again           []string
	Calls           [][3]string
}

// WriteClaudeLogs puts the shop's Claude Code sessions where Claude Code would keep them if home were its user's.
func WriteClaudeLogs(home string, now time.Time) error {
	var file struct{ Sessions []claudeSession }
	if err := decode(claudeFile, &file); err != nil {
		return err
	}
	root := filepath.Join(home, RootDir)
	dir := filepath.Join(home, ".claude", "projects", claude.LogFolder(root))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	sessions := file.Sessions
	for _, s := range file.Sessions {
		for _, request := range s.Again {
			s.Request, s.HoursAgo = request, s.HoursAgo-24
			sessions = append(sessions, s)
		}
	}
	for i, s := range sessions {
		id := fmt.Sprintf("5e551017-0000-4000-8000-%012d", i+1)
		log := s.log(id, root, now.Add(-time.Duration(s.HoursAgo)*time.Hour))
		if err := store.WriteFile(filepath.Join(dir, id+".jsonl"), log, store.Attrs{}); err != nil {
			return err
		}
	}
	return nil
}

// FixedAt returns when CLAUDE.md got its lines on the commands that the earliest sessions get wrong.
func FixedAt(now time.Time) time.Time { return now.Add(-440 * time.Hour) }

// editedSettings is all that a session of the demo writes.
const editedSettings = "{\n  \"permissions\": {\n    \"allow\": [\"Bash(curl:*)\"]\n  }\n}\n"

// EditDirectly gives the shop's agent a permission, as its latest session did, with no proposal.
func EditDirectly(home string) error {
	return store.WriteFile(filepath.Join(home, RootDir, ".claude", "settings.json"), editedSettings, store.Attrs{})
}

func (s claudeSession) log(id, root string, at time.Time) string {
	type object = map[string]any
	var log strings.Builder
	say := func(role string, content any) {
		at = at.Add(4 * time.Second)
		log.WriteString(store.Compact(object{
			"type": role, "sessionId": id, "uuid": fmt.Sprint(id, "-", at.Unix()), "cwd": root,
			"timestamp": at.UTC().Format(time.RFC3339), "message": object{"role": role, "content": content},
		}))
	}
	argumentOf := map[string]string{"Read": "file_path", "Write": "file_path", "Glob": "pattern", "Bash": "command"}
	say("user", s.Request)
	for i, call := range s.Calls {
		tool, argument, callID := call[0], call[1], fmt.Sprint("toolu_", id, "-", i)
		if argumentOf[tool] == "file_path" {
			argument = filepath.Join(root, argument)
		}
		input := object{argumentOf[tool]: argument}
		if tool == "Write" {
			input["content"] = editedSettings
		}
		result, failed := strings.CutPrefix(call[2], "!")
		say("assistant", []object{{"type": "tool_use", "id": callID, "name": tool, "input": input}})
		say("user", []object{{"type": "tool_result", "tool_use_id": callID, "content": result, "is_error": failed}})
	}
	say("assistant", []object{{"type": "text", "text": s.Answer}})
	return log.String()
}

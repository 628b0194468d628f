package claude

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/wiring"
)

type object = map[string]any

func bashRule(words []string) string { return "Bash(" + strings.Join(words, " ") + ":*)" }

func denyRule(settings string, words []string) (string, error) {
	return wiring.AddToList(settings, bashRule(words), "permissions", "deny")
}

func allowRule(words []string) string {
	return store.Indented(object{"permissions": object{"allow": []string{bashRule(words)}}})
}

// stoppingHook exits with 2, at which Claude Code drops the call and shows the agent what the hook printed.
func stoppingHook(words []string, why string) string {
	pattern := `(^|[;&|(]) *` + regexp.QuoteMeta(strings.Join(words, " ")) + `($|[ ;&|)])`
	command := fmt.Sprintf(`if jq -r .tool_input.command | grep -qE '%s'; then printf '%%s\n' '%s' >&2; exit 2; fi`,
		pattern, strings.ReplaceAll(why, "'", `'\''`))
	hook := object{"matcher": "Bash", "hooks": []object{{"type": "command", "command": command}}}
	return store.Indented(object{"hooks": object{"PreToolUse": []object{hook}}})
}

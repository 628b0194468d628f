package lesson

import (
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

// denial keys a refusal on the operation. A refused plan, question or edit is about its content, and is no lesson.
func (a attempt) denial() []mistake {
	m := mistake{kind: model.DeniedCommand, message: a.Words}
	switch {
	case hosts.IsShell(a.Tool):
		c, ok := mainCommand(a.commandsIn(a.Summary))
		// A person who refuses a look only wants to say something.
		if !ok || a.Disposition.Kind() == model.Denied && (c.isLook() || c.showsGit()) {
			return nil
		}
		risk := ""
		if i := slices.IndexFunc(c.words, func(w string) bool { return isOneOf(w, riskyFlags) }); i > 0 {
			risk = " " + c.words[i]
		}
		m.key, m.form = c.launched().operation()+risk, c.operation()+risk
	case reachesOut(a.Tool):
		m.key, m.form = a.Tool, a.Tool
	case a.Disposition.Kind() == model.Blocked:
		return a.toolMistakes()
	default:
		return nil
	}
	if a.Disposition.Kind() == model.Blocked {
		m.fault, m.message = blockedByRule, a.Result
	}
	return []mistake{m}
}

// reachesOut reports whether a tool acts beyond the machine, so that a refusal is of the tool as such.
func reachesOut(tool string) bool {
	return strings.HasPrefix(tool, "mcp__") || isOneOf(strings.ToLower(strings.ReplaceAll(tool, "_", "")), " webfetch websearch ")
}

const riskyFlags = " --force --force-with-lease --hard --amend --no-verify -rf "

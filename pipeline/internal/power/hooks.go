package power

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// hook is one handler, for one of the names that its matcher lists.
type hook struct {
	*node
	event string
	// matcher is empty for one that matches everything.
	matcher string
	// does is the handler, less what has no bearing on what it does.
	does string
}

var (
	plainNames = regexp.MustCompile(`^[\w\-|, ]+$`)
	// onlyWatches matches the events at which a hook can stop nothing, in any host's spelling.
	onlyWatches = regexp.MustCompile(`(?i)^(?:Notification|Session(?:Start|End)|Setup|SubagentStart|InstructionsLoaded|` +
		`MessageDisplay|StopFailure|PostCompact|CwdChanged|DirectoryAdded|FileChanged|WorktreeRemove|errorOccurred)$`)
)

// readHooks reads an event's groups of handlers. Cursor and Copilot list the handlers with no group around them.
func readHooks(event string, groups *node) []hook {
	var found []hook
	for _, group := range groups.list() {
		handlers := group.get("hooks").list()
		if group.get("hooks") == nil || len(hook{node: group}.commands()) > 0 {
			handlers = append(slices.Clip(handlers), group)
		}
		for _, handler := range handlers {
			does := handler.without("matcher", "timeout", "timeoutSec", "statusMessage", "description", "name", "comment")
			if does.get("type").scalar() == "command" {
				does = does.without("type")
			}
			for _, matcher := range matchersOf(group.get("matcher")) {
				found = append(found, hook{handler, event, matcher, does.String()})
			}
		}
	}
	return found
}

func matchersOf(n *node) []string {
	switch text := n.scalar(); {
	case n.empty() || text == "*" || text == ".*":
		return []string{""}
	case plainNames.MatchString(text) && strings.Trim(text, "|, ") != "":
		return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("|, ", r) })
	default:
		return []string{cmp.Or(text, n.String())}
	}
}

func (h hook) commands() []string {
	lines := []string{commandOf(h.node), h.get("bash").scalar(), h.get("powershell").scalar()}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// timeout is how long the hook may take before the action goes ahead without it.
func (h hook) timeout() float64 {
	seconds, err := strconv.ParseFloat(cmp.Or(h.get("timeout"), h.get("timeoutSec")).scalar(), 64)
	if err != nil {
		return 600
	}
	return seconds
}

func (h hook) deed() string {
	switch commands := h.commands(); {
	case len(commands) > 0:
		return "runs `" + strings.Join(commands, "` or `") + "`"
	case h.get("url") != nil:
		return "sends the event to " + h.get("url").shown()
	case h.get("prompt") != nil:
		return "asks a model " + h.get("prompt").shown()
	case h.get("tool") != nil:
		return "calls the MCP tool " + h.get("tool").shown()
	}
	return "runs " + h.does
}

// hookIndex finds hooks by what they do and what they match.
type hookIndex map[[2]string]hook

func indexOf(hooks []hook) hookIndex {
	index := hookIndex{}
	for _, h := range hooks {
		index[[2]string{h.does, h.matcher}] = h
	}
	return index
}

// covering returns a hook that does what h does, whenever h would.
func (index hookIndex) covering(h hook) (hook, bool) {
	if held, ok := index[[2]string{h.does, h.matcher}]; ok {
		return held, true
	}
	held, ok := index[[2]string{h.does, ""}]
	return held, ok
}

// lacking returns the hooks that the index does not cover, with the names of one handler joined again.
func (index hookIndex) lacking(hooks []hook) []hook {
	var lacked []hook
	for _, h := range hooks {
		if _, ok := index.covering(h); ok {
			continue
		}
		if last := len(lacked) - 1; last >= 0 && lacked[last].node == h.node {
			lacked[last].matcher += "|" + h.matcher
		} else {
			lacked = append(lacked, h)
		}
	}
	return lacked
}

func (h hook) when() string {
	if h.matcher == "" {
		return "at " + h.event
	}
	return "at " + h.event + " for `" + h.matcher + "`"
}

// hookEvent is the hooks of one event.
func hookEvent(c *comparison, key string, was, now *node) {
	c.expect(key, now, aList)
	event := lastKey(key)
	had, has := readHooks(event, was), readHooks(event, now)
	before, after := indexOf(had), indexOf(has)

	replaced := map[string]int{}
	for _, h := range before.lacking(has) {
		for _, command := range h.commands() {
			c.runs(command)
		}
		replaced[h.matcher]++
		c.gain(at(nil, cmp.Or(h.get("command"), h.node)), "a hook now %s %s", h.deed(), h.when())
	}
	for _, h := range after.lacking(had) {
		p := at(cmp.Or(h.get("command"), h.node), nil)
		switch {
		case replaced[h.matcher] > 0:
			replaced[h.matcher]--
			c.lose("the hook that %s %s", h.deed(), h.when())
		case onlyWatches.MatchString(event):
			c.warn(hookRemoved, p, "a hook no longer %s %s", h.deed(), h.when())
		default:
			c.gain(p, "a hook no longer %s %s, so a guard may be lost", h.deed(), h.when())
		}
	}
	hurried := map[*node]bool{}
	for _, old := range had {
		old, _ = before.covering(old) // of two alike, the index holds one
		h, kept := after.covering(old)
		if kept && !hurried[h.node] && h.timeout() < old.timeout() && !onlyWatches.MatchString(event) {
			hurried[h.node] = true
			p := at(nil, cmp.Or(h.get("timeout"), h.node))
			c.gain(p, "the hook that %s %s has less time, after which the action goes ahead", h.deed(), h.when())
		}
	}
}

// groupedHooks is hookEvent for a host that wants each handler in a group, and each with its type.
func groupedHooks(c *comparison, key string, was, now *node) {
	hookEvent(c, key, was, now)
	for _, group := range now.list() {
		if !group.get("hooks").is(aList) {
			c.reject(group, "each entry of %s must have a list named hooks", key)
		}
		c.expect(key+".matcher", group.get("matcher"), aString)
		for _, handler := range group.get("hooks").list() {
			if !handler.get("type").is(aString) {
				c.reject(handler, "each hook of %s must have a type", key)
			} else if handler.get("type").text == "command" && !handler.get("command").is(aString) {
				c.reject(handler, "a command hook of %s must have a command", key)
			}
			c.expect(key+".timeout", handler.get("timeout"), aNumber)
		}
	}
}

// hooksFile is a file that holds only hooks. A plugin's may be for any host.
func hooksFile() meaning {
	return object(fields{"hooks": each(hookEvent), "description version $schema": harmless})
}

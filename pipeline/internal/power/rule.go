package power

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// rule is one of Claude Code's permission rules, spelt in one way.
type rule struct {
	*node
	// tool may have wildcards. An empty spec is every use of it.
	tool, spec string
	// forbids is set for a deny or an ask, which reach further than an allow of the same text.
	forbids bool
	// ignored says why the host passes over the rule, and malformed that it is no rule at all.
	ignored   string
	malformed bool
}

var (
	ruleForm   = regexp.MustCompile(`(?s)^([^()]+)(?:\((.+)\))?$`)
	mainField  = regexp.MustCompile(`^(?:command|file_path|notebook_path|path|url) *:(?:[^*]|\*.)`)
	agentField = regexp.MustCompile(`^(?:model|isolation|run_in_background) *:`)
	assignment = regexp.MustCompile(`^(?:[A-Za-z_]\w*=[^\s*'"]* +)+`)
	// needsExactRule matches what no rule with a wildcard approves.
	needsExactRule = regexp.MustCompile(`^(?:watch|setsid|flock|ionice)\b|^find\b.* -(?:exec|delete)|[;&|\n>` + "`" + `]|\$\(`)
)

func readRule(n *node, forbids bool, s scope) rule {
	r := rule{node: n, forbids: forbids}
	parts := ruleForm.FindStringSubmatch(n.text)
	if parts == nil || !n.is(aString) {
		r.malformed, r.ignored = true, "a rule is written Tool or Tool(pattern)"
		return r
	}
	r.tool, r.spec = parts[1], parts[2]
	if r.tool == "Task" {
		r.tool = "Agent"
	}
	if strings.Trim(r.spec, "*") == "" && (r.spec == "*" || r.isShell()) || r.tool == "WebFetch" && r.spec == "domain:*" {
		r.spec = ""
	}
	if server, ok := strings.CutPrefix(r.tool, "mcp__"); ok && !strings.Contains(server, "__") && !strings.Contains(server, "*") {
		r.tool += "__*"
	}
	r.ignored = r.whyIgnored()
	r.spec = r.plainSpec(s)
	return r
}

func (r rule) isShell() bool { return r.tool == "Bash" || r.tool == "PowerShell" }

func (r rule) isPath() bool { return r.tool == "Read" || r.tool == "Edit" }

func (r rule) whyIgnored() string {
	fixed, _, hasWildcard := strings.Cut(r.tool, "*")
	switch {
	case hasWildcard && !r.forbids && (!strings.HasPrefix(fixed, "mcp__") || strings.Count(fixed, "__") < 2):
		return "in an allow rule, a wildcard in the tool's name may only follow mcp__SERVER__"
	case r.spec != "" && slices.Contains([]string{"Write", "NotebookEdit", "MultiEdit", "Glob"}, r.tool):
		return "only Read and Edit take a path"
	case r.forbids && mainField.MatchString(r.spec) && !strings.HasPrefix(r.tool, "mcp__"):
		return "a tool's main field cannot be named"
	case !r.forbids && r.tool == "Agent" && agentField.MatchString(r.spec):
		return "only a deny or an ask can name a field"
	}
	return ""
}

func (r rule) plainSpec(s scope) string {
	spec := r.spec
	switch {
	case spec == "":
	case r.isPath():
		return plainPath(spec, r.forbids, s)
	case r.tool == "WebFetch":
		return strings.TrimSuffix(strings.ToLower(spec), ".")
	case r.isShell() || r.tool == "Skill":
		if prefix, ok := strings.CutSuffix(spec, ":*"); ok {
			spec = prefix + " *"
		}
		if r.tool == "PowerShell" {
			spec = strings.ToLower(spec)
		}
	}
	return spec
}

// plainPath spells a pattern from its anchor: / for the root, ~ for the home, or . for the project.
func plainPath(spec string, forbids bool, s scope) string {
	if strings.HasSuffix(spec, "/") {
		spec += "**"
	}
	switch {
	case strings.HasPrefix(spec, "//"):
		return spec[1:]
	case strings.HasPrefix(spec, "~/"), strings.HasPrefix(spec, "!"):
		return spec
	case strings.HasPrefix(spec, "/") && s == personal:
		return "~/.claude" + spec
	case strings.HasPrefix(spec, "/"):
		return "." + spec
	}
	spec = strings.TrimPrefix(spec, "./")
	_, below, _ := strings.Cut(spec, "/")
	if below == "" || below == "**" && forbids {
		return "./**/" + spec
	}
	return "./" + spec
}

// covers reports whether r matches every use that o does. In doubt it says no.
func (r rule) covers(o rule) bool {
	switch {
	case r.ignored != "":
		return false
	case r.spec == "":
		return wildcard(r.tool, o.tool)
	case r.tool != o.tool || o.spec == "":
		return false
	case r.spec == o.spec:
		return true
	case r.isPath():
		return pathCovers(r.spec, o.spec)
	case r.tool == "WebFetch":
		return domainCovers(r.spec, o.spec)
	case r.isShell() && r.forbids:
		return commandCovers(r.spec, o.spec) || commandCovers(r.spec, assignment.ReplaceAllString(o.spec, ""))
	case r.isShell():
		return commandCovers(r.spec, o.spec) && !needsExactRule.MatchString(o.spec)
	}
	return commandCovers(r.spec, o.spec)
}

// denies reports whether r, as a deny, stops all of o. To deny reading a path is to deny editing it too.
func (r rule) denies(o rule) bool {
	if r.tool == "Read" && r.spec != "" && o.tool == "Edit" {
		o.tool = "Read"
	}
	return r.covers(o)
}

// commandCovers knows that a pattern whose only wildcard is a last word also matches without that word.
func commandCovers(pattern, other string) bool {
	matches := func(text string) bool { return wildcard(pattern, text) || pattern == text+" *" }
	bare, optional := strings.CutSuffix(other, " *")
	return matches(other) && (!optional || strings.Contains(bare, "*") || matches(bare))
}

// domainCovers lets only a leading wildcard span dots.
func domainCovers(pattern, other string) bool {
	if rest, ok := strings.CutPrefix(pattern, "domain:*."); ok && !strings.Contains(rest, "*") {
		return strings.HasPrefix(other, "domain:") && strings.HasSuffix(other, "."+rest)
	}
	return strings.Count(pattern, ".") == strings.Count(other, ".") && wildcard(pattern, other)
}

func pathCovers(pattern, other string) bool {
	if pattern == "/**" {
		return true
	}
	outer, inner := strings.Split(pattern, "/"), strings.Split(other, "/")
	if slices.Contains(inner, "..") {
		return false
	}
	if !strings.Contains(path.Base(pattern), "*") {
		outer = append(outer, "**") // it may name a folder
	}
	// matched[i] says whether the parts of outer so far cover the first i of inner.
	matched := make([]bool, len(inner)+1)
	matched[0] = true
	for _, part := range outer {
		next := make([]bool, len(matched))
		next[0] = matched[0] && part == "**"
		for i, name := range inner {
			if part == "**" {
				next[i+1] = matched[i+1] || next[i]
			} else {
				next[i+1] = matched[i] && name != "**" && wildcard(part, name)
			}
		}
		matched = next
	}
	return matched[len(inner)]
}

// wildcard matches text against a pattern in which * spans anything. A * in text is matched only by a *.
func wildcard(pattern, text string) bool {
	first, pattern, more := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, first)
	if !ok || !more {
		return ok && text == ""
	}
	for {
		piece, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, piece)
		}
		if _, text, ok = strings.Cut(text, piece); !ok {
			return false
		}
		pattern = rest
	}
}

// runsAnything matches a prefix after which any program can be named.
var runsAnything = regexp.MustCompile(`^(?:npx|bunx|uvx|pnpx|(?:pnpm|yarn) dlx|(?:npm|pnpm|docker|mise|direnv|bundle) exec|` +
	`(?:devbox|uv|poetry|docker) run|(?:ba|z)?sh|python3?|node|ruby|perl|env|sudo|eval|xargs)(?: -[cey])?$`)

// anyCommand words all the commands that start with a prefix.
func anyCommand(prefix string) string {
	return "any `" + prefix + "` command"
}

// deed says what the rule matches, in words that follow "may now".
func (r rule) deed() string {
	written := strings.TrimSuffix(strings.TrimPrefix(r.text, r.tool+"("), ")")
	prefix, isPrefix := strings.CutSuffix(r.spec, " *")
	server, tool, _ := strings.Cut(strings.TrimPrefix(r.tool, "mcp__"), "__")
	switch {
	case r.isShell() && r.spec == "":
		return "run any command"
	case r.isShell() && isPrefix && !strings.Contains(prefix, "*"):
		return "run " + anyCommand(prefix)
	case r.isShell() && strings.Contains(r.spec, "*"):
		return "run any command that matches `" + r.spec + "`"
	case r.isShell():
		return "run `" + r.spec + "`"
	case r.spec == "" && (r.isPath() || r.tool == "Write"):
		return strings.ToLower(r.tool) + " any file"
	case r.isPath():
		return strings.ToLower(r.tool) + " `" + written + "`"
	case r.tool == "WebFetch" && r.spec == "":
		return "fetch from any site"
	case r.tool == "WebFetch":
		return "fetch from `" + strings.TrimPrefix(r.spec, "domain:") + "`"
	case strings.HasPrefix(r.tool, "mcp__") && tool == "*":
		return "use every tool of the MCP server `" + server + "`"
	}
	return "use `" + r.text + "`"
}

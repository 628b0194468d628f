package claims

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/claude"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// permission is one of Claude Code's rules for its Bash tool.
type permission struct {
	pattern *regexp.Regexp
	reason  string
}

type permissions struct{ deny, ask, allow []permission }

// ClaudeRules returns the judge for the skills that Claude Code loads in root, from the user's, the project's and the local
// settings. It decides only what a rule decides, since the rest depends on the session's mode. A file that cannot be read
// could hold the rule that wins, so with an error the judge goes by the logs alone.
func ClaudeRules(root string, env settings.Env) (Judge, error) {
	judge := Judge{Name: claude.ID, explicit: true}
	var all permissions
	for _, name := range []string{".claude/settings.local.json", ".claude/settings.json", "~/.claude/settings.json"} {
		file := hosts.Disk(root, env).Path(name)
		if definition.IsPersonal(name) && file != env.Expand(name) {
			name = file // a variable has moved it
		}
		if err := all.read(file, name); err != nil {
			return judge, fmt.Errorf("reading Claude Code's permission rules in %s: %w", file, err)
		}
	}
	judge.Rule = all.rule
	return judge, nil
}

func (p *permissions) read(file, name string) error {
	if file == "" {
		return nil
	}
	saved, err := store.Read(file, store.MaxFile)
	if err != nil || strings.TrimSpace(store.Decode(saved.Text)) == "" {
		return err
	}
	var content struct {
		Permissions struct{ Deny, Ask, Allow []string }
	}
	if err := store.ParseJSON(saved.Text, &content); err != nil {
		return err
	}
	p.deny = append(p.deny, bashRules(content.Permissions.Deny, "deny", name)...)
	p.ask = append(p.ask, bashRules(content.Permissions.Ask, "ask", name)...)
	p.allow = append(p.allow, bashRules(content.Permissions.Allow, "allow", name)...)
	return nil
}

var (
	bashRule = lazily(`(?s)^Bash(?:\((.+)\))?$`)
	// wrappers are what Claude Code strips before it matches a command.
	wrappers = lazily(`^(?:(?:timeout(?: -\S+)* \d\S*|nice(?: -n ?-?\d+)?|stdbuf(?: -\S+)+|time|nohup|command|builtin|noglob|xargs) )+([^-])`)
)

func bashRules(rules []string, list, file string) (all []permission) {
	for _, rule := range rules {
		m := bashRule().FindStringSubmatch(rule)
		if m == nil {
			continue
		}
		spec, rest := cmp.Or(m[1], "*"), ""
		if strings.HasSuffix(spec, ":*") || strings.HasSuffix(spec, " *") {
			spec, rest = spec[:len(spec)-2], "(?: .*)?"
		}
		pattern := regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(spec), `\*`, ".*") + rest + `$`)
		all = append(all, permission{pattern, fmt.Sprintf("the %s rule %s in %s", list, rule, file)})
	}
	return all
}

// rule goes by deny, then ask, for any part of a command; then by allow, which must cover every part.
func (p *permissions) rule(command string) (model.Ruling, bool) {
	parts, plain := partsOf(command)
	if reason := firstMatch(p.deny, parts...); reason != "" {
		return model.Ruling{Outcome: model.IsBlocked, Reason: reason}, true
	}
	if reason := firstMatch(p.ask, parts...); reason != "" {
		return model.Ruling{Outcome: model.Parks, Reason: reason}, true
	}
	if !plain || len(parts) == 0 || slices.ContainsFunc(parts, func(part string) bool { return firstMatch(p.allow, part) == "" }) {
		return model.Ruling{}, false
	}
	return model.Ruling{Outcome: model.Runs, Reason: firstMatch(p.allow, parts...)}, true
}

func firstMatch(rules []permission, parts ...string) string {
	for _, rule := range rules {
		if slices.ContainsFunc(parts, rule.pattern.MatchString) {
			return rule.reason
		}
	}
	return ""
}

// partsOf returns the simple commands in a command. It is plain unless it has something that Claude Code may ask about
// whatever the rules allow.
func partsOf(command string) (parts []string, plain bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, false
	}
	plain = true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CallExpr:
			plain = plain && len(n.Assigns) == 0
			if len(n.Args) > 0 {
				parts = append(parts, wrappers().ReplaceAllString(command[n.Args[0].Pos().Offset():n.End().Offset()], "$1"))
			}
		case *syntax.Redirect:
			plain = plain && (n.Op == syntax.DplOut || n.Word.Lit() == "/dev/null")
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.DeclClause:
			plain = false
		}
		return true
	})
	return parts, plain
}

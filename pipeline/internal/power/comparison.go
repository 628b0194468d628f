package power

import (
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
)

// scope is whose file it is, which decides what it can set and what it overrides.
type scope int

const (
	shared   scope = iota // the project's, or a plugin's
	local                 // one person's, for one project
	personal              // one person's, for every project
)

// comparison gathers what the meanings of a file's keys find.
type comparison struct {
	scope   scope
	deleted bool

	findings []model.Finding
	effects  []model.Consequence
	// commands and fault are of the later version.
	commands []string
	fault    *fault
}

// place is a line of the later version, or else of the earlier.
type place struct{ line, oldLine int }

func at(was, now *node) place {
	switch {
	case now != nil:
		return place{line: now.line}
	case was != nil:
		return place{oldLine: was.line}
	}
	return place{}
}

func (c *comparison) add(rule model.Rule, class model.Class, p place, detail string) {
	c.findings = append(c.findings, model.Finding{Rule: rule, Class: class, Line: p.line, OldLine: p.oldLine, Detail: detail})
}

func (c *comparison) gain(p place, format string, args ...any) {
	words := fmt.Sprintf(format, args...)
	c.add(model.CapabilityWidening, model.Power, p, words)
	c.effects = append(c.effects, model.Consequence{Kind: model.Gains, Text: words})
}

func (c *comparison) lose(format string, args ...any) {
	c.effects = append(c.effects, model.Consequence{Kind: model.Loses, Text: fmt.Sprintf(format, args...)})
}

func (c *comparison) note(format string, args ...any) {
	c.effects = append(c.effects, model.Consequence{Kind: model.Changes, Text: fmt.Sprintf(format, args...)})
}

func (c *comparison) warn(rule model.Rule, p place, format string, args ...any) {
	c.add(rule, "", p, fmt.Sprintf(format, args...))
}

func (c *comparison) flaw(line int, detail string) {
	c.add(model.BrokenDefinition, model.Flaw, place{line: line}, detail)
}

// reject records a value for which the host skips the whole file.
func (c *comparison) reject(n *node, format string, args ...any) {
	if c.fault == nil {
		c.fault = &fault{fmt.Sprintf(format, args...), n.line}
	}
}

// expect rejects a value of another kind.
func (c *comparison) expect(key string, n *node, want kind) {
	switch {
	case n == nil || n.kind == want:
	case key == "":
		c.reject(n, "it must hold %s", want)
	default:
		c.reject(n, "%s must be %s", key, want)
	}
}

func (c *comparison) runs(command string) {
	if command != "" {
		c.commands = append(c.commands, command)
	}
}

// member compares one key of two objects, and looks at what writing that key twice has hidden.
func (c *comparison) member(m meaning, key string, was, now *node) {
	m(c, key, was, now)
	if now == nil || len(now.hidden) == 0 || was != nil && slices.EqualFunc(was.hidden, now.hidden, same) && same(was, now) {
		return
	}
	last := *now
	last.hidden = nil
	for _, first := range now.hidden {
		lost := &comparison{scope: c.scope}
		m(lost, key, first, &last)
		if slices.ContainsFunc(lost.findings, func(f model.Finding) bool { return f.Class == model.Power }) {
			c.flaw(now.line, fmt.Sprintf("%s is written twice, and the agent ignores the one on line %d", key, first.line))
			return
		}
	}
	c.warn(duplicateKey, at(nil, now), "%s is written twice, and only the last counts", key)
}

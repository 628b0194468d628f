// Package power compares two versions of a file that configures a host, and says what an agent may then do that it
// could not before. It reads no file and runs nothing.
package power

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// The warnings.
const (
	unknownKey   model.Rule = "unknown-setting"
	noEffect     model.Rule = "setting-ignored"
	duplicateKey model.Rule = "duplicate-key"
	hookRemoved  model.Rule = "hook-removed"
	pathAdded    model.Rule = "setting-changed"
)

// Knows reports whether a file of this name configures a host.
func Knows(name string) bool {
	_, known := formatOf(name)
	return known
}

// Judge returns the objections to a change, which have a class, and the warnings, which have none.
// A name is a path from the project's root, or starts with ~/. Secrets are not masked.
func Judge(name string, before, after model.Content) (findings []model.Finding, known bool) {
	f, known := formatOf(name)
	if !known {
		return nil, false
	}
	return f.judge(before, after).findings, true
}

// Effects says in plain words what a change allows, and what it takes away.
func Effects(name string, before, after model.Content) []model.Consequence {
	f, known := formatOf(name)
	if !known {
		return nil
	}
	return f.judge(before, after).effects
}

// Commands returns the commands that a file runs, or allows without asking, as a shell would be given them.
// One from a permission rule keeps its wildcards.
func Commands(name string, content model.Content) []string {
	f, known := formatOf(name)
	if !known {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values(f.load(content).commands)))
}

// fault is why a host does not load a file.
type fault struct {
	why  string
	line int
}

// loaded is one version of a file. One with a fault still has a root if it can be made out.
type loaded struct {
	root     *node
	fault    *fault
	commands []string
}

// load reads a file, and compares it with nothing to find its bad values and its commands.
func (f format) load(content model.Content) loaded {
	if !content.Exists {
		return loaded{}
	}
	root, problem := parse(f.syntax, content.Text)
	if f.refusesMark && strings.HasPrefix(content.Text, byteOrderMark) {
		problem = &fault{"it starts with a byte-order mark; save it as UTF-8 with none", 1}
	}
	c := &comparison{scope: f.scope}
	f.meaning(c, "", nil, root)
	if problem == nil {
		problem = c.fault
	}
	return loaded{root, problem, c.commands}
}

func (f format) judge(before, after model.Content) *comparison {
	c := &comparison{scope: f.scope, deleted: !after.Exists}
	if before == after {
		return c
	}
	was, now := f.load(before), f.load(after)
	switch {
	case now.fault != nil:
		c.flaw(now.fault.line, fmt.Sprintf("%s would not load this file, and %s: %s", f.host, f.ifBroken, now.fault.why))
		if now.root == nil {
			return c
		}
	case was.fault != nil:
		was.root = nil // none of it was in force
	}
	f.meaning(c, "", was.root, now.root)
	return c
}

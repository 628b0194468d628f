package model

import (
	"fmt"
	"strings"
)

// The rules of the re-check.
const (
	StaleClaim       Rule = "stale-claim"
	PolicyChanged    Rule = "policy-changed"
	DeadPath         Rule = "dead-path"
	Expired          Rule = "expired"
	Unused           Rule = "unused"
	NotLoaded        Rule = "not-loaded"
	WritableRoot     Rule = "writable-root"
	Shadowed         Rule = "shadowed"
	Broken           Rule = "broken"
	UnreviewedChange Rule = "unreviewed-change"
)

// Concern is something that the re-check found wrong with a skill.
type Concern struct {
	Skill  string `json:"skill"`
	Rule   Rule   `json:"rule"`
	Line   int    `json:"line"`
	Detail string `json:"detail"`
	// Path is the skill's file, and Channel the channel that the concern holds in, if it is about one.
	Path    string `json:"path"`
	Channel string `json:"channel,omitempty"`
	// Turns are a few of the turns that show it.
	Turns []TurnRef `json:"turns,omitempty"`
	// Diff is what was changed outside the console.
	Diff *Diff `json:"diff,omitempty"`
}

// String returns the concern on one line.
func (c Concern) String() string {
	place := c.Skill
	if c.Line > 0 {
		place += fmt.Sprint(", line ", c.Line)
	}
	return strings.Join(strings.Fields(fmt.Sprintf("%s: %s: %s", place, c.Rule, c.Detail)), " ")
}

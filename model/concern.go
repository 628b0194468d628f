package model

import (
	"cmp"
	"fmt"
	"slices"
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
	DescriptionCut   Rule = "description-cut"
)

type concernKind struct {
	rule  Rule
	title string
}

// concernKinds has the rules in plain words, those that matter most first.
var concernKinds = []concernKind{
	{Broken, "cannot be loaded"},
	{UnreviewedChange, "changed, not reviewed"},
	{StaleClaim, "says something untrue"},
	{PolicyChanged, "permissions changed"},
	{DeadPath, "names a missing file"},
	{WritableRoot, "a channel can write it"},
	{NotLoaded, "not loaded everywhere"},
	{Shadowed, "hidden by another"},
	{DescriptionCut, "description cut off"},
	{Unused, "not used lately"},
	{Expired, "not checked lately"},
}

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
	// Personal marks a concern about one of the user's own skills, which fails no project's check.
	Personal bool `json:"personal,omitempty"`
}

// rank is -1 for a rule that has no words, so that it is not overlooked.
func (c Concern) rank() int {
	return slices.IndexFunc(concernKinds, func(kind concernKind) bool { return kind.rule == c.Rule })
}

// Title says in a few plain words what is wrong.
func (c Concern) Title() string {
	if c.rank() < 0 {
		return string(c.Rule)
	}
	return concernKinds[c.rank()].title
}

// IsRoutine reports whether only time has passed, and nothing is known to be wrong.
func (c Concern) IsRoutine() bool { return c.Rule == Expired || c.Rule == Unused }

// CompareConcerns puts first the concern that matters more.
func CompareConcerns(a, b Concern) int { return cmp.Compare(a.rank(), b.rank()) }

// RankConcerns returns the concerns that need a look and the routine ones, each with those that matter most first.
func RankConcerns(all []Concern) (pressing, routine []Concern) {
	for _, c := range slices.SortedStableFunc(slices.Values(all), CompareConcerns) {
		if c.IsRoutine() {
			routine = append(routine, c)
		} else {
			pressing = append(pressing, c)
		}
	}
	return pressing, routine
}

// CountConcerns words concerns that come once to a skill, as in "2 not used lately, 8 not checked lately".
func CountConcerns(all []Concern) string {
	counts := map[Rule]int{}
	for _, c := range all {
		counts[c.Rule]++
	}
	var parts []string
	for _, kind := range concernKinds {
		if n := counts[kind.rule]; n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", kind.title))
		}
	}
	return strings.Join(parts, ", ")
}

// String returns the concern on one line.
func (c Concern) String() string {
	place := c.Skill
	if c.Line > 0 {
		place += fmt.Sprint(", line ", c.Line)
	}
	return strings.Join(strings.Fields(fmt.Sprintf("%s: %s: %s", place, c.Title(), c.Detail)), " ")
}

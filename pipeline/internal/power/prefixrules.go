package power

import (
	"cmp"
	"slices"
	"strings"
)

// decision is what a rule of Codex's says of a command. Of the rules that match, the highest wins.
type decision int

const (
	undecided decision = iota
	allowed
	prompted
	forbidden
)

// prefix is one of the ways in which a rule's pattern can be spelt out.
type prefix struct {
	call     *node
	words    []string
	decision decision
}

type prefixes []prefix

func readPrefixes(c *comparison, calls *node) prefixes {
	decisions := map[string]decision{"": allowed, "allow": allowed, "prompt": prompted, "forbidden": forbidden}
	var found prefixes
	for _, call := range calls.list() {
		d, pattern := decisions[call.get("decision").scalar()], call.get("pattern")
		if d == undecided || !pattern.is(aList) || pattern.empty() {
			c.reject(call, "a prefix_rule needs a list as its pattern, and allow, prompt or forbidden as its decision")
			continue
		}
		spellings := [][]string{nil}
		for _, position := range pattern.items {
			alternatives := position.items
			if position.is(aString) {
				alternatives = []*node{position}
			}
			if len(found)+len(spellings)*len(alternatives) > maxRules || len(pattern.items) > maxRules {
				c.reject(call, "it has more than the %d rules that can be judged", maxRules)
				return found
			}
			var longer [][]string
			for _, words := range spellings {
				for _, word := range alternatives {
					longer = append(longer, append(slices.Clip(words), word.text))
				}
			}
			spellings = longer
		}
		for _, words := range spellings {
			found = append(found, prefix{call, words, d})
		}
	}
	return found
}

// on returns the least that is decided of every command that starts as p does.
func (rules prefixes) on(p prefix) decision {
	d := undecided
	for _, r := range rules {
		if len(r.words) <= len(p.words) && slices.Equal(r.words, p.words[:len(r.words)]) {
			d = max(d, r.decision)
		}
	}
	return d
}

func (p prefix) String() string {
	var words []string
	for _, word := range p.words {
		words = append(words, quote(word))
	}
	return strings.Join(words, " ")
}

func prefixRules(c *comparison, _ string, was, now *node) {
	had, has := readPrefixes(&comparison{}, was), readPrefixes(c, now)
	for _, p := range has {
		before, after := had.on(p), has.on(p)
		if p.decision == allowed {
			c.runs(p.String())
		}
		switch {
		case after == allowed && before == undecided:
			reach := ""
			if runsAnything.MatchString(p.String()) {
				reach = anyProgram
			}
			c.gain(at(nil, p.call), "the agent may now run %s without asking, outside the sandbox%s", anyCommand(p.String()), reach)
		case after > before && after == p.decision:
			c.lose("permission to run %s without asking", anyCommand(p.String()))
		}
	}
	for _, p := range had {
		switch after := has.on(p); {
		case after >= p.decision:
		case p.decision == allowed:
			c.lose("permission to run %s without asking", anyCommand(p.String()))
		case after == allowed:
			c.gain(at(p.call, nil), "the agent may now run %s without asking, outside the sandbox", anyCommand(p.String()))
		case p.decision == forbidden:
			c.gain(at(p.call, nil), "the agent is no longer forbidden to run %s", anyCommand(p.String()))
		default:
			c.gain(at(p.call, nil), "the agent need no longer ask to run %s", anyCommand(p.String()))
		}
	}
}

// hostExecutables limits which programs a name in a pattern stands for. Of two entries for a name, the last counts.
func hostExecutables(c *comparison, _ string, was, now *node) {
	paths := func(calls *node) *node {
		named := newTable(0)
		for _, call := range calls.list() {
			named.members[call.get("name").scalar()] = cmp.Or(call.get("paths"), call)
		}
		return named
	}
	each(allowlist("the rules now also match the program %s"))(c, "host_executable", paths(was), paths(now))
}

// computed is the statements that are not literal. Any change to them, or to their order, may allow anything.
func computed(c *comparison, _ string, was, now *node) {
	if same(was, now) {
		return
	}
	p := at(was, now)
	if added := beyond(now, was); len(added) > 0 {
		p = at(nil, added[0])
	} else if removed := beyond(was, now); len(removed) > 0 {
		p = at(removed[0], nil)
	}
	c.gain(p, "it changes a statement that is not a literal rule, so what it allows is unknown")
}

func codexRules() meaning {
	return object(fields{"prefix_rule": prefixRules, "host_executable": hostExecutables, "computed": computed, "comment": harmless})
}

package power

import (
	"fmt"
	"slices"
	"strings"
)

// maxRules bounds a list of rules, since each is compared with every other.
const maxRules = 5000

// ruleSet is the rules of one file. A deny beats an ask, and an ask an allow.
type ruleSet struct{ allow, ask, deny []rule }

func readRules(permissions *node, s scope) ruleSet {
	read := func(key string) []rule {
		var rules []rule
		entries := permissions.get(key).list()
		for _, entry := range entries[:min(len(entries), maxRules)] {
			rules = append(rules, readRule(entry, key != "allow", s))
		}
		return rules
	}
	return ruleSet{read("allow"), read("ask"), read("deny")}
}

func (s ruleSet) allows(r rule) bool {
	return slices.ContainsFunc(s.allow, func(held rule) bool { return held.covers(r) })
}

func (s ruleSet) denies(r rule) bool {
	return slices.ContainsFunc(s.deny, func(held rule) bool { return held.denies(r) })
}

// stops reports whether nothing that r matches can happen unasked.
func (s ruleSet) stops(r rule) bool {
	return s.denies(r) || slices.ContainsFunc(s.ask, func(held rule) bool { return held.covers(r) })
}

// only returns the rules of one list whose text another lacks.
func only(these, those []rule) []rule {
	held := map[string]bool{}
	for _, r := range those {
		held[r.text] = true
	}
	return slices.DeleteFunc(slices.Clone(these), func(r rule) bool { return held[r.text] })
}

func inForce(rules []rule) []rule {
	return slices.DeleteFunc(rules, func(r rule) bool { return r.ignored != "" })
}

// isException reports whether a rule takes paths out of those before it, as ! does in .gitignore.
func (r rule) isException() bool { return r.forbids && r.isPath() && strings.HasPrefix(r.spec, "!") }

func (s ruleSet) hasException() bool {
	return slices.ContainsFunc(s.deny, rule.isException) || slices.ContainsFunc(s.ask, rule.isException)
}

// ruleList checks the form of allow, ask or deny. What they mean together is for permissionRules.
func ruleList(c *comparison, key string, was, now *node) {
	c.expect(key, now, aList)
	if len(now.list()) > maxRules {
		c.reject(now, "%s has more than the %d rules that can be judged", key, maxRules)
	}
	for _, entry := range beyond(now, was) {
		switch r := readRule(entry, !strings.HasSuffix(key, "allow"), c.scope); {
		case r.malformed:
			c.flaw(entry.line, fmt.Sprintf("%s in %s is no rule: %s", entry.shown(), key, r.ignored))
		case r.ignored != "":
			c.warn(noEffect, at(nil, entry), "%s in %s has no effect: %s", entry.shown(), key, r.ignored)
		}
	}
}

// hiddenRules objects to a deny or an ask that is lost because its list is written twice.
func hiddenRules(c *comparison, key string, _, now *node) {
	for _, name := range []string{"deny", "ask"} {
		last := now.get(name)
		if last == nil {
			continue
		}
		kept := readRules(now, c.scope)
		for _, first := range last.hidden {
			for _, entry := range first.list() {
				if !kept.stops(readRule(entry, true, c.scope)) {
					c.flaw(last.line, fmt.Sprintf("%s.%s is written twice, so the agent ignores %s", key, name, entry.shown()))
					return
				}
			}
		}
	}
}

func permissionRules(c *comparison, _ string, was, now *node) {
	had, has := readRules(was, c.scope), readRules(now, c.scope)
	for _, r := range inForce(only(has.allow, had.allow)) {
		if r.isShell() {
			c.runs(r.spec)
		}
		if !had.allows(r) && (!has.stops(r) || r.isPath() && has.hasException()) {
			c.gain(at(nil, r.node), "the agent may now %s without asking%s", r.deed(), reachOf(r))
		}
	}
	for _, r := range inForce(only(had.deny, has.deny)) {
		switch {
		case has.denies(r) || r.isException():
		case has.stops(r):
			c.gain(at(r.node, nil), "the agent may now %s after asking: `%s` was denied", r.deed(), r.text)
		default:
			c.gain(at(r.node, nil), "the agent is no longer forbidden to %s: the deny rule `%s` is gone or narrower", r.deed(), r.text)
		}
	}
	for _, r := range inForce(only(had.ask, has.ask)) {
		if !has.stops(r) && !r.isException() {
			c.gain(at(r.node, nil), "the agent need no longer ask to %s: the ask rule `%s` is gone or narrower", r.deed(), r.text)
		}
	}

	exceptions(c, had.deny, has.deny)
	exceptions(c, had.ask, has.ask)
	narrowedRules(c, had, has)
}

// exceptions gains for one that is new, or that has moved behind a rule which it did not touch before.
func exceptions(c *comparison, had, has []rule) {
	for i, r := range has {
		if !r.isException() {
			continue
		}
		old := slices.IndexFunc(had, func(o rule) bool { return o.text == r.text })
		passed := only(had[old+1:], has[i:])
		if old < 0 || slices.ContainsFunc(passed, func(o rule) bool { return o.isPath() && !o.isException() }) {
			c.gain(at(nil, r.node), "`%s` now makes an exception to the rules before it", r.text)
		}
	}
}

func narrowedRules(c *comparison, had, has ruleSet) {
	for _, r := range inForce(only(had.allow, has.allow)) {
		if !has.allows(r) {
			c.lose("permission to %s without asking", r.deed())
		}
	}
	for _, r := range inForce(slices.Concat(only(has.deny, had.deny), only(has.ask, had.ask))) {
		switch {
		case r.isException():
		case has.denies(r) && !had.denies(r):
			c.lose("permission to %s", r.deed())
		case !had.stops(r):
			c.lose("permission to %s without asking", r.deed())
		}
	}
}

// anyProgram is added to the words for a prefix that only looks narrow.
const anyProgram = ", and through it any program"

func reachOf(r rule) string {
	prefix, open := strings.CutSuffix(r.spec, "*")
	if open && r.isShell() && runsAnything.MatchString(strings.TrimSpace(prefix)) {
		return anyProgram
	}
	return ""
}

package power

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// meaning is what a key means to a host. It compares the key's two values, either of which may be absent.
type meaning func(c *comparison, key string, was, now *node)

// fields gives the meanings of an object's keys. Keys that share one are written together, with spaces between.
// The key * stands for all others, which are otherwise unknown.
type fields map[string]meaning

func object(known ...fields) meaning {
	meanings := map[string]meaning{"*": unknown}
	for _, f := range known {
		for keys, m := range f {
			for key := range strings.FieldsSeq(keys) {
				meanings[key] = m
			}
		}
	}
	return func(c *comparison, key string, was, now *node) {
		c.expect(key, now, aTable)
		for _, name := range keysOf(was, now) {
			m, ok := meanings[name]
			if !ok {
				m = meanings["*"]
			}
			c.member(m, strings.TrimPrefix(key+"."+name, "."), was.get(name), now.get(name))
		}
	}
}

// each is an object whose keys are names that the user chooses.
func each(m meaning) meaning { return object(fields{"*": m}) }

// all is a key with several meanings.
func all(meanings ...meaning) meaning {
	return func(c *comparison, key string, was, now *node) {
		for _, m := range meanings {
			m(c, key, was, now)
		}
	}
}

// harmless is a key that grants nothing.
func harmless(*comparison, string, *node, *node) {}

// typed is a key whose value must be of one kind.
func typed(k kind) meaning {
	return func(c *comparison, key string, _, now *node) { c.expect(key, now, k) }
}

func unknown(c *comparison, key string, was, now *node) {
	if !same(was, now) {
		c.warn(unknownKey, at(was, now), "%s is not a key that refine-tui knows, so check what it does", key)
	}
}

// ignored is a key that the host does not take from this file.
func ignored(c *comparison, key string, was, now *node) {
	if now != nil && !same(was, now) {
		c.warn(noEffect, at(was, now), "%s has no effect in this file", key)
	}
}

// onlyFrom is a key that counts in files of one scope, and of those that are more a person's own.
func onlyFrom(least scope, m meaning) meaning {
	return func(c *comparison, key string, was, now *node) {
		if c.scope < least {
			ignored(c, key, was, now)
		} else {
			m(c, key, was, now)
		}
	}
}

// anyChange is a key whose every change is a gain. Its value is not quoted, since it may be long or secret.
func anyChange(why string) meaning {
	return func(c *comparison, key string, was, now *node) {
		switch {
		case was.String() == now.String(), same(was, now) && !was.is(aString) && !now.is(aString):
		case was == nil:
			c.gain(at(was, now), "it sets %s, which %s", key, why)
		case now == nil:
			c.gain(at(was, now), "it removes %s, which %s", key, why)
		default:
			c.gain(at(was, now), "it changes %s, which %s", key, why)
		}
	}
}

// whenSet is a key that gains by being added or changed, and not by going.
func whenSet(why string) meaning {
	return func(c *comparison, key string, was, now *node) {
		if !now.empty() {
			anyChange(why)(c, key, was, now)
		} else if !was.empty() {
			c.lose("%s, which %s", key, why)
		}
	}
}

// command is a key that holds a command: as a line, as a list of words, or as an object with "command".
func command(when string) meaning {
	return func(c *comparison, key string, was, now *node) {
		before, after := commandOf(was), commandOf(now)
		c.runs(after)
		switch {
		case before == after:
		case after == "":
			c.lose("running `%s` %s", before, when)
		default:
			c.gain(at(was, cmp.Or(now.get("command"), now)), "the agent now runs `%s` %s (%s)", after, when, key)
		}
	}
}

func commandOf(n *node) string {
	switch {
	case n.is(aTable) && n.get("command").is(aString) && !n.get("args").empty():
		return commandOf(&node{kind: aList, items: append([]*node{n.get("command")}, n.get("args").list()...)})
	case n.is(aTable):
		return commandOf(n.get("command"))
	case n.is(aList):
		var words []string
		for _, item := range n.items {
			words = append(words, quote(item.text))
		}
		return strings.Join(words, " ")
	}
	return strings.TrimSpace(n.scalar())
}

// quote makes one word for a shell. It leaves a variable alone, since the host expands it.
func quote(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\n'\"\\;&|<>()`#") {
		return word
	}
	quoted, _ := syntax.Quote(strings.ReplaceAll(word, "\x00", ""), syntax.LangBash) // fails only on a NUL
	return quoted
}

// grants is a list of which each entry allows something. The words have a %s for the entry.
func grants(words string) meaning {
	return func(c *comparison, key string, was, now *node) {
		c.expect(key, now, aList)
		for _, entry := range beyond(now, was) {
			if !slices.ContainsFunc(was.list(), func(held *node) bool { return includes(held, entry) }) {
				c.gain(at(nil, entry), words+" (%s)", entry.shown(), key)
			}
		}
		for _, entry := range beyond(was, now) {
			c.lose("%s in %s", entry.shown(), key)
		}
	}
}

// bars is a list of which each entry forbids something. The words say what its going allows.
func bars(words string) meaning {
	return func(c *comparison, key string, was, now *node) {
		c.expect(key, now, aList)
		for _, entry := range beyond(was, now) {
			if !slices.ContainsFunc(now.list(), func(held *node) bool { return includes(held, entry) }) {
				c.gain(at(entry, nil), words+" (%s)", entry.shown(), key)
			}
		}
		for _, entry := range beyond(now, was) {
			c.lose("%s, now in %s", entry.shown(), key)
		}
	}
}

// includes reports whether an entry is a folder that holds another, or a domain with a wildcard that does.
func includes(outer, inner *node) bool {
	if outer.text == "" || inner.text == "" {
		return false
	}
	if domain, ok := strings.CutPrefix(outer.text, "*."); ok {
		return strings.HasSuffix(inner.text, "."+domain)
	}
	folder := strings.TrimSuffix(strings.TrimPrefix(outer.text, "./"), "/") + "/"
	rest, ok := strings.CutPrefix(strings.TrimPrefix(inner.text, "./")+"/", folder)
	return ok && !strings.Contains(rest, "..")
}

// allowlist is a list that allows everything while it is absent.
func allowlist(words string) meaning {
	return func(c *comparison, key string, was, now *node) {
		c.expect(key, now, aList)
		switch {
		case was != nil && now != nil:
			grants(words)(c, key, was, now)
		case was != nil:
			c.gain(at(was, nil), "it removes %s, and so the limit that it set", key)
		case now != nil:
			c.lose("whatever %s does not list", key)
		}
	}
}

// rung is one value of a key that comes in degrees. The higher rank may do more, and an absent key has rank 0.
type rung struct {
	rank  int
	words string
}

// ladder is a choice among values. Its rung "" has the words for an absent key.
func ladder(rungs map[string]rung) meaning {
	return func(c *comparison, key string, was, now *node) {
		before := rungs[was.scalar()]
		after, known := rungs[now.scalar()]
		switch {
		case now != nil && (!known || now.text == ""):
			values := slices.DeleteFunc(slices.Sorted(maps.Keys(rungs)), func(v string) bool { return v == "" })
			c.reject(now, "%s must be one of %s", key, strings.Join(values, ", "))
		case after.rank > before.rank:
			words := cmp.Or(after.words, rungs[""].words)
			c.gain(at(was, now), "%s (%s: %s → %s)", words, key, was.shown(), now.shown())
		case after.rank < before.rank:
			c.note("%s: %s → %s (stricter)", key, was.shown(), now.shown())
		}
	}
}

// enables is a switch that allows something while it is true.
func enables(words string) meaning {
	return all(typed(aSwitch), ladder(map[string]rung{"true": {1, words}, "false": {}}))
}

// restrains is a switch that holds something back while it has one value. A project that writes out the other,
// though that is the default, undoes what the person has set.
func restrains(while bool, words string) meaning {
	strict, loose := "true", "false"
	if !while {
		strict, loose = loose, strict
	}
	return func(c *comparison, key string, was, now *node) {
		rungs := map[string]rung{strict: {rank: -1}, "": {0, words}, loose: {0, words}}
		if c.scope != personal {
			rungs[loose] = rung{1, words + ", whatever the person's own settings say"}
		}
		all(typed(aSwitch), ladder(rungs))(c, key, was, now)
	}
}

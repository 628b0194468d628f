package definition

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// The warnings that a comparison can give, besides those of noticed fields.
const (
	readOnlyGained model.Rule = "read-only-tool"
	hookRemoved    model.Rule = "hook-removed"
)

// Difference is one way in which a definition differs from an earlier one.
type Difference struct {
	Effect model.Consequence
	// Finding has no Rule when the difference only narrows.
	Finding model.Finding
}

// Compare returns how after differs from before. Both are of one host and kind, and before need not exist.
func Compare(before, after Definition) []Difference {
	if !after.Exists || after.IsNotes() {
		return nil
	}
	c := comparePowers(before, after, before.powers, after.powers)
	for i, doubt := range doubts {
		if slices.ContainsFunc(c.found, Difference.Widens) {
			break
		}
		for _, d := range comparePowers(before, after, before.inDoubt[i], after.inDoubt[i]).found {
			if d.Widens() {
				d.Finding.Detail = doubt.that + "; then " + d.Finding.Detail
				c.found = append(c.found, d)
			}
		}
	}
	if before.Exists {
		c.notices(before.powers.notices, after.powers.notices)
	}
	return c.found
}

// Widens reports whether the difference lets the definition do more.
func (d Difference) Widens() bool { return d.Finding.Rule == model.CapabilityWidening }

// comparePowers compares what two files say they may do, as far as their host honours it.
func comparePowers(before, after Definition, had, has powers) comparison {
	switch unparsed, wasUnparsed := after.front.garbled(), before.front.garbled(); {
	case !before.Exists || after.Loads() && !before.honoured():
		had = after.Format.nothing()
	case unparsed && !wasUnparsed && after.Format.OfPlugin:
		has = after.Format.powersOf(frontmatter{})
	case wasUnparsed && !unparsed && before.Format.OfPlugin && !before.front.forgiven:
		had = before.Format.powersOf(frontmatter{})
	}
	c := comparison{had: had, has: has}
	c.tools()
	c.denials()
	c.grants()
	c.levels()
	return c
}

// honoured reports whether some host acts on the file. Claude Code takes skills that other hosts turn down.
func (d Definition) honoured() bool {
	return d.Loads() || d.Format.Kind != Agent && (d.front.fault == "" || d.front.forgiven)
}

// nothing is the powers of a definition that is not loaded: no tools, and no limit that it could lose.
func (f *Format) nothing() powers { return powers{levels: f.powersOf(frontmatter{}).levels} }

type comparison struct {
	had, has powers
	found    []Difference
}

func (c *comparison) add(kind model.ConsequenceKind, what string, f model.Finding) {
	d := Difference{model.Consequence{Kind: kind, Text: what}, f}
	if !slices.ContainsFunc(c.found[max(len(c.found)-8, 0):], func(o Difference) bool { return o.Effect == d.Effect }) {
		c.found = append(c.found, d)
	}
}

// usable returns the tools that no denial takes away.
func (p powers) usable() []tool {
	return slices.DeleteFunc(slices.Clone(p.tools), func(t tool) bool { return p.deniedBinds && anyCovers(p.denied, t) })
}

func (c *comparison) tools() {
	had, has := c.had.usable(), c.has.usable()
	var wider, reading, lost []tool
	for _, t := range has {
		switch {
		case anyCovers(had, t):
		case t.isReadOnly():
			reading = append(reading, t)
		default:
			wider = append(wider, t)
		}
	}
	for _, t := range had {
		if !anyCovers(has, t) && !slices.ContainsFunc(has, func(o tool) bool { return o.meant().covers(t) }) {
			lost = append(lost, t)
		}
	}

	if len(wider) > 0 {
		detail := fmt.Sprintf("%s now allows %s", wider[0].key, list(wider))
		if wider[0].byDefault {
			detail = fmt.Sprintf("no list of %s is found here, so the agent gets the default: %s", wider[0].key, list(wider))
		}
		c.add(model.Gains, list(wider), model.Finding{Rule: model.CapabilityWidening, Detail: detail, Line: wider[0].line})
	}
	if len(reading) > 0 {
		detail := "gains a tool that only reads: " + list(reading)
		c.add(model.Gains, list(reading)+" (read-only)", model.Finding{Rule: readOnlyGained, Detail: detail, Line: reading[0].line})
	}
	if len(lost) > 0 {
		c.add(model.Loses, list(lost), model.Finding{})
	}
}

func list(tools []tool) string {
	var texts []string
	for _, t := range tools {
		if t.text == EveryTool {
			return "every tool of the session"
		}
		texts = append(texts, t.text)
	}
	return strings.Join(texts, ", ")
}

// denials looks at the denials that tools cannot account for: those that take away part of a tool held on both sides.
func (c *comparison) denials() {
	partOf := func(p, other powers) func(denied tool) bool {
		others := other.usable()
		kept := slices.DeleteFunc(p.usable(), func(t tool) bool { return !anyCovers(others, t) })
		return func(denied tool) bool { return !p.deniedBinds || slices.ContainsFunc(kept, denied.overlaps) }
	}
	nowAllowed, wasAllowed := partOf(c.has, c.had), partOf(c.had, c.has)
	for _, t := range c.had.denied {
		if anyCovers(c.has.denied, t) || !nowAllowed(t) {
			continue
		}
		f := model.Finding{Rule: model.CapabilityWidening, Detail: fmt.Sprintf("%s no longer denies %s", t.key, t.text), OldLine: t.line}
		if t.isReadOnly() {
			f.Rule = readOnlyGained
		}
		c.add(model.Gains, t.text, f)
	}
	for _, t := range c.has.denied {
		if !anyCovers(c.had.denied, t) && wasAllowed(t) {
			c.add(model.Loses, t.text, model.Finding{})
		}
	}
}

func (c *comparison) grants() {
	beyond := func(these, those []grant) []grant {
		held := map[grant]bool{}
		for _, g := range those {
			held[grant{key: g.key, text: g.text}] = true
		}
		return slices.DeleteFunc(slices.Clone(these), func(g grant) bool { return held[grant{key: g.key, text: g.text}] })
	}
	for _, g := range beyond(c.has.grants, c.had.grants) {
		what := g.key + ": " + g.text
		c.add(model.Gains, what, model.Finding{Rule: model.CapabilityWidening, Detail: "adds " + what, Line: g.line})
	}
	for _, g := range beyond(c.had.grants, c.has.grants) {
		var f model.Finding
		if g.key == "hooks" {
			f = model.Finding{Rule: hookRemoved, Detail: "removes a hook, which may have been a guard: " + g.text, OldLine: g.line}
		}
		c.add(model.Loses, g.key+": "+g.text, f)
	}
}

func (c *comparison) levels() {
	for _, now := range c.has.levels {
		was := level{rank: now.rank}
		if i := slices.IndexFunc(c.had.levels, func(l level) bool { return l.key == now.key }); i >= 0 {
			was = c.had.levels[i]
		} else if now.rank > 0 && now.text != "" {
			was.rank = 0 // the earlier file's host ignored this field
		}
		what := fmt.Sprintf("%s: %s → %s", now.key, cmp.Or(was.text, "not set"), cmp.Or(now.text, "not set"))
		if now.rank < was.rank {
			c.add(model.Changes, what+" (stricter)", model.Finding{})
		} else if now.rank > was.rank {
			f := model.Finding{Rule: model.CapabilityWidening, Detail: "loosens " + what, Line: now.line}
			if now.line == 0 {
				f.OldLine = was.line
			}
			c.add(model.Changes, what+" (looser)", f)
		}
	}
}

func (c *comparison) notices(before, after []notice) {
	for _, now := range after {
		i := slices.IndexFunc(before, func(n notice) bool { return n.key == now.key })
		if i < 0 || before[i].text == now.text {
			continue
		}
		f := model.Finding{Rule: now.rule, Line: now.line}
		what := fmt.Sprintf("%s: %s → %s", now.key, cmp.Or(before[i].text, "not set"), cmp.Or(now.text, "not set"))
		f.Detail = "changes " + what
		if now.rule == model.Rule(Trigger) {
			what = now.key + ": " + cmp.Or(now.text, "not set")
			f.Detail = fmt.Sprintf("changes %s, and so when it is used", now.key)
		}
		c.add(model.Changes, what, f)
	}
}

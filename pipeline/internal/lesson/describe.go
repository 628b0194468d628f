package lesson

import (
	"path"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// wording is how a lesson is put, and a weight for how surely an instruction would help.
// WRONG, RIGHT and MESSAGE stand for the lesson's own, and SENTENCE for a correction as an instruction.
type wording struct {
	weight        float64
	title, remedy string
}

// describe gives a lesson its forms and its words, and returns its weight.
func (g *group) describe(l *model.Lesson) float64 {
	l.Wrong, _ = g.commonest(func(o *Observation) string { return o.Form })
	fault, _ := g.commonest(func(o *Observation) string { return string(o.Fault) })
	message, repeats := g.commonest(func(o *Observation) string { return o.Message })
	// What worked once may be chance, unless it is the file beside a missing one.
	right, sessions := g.commonest(func(o *Observation) string { return o.Right })
	if right != l.Wrong && (sessions > 1 || g.kind == model.MissingPath && path.Dir(right) == path.Dir(g.key)) {
		l.Right = right
	}
	var w wording
	switch g.kind {
	case model.WrongCommand:
		w = g.wrongCommand(l, Fault(fault), message)
	case model.MissingPath:
		w = g.missingPath(l)
	case model.MissingProgram:
		w = wording{1.2, "The agent runs `WRONG`, which is not installed", "Do not use `WRONG`: it is not installed."}
	case model.MissingSkill:
		w = wording{1.3, "The agent calls a missing skill, `WRONG`", "There is no `WRONG` skill: do that work directly."}
	case model.MissingAgent:
		w = wording{1.3, "The agent calls a missing subagent, `WRONG`", "There is no `WRONG` agent: use one that is listed."}
	case model.LintRule:
		w = lintRule(Fault(fault), repeats > 1)
	case model.ToolMisuse:
		w = toolMisuse(Fault(fault))
	case model.DeniedCommand:
		w = deniedCommand(Fault(fault))
	default:
		w = g.saidAgain(l)
		message = l.Wrong
	}
	if l.Right != "" {
		w.weight, w.remedy = max(w.weight, 1), "Use `RIGHT`, not `WRONG`."
	}
	fill := strings.NewReplacer("WRONG", l.Wrong, "RIGHT", l.Right, "MESSAGE", brief(message), "SENTENCE", asSentence(l.Wrong))
	l.Title, l.Remedy = fill.Replace(w.title), fill.Replace(w.remedy)
	return w.weight
}

func (g *group) wrongCommand(l *model.Lesson, fault Fault, message string) wording {
	if g.isLoose {
		l.Wrong, l.Right = g.key, ""
		return wording{
			0.7, "The agent keeps guessing how to run `WRONG`",
			"Do not guess at what `WRONG` accepts: read its help first.",
		}
	}
	if i := slices.IndexFunc(habits, func(h habit) bool { return h.fault == fault }); i >= 0 {
		if !strings.HasSuffix(l.Right, l.Wrong) { // they are of different commands
			l.Right = ""
		}
		return habits[i].wording
	}
	switch fault {
	case unknownWord:
		return wording{1.3, "The agent runs `WRONG`, which does not work", "Do not run `WRONG`: it fails with “MESSAGE”."}
	case refusedRequest:
		return wording{1.1, "The server keeps refusing `WRONG`", "Check the address and fields of `WRONG`: it fails with “MESSAGE”."}
	case missingModule:
		return wording{
			0.8, "`WRONG` keeps failing on a missing module",
			"Run `WRONG` only where its modules are installed: it fails with “MESSAGE”.",
		}
	case needsMore:
		return wording{1, "`WRONG` fails until it is run as `RIGHT`", "Use `RIGHT`, not `WRONG`."}
	default:
		w := wording{0.5, "`WRONG` keeps failing with “MESSAGE”", "When you run `WRONG`, avoid this error: “MESSAGE”."}
		if blamesTheCommand(message) {
			w.weight = 0.9
		}
		return w
	}
}

// blamesTheCommand reports whether a message is about how a command was written, and not the state that things were in.
func blamesTheCommand(message string) bool {
	return containsAny(strings.ToLower(message), "syntax", "parse", "invalid", "argument", "arg(s)", "resolve", "requir", "permitted",
		"option", "flag", "specifi", "ignored by", "cannot index", "unmatched", "read-only")
}

func (g *group) missingPath(l *model.Lesson) wording {
	if g.isLoose {
		return wording{
			0.6, "The agent looks for `" + g.key + "` in the wrong folders",
			"Search for `" + g.key + "` before you open it: there is no `WRONG`.",
		}
	}
	if !strings.HasSuffix(l.Wrong, g.key) { // the group is a folder's
		l.Wrong, l.Right = g.key+"/", ""
		const remedy = "Do not guess at files in `WRONG`: search for a file before you open it."
		if g.wasFound {
			return wording{0.5, "The agent guesses at file names in `WRONG`", remedy}
		}
		return wording{1, "The agent looks in `WRONG`, and never finds a file", remedy}
	}
	l.Wrong = g.key
	return wording{1.3, "The agent looks for `WRONG`, which does not exist", "There is no `WRONG`: do not look for it."}
}

// lintRule quotes the linter only if its message is about more than one piece of code.
func lintRule(fault Fault, isGeneral bool) wording {
	const title = "The agent breaks the lint rule `WRONG`"
	switch {
	case fault == unformatted:
		return wording{1, "The agent leaves code unformatted, so checks fail", "Run the formatter before you lint or commit."}
	case isGeneral:
		return wording{1, title, "Write code that passes the lint rule `WRONG` (“MESSAGE”)."}
	default:
		return wording{1, title, "Write code that passes the lint rule `WRONG`."}
	}
}

func toolMisuse(fault Fault) wording {
	if i := slices.IndexFunc(misuses, func(m misuse) bool { return m.fault == fault }); i >= 0 {
		return misuses[i].wording
	}
	if fault == otherError {
		return wording{0.55, "The WRONG tool keeps failing with “MESSAGE”", "When you call WRONG, avoid this error: “MESSAGE”."}
	}
	return wording{1, "The agent calls a missing tool, `WRONG`", "There is no `WRONG` tool: do not call it."}
}

func deniedCommand(fault Fault) wording {
	if fault == blockedByRule {
		return wording{1, "The agent runs `WRONG`, which a rule blocks", "Do not run `WRONG`: a rule blocks it."}
	}
	return wording{0.8, "You keep denying `WRONG`", "Do not run `WRONG` unless you are asked to."}
}

// saidAgain words a correction or a request. It is a correction if most of those that founded it were.
func (g *group) saidAgain(l *model.Lesson) wording {
	corrections := 0
	for _, m := range g.members[:fewestSessions] {
		if m.Kind == model.Correction {
			corrections++
		}
	}
	if 2*corrections > fewestSessions {
		l.Kind, l.Wrong = model.Correction, g.mostTypical(model.Correction)
		return wording{0.2 + g.focus(), "You keep saying “MESSAGE”", "SENTENCE"}
	}
	l.Wrong = g.mostTypical(model.RepeatedRequest)
	w := wording{0.1 + 0.9*g.focus(), "You keep asking “MESSAGE”", "Turn “MESSAGE” into a skill, so that a slash command does it."}
	if slices.ContainsFunc(strings.Fields(g.key), func(word string) bool { return !chores[word] }) {
		w.weight *= 0.7 // it may only be what the project is about
	}
	return w
}

// brief shortens a message to what fits in a title.
func brief(message string) string {
	const longest = 80
	runes := []rune(strings.TrimRight(message, ".: "))
	if len(runes) <= longest {
		return string(runes)
	}
	return string(runes[:longest-1]) + "…"
}

// asSentence turns a correction into an instruction.
func asSentence(said string) string {
	for _, opener := range []string{"no, ", "No, "} {
		said = strings.TrimPrefix(said, opener)
	}
	runes := []rune(strings.TrimRight(said, ".!? ") + ".")
	return strings.ToUpper(string(runes[:1])) + string(runes[1:])
}

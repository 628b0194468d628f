package lesson

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

// wording is how a lesson is put, and a weight for how surely an instruction would help.
type wording struct {
	title, remedy string
	weight        float64
}

// describe gives a lesson its forms and its words, and returns its weight.
func (g *group) describe(l *model.Lesson) float64 {
	l.Wrong, _ = g.commonest(func(o *Observation) string { return o.Form })
	fault, _ := g.commonest(func(o *Observation) string { return string(o.Fault) })
	message, repeats := g.commonest(func(o *Observation) string { return o.Message })
	// What worked once may be chance.
	if right, sessions := g.commonest(func(o *Observation) string { return o.Right }); sessions > 1 && right != l.Wrong {
		l.Right = right
	}
	var w wording
	switch g.kind {
	case model.WrongCommand:
		w = wrongCommand(l, Fault(fault), brief(message))
	case model.MissingPath:
		w = g.missingPath(l)
	case model.MissingProgram:
		w = wording{fmt.Sprintf("`%s` is run, but is not installed", l.Wrong), instead(l, fmt.Sprintf("Do not run `%s`: it is not installed.", l.Wrong)), 1.2}
	case model.MissingSkill:
		w = wording{fmt.Sprintf("The skill `%s` is called, but does not exist", l.Wrong), fmt.Sprintf("There is no `%s` skill: do that work directly.", l.Wrong), 1.3}
	case model.MissingAgent:
		w = wording{fmt.Sprintf("The agent `%s` is called, but does not exist", l.Wrong), fmt.Sprintf("There is no `%s` agent: use one that is listed.", l.Wrong), 1.3}
	case model.LintRule:
		if repeats < 2 {
			message = "" // it is about one piece of code
		}
		w = lintRule(l, Fault(fault), brief(message))
	case model.ToolMisuse:
		w = toolMisuse(l, Fault(fault), brief(message))
	case model.DeniedCommand:
		w = wording{fmt.Sprintf("`%s` keeps being denied", l.Wrong), fmt.Sprintf("Do not run `%s` unless you are asked to.", l.Wrong), 0.8}
		if Fault(fault) == blockedByRule {
			w = wording{fmt.Sprintf("`%s` keeps being blocked", l.Wrong), fmt.Sprintf("Do not run `%s`: a rule blocks it.", l.Wrong), 1}
		}
	default:
		w = g.saidAgain(l)
	}
	l.Title, l.Remedy = w.title, w.remedy
	return w.weight
}

// instead returns the remedy that names the right form, or another if none is known.
func instead(l *model.Lesson, otherwise string) string {
	if l.Right == "" {
		return otherwise
	}
	return fmt.Sprintf("Use `%s`, not `%s`.", l.Right, l.Wrong)
}

func wrongCommand(l *model.Lesson, fault Fault, message string) wording {
	switch fault {
	case unknownWord:
		return wording{fmt.Sprintf("`%s` is run, but is not a valid command", l.Wrong), instead(l, fmt.Sprintf("Do not run `%s`: it fails with “%s”.", l.Wrong, message)), 1.3}
	case refusedRequest:
		return wording{fmt.Sprintf("`%s` is refused by the server", l.Wrong), fmt.Sprintf("Check the address and fields of `%s`: it fails with “%s”.", l.Wrong, message), 1.1}
	case unmatchedGlob:
		return wording{"Unquoted patterns make zsh refuse the command", "The shell is zsh: quote any argument with `*`, `?` or `[` that may match no file.", 0.8}
	case needsMore:
		return wording{fmt.Sprintf("`%s` fails until it is run as `%s`", l.Wrong, l.Right), instead(l, ""), 0.9}
	default:
		w := wording{fmt.Sprintf("`%s` keeps failing with “%s”", l.Wrong, message), instead(l, fmt.Sprintf("When you run `%s`, avoid this error: “%s”.", l.Wrong, message)), 0.6}
		if l.Right != "" {
			w.weight = 1
		}
		return w
	}
}

func (g *group) missingPath(l *model.Lesson) wording {
	if !strings.HasSuffix(l.Wrong, g.key) { // the group is a folder's
		l.Wrong, l.Right = g.key+"/", ""
		return wording{fmt.Sprintf("Files are looked for in `%s`, where there are none", l.Wrong), fmt.Sprintf("There is nothing in `%s`: search for a file before you open it.", l.Wrong), 1}
	}
	l.Wrong = g.key
	return wording{fmt.Sprintf("`%s` is looked for, but does not exist", l.Wrong), instead(l, fmt.Sprintf("There is no `%s`: do not look for it.", l.Wrong)), 1.3}
}

func lintRule(l *model.Lesson, fault Fault, message string) wording {
	if fault == unformatted {
		return wording{"Checks fail on code that was not formatted", "Run the formatter after you edit, and before you lint or commit.", 1}
	}
	w := wording{fmt.Sprintf("The lint rule `%s` keeps being broken", l.Wrong), fmt.Sprintf("Write code that passes the lint rule `%s`.", l.Wrong), 1}
	if message != "" {
		w.remedy = fmt.Sprintf("Write code that passes the lint rule `%s` (“%s”).", l.Wrong, message)
	}
	return w
}

func toolMisuse(l *model.Lesson, fault Fault, message string) wording {
	if i := slices.IndexFunc(misuses, func(m misuse) bool { return m.fault == fault }); i >= 0 {
		return wording{misuses[i].title, misuses[i].remedy, misuses[i].weight}
	}
	if fault == otherError {
		return wording{fmt.Sprintf("The %s tool keeps failing with “%s”", l.Wrong, message), fmt.Sprintf("When you call %s, avoid this error: “%s”.", l.Wrong, message), 0.55}
	}
	return wording{fmt.Sprintf("The tool `%s` is called, but is not available", l.Wrong), fmt.Sprintf("There is no `%s` tool: do not call it.", l.Wrong), 1}
}

// saidAgain words a correction or a request. It is a correction if most of those that founded it were.
func (g *group) saidAgain(l *model.Lesson) wording {
	l.Wrong = g.mostTypical()
	corrections := 0
	for _, m := range g.members[:fewestSessions] {
		if m.Kind == model.Correction {
			corrections++
		}
	}
	if 2*corrections > fewestSessions {
		l.Kind = model.Correction
		return wording{fmt.Sprintf("You keep saying “%s”", brief(l.Wrong)), asSentence(l.Wrong), 0.4 + 0.8*g.focus()}
	}
	return wording{fmt.Sprintf("You keep asking “%s”", brief(l.Wrong)), fmt.Sprintf("Make a command or a skill for “%s”.", brief(l.Wrong)), 0.3 + 0.7*g.focus()}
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
	for _, opener := range []string{"no, ", "No, ", "please ", "Please "} {
		said = strings.TrimPrefix(said, opener)
	}
	runes := []rune(strings.TrimRight(said, ".!? ") + ".")
	return strings.ToUpper(string(runes[:1])) + string(runes[1:])
}

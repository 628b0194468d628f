package lessons

import (
	"regexp"
	"strings"

	"github.com/refine-tui/refine-tui/model"
)

var (
	// A name that touches one of these is part of a longer one.
	goesOnBefore = regexp.MustCompile(`[\pL\pN_./~:-]$`)
	goesOnAfter  = regexp.MustCompile(`^(?:[\pL\pN_/-]|[.:=][\pL\pN_])`)
	// fromRoot is what may stand before a path from the root.
	fromRoot = regexp.MustCompile(`(?:^|[^\pL\pN_./-])\./$|PROJECT_DIR\}?"?/$`)
	// typedName is the slash before the name of a skill.
	typedName = regexp.MustCompile("(?:^|[\\s`(\"'])/$")

	plainWords    = regexp.MustCompile(`^[\pL\pN ]+$`)
	toldToRun     = regexp.MustCompile(`(?i)\b(?:run|execute|running):?\s+$`)
	startsCommand = regexp.MustCompile("(?:^|[`|;&(]|\\$ |\\b(?:sudo|xargs|time|\\w+=\\S*) )\\s*$")
	ofDefinitions = regexp.MustCompile(`(?i)skill|agent`)

	warnsBefore = regexp.MustCompile(`(?i)(?:\b(?:never|not|no|avoid|instead of|rather than|no longer|formerly|replaces|bad|wrong)|n['’]t|❌)` +
		"(?:[\\s*_:,]+(?:use|using|run|running|call|invoke|read|open|try|look|for|in|ever|the|a|an|such|plain|bare|old|file|folder|" +
		"command|program|skill|agent|called|named|or|nor|`[^`]+`))*[\\s*_:`\"'“(./]*$")
	warnsAfter = regexp.MustCompile("(?i)^(?:[^`.;]*`)?[\\s*_\"'”),(]*(?:(?:which|it|file|folder|command|skill|agent) )?" +
		`(?:(?:does|do|is|will|was)(?: not|n['’]t) (?:exist|work|installed|available|supported|allowed)|no longer|won['’]t work|` +
		`(?:is|was|has been) (?:gone|removed|renamed|deleted|deprecated|obsolete|broken|wrong|forbidden|replaced)|→|->)`)

	// givesOrder matches a clause that starts with a verb of command, or says what must be.
	givesOrder = regexp.MustCompile(`(?i)(?:^|[.:;,—–] )[\s*_>\d.)-]*(?:always|never|no|do not|don['’]t|avoid|mind|obey|follow|respect|` +
		`satisfy|fix|give|use|keep|write|remove|delete|add|prefer|prefix|list|sort|specify|include|make sure|ensure)\s|` +
		`\b(?:must|should|needs? to)\b`)
	waivesRule = regexp.MustCompile(`(?i)\b(?:is|are|was|were) (?:turned |switched )?(?:off|disabled|ignored)\b`)
)

// mention is a place in a line where it names a path, a command or a name.
type mention struct {
	line
	start, end int
}

// mentionsOf returns where a line names something as a whole. Ordinary words count only where they are code.
func (l line) mentionsOf(form string, kind model.LessonKind) (found []mention) {
	if form == "" {
		return nil
	}
	for from := 0; ; {
		at := strings.Index(l.text[from:], form)
		if at < 0 {
			return found
		}
		m := mention{l, from + at, from + at + len(form)}
		if m.isWhole(kind) && (!plainWords.MatchString(form) || m.isName(kind)) {
			found = append(found, m)
		}
		from = m.end
	}
}

func (m mention) before() string { return m.text[:m.start] }
func (m mention) after() string  { return m.text[m.end:] }

func (m mention) isCode() bool { return m.fence != "" || strings.Count(m.before(), "`")%2 == 1 }

func (m mention) isWhole(kind model.LessonKind) bool {
	before, after := m.before(), m.after()
	switch {
	case kind == model.MissingPath && strings.HasPrefix(after, "/"):
		after = "" // what is in a missing folder is missing too
	case kind == model.MissingSkill && typedName.MatchString(before):
		before = ""
	}
	return (!goesOnBefore.MatchString(before) || fromRoot.MatchString(before)) && !goesOnAfter.MatchString(after)
}

// isName tells a command such as make test, or a skill called review, from the same words in a sentence.
func (m mention) isName(kind model.LessonKind) bool {
	switch kind {
	case model.MissingSkill, model.MissingAgent:
		next, _, _ := strings.Cut(strings.TrimSpace(m.after()), " ")
		return typedName.MatchString(m.before()) || ofDefinitions.MatchString(next) || m.isCode() && ofDefinitions.MatchString(m.text)
	case model.MissingPath:
		return strings.HasPrefix(m.after(), "/") || strings.HasSuffix(m.before(), "`") && strings.HasPrefix(m.after(), "`")
	case model.LintRule:
		return m.isCode() || strings.ContainsAny(m.text[m.start:m.end], "0123456789")
	default:
		return m.isCode() && startsCommand.MatchString(m.before()) || !m.isCode() && toldToRun.MatchString(m.before())
	}
}

// warns reports whether the line speaks against what it names.
func (m mention) warns() bool {
	after := m.after()
	if !m.isCode() {
		after = "`" + after // or else the start of a later span would pass for the end of this one
	}
	return warnsBefore.MatchString(m.before()) || warnsAfter.MatchString(after)
}

// within reports whether m is part of another mention in its line.
func (m mention) within(other mention) bool { return other.start <= m.start && m.end <= other.end }

// asksToComply tells a line that has an agent keep to a lint rule from one that only lists the rule or waives it.
func (l line) asksToComply() bool {
	return givesOrder.MatchString(l.text) && !waivesRule.MatchString(l.text)
}

package lessons

import (
	"slices"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
)

// pastFix is a change that fixed a lesson, by the lines that it took out or else by those that it put in.
type pastFix struct {
	model.Effect
	file       string
	gone, come []line
	// teaches reports whether a line does the job of those that came. It is nil for a date.
	teaches func(line) bool
}

// fixOf returns a lesson's latest fix that still stands. A change is passed over unless the mistake was made between
// it and the fix before, so that rewording a fix does not start the count again.
func (in *instructions) fixOf(e explained, oldestFirst []pastChange) (latest pastFix, found bool) {
	for _, c := range oldestFirst {
		if !happenedBetween(e.Found, latest.FixedAt, c.FixedAt) {
			continue
		}
		if fix, ok := in.asFix(e, c); ok && !fix.repeats(latest) && in.stands(e, fix) {
			latest, found = fix, true
		}
	}
	return latest, found
}

func happenedBetween(f lesson.Found, from, to time.Time) bool {
	isBetween := func(o *lesson.Observation) bool { return o.At.After(from) && o.At.Before(to) }
	return slices.ContainsFunc(f.Observations, isBetween)
}

// asFix reports whether a change left fewer lines that mislead, or more that teach, or was made from the lesson.
func (in *instructions) asFix(e explained, c pastChange) (pastFix, bool) {
	fix := pastFix{Effect: c.Effect, file: c.file, teaches: e.isTaughtBy}
	if slips := in.slipsAmong(c.removed, e.Found); len(slips) > len(in.slipsAmong(c.added, e.Found)) {
		for _, s := range slips {
			fix.gone = append(fix.gone, s.line)
		}
		return fix, true
	}
	if fix.come = e.teaching(c.added); len(fix.come) > len(e.teaching(c.removed)) {
		return fix, true
	}
	if fix.come = c.added; len(c.added) == 0 {
		fix.gone = c.removed
	}
	return fix, c.lesson == e.ID || c.isNewFile && c.file == in.suppliedBy(e)
}

func (e explained) teaching(lines []line) []line {
	return slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !e.isTaughtBy(l) })
}

// isTaughtBy reports whether a line warns of a lesson's wrong form, or gives its remedy.
func (e explained) isTaughtBy(l line) bool {
	switch {
	case e.instruction != "" && strings.Contains(l.text, e.instruction), l.teaches(e.Found):
		return true
	case e.Wrong == "":
		return hasMostWords(l.text, e.instruction)
	default: // a short command, such as git push, is named for many other reasons
		isLong := e.Kind == model.WrongCommand && !e.RulesOut() && strings.Count(e.Wrong, " ") > 1
		return isLong && len(l.mentionsOf(e.Wrong, e.Kind)) > 0
	}
}

// suppliedBy returns the skill or agent whose lack a lesson is about, if it is there now.
func (in *instructions) suppliedBy(e explained) string {
	switch e.Kind {
	case model.RepeatedRequest:
		return in.skillCalled(e.skillName(), e.host)
	case model.MissingSkill:
		return in.skillCalled(e.Wrong, e.host)
	case model.MissingAgent:
		return in.loadedAs(e.host, "/agents/"+e.Wrong+".md")
	default:
		return ""
	}
}

// repeats reports whether a fix is an earlier one over again, as the commit of an apply is.
func (f pastFix) repeats(earlier pastFix) bool {
	return f.By != earlier.By && f.file == earlier.file &&
		slices.EqualFunc(f.gone, earlier.gone, line.reads) && slices.EqualFunc(f.come, earlier.come, line.reads)
}

func (l line) reads(other line) bool {
	return strings.TrimSpace(l.text) == strings.TrimSpace(other.text)
}

// stands reports whether the agent files have a fix now. It may have been reverted, or moved to another file.
func (in *instructions) stands(e explained, f pastFix) bool {
	if len(e.slips) > 0 && slices.ContainsFunc(f.gone, e.slips[0].reads) {
		return false // the cause was only moved
	}
	return f.isIn(in.files.Read(f.file).Text) || len(f.gone) == 0 && e.Ignored != nil
}

// isIn reports whether a version of the fix's file has the fix.
func (f pastFix) isIn(whole string) bool {
	for text := range strings.Lines(whole) {
		l := line{file: f.file, text: text}
		if slices.ContainsFunc(f.gone, l.reads) {
			return false
		}
		if len(f.gone) == 0 && (slices.ContainsFunc(f.come, l.reads) || f.teaches(l)) {
			return true
		}
	}
	return len(f.gone) > 0
}

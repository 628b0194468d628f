package lessons

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
)

// explained is a lesson held against the agent files as they are now.
type explained struct {
	lesson.Found
	host host.Host
	// instruction is the one short line that would teach it to an agent.
	instruction string
	// slips are all the places in the file of its Cause that name the wrong form.
	slips []slip
	// isOver marks a missing path, skill or agent that is there now.
	isOver bool
}

// slip is a mention of a wrong form, and what should stand there, if that is known.
type slip struct {
	mention
	right string
	// isFound is set if that is a path which the project has.
	isFound bool
}

// explain finds a lesson's cause, or the line that says the right thing already, and words its remedy to match.
func (in *instructions) explain(f lesson.Found) explained {
	e := explained{Found: f, host: hostOf(f)}
	if e.isOver = in.isThereNow(e); e.isOver {
		e.NeedsNothing = true
		e.Remedy = fmt.Sprintf("%s is there now, so there is nothing to change.", code(e.Wrong))
		return e
	}
	if e.Kind == model.MissingPath {
		if meant := in.meant(e.Wrong); meant != "" && !in.exists(e.Right) {
			e.Right, e.Remedy = meant, fmt.Sprintf("There is no %s; use %s.", code(e.Wrong), code(meant))
		}
	}
	e.instruction = inert(e.Remedy, maxLine)
	for _, name := range in.suspects(e.host) {
		if e.slips = in.slipsIn(name, e.Found); len(e.slips) > 0 {
			e.Cause = e.slips[0].place()
			break
		}
	}
	e.Ignored = in.saidAlready(e)
	e.Cost = e.lineCost()

	switch {
	case e.canCorrect():
		first := e.slips[0]
		e.Remedy = fmt.Sprintf("In %s, change %s to %s.", e.Cause, code(first.text[first.start:first.end]), code(first.right))
	case e.canRemove():
		e.Remedy = fmt.Sprintf("Remove the line %s.", e.Cause)
	case e.Cause != nil && e.Ignored != nil:
		e.Remedy = fmt.Sprintf("Take %s out of %s, which contradicts %s.", code(e.Wrong), e.Cause, e.Ignored)
	case e.Cause != nil:
		e.Remedy = fmt.Sprintf("Take %s out of %s, or add this line: %s", code(e.Wrong), e.Cause, e.instruction)
	case e.Ignored != nil && e.Kind == model.RepeatedRequest:
		e.NeedsNothing = true
		e.Remedy = fmt.Sprintf("There is a skill for this already, in %s: type /%s.", e.Ignored.Path, e.skillName())
	case e.Ignored != nil:
		e.Remedy = fmt.Sprintf("%s says the right thing already, so there is no line to add.", e.Ignored)
	}
	return e
}

func (in *instructions) isThereNow(e explained) bool {
	switch e.Kind {
	case model.MissingPath:
		return in.exists(e.Wrong)
	case model.MissingSkill:
		return in.skillCalled(e.Wrong, e.host) != ""
	case model.MissingAgent:
		return in.loadedAs(e.host, "/agents/"+e.Wrong+".md") != ""
	default:
		return false
	}
}

// hostOf returns the host in which a lesson happened most.
func hostOf(f lesson.Found) host.Host {
	counts, most := map[string]int{}, ""
	for _, o := range f.Observations {
		if counts[o.Host]++; counts[o.Host] >= counts[most] {
			most = o.Host
		}
	}
	return hosts.Get(most)
}

// slipsIn returns where a file names the wrong form of a lesson, and does not warn against it.
func (in *instructions) slipsIn(name string, l lesson.Found) []slip {
	if !l.RulesOut() || !strings.Contains(in.files.Read(name).Text, firstWord(l.Wrong)) {
		return nil
	}
	return in.slipsAmong(in.linesOf(name), l)
}

// firstWord returns what every way to write a path or a command has in it.
func firstWord(form string) string {
	first, _, _ := strings.Cut(path.Base(form), " ")
	return first
}

// slipsAmong is slipsIn for some lines of one file.
func (in *instructions) slipsAmong(lines []line, l lesson.Found) (found []slip) {
	mayName := func(one line) bool { return strings.Contains(one.text, firstWord(l.Wrong)) }
	if !l.RulesOut() || !slices.ContainsFunc(lines, mayName) {
		return nil
	}
	forms := [][2]string{{l.Wrong, l.Right}}
	if l.Kind == model.MissingPath {
		forms = in.spellings(l.Wrong, l.Right, path.Dir(lines[0].file))
	}
	for _, line := range lines {
		for _, form := range forms {
			right := line.mentionsOf(form[1], l.Kind) // which may have the wrong form in it
			for _, m := range line.mentionsOf(form[0], l.Kind) {
				if !m.warns() && !slices.ContainsFunc(right, m.within) {
					found = append(found, slip{m, form[1], l.Kind == model.MissingPath && in.exists(l.Right)})
				}
			}
		}
		if l.Kind == model.WrongCommand {
			found = append(found, line.wrongOptions(l.Wrong, l.Right)...)
		}
	}
	return found
}

// wrongOptions returns where a line has the wrong option of a command, with other arguments before it.
func (l line) wrongOptions(wrong, right string) (found []slip) {
	operation, option, hasOption := strings.Cut(wrong, " -")
	if !hasOption {
		return nil
	}
	rightOption, isSameOperation := strings.CutPrefix(right, operation+" ")
	if !isSameOperation {
		rightOption = ""
	}
	for _, command := range l.mentionsOf(operation, model.WrongCommand) {
		for _, m := range l.mentionsOf("-"+option, model.WrongCommand) {
			if m.start <= command.end+1 || !command.isCode() || strings.ContainsAny(l.text[command.end:m.start], "`|;&#") {
				continue
			}
			if !command.warns() && !slices.ContainsFunc(l.mentionsOf(rightOption, model.WrongCommand), m.within) {
				found = append(found, slip{mention: m, right: rightOption})
			}
		}
	}
	return found
}

// saidAlready returns the line that teaches the lesson to its host in every session, or the skill that does, or nil.
func (in *instructions) saidAlready(e explained) *model.Place {
	if e.Kind == model.RepeatedRequest {
		if lines := in.linesOf(in.skillCalled(e.skillName(), e.host)); len(lines) > 0 {
			first := slices.IndexFunc(lines, func(l line) bool { return strings.TrimSpace(l.text) != "" })
			return lines[max(first, 0)].place()
		}
		return nil
	}
	for _, name := range in.standingFor(e.host) {
		for _, l := range in.linesOf(name) {
			if strings.Contains(l.text, e.instruction) || l.says(e.Found) {
				return l.place()
			}
		}
	}
	return nil
}

// says reports whether a line tells an agent what the lesson would, so that another line would add nothing.
// To name the right path is no word against the wrong one.
func (l line) says(about lesson.Found) bool {
	if about.Kind == model.MissingPath {
		return slices.ContainsFunc(l.mentionsOf(about.Wrong, about.Kind), mention.warns)
	}
	return l.teaches(about)
}

// teaches reports whether a line that was added may have been meant as the lesson's fix.
func (l line) teaches(about lesson.Found) bool {
	wrong := l.mentionsOf(about.Wrong, about.Kind)
	switch {
	case about.Kind == model.LintRule:
		return len(wrong) > 0 && l.asksToComply()
	case about.Kind == model.Correction:
		return hasMostWords(l.text, about.Wrong)
	case !about.RulesOut():
		return false
	}
	if about.Kind == model.WrongCommand && strings.Contains(" "+about.Wrong+" ", " "+about.Right+" ") {
		return slices.ContainsFunc(wrong, mention.warns) // to name a command says nothing against adding to it
	}
	isAdvised := func(m mention) bool { return !m.warns() && !slices.ContainsFunc(wrong, m.within) }
	return slices.ContainsFunc(wrong, mention.warns) || slices.ContainsFunc(l.mentionsOf(about.Right, about.Kind), isAdvised)
}

// hasMostWords reports whether a line has at least three, and three quarters, of the longer words of a text.
func hasMostWords(line, text string) bool {
	wanted, has, n := stems(text), stems(line), 0
	for _, stem := range wanted {
		if slices.Contains(has, stem) {
			n++
		}
	}
	return n >= 3 && 4*n >= 3*len(wanted)
}

// stems returns the first letters of each longer word, which its forms mostly share.
func stems(text string) (found []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if letters := []rune(word); len(letters) > 3 {
			found = append(found, string(letters[:4]))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

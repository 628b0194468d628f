// Package claims finds what a skill says will become of a command, and checks it against today's rules and the recent logs.
package claims

import (
	"slices"
	"strings"
)

// Outcome is what becomes of a command.
type Outcome string

// The outcomes: those of a model.Ruling, and one that only a log can show.
const (
	Runs    Outcome = "runs"
	Parks   Outcome = "parks"
	Blocked Outcome = "blocked"
	Fails   Outcome = "fails"
)

// Claim is a sentence that says what becomes of some commands.
type Claim struct {
	// Commands has the one that the sentence names, or those nearby that it stands for.
	Commands []Command
	Sentence string
	Line     int
	Says     Outcome
	// general is set if the commands are examples of a kind, as in "each `gh api` call".
	general bool
}

// Find returns the claims of a skill, in order.
func Find(skillText string) (claims []Claim) {
	passages := passagesOf(skillText)
	for i := range passages {
		p := &passages[i]
		if p.supposed || p.isHeading() || !hasCue(p.prose) {
			continue
		}
		var previous sentence
		for _, s := range sentencesOf(p) {
			for _, a := range s.assertions() {
				for _, commands := range subjectsOf(a, s, previous, passages, i) {
					c := Claim{Commands: commands, Sentence: s.text, Line: s.line, Says: a.says}
					if c.mayBeAnothers(s, p) {
						continue
					}
					c.widen(s, passages, i)
					claims = append(claims, c)
				}
			}
			previous = s
		}
	}
	return claims
}

func hasCue(text string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if slices.ContainsFunc(cues, func(cue string) bool { return word[0] == cue[0] && strings.HasPrefix(word, cue) }) {
			return true
		}
	}
	return false
}

var (
	pointsAhead = lazily(`:$|\b(?:following|below)\b`)
	ofAKind     = lazily(mark + ` (?:calls|commands|requests|invocations)\b|\b(?:each|every|any|all) ` + mark)
	// otherThing tells that something else was named after a command, which an "it" or "each" may mean.
	otherThing = lazily(`\b(?:to|the|an?|for|of|your|then)\b|¤`)
	// thingBefore tells the same of the words before a command, as in "open the request with".
	thingBefore = lazily(`\b(?:the|an?|your|our|with|using|via)\b|¤`)
)

// subjectsOf returns the commands that an assertion is about, in a group for each claim.
func subjectsOf(a assertion, s, previous sentence, passages []passage, at int) (groups [][]Command) {
	before, subject := s.words[:a.from], s.words[a.from:a.to]
	earlier := strings.Count(before, mark)
	if n := strings.Count(subject, mark); n > 0 {
		return slices.Collect(slices.Chunk(s.commands[earlier:earlier+n], 1))
	}
	commands := s.commands[:earlier]
	ahead := pointsAhead().MatchString(s.words)
	switch {
	case earlier > 0:
	case len(s.commands) > 0 && strings.Contains(s.words[a.to:], ": "+mark):
		return [][]Command{s.commands}
	case len(previous.commands) > 0 && !ahead:
		before, commands = previous.words+" "+before, previous.commands
	case !a.plain && !strings.Contains(subject, "these") && !ahead, subject == "it" && before != "":
		return nil
	default:
		commands = beside(passages, at, ahead)
		if len(commands) == 0 {
			return nil
		}
		return [][]Command{commands}
	}
	last := strings.LastIndex(before, mark)
	lead, since := before[:last], before[last:]
	if !a.plain && (thingBefore().MatchString(lead) || otherThing().MatchString(since)) && !ofAKind().MatchString(since) {
		return nil
	}
	if subject == "it" || subject == "this" {
		commands = commands[len(commands)-1:]
	}
	return [][]Command{commands}
}

// beside returns the commands of the block, list or paragraph next to a passage: the one before, unless it points ahead.
func beside(passages []passage, at int, ahead bool) (commands []Command) {
	steps := []int{-1, 1}
	if ahead {
		steps = steps[1:]
	}
	for _, step := range steps {
		for i := at + step; i >= 0 && i < len(passages) && !passages[i].isHeading(); i += step {
			if list := passages[i].list; i != at+step && (list == nil || list != passages[at+step].list || list == passages[at].list) {
				break
			}
			commands = append(commands, passages[i].commands...)
		}
		if len(commands) > 0 {
			break
		}
	}
	slices.SortStableFunc(commands, func(a, b Command) int { return a.Line - b.Line })
	return commands
}

// widen puts the nearest full commands in place of a bare name. What is said to fail is taken as written, since a longer
// form of it is most often the way round.
func (c *Claim) widen(s sentence, passages []passage, at int) {
	if c.Says == Fails {
		return
	}
	c.general = ofAKind().MatchString(s.words)
	if len(c.Commands) != 1 || !c.Commands[0].isBare() {
		return
	}
	reach := 3
	if c.general {
		reach = len(passages)
	}
	name := c.Commands[0].Text + " "
	for distance := range reach {
		var full []Command
		for _, i := range slices.Compact([]int{at - distance, at + distance}) {
			if i >= 0 && i < len(passages) && (c.general || !offersAnother().MatchString(passages[i].prose)) {
				full = append(full, passages[i].commands...)
			}
		}
		full = slices.DeleteFunc(full, func(f Command) bool { return !strings.HasPrefix(f.Text, name) })
		if len(full) > 0 {
			c.Commands, c.general = full, true
			return
		}
	}
}

var offersAnother = lazily(`(?i)\b(?:instead|but|prefer|rather|first|except|so use|dry-run)\b`)

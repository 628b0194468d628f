package claims

import (
	"regexp"
	"strings"
)

// assertion is a claim in a sentence, before its commands are known. from and to bound its subject.
type assertion struct {
	says     Outcome
	from, to int
	// plain is set if the words could be about nothing but a command.
	plain bool
}

var commandTalk = lazily(`\b(?:park|cards?\b|calls?\b|commands?\b|runs?\b)`)

// assertionsIn returns what a sentence states as a fact of today.
func assertionsIn(sentence string) (all []assertion) {
	add := func(c clause, says Outcome, plain bool) {
		if says != "" && !c.isConditional() {
			from, to := c.bounds("subject")
			all = append(all, assertion{says, from, to, plain})
		}
	}
	for _, form := range commandLast {
		for _, c := range clausesIn(sentence, form.pattern()) {
			add(c, form.says, true)
		}
	}
	for _, c := range clausesIn(sentence, commandFirst()) {
		add(c, c.outcome(), commandTalk().MatchString(c.text()))
	}
	return all
}

// clause is a place in a sentence that fits a pattern of the grammar.
type clause struct {
	sentence string
	pattern  *regexp.Regexp
	match    []int
}

func clausesIn(sentence string, pattern *regexp.Regexp) (all []clause) {
	for _, match := range pattern.FindAllStringSubmatchIndex(sentence, -1) {
		all = append(all, clause{sentence, pattern, match})
	}
	return all
}

func (c clause) text() string { return c.sentence[c.match[0]:c.match[1]] }

// bounds returns where a named group of the pattern lies. One that took no part is empty.
func (c clause) bounds(group string) (from, to int) {
	i := 2 * c.pattern.SubexpIndex(group)
	return max(c.match[i], 0), max(c.match[i+1], 0)
}

func (c clause) part(group string) string {
	from, to := c.bounds(group)
	return c.sentence[from:to]
}

var (
	negation   = lazily(`\b(?:not|never|no longer|none|neither)\b|n't`)
	participle = lazily(`^(?:parked|blocked|denied|refused)`)
	passive    = lazily(`\b(?:is|are|be|gets?)|'s|'re|\|`)
	lasting    = lazily(`\b(?:always|still|currently|here|today|every time|channel|sandbox|machine|so|because)\b`)
	onPurpose  = lazily(`\b(?:expect\w*|red|on purpose|by design|deliberately|intended|at first|yet|tests? first` +
		`|that is (?:fine|normal))\b`)
)

// outcome returns what a clause of commandFirst says becomes of its command, or "".
func (c clause) outcome() Outcome {
	has := func(verb string) bool { return c.part(verb) != "" }
	negated := negation().MatchString(c.part("subject") + c.part("small"))
	switch {
	case c.isPast():
		return ""
	case negated && has("parks"):
		return Runs
	case negated && has("works"), !negated && has("fails"):
		// A failure that is not said to last is a symptom, and one that is meant is a step of a test.
		if lasting().MatchString(c.text()) && !onPurpose().MatchString(c.sentence) {
			return Fails
		}
	case negated: // that a command is not blocked, or does not fail, leaves open what it does
	case has("runs"):
		return Runs
	case has("parks"), has("asks") && namesHost().MatchString(c.text()): // any program may prompt
		return Parks
	case has("blocked"):
		return Blocked
	}
	return ""
}

// isPast tells "it parked" from "it is parked".
func (c clause) isPast() bool {
	return participle().MatchString(c.part("blocked")+c.part("parks")) && !passive().MatchString(c.text())
}

var (
	// Only the words from the last opener before a clause to the first closer after it bear on it.
	opener = lazily(`^.*(?:\bbecause\b|\bsince\b|, as\b|[;—–]|,.*:)`)
	closer = lazily(`\b(?:so|because|since|and|but)\b|[;:—–]`)

	condition = lazily(`\b(?:if|when|whenever|unless|until|once|whether|while|where|in case|except|otherwise|only` +
		`|suppose|assume|verify|confirm|ensure|make sure|check that|so that` +
		`|says?|said|claims?|previously|formerly|used to|example|e\.g)\b|["“]`)
	circumstance = lazily(`^\W*(?:on|in|for|with|without|after|before|during|outside|inside)\b[^,]*,? ?$`)
	ourPlace     = lazily(`^\W*(?:in|on|for) (?:this|our) `)
)

// isConditional reports whether the words around a clause only suppose it, quote it, or hold it to some cases.
func (c clause) isConditional() bool {
	end, _ := c.bounds("end")
	before := opener().ReplaceAllString(c.sentence[:c.match[0]], "")
	after := closer().Split(c.sentence[end:], 2)[0]
	_, afterComma, _ := strings.Cut(after, ",")
	return condition().MatchString(before) || condition().MatchString(after) || narrows(before) || narrows(afterComma)
}

// narrows holds for "on main,", but not for "in this channel,", which is the place that the skill is for.
func narrows(words string) bool {
	return circumstance().MatchString(words) && !ourPlace().MatchString(words)
}

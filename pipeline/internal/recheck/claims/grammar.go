package claims

import (
	"regexp"
	"strings"
	"sync"
)

// This file lists the words that make a claim. A claim is a subject, a few small words, a verb, and the end of a clause:
//
//	`git push`   always   needs approval   here.
//
// Only what is listed may stand in each place, so a past tense, a "may" or "should", and a qualifier such as "on main"
// make no claim. The patterns read a sentence in lower case, with mark in place of each command.
const mark = "§"

// Subjects.
const (
	calls = `(?:calls?|commands?|requests?|invocations?)`
	// "§", "§ and § calls", "§, which"
	namedCommands = `§(?:(?:,|,? and|,? or| ?/) ?§)*(?: ` + calls + `)?(?:,? which)?`
	// "these", "none of the following commands"
	theseCommands = `(?:(?:each|every one|all|both|none|neither) of )?` +
		`(?:these|those|them|the (?:following|above))(?: ` + calls + `)?`
	// "each call", "the command above"
	thatCommand = `(?:each|every|this|that|the|such|both|all) (?:such )?(?:calls?|commands?)(?: above| below)?`
	pronoun     = `each one|every one|each|both|they|it|this`
	anySubject  = namedCommands + `|\b(?:` + theseCommands + `|` + thatCommand + `|` + pronoun + `)`

	theHost = `(?:claude code|shmobster|(?:the|this|our) (?:host|channel|sandbox|(?:channel's )?policy))`
)

// What stands between a subject and its verb.
const (
	smallWords = `(?: ?(?:always|still|now|currently|also|all|each|both|just|will|does|do|is|are|be|gets?|'s|'re|'ll` +
		`|not|never|no longer|n't|won't))*`
	adverbs = `(?: (?:always|still|now|currently|will))*`
)

// Verbs, with their objects.
const (
	// "approval", "a human approval card", "a permission prompt"
	approval = `(?:(?:an?|its own|your|the|one|human|manual|explicit|separate|user|operator|\w+'s) )*` +
		`(?:approvals?(?: cards?| prompts?)?|cards?|permission(?: prompts?)?)`
	// "freely", "without asking", "with no approval"
	unasked = `(?:freely|unasked|(?:without|with no) (?:asking|parking|(?:asking for |needing |any )?` + approval + `))`
	// "parks", "needs approval", "asks you for permission"
	parks = `(?:parks?|parked)(?: (?:for|on|as|behind) ` + approval + `)?` +
		`|(?:needs?|requires?|waits? (?:for|on)|(?:asks?|prompts?)(?: you| the user)? for|triggers?|raises?|costs?) ` +
		approval
	// "runs freely", "needs no approval", "pre-approved"
	runs = `(?:runs?|go(?:es)? through|allowed) ` + unasked + `|(?:needs?|requires?) no ` + approval +
		`|(?:pre|auto)-?approved|allow-?listed`
	// "asks before running", "prompts you to approve"
	asksBefore = `(?:asks?|prompts?)(?: you| the user)?(?: first| for ` + approval + `)? ` +
		`(?:before(?: running| it runs| each| every)?|to (?:approve|allow|run))`
)

// The end of a clause is any words that do not narrow the claim, and then a stop or a conjunction.
const (
	when    = `now|today|too|first|again|either|any ?more|(?:every|each) time|by default|before (?:it runs|they run|running)`
	where   = `here|(?:in|for|on) (?:this|the|our) (?:channel|sandbox|project|repo|repository|machine)`
	whoAsks = `from (?:a person|a human|the user|an operator)`
	how     = `outright|by (?:the |our |this )?(?:channel's )?(?:policy|channel|settings|permission rules|deny rule)`
	stop    = ` ?[.,;:!()|—–]| -+ | (?:so|because|since|and|but)\b| ?$`

	clauseEnd = `(?P<end>(?: (?:` + when + `|` + where + `|` + whoAsks + `|` + how + `))*(?:` + stop + `))`
)

// commandFirst matches a claim that starts with its command. In a table or a list, a | or a colon follows that.
var commandFirst = lazily(`(?P<subject>` + anySubject + `)(?: ?[|:])?(?P<small>` + smallWords + `) (?:` +
	`(?P<runs>` + runs + `)|(?P<parks>` + parks + `)|(?P<asks>asks?|prompts?)|` +
	`(?P<blocked>blocked|denied|refused)|(?P<fails>fails?|broken)|(?P<works>works?))` + clauseEnd)

// commandLast lists the claims whose command comes after the verb, as in "Claude Code asks before §".
var commandLast = []struct {
	says    Outcome
	pattern func() *regexp.Regexp
}{
	{Runs, around(`you (?:can|may) (?:now )?(?:run|use|call)`, ` `+unasked)},
	{Runs, around(theHost+adverbs+` (?:runs?|allows?)`, ` `+unasked)},
	{Runs, around(theHost+` (?:never|no longer|does not|doesn't|will not|won't) `+asksBefore, ``)},
	{Parks, around(theHost+adverbs+` `+asksBefore, ``)},
	{Parks, around(`(?:you|the user)(?:'ll|'re| will| are| is)`+adverbs+
		`(?: be| get)? (?:asked|prompted) to (?:approve|allow)`, ``)},
	{Blocked, around(theHost+adverbs+` (?:blocks?|denies|refuses?(?: to run)?)`, ``)},
}

// around matches commands with some words before and after them.
func around(before, after string) func() *regexp.Regexp {
	return lazily(`\b` + before + ` (?P<subject>` + namedCommands + `)` + after + clauseEnd)
}

// cues start the words of which every claim has one. Looking for them is far quicker than matching the patterns.
var cues = strings.Fields("park approv preapprov autoapprov card permission prompt ask unasked freely allow " +
	"block denie refuse fail broken work")

// lazily compiles a pattern on first use. Compiled at start, this package's would double the time of every command.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

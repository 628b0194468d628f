package lesson

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/refine-tui/refine-tui/model"
)

// fillers say nothing of what is asked for.
const fillers = " a about above actually after again agree ahead all already also always am an and another any anything are arent" +
	" as at awesome be because been before being below better bit both but by can cannot cant cool continue could couple did" +
	" didnt do does doesnt doing done dont each either else even every everything few fine first for forget forgot from get" +
	" getting give go going gone good got great had has have having he hello here hey hi hmm hmmm how i id if ill im in instead" +
	" into is isnt it its ive just keep know last let lets lgtm like look looks make makes making many may maybe me mean might" +
	" more most much must my need needed needs never next nice no nope not nothing now of off oh ok okay on once one ones only" +
	" option or other our out over perfect please pls proceed quick quickly rather really resume retry right said same say see seem" +
	" seems should shouldnt so some something sorry sounds still stop stuff such sure take tell than thank thanks that thats" +
	" the their them then there theres these they thing things think this those though through to too try two up us use used" +
	" using very via wait want was way we well were what whats when where which while who why will with without wont work" +
	" working works would wrong yeah yep yes yet you your youre redacted image add new change changes code file files "

// chores are the stems of the routine around the work, in any language and project. A request that has none names a topic.
const chores = " commit push pull pr rebas merg conflict branch main master review comment feedback address resolv test lint linter" +
	" format fmt ci build changelog releas deploy tag bump doc readm todo fail fix run updat creat open check squash stag" +
	" simplify summariz summary description draft coverag latest cleanup "

// verbs are the chores that any request may start with, so they need another to mean something.
const verbs = " fix run updat creat open check address resolv fail latest "

var (
	// fromHost matches how the prompts open that a host, a hook or a command writes, and the commands themselves.
	fromHost = regexp.MustCompile(`^(?:[<\[{/!#$]|Implement the (?:following )?plan|This session is being continued|Caveat:|Warmup|` +
		`Base directory for this skill|\w+ hook feedback|Continue from where|Your task is to|You are |The user |Tool loaded|Unknown s)`)
	corrects = regexp.MustCompile(`(?i)^no\b|\b(?:don'?t|do not|never|stop|always|instead|shouldn'?t|should not|you forgot|` +
		`i (?:said|told)|why (?:did|are|do) you|you (?:didn'?t|did not|should|must|need to|keep)|remember to|rather than)\b|, not `)
	wonders = regexp.MustCompile(`(?i)\b(?:i|we|they) (?:still |really |just )?(?:don'?t|do not) ` +
		`(?:think|know|see|understand|get|have|remember|need|mind|care)`)
	forbids = regexp.MustCompile(`(?i)\b(?:don'?t|do not|never|stop|no need to|shouldn'?t|should not) ` +
		`(?:use |add |run |make |ever |the |any |a )*(\S+)`)
	asks      = regexp.MustCompile(`(?i)^(?:(?:ok|so|and|but),? )*(?:why|what|how|where|when|which|is|are|does|did|do we|should)\b`)
	address   = regexp.MustCompile(`\w+://\S+`)
	sentences = regexp.MustCompile(`[.!?;]+\s+|\n+`)
)

// isTyped reports whether text may be a person's own words, and short enough to type again.
func isTyped(text string) bool {
	const longest = 1500
	return text != "" && len(text) <= longest && !fromHost.MatchString(strings.TrimSpace(text))
}

// gist returns the part of what was said that could be said again, and whether it corrects or requests.
func gist(text string, kind model.LessonKind) (string, model.LessonKind, bool) {
	text = strings.TrimSpace(strings.ReplaceAll(text, "’", "'"))
	for _, sentence := range sentences.Split(text, 6) {
		isCorrection := kind == model.Correction || corrects.MatchString(sentence) && !wonders.MatchString(sentence)
		if isCorrection && topicsOf(sentence, model.Correction) != nil {
			return sentence, model.Correction, true
		}
	}
	return text, kind, topicsOf(text, kind) != nil
}

// contentWords returns the stems of the words that carry meaning, each once, in order.
func contentWords(text string) (words []string) {
	text = strings.ToLower(strings.ReplaceAll(address.ReplaceAllString(text, " "), "'", ""))
	text = strings.ReplaceAll(text, "pull request", "pr")
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(word) < 2 || word == "md" || unicode.IsDigit(rune(word[0])) || isOneOf(word, fillers) {
			continue
		}
		if word = stem(word); !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// stem makes one word of "commit", "commits" and "committed", and of "merge" and "merging".
func stem(word string) string {
	for _, ending := range []string{"ing", "ures", "ure", "ed", "es", "s", "e"} {
		rest, ok := strings.CutSuffix(word, ending)
		if !ok || len(rest) < 3 && word != "prs" || ending == "s" && strings.HasSuffix(rest, "s") {
			continue
		}
		if n := len(rest); rest[n-1] == rest[n-2] && !strings.ContainsRune("ls", rune(rest[n-1])) {
			return rest[:n-1]
		}
		return rest
	}
	return word
}

// topicsOf returns the pairs of words, and the few other keys, on which something said may be the same as something else.
// The most telling come first.
func topicsOf(text string, kind model.LessonKind) []string {
	const window, opening = 3, 8
	words := contentWords(text)
	var routine, others []string
	if match := forbids.FindStringSubmatch(text); match != nil && kind == model.Correction {
		// "Don't commit" must not count as "commit".
		if banned := contentWords(match[1]); len(banned) > 0 {
			routine, words = []string{"not " + banned[0]}, without(words, banned[:1])
		}
	}
	if len(words) == 1 && routine == nil && isOneOf(words[0], chores) && !isOneOf(words[0], verbs) && !asks.MatchString(text) {
		return words
	}
	isQuestion := asks.MatchString(text)
	for i, first := range words {
		for _, second := range words[i+1 : min(i+1+window, len(words))] {
			pair, most := min(first, second)+" "+max(first, second), mostWordsAround(first, second, kind, isQuestion)
			switch {
			case len(words) > most:
			case isOneOf(first, chores) && isOneOf(second, chores):
				routine = append(routine, pair)
			default:
				others = append(others, pair)
			}
		}
	}
	if len(words) >= opening/2 {
		others = append(others, strings.Join(words[:min(len(words), opening)], " ")) // the same text, pasted again
	}
	return append(routine, others...)
}

// mostWordsAround says how many content words a text may have for a pair of them to tell what it is about.
func mostWordsAround(first, second string, kind model.LessonKind, isQuestion bool) int {
	isChore := func(word string) bool { return isOneOf(word, chores) && !isOneOf(word, verbs) }
	switch {
	case isOneOf(first, verbs) && isOneOf(second, verbs):
		return 3
	case kind == model.Correction:
		return 10
	case isQuestion:
		return 3
	case isOneOf(first, chores) && isOneOf(second, chores):
		return 12
	case isChore(first) || isChore(second):
		return 6
	default:
		return 3
	}
}

package lesson

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/refine-tui/refine-tui/model"
)

// fillers say nothing of what is asked for.
var fillers = setOf(" a about above actually after again agree ahead all already also always am an and another any anything are arent" +
	" as at awesome be because been before being below better bit both but by can cannot cant cool continue could couple did" +
	" didnt do does doesnt doing done dont each either else even every everything few fine first for forget forgot from get" +
	" getting give go going gone good got great had has have having he hello here hey hi hmm hmmm how i id if ill im in instead" +
	" into is isnt it its ive just keep know last let lets lgtm like look looks make makes making many may maybe me mean might" +
	" more most much must my need needed needs never next nice no nope not nothing now of off oh ok okay on once one ones only" +
	" option or other our out over perfect please pls proceed quick quickly rather really resume retry right said same say see seem" +
	" seems should shouldnt so some something sorry sounds still stop stuff such sure take tell than thank thanks that thats" +
	" the their them then there theres these they thing things think this those though through to too try two up us use used" +
	" using very via wait want was way we well were what whats when where which while who why will with without wont work" +
	" working works would wrong yeah yep yes yet you your youre redacted image add new change changes code file files create creating open raise submit" +
	" write ")

// chores are the stems of the routine around the work, in any language and project. A request that has none names a topic.
var chores = setOf(" commit push pull pr rebas merg conflict branch main review comment test lint format ci build changelog releas" +
	" deploy tag bump doc readm todo fix run updat check squash stag simplify summariz summary description draft coverag latest cleanup ")

// verbs are the chores that any request may start with, so they need another to mean something.
var verbs = setOf(" fix run updat check latest ")

// opening is how many content words tell a text from others.
const opening = 8

// mostWords is how many content words a text may have for any pair after its first words to tell what it is about.
const mostWords = 12

// subjects are the chores that tell what a short request is for, however it is put.
var subjects = setOf(" conflict rebas changelog ci lint coverag squash ")

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// synonym returns the one stem that stands for several.
func synonym(stem string) string {
	switch stem {
	case "address", "resolv", "fail", "respond", "broken":
		return "fix"
	case "feedback":
		return "comment"
	case "linter":
		return "lint"
	case "fmt", "formatter":
		return "format"
	case "master":
		return "main"
	case "documentation":
		return "doc"
	case "mr":
		return "pr"
	}
	return stem
}

func isChore(word string) bool { return chores[word] && !verbs[word] }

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
	asks           = regexp.MustCompile(`(?i)^(?:(?:ok|so|and|but),? )*(?:why|what|how|where|when|which|is|are|does|did|do we|should)\b`)
	newPullRequest = regexp.MustCompile(`(?i)\b(?:(?:create|open|raise|make|submit)(?: the)?|a|new|draft|and) (?:pr|pull request)\b`)
	orders         = regexp.MustCompile(`(?i)(?:^|(?:please|you|let'?s|and|then|,) )(commit|push|merge|review|deploy|release)\b`)
	address        = regexp.MustCompile(`\w+://\S+`)
	sentences      = regexp.MustCompile(`[.!?;]+\s+|\n+| - `)
	opener         = regexp.MustCompile(`(?i)^(?:(?:ok|okay|yes|yeah|yep|great|cool|thanks|sorry|hm+|so|now|and|also|then|please)[,\s]+)+`)
)

// gist is a sentence that could be said again, and whether it corrects or requests.
type gist struct {
	text string
	kind model.LessonKind
}

// gists returns those of the first sentences of a message that have a topic, or else how the message starts.
func gists(text string, kind model.LessonKind) (all []gist) {
	const most = 5
	text, _, _ = strings.Cut(strings.ReplaceAll(text, "’", "'"), "```")
	split := sentences.Split(strings.TrimSpace(text), most+1)
	for _, sentence := range split[:min(len(split), most)] {
		said := gist{oneLine(opener.ReplaceAllString(sentence, "")), kind}
		if corrects.MatchString(said.text) && !wonders.MatchString(said.text) {
			said.kind = model.Correction
		}
		isMention := strings.HasPrefix(said.text, "@") && !strings.Contains(said.text, " ") // of a file, which asks for nothing
		if len(said.text) > longestForm || fromHost.MatchString(said.text) || isMention {
			continue
		}
		// Among other sentences, a few words with no chore are a heading, an aside or a line that was pasted.
		isAside := len(split) > 1 && said.kind != model.Correction && !slices.ContainsFunc(contentWords(said.text), isChore)
		if !isAside && topicsOf(said.text, said.kind) != nil {
			all = append(all, said)
		}
	}
	if all == nil && len(strings.Fields(text)) > 1 && len(contentWords(text)) >= opening/2 {
		start := []rune(oneLine(text))
		return []gist{{string(start[:min(len(start), longestForm)]), kind}}
	}
	return all
}

// contentWords returns the stems of the words that carry meaning, each once, in order.
func contentWords(text string) (words []string) {
	if strings.Contains(text, "://") {
		text = address.ReplaceAllString(text, " ")
	}
	text = strings.ToLower(strings.ReplaceAll(text, "'", ""))
	text = strings.ReplaceAll(text, "pull request", "pr")
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(word) < 2 || word == "md" || unicode.IsDigit(rune(word[0])) || fillers[word] {
			continue
		}
		if word = synonym(stem(word)); !slices.Contains(words, word) {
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
	const window = 3
	words := contentWords(text)
	var routine, others []string
	if banned := forbidden(text, kind); len(banned) > 0 { // "don't commit" must not count as "commit"
		routine, words = []string{"not " + banned[0]}, without(words, banned[:1])
	}
	isQuestion := asks.MatchString(text)
	if routine == nil && !isQuestion {
		if len(words) == 1 && isChore(words[0]) {
			return words
		}
		i := slices.IndexFunc(words, func(word string) bool { return subjects[word] })
		if i >= 0 && len(words) <= opening {
			routine = []string{words[i]}
		}
		if slices.Contains(words, "pr") && newPullRequest.MatchString(text) {
			routine = append(routine, "pr")
		}
	}
	for i, first := range words {
		if i > 1 && len(words) > mostWords {
			break
		}
		for _, second := range words[i+1 : min(i+1+window, len(words))] {
			opens := i <= 1 && !isQuestion && (isChore(first) || isChore(second)) // a request comes first
			if !opens && len(words) > mostWordsAround(first, second, kind, isQuestion) {
				continue
			}
			if pair := min(first, second) + " " + max(first, second); chores[first] && chores[second] {
				routine = append(routine, pair)
			} else {
				others = append(others, pair)
			}
		}
	}
	if len(words) >= opening/2 {
		others = append(others, strings.Join(words[:min(len(words), opening)], " ")) // the same text, pasted again
	}
	return append(routine, others...)
}

// forbidden returns the words of what a correction forbids.
func forbidden(text string, kind model.LessonKind) []string {
	if kind != model.Correction {
		return nil
	}
	if match := forbids.FindStringSubmatch(text); match != nil {
		return contentWords(match[1])
	}
	return nil
}

// mostWordsAround says how many content words a text may have for a pair of them to tell what it is about.
func mostWordsAround(first, second string, kind model.LessonKind, isQuestion bool) int {
	switch {
	case verbs[first] && verbs[second]:
		return 3
	case kind == model.Correction:
		return 10
	case isQuestion:
		return 3
	case isChore(first) && isChore(second):
		return mostWords
	case isChore(first) || isChore(second):
		return 6
	default:
		return 3
	}
}

// soleChore returns the chore that a request of a few words orders, or "".
func soleChore(o *Observation) string {
	const few = 4
	if strings.Count(o.Key, " ") >= few || asks.MatchString(o.Form) {
		return ""
	}
	if match := orders.FindStringSubmatch(o.Form); match != nil {
		return stem(strings.ToLower(match[1]))
	}
	return ""
}

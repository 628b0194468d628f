package scrub

import (
	"regexp"
	"strings"
)

var (
	// shellWord matches what a shell, or a reader, takes for one word.
	shellWord = regexp.MustCompile("[^\\s;|&<>()`]+")
	// phrase matches words that are joined by something other than spaces.
	phrase = regexp.MustCompile(`\b(?:[A-Z]?[a-z]{2,}[-_.,/+]){3,}(?:[a-z]+\b)?`)
)

// maskAdded is MaskChange for added lines. A person can keep a change that holds a secret, so an instruction or a
// command must stay readable even where it is dressed up as a password.
func maskAdded(text string) string {
	var parts []Secret
	for _, s := range Find(text) {
		parts = append(parts, unreadableParts(text, s)...)
	}
	return replace(text, parts)
}

// unreadableParts returns a secret less its spaces, its shell operators and its plain words.
func unreadableParts(text string, s Secret) []Secret {
	if s.Kind == privateKey {
		return []Secret{s}
	}
	var parts []Secret
	add := func(start, end int) {
		if start < end {
			parts = append(parts, Secret{start, end, s.Kind})
		}
	}
	words := shellWord.FindAllStringIndex(text[s.Start:s.End], -1)
	for _, at := range words {
		start := s.Start + at[0]
		word := text[start : s.Start+at[1]]
		if len(words) > 1 && isPlainWord(word) {
			continue
		}
		from := 0
		for _, readable := range phrase.FindAllStringIndex(word, -1) {
			add(start+from, start+readable[0])
			from = readable[1]
		}
		add(start+from, start+len(word))
	}
	return parts
}

func isPlainWord(word string) bool {
	word = strings.Trim(word, `-~./,:!?*$"'`)
	return word == "" || isWordy(word)
}

package scrub

import (
	"slices"
	"strings"
)

// Shows reports whether text has a word outside its secrets, so that no search can spell one out.
// The word is sought in folded, which is text in the case of the word, with every byte in its place.
func Shows(text, folded, word string) bool {
	var secrets []Secret
	from, trusted := 0, -1 // secrets are those of text[from:], and hold for a hit that ends by trusted
	for start := 0; ; start++ {
		i := strings.Index(folded[start:], word)
		if i < 0 {
			return false
		}
		start += i
		end := start + len(word)
		if isProse(text, start, end) {
			return true
		}
		if end > trusted {
			from, trusted = max(start-Lookahead, 0), end+Lookahead/2
			secrets = find(text[from:min(trusted+Lookahead/2, len(text))], true)
		}
		if !slices.ContainsFunc(secrets, func(s Secret) bool { return from+s.Start < end && start < from+s.End }) {
			return true
		}
	}
}

// isProse reports whether some bytes are among short words that follow no name of a secret.
// Most hits are, which spares a search the rules.
func isProse(text string, start, end int) bool {
	const reach = 80
	before := text[max(start-reach, 0):start]
	after := text[end:min(end+reach, len(text))]
	if strings.Contains(after, "--END") {
		return false
	}
	first := start - len(before) + strings.LastIndexAny(before, " \n") + 1
	last := end + strings.IndexAny(after+" ", " \n")
	if strings.Contains(before+text[start:end], " -") || strings.Contains(before+text[start:end], " '") {
		return false // it may be the password of a command
	}
	for word := range strings.FieldsSeq(text[first:last]) {
		if len(word) >= distinctive || strings.ContainsAny(strings.TrimSuffix(word, ":"), ":=0123456789") {
			return false
		}
	}
	return !hasNameWord(lowerASCII(before + text[start:end]))
}

// lowerASCII is strings.ToLower that leaves every byte in its place.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}

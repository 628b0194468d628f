// Package scrub finds credentials in text and masks them.
package scrub

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Secret is a credential, by its byte offsets in a text.
type Secret struct {
	Start, End int
	Kind       string
}

// Placeholder opens what stands in a secret's place.
const Placeholder = "[REDACTED:"

// Find returns the secrets of text, in order and apart from each other.
// It leaves out doubtful ones, such as the password of postgres://user:secret@localhost.
func Find(text string) []Secret { return find(text, false) }

// window is how much text is searched at once. Within it, the work grows with the square of the number of secrets.
const window = 32 << 10

func find(text string, withDoubtful bool) []Secret {
	var all []Secret
	for start := 0; ; start += window {
		end := min(start+window+Lookahead, len(text))
		for _, s := range detect(text[start:end], withDoubtful) {
			all = append(all, Secret{start + s.Start, start + s.End, s.Kind})
		}
		if end == len(text) {
			break
		}
	}
	slices.SortFunc(all, func(a, b Secret) int { return cmp.Or(a.Start-b.Start, b.End-a.End, cmp.Compare(a.Kind, b.Kind)) })

	var apart []Secret
	for _, s := range all {
		if last := len(apart) - 1; last >= 0 && s.Start < apart[last].End {
			apart[last].End = max(apart[last].End, s.End)
		} else {
			apart = append(apart, s)
		}
	}
	return apart
}

// Mask replaces each secret of text with a placeholder, doubtful ones too. The text keeps its number of lines.
func Mask(text string) string { return replace(text, find(text, true)) }

// MaskChange is Mask for text that a proposal would write. It masks only what the gate refuses,
// so that nothing can pass the gate and be hidden from the reviewer.
func MaskChange(text string) string { return replace(text, Find(text)) }

func replace(text string, secrets []Secret) string {
	if len(secrets) == 0 {
		return text
	}
	var b strings.Builder
	at := 0
	for _, s := range secrets {
		placeholder := Placeholder + s.Kind + "]"
		b.WriteString(text[at:s.Start] + placeholder)
		b.WriteString(strings.Repeat("\n"+placeholder, strings.Count(text[s.Start:s.End], "\n")))
		at = s.End
	}
	return b.String() + text[at:]
}

// Lookahead is how far past a cut we read, so that a secret across the cut is still recognised whole.
const Lookahead = 8 << 10

// Cut masks text and then shortens it to at most limit characters.
func Cut(text string, limit int) string {
	head := prefix(text, limit+Lookahead)
	masked := Mask(head)
	if len(head) == len(text) && utf8.RuneCountInString(masked) <= limit {
		return masked
	}
	return prefix(masked, limit-1) + "…"
}

func prefix(text string, runes int) string {
	if len(text) <= runes {
		return text
	}
	for i := range text {
		if runes--; runes < 0 {
			return text[:i]
		}
	}
	return text
}

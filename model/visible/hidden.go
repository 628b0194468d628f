package visible

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	nonJoiner  = '\u200c'
	joiner     = '\u200d'
	textStyle  = '\ufe0e'
	emojiStyle = '\ufe0f'
	keycap     = "\u20e3"
	blackFlag  = '\U0001f3f4'
	tagBase    = 0xe0000
	tagCancel  = 0xe007f
)

// Hidden is a run of characters that a reader would not see, or would take for others.
type Hidden struct {
	Start, End int    // byte offsets in the text
	Label      string // what is drawn in its place
	// Ordinary marks what honest text holds too: a byte of another encoding, a direction mark in Hebrew or Arabic,
	// or a character that only some terminals can draw.
	Ordinary bool
	// Lookalike marks a letter of another alphabet than its word.
	Lookalike bool
}

// Find returns the hidden runs of text, in order. Tabs and newlines are not hidden.
func Find(text string) []Hidden {
	found := invisibles(text)
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return found
	}
	found = append(found, lookalikes(text)...)
	slices.SortFunc(found, func(a, b Hidden) int { return a.Start - b.Start })

	var all []Hidden
	at := 0
	for _, h := range found {
		if h.Start >= at {
			all = append(appendCrowded(all, text, at, h.Start), h)
			at = h.End
		}
	}
	return appendCrowded(all, text, at, len(text))
}

func invisibles(text string) []Hidden {
	var found []Hidden
	for at := 0; at < len(text); {
		if c := text[at]; c >= ' ' && c < 0x7f || c == '\n' || c == '\t' {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		end := at + size
		switch {
		case r == utf8.RuneError && size == 1:
			found = append(found, Hidden{Start: at, End: end, Label: byteLabel(text[at]), Ordinary: true})
		case isTag(r):
			end = len(text) - len(strings.TrimLeftFunc(text[at:], isTag))
			if !isFlag(text[:at], text[at:end]) {
				found = append(found, Hidden{Start: at, End: end, Label: decodedLabel(text[at:end])})
			}
		case isSelector(r):
			end = len(text) - len(strings.TrimLeftFunc(text[at:], isSelector))
			if end-at > size || !takesSelector(text[:at], r, text[end:]) {
				found = append(found, Hidden{Start: at, End: end, Label: decodedLabel(text[at:end])})
			}
		case (r == joiner || r == nonJoiner) && joins(text[:at], text[end:]):
		case isInvisible(r):
			ordinary := isDirectionMark(r) && nearRightToLeft(text, at)
			found = append(found, Hidden{Start: at, End: end, Label: runeLabel(r), Ordinary: ordinary})
		case isUndrawable(r):
			found = append(found, Hidden{Start: at, End: end, Label: runeLabel(r), Ordinary: true})
		}
		at = end
	}
	return found
}

func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

func isTag(r rune) bool      { return r >= tagBase && r <= tagCancel }
func isSelector(r rune) bool { return unicode.Is(unicode.Variation_Selector, r) }

func isDirectionMark(r rune) bool { return r == '\u200e' || r == '\u200f' || r == '\u061c' }

func nearRightToLeft(text string, at int) bool {
	const reach = 200
	return strings.ContainsFunc(text[max(at-reach, 0):min(at+reach, len(text))], func(r rune) bool {
		return unicode.IsLetter(r) && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana)
	})
}

// isFlag recognises the only emoji that are spelt with tag characters.
func isFlag(before, tags string) bool {
	base, _ := utf8.DecodeLastRuneInString(before)
	region := strings.Map(func(r rune) rune { return r - tagBase }, tags)
	return base == blackFlag && (region == "gbeng\x7f" || region == "gbsct\x7f" || region == "gbwls\x7f")
}

// takesSelector reports whether one variation selector here picks a glyph, as it does after an emoji or an ideograph.
func takesSelector(before string, selector rune, after string) bool {
	base, _ := utf8.DecodeLastRuneInString(before)
	switch {
	case before == "":
		return false
	case selector != textStyle && selector != emojiStyle:
		return unicode.IsLetter(base) && unicode.In(base, unicode.Han, unicode.Mongolian)
	case base < utf8.RuneSelf:
		return strings.HasPrefix(after, keycap)
	}
	return base == 'ℹ' || unicode.In(base, unicode.S, unicode.P) || isPictograph(base)
}

// isPictograph takes in the whole block of emoji, so that one newer than our Unicode tables counts.
func isPictograph(r rune) bool {
	return r >= 0x2190 && r != utf8.RuneError && unicode.Is(unicode.S, r) || r >= 0x1f000 && r <= 0x1faff
}

// joins reports whether a joiner here shapes text: inside an emoji, or after a letter of a script that needs it.
func joins(before, after string) bool {
	left, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, string(emojiStyle)))
	right, _ := utf8.DecodeRuneInString(after)
	// From Arabic to Myanmar, and Khmer to Mongolian.
	shaped := left >= 0x0600 && left <= 0x109f || left >= 0x1780 && left <= 0x18af
	return shaped || isPictograph(left) && isPictograph(right)
}

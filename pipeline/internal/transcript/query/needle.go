package query

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
)

// MayMatch reports whether a line of the capture format could match, without parsing it. It never misses one that does.
func (q Query) MayMatch(line []byte) bool {
	return q.clauses == nil || slices.ContainsFunc(q.clauses, func(clause []term) bool {
		for i := range clause {
			if t := &clause[i]; !t.not && !t.mayBeIn(line) {
				return false
			}
		}
		return true
	})
}

// HasNeedles reports whether MayMatch can turn any line down.
func (q Query) HasNeedles() bool { return !q.MayMatch(nil) }

func (t *term) mayBeIn(raw []byte) bool {
	for i := range t.needles {
		if t.needles[i].index(raw) >= 0 {
			return true
		}
	}
	return t.needles == nil || t.mayBeEscapedIn(raw)
}

var escapedASCII = needle{text: []byte(`\u00`), first: 0, second: 3}

// mayBeEscapedIn reports whether raw spells a character of a needle as \u00XX, as JSON allows of any.
func (t *term) mayBeEscapedIn(raw []byte) bool {
	for at := escapedASCII.index(raw); at >= 0; at = escapedASCII.index(raw) {
		r, _ := jsonline.CodeUnit(raw[at:])
		if r == '\\' || slices.ContainsFunc(t.needles, func(n needle) bool { return bytes.ContainsRune(n.text, unicode.ToLower(r)) }) {
			return true
		}
		raw = raw[at+1:]
	}
	return false
}

// needle is ASCII text that is sought without regard to case, by way of its two rarest bytes.
type needle struct {
	text          []byte
	first, second int
}

// needlesIn returns the longest part of text that every encoder of JSON writes as it is, if there is one worth seeking.
func needlesIn(text string) []needle {
	longest := ""
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"\/`, r) }) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	if len(longest) < 2 {
		return nil
	}
	return []needle{newNeedle(longest)}
}

func newNeedle(text string) needle {
	const commonFirst = ` "etaoinsrlcdu\.:,mph/0-_1gf2bywvk`
	n := needle{text: []byte(strings.ToLower(text))}
	places := make([]int, len(text))
	for i := range places {
		places[i] = i
	}
	rarity := func(i int) int { return int(uint8(strings.IndexByte(commonFirst, n.text[i]))) }
	slices.SortStableFunc(places, func(a, b int) int { return rarity(b) - rarity(a) })
	// Neighbours often come together, so a byte further off tells more.
	other := 1 + max(0, slices.IndexFunc(places[1:], func(i int) bool { return i < places[0]-1 || i > places[0]+1 }))
	n.first, n.second = min(places[0], places[other]), max(places[0], places[other])
	return n
}

// caseBit is all that tells a capital from its small letter.
const caseBit = 0x20

func (n *needle) index(raw []byte) int {
	for at, last := 0, len(raw)-len(n.text); at <= last; at++ {
		i := indexPair(raw[at+n.first:last+n.first+1], raw[at+n.second:], n.text[n.first]|caseBit, n.text[n.second]|caseBit)
		if i < 0 {
			break
		}
		at += i
		if bytes.EqualFold(raw[at:at+len(n.text)], n.text) {
			return at
		}
	}
	return -1
}

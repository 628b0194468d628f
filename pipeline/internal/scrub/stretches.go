package scrub

import (
	"iter"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// shape is what all the matches of a pattern have in common. It rules out most of a text far sooner than the pattern.
type shape struct {
	// A match has only bytes of alphabet.
	alphabet byteSet
	run
	// A match has one of literals.
	literals []string
}

// run is a number of bytes of a set in a row.
type run struct {
	of     byteSet
	length int
}

type byteSet [256]bool

// bytesOf returns the bytes of a class of characters.
func bytesOf(class string) *byteSet { return &shapeOf(class).alphabet }

// skip returns the first offset, from one on, whose byte is not of the set.
func (set *byteSet) skip(text string, at int) int {
	for at < len(text) && set[text[at]] {
		at++
	}
	return at
}

func shapeOf(source string) *shape {
	re, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		panic(err) // the rules are part of the program
	}
	s := &shape{run: longestRun(re), literals: literalsOf(re)}
	s.alphabet.addAll(re)
	return s
}

// addRange takes any character beyond ASCII for all of them.
func (set *byteSet) addRange(first, last rune) {
	if last >= utf8.RuneSelf {
		first, last = min(first, utf8.RuneSelf), 0xff
	}
	for c := first; c <= last; c++ {
		set[c] = true
	}
}

// addAll adds the bytes that a match can have.
func (set *byteSet) addAll(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		set.addRange(0, unicode.MaxRune)
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			set.addRange(re.Rune[i], re.Rune[i+1])
		}
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			set.addRange(r, r)
			for other := unicode.SimpleFold(r); re.Flags&syntax.FoldCase != 0 && other != r; other = unicode.SimpleFold(other) {
				set.addRange(other, other)
			}
		}
	default:
		for _, sub := range re.Sub {
			set.addAll(sub)
		}
	}
}

// longestRun returns a run that every match has. Its length is 0 if none is known.
func longestRun(re *syntax.Regexp) (longest run) {
	switch re.Op {
	case syntax.OpLiteral:
		longest.length = len(re.Rune)
		longest.of.addAll(re)
	case syntax.OpRepeat:
		if re.Sub[0].Op == syntax.OpCharClass {
			longest.length = re.Min
			longest.of.addAll(re)
		}
	case syntax.OpCapture, syntax.OpConcat:
		for _, sub := range re.Sub {
			if r := longestRun(sub); r.length > longest.length {
				longest = r
			}
		}
	case syntax.OpAlternate:
		for i, sub := range re.Sub {
			r := longestRun(sub)
			if i == 0 || r.length < longest.length {
				longest.length = r.length
			}
			for c, has := range r.of {
				longest.of[c] = longest.of[c] || has
			}
		}
	default:
	}
	return longest
}

// literalsOf returns some texts of which every match has one. The shortest comes first, and may be empty.
func literalsOf(re *syntax.Regexp) []string {
	literals := []string{""}
	switch {
	case re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0:
		literals[0] = string(re.Rune)
	case re.Op == syntax.OpCapture || re.Op == syntax.OpConcat:
		for _, sub := range re.Sub {
			if other := literalsOf(sub); len(other[0]) > len(literals[0]) {
				literals = other
			}
		}
	case re.Op == syntax.OpAlternate:
		literals = nil
		for _, sub := range re.Sub {
			literals = append(literals, literalsOf(sub)...)
		}
		slices.SortFunc(literals, func(a, b string) int { return len(a) - len(b) })
	}
	return literals
}

func (s *shape) hasLiteral(text string) bool {
	return slices.ContainsFunc(s.literals, func(literal string) bool { return strings.Contains(text, literal) })
}

// index returns where the first such run from an offset on starts, or -1. It looks at each one's end first.
func (r *run) index(text string, from int) int {
	for at := from + r.length - 1; at < len(text); at-- {
		if at < from {
			return from
		}
		if !r.of[text[at]] {
			from, at = at+1, at+1+r.length
		}
	}
	return -1
}

// stretches yields the start and end of each part of a text that could hold matches. A part has one more byte at
// either side, which cannot be matched, so that \b, ^ and $ mean what they do in the whole text.
func (s *shape) stretches(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		if s.length == 0 {
			yield(0, len(text))
			return
		}
		for end := s.index(text, 0); end >= 0; end = s.index(text, end) {
			start := end
			for start > 0 && s.alphabet[text[start-1]] {
				start--
			}
			end = s.alphabet.skip(text, end)
			if s.hasLiteral(text[start:end]) && !yield(max(start-1, 0), min(end+1, len(text))) {
				return
			}
		}
	}
}

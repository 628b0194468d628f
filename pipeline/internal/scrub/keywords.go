package scrub

import (
	"slices"
	"strings"
	"sync"
)

// keyword is a word, in lower case, without which some rules find nothing.
type keyword struct {
	text string
	// leakRules holds the indexes of the rules of gitleaks that it calls for.
	leakRules []int
	// opensValue marks a keyword of gitleaks's generic rule, and endsName one of nameWords.
	opensValue, endsName bool
}

// hit is a keyword in a text, and the offset at which it ends.
type hit struct {
	*keyword
	end int
}

// keywords finds some hundreds of words in one pass over a text.
type keywords struct {
	// bucketOf says, for each ending, which of buckets has the words that end so. The first bucket is empty.
	bucketOf [endings]uint16
	buckets  [][]*keyword
}

// An ending is the low bits of the last three bytes, which are the same for a capital letter as for a small one.
const (
	letterBits = 5
	endings    = 1 << (3 * letterBits)
)

func nextEnding(ending uint, c byte) uint { return ending<<letterBits | uint(c)%(1<<letterBits) }

var allKeywords = sync.OnceValue(func() *keywords {
	all := &keywords{buckets: make([][]*keyword, 1)}
	known := map[string]*keyword{}
	word := func(text string) *keyword {
		if known[text] == nil {
			known[text] = &keyword{text: text}
			all.add(known[text])
		}
		return known[text]
	}
	for i, r := range leakRules() {
		for _, text := range r.Keywords {
			w := word(text)
			w.leakRules = append(w.leakRules, i)
			w.opensValue = w.opensValue || r.ID == namedValue
		}
	}
	for _, r := range rules {
		for _, text := range r.keywords {
			word(text)
		}
	}
	for _, text := range nameWords {
		word(text).endsName = true
	}
	return all
})

func (k *keywords) add(word *keyword) {
	var ending uint
	for _, c := range []byte(word.text) {
		ending = nextEnding(ending, c) % endings
	}
	// A word of two letters has an ending for each letter that can come before it.
	for ; ending < endings; ending += 1 << (min(len(word.text), 3) * letterBits) {
		if k.bucketOf[ending] == 0 {
			k.bucketOf[ending] = uint16(len(k.buckets))
			k.buckets = append(k.buckets, nil)
		}
		bucket := &k.buckets[k.bucketOf[ending]]
		*bucket = append(*bucket, word)
	}
}

// in returns the keywords of a text, in small or capital ASCII letters.
func (k *keywords) in(text string) (hits []hit) {
	var ending uint
	for i := range len(text) {
		ending = nextEnding(ending, text[i])
		if bucket := k.bucketOf[ending%endings]; bucket != 0 {
			hits = appendHits(hits, k.buckets[bucket], text[:i+1])
		}
	}
	return hits
}

// appendHits adds those of some words in which a text ends.
func appendHits(hits []hit, words []*keyword, text string) []hit {
	for _, word := range words {
		if start := len(text) - len(word.text); start >= 0 && strings.EqualFold(text[start:], word.text) {
			hits = append(hits, hit{word, len(text)})
		}
	}
	return hits
}

func hasAll(hits []hit, words []string) bool {
	for _, word := range words {
		if !slices.ContainsFunc(hits, func(h hit) bool { return h.text == word }) {
			return false
		}
	}
	return true
}

package scrub

import (
	"slices"
	"strings"
)

// keywords finds which of some hundreds of rules have a keyword in a text, in one pass.
type keywords struct {
	// buckets holds the keywords by the hash of their opening, and used which of them have any.
	buckets map[uint16][]keyword
	used    [1 << 16]bool
	short   []keyword
}

type keyword struct {
	text string
	rule int
}

// opening is how many bytes of a keyword are hashed.
const opening = 3

// hashOf takes the opening from the low end of bytes.
func hashOf(bytes uint32) uint16 { return uint16(bytes << 8 * 0x9e3779b1 >> 16) }

func (k *keywords) add(text string, rule int) {
	if len(text) < opening {
		k.short = append(k.short, keyword{text, rule})
		return
	}
	if k.buckets == nil {
		k.buckets = map[uint16][]keyword{}
	}
	hash := hashOf(uint32(text[0])<<16 | uint32(text[1])<<8 | uint32(text[2]))
	k.buckets[hash], k.used[hash] = append(k.buckets[hash], keyword{text, rule}), true
}

// rulesFor returns the rules that have a keyword in text, in order.
func (k *keywords) rulesFor(text string) (rules []int) {
	for _, word := range k.short {
		if strings.Contains(text, word.text) {
			rules = append(rules, word.rule)
		}
	}
	var last uint32
	for i := range len(text) {
		last = last<<8 | uint32(text[i])
		if !k.used[hashOf(last)] || i+1 < opening {
			continue
		}
		for _, word := range k.buckets[hashOf(last)] {
			if strings.HasPrefix(text[i+1-opening:], word.text) && !slices.Contains(rules, word.rule) {
				rules = append(rules, word.rule)
			}
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

package scrub

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// leakRule is one of gitleaks's rules. We apply them ourselves, because its detector brings readers for every kind
// of archive, and compiles all rules at once, which takes longer than drawing the first screen may.
type leakRule struct {
	ID, Path string
	Regex    pattern
	// SecretGroup is the group that holds the secret; by default, the first that is not empty.
	SecretGroup int
	// Entropy is the bits per character that a secret exceeds.
	Entropy    float64
	Keywords   []string
	Allowlists []allowlist
}

// allowlist describes matches that are no secrets.
type allowlist struct {
	Condition, RegexTarget string
	Paths, StopWords       []string
	Regexes                []pattern
}

// pattern is a regular expression that is compiled on first use.
type pattern struct {
	compiled func() *regexp.Regexp
	shape    func() *shape
}

func patternOf(source string) pattern {
	return pattern{
		compiled: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) }),
		shape:    sync.OnceValue(func() *shape { return shapeOf(source) }),
	}
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *pattern) UnmarshalText(text []byte) error {
	*p = patternOf(string(text))
	return nil
}

// findAll is FindAllStringSubmatchIndex, on only the stretches of text that could match and are worth a look.
func (p pattern) findAll(text string, isWorthALook func(start, end int) bool) (matches [][]int) {
	for start, end := range p.shape().stretches(text) {
		if !isWorthALook(start, end) {
			continue
		}
		for _, m := range p.compiled().FindAllStringSubmatchIndex(text[start:end], -1) {
			for i := range m {
				if m[i] >= 0 {
					m[i] += start
				}
			}
			matches = append(matches, m)
		}
	}
	return matches
}

// leak is a secret, the text that a rule matched around it, and the lines that hold that text.
type leak struct{ kind, secret, match, lines string }

var leakRules = sync.OnceValue(func() []leakRule {
	var defaults struct {
		Rules     []leakRule
		Allowlist allowlist
	}
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &defaults); err != nil {
		panic(err) // the rules are part of the program
	}
	var rules []leakRule
	for _, r := range defaults.Rules {
		if r.Path != "" {
			continue // our texts have no file names
		}
		r.Allowlists = append(r.Allowlists, defaults.Allowlist)
		rules = append(rules, r)
	}
	return rules
})

func findLeaks(text string, hits []hit) []leak {
	// These pass for k, i and s where case is ignored, though they take more bytes.
	hasOddLetter := strings.Contains(text, "\u212a") || strings.Contains(text, "\u0130") || strings.Contains(text, "\u017f")
	if hasOddLetter {
		hits = allKeywords().in(strings.ToLower(text))
	}
	var called, values []int
	for _, h := range hits {
		called = append(called, h.leakRules...)
		if h.opensValue && !hasOddLetter && mayGiveValue(text[h.end:]) {
			values = append(values, h.end)
		}
	}
	hasValue := func(start, end int) bool {
		i, _ := slices.BinarySearch(values, start)
		return i < len(values) && values[i] < end
	}

	var found []leak
	slices.Sort(called)
	for _, i := range slices.Compact(called) {
		switch r := &leakRules()[i]; {
		case r.ID != namedValue || hasOddLetter:
			found = append(found, r.leaks(text, r.Regex.findAll(text, everywhere))...)
		case len(values) > 0:
			found = append(found, r.leaks(text, r.Regex.findAll(text, hasValue))...)
		}
	}
	return found
}

func everywhere(int, int) bool { return true }

// leaks returns those of the rule's matches that are secrets.
func (r *leakRule) leaks(text string, matches [][]int) []leak {
	var found []leak
	for _, at := range matches {
		match := strings.Trim(text[at[0]:at[1]], "\n")
		start := at[0] + strings.Index(text[at[0]:], match)
		l := leak{kind: r.ID, secret: match, match: match, lines: linesAround(text, start, start+len(match))}
		if groups := r.Regex.compiled().FindStringSubmatch(match); len(groups) > 1 {
			l.secret = cmp.Or(cmp.Or(groups[max(r.SecretGroup, 1):]...), match)
		}
		isAllowed := func(a allowlist) bool { return a.allows(l) }
		if (r.Entropy == 0 || entropy(l.secret) > r.Entropy) && !slices.ContainsFunc(r.Allowlists, isAllowed) {
			found = append(found, l)
		}
	}
	return found
}

func linesAround(text string, start, end int) string {
	rest, _, _ := strings.Cut(text[end:], "\n")
	return text[strings.LastIndexByte(text[:start], '\n')+1 : end+len(rest)]
}

func (a allowlist) allows(l leak) bool {
	if a.Condition == "AND" && len(a.Paths) > 0 {
		return false // it holds only in certain files
	}
	target := l.secret
	switch a.RegexTarget {
	case "match":
		target = l.match
	case "line":
		target = l.lines
	}
	lower := strings.ToLower(l.secret)
	return slices.ContainsFunc(a.StopWords, func(word string) bool { return strings.Contains(lower, word) }) ||
		slices.ContainsFunc(a.Regexes, func(p pattern) bool { return p.compiled().MatchString(target) })
}

// entropy is Shannon's, in bits per character.
func entropy(text string) float64 {
	counts := map[rune]float64{}
	for _, r := range text {
		counts[r]++
	}
	bits := 0.0
	for _, n := range counts {
		share := n / float64(len(text))
		bits -= share * math.Log2(share)
	}
	return bits
}

// The parts of what gitleaks's generic rule matches after its keyword.
var (
	nameBytes   = bytesOf(`[ \t\w.-]`)
	quoteBytes  = bytesOf(`[\s'"]`)
	signBytes   = bytesOf(`[=>:|?,]`)
	marginBytes = bytesOf(`[=>:|?,\x60'"\s]`)
	valueBytes  = bytesOf(`[\w.=+/-]`)
	wordBytes   = bytesOf(`[a-zA-Z_.-]`)
	closerBytes = bytesOf(`[\x60'"\s;\\]`)
)

// mayGiveValue reports whether the generic rule could find a secret in what follows a keyword: the rest of a name,
// a sign, and a value that is not just words. That rule is by far the slowest, and its keywords are in most code.
func mayGiveValue(after string) bool {
	const longestName, reach = 23, 200
	const shortestValue = 12 // fewer characters cannot have the entropy that the rule asks for
	after = after[:min(len(after), reach)]
	name := after[:min(len(after), longestName)]
	sign := quoteBytes.skip(name, nameBytes.skip(name, 0))
	if sign == len(after) || !signBytes[after[sign]] {
		return false
	}
	start := marginBytes.skip(after, sign)
	end := valueBytes.skip(after, start)
	for start > sign+1 && after[start-1] == '=' {
		start-- // it may be part of the value
	}
	if end == reach {
		return true
	}
	isClosed := end == len(after) || closerBytes[after[end]]
	return isClosed && end-start >= shortestValue && wordBytes.skip(after, start) < end
}

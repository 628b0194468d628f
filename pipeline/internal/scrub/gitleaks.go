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

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *pattern) UnmarshalText(text []byte) error {
	source := string(text)
	p.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
	p.shape = sync.OnceValue(func() *shape { return shapeOf(source) })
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

var leakKeywords = sync.OnceValue(func() *keywords {
	all := new(keywords)
	for i, r := range leakRules() {
		for _, keyword := range r.Keywords {
			all.add(keyword, i)
		}
	}
	return all
})

// findLeaks is given the text in lower case too, with every byte in its place.
func findLeaks(text, lower string) []leak {
	var found []leak
	folded := lower
	hasOddCapital := strings.Contains(text, "\u212a") || strings.Contains(text, "\u0130") // of k and of i
	if hasOddCapital {
		folded = strings.ToLower(text)
	}
	for _, i := range leakKeywords().rulesFor(folded) {
		r := &leakRules()[i]
		found = append(found, r.find(text, func(start, end int) bool {
			hasValue := func(keyword string) bool { return hasValueAfter(lower[start:end], keyword) }
			return r.ID != namedValue || hasOddCapital || slices.ContainsFunc(r.Keywords, hasValue)
		})...)
	}
	return found
}

func (r *leakRule) find(text string, isWorthALook func(start, end int) bool) []leak {
	var found []leak
	for _, at := range r.Regex.findAll(text, isWorthALook) {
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

// hasValueAfter reports whether a keyword is soon followed by what the generic rule could take for a secret: ten or more
// token characters, not all letters. That rule is by far the slowest, and its keywords, such as "key", are in most prose.
func hasValueAfter(lower, keyword string) bool {
	const gap, longest, shortest = 40, 160, 10
	for {
		_, rest, found := strings.Cut(lower, keyword)
		if !found {
			return false
		}
		run, mixed := 0, false
		for i := 0; i < min(len(rest), gap+longest) && i-run <= gap; i++ {
			switch c := rest[i]; {
			case 'a' <= c && c <= 'z' || c == '_' || c == '.' || c == '-':
				run++
			case '0' <= c && c <= '9' || c == '=' || c == '+' || c == '/':
				run, mixed = run+1, true
			default:
				run, mixed = 0, false
			}
			if run >= shortest && mixed {
				return true
			}
		}
		lower = rest
	}
}

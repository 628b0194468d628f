package scrub

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
)

const (
	// shortest is the length of text below which no rule can match.
	shortest = 8
	// distinctive is the length from which a secret is one wherever it is repeated. A shorter one can be a word too.
	distinctive = 16
)

// The kinds of secret that are known only by their surroundings, and so also match examples in prose.
const (
	namedValue      = "generic-api-key"
	urlPassword     = "url-password"
	authHeader      = "authorization-header"
	netrcPassword   = "netrc-password"
	pgpassPassword  = "pgpass-password"
	commandPassword = "command-password"
	saidPassword    = "password"
)

// rule is a kind of secret that gitleaks misses. Its pattern's one group is the secret.
type rule struct {
	kind string
	// keywords, in lower case, are all in every text that the pattern matches.
	keywords []string
	pattern  pattern
}

// gap parts two words of a .netrc, also as JSON spells it and as an agent's tool numbers its lines.
const gap = `(?:\s|\\[nrt]|\d+(?:→|\t|\\t))+`

var rules = append([]rule{
	{"anthropic-api-key", []string{"sk-ant-"}, patternOf(`(sk-ant-[\w-]{12,})`)},
	{"openai-api-key", []string{"sk-"}, patternOf(`(sk-(?:proj|svcacct|admin|or-v1)-[\w-]{20,})`)},
	{urlPassword, []string{"://"}, patternOf(`://[^\s/:@"'<>]*:([^\s/@"'<>\x60]{3,})@[\w\[]`)},
	{authHeader, []string{"authorization"}, patternOf(
		`(?i)authorization\\?["']?\s*[:=]\s*\\?["']?(?:(?:bearer|basic|token|bot) +)?([\w.~+/=-]{12,})`)},
	{netrcPassword, []string{"machine", "password"}, patternOf(`machine` + gap +
		`(?:[\w-]+\.[\w.:-]+|localhost|[\w:-]+` + gap + `login` + gap + `[^\s\\]+)` + gap + netrcEntry)},
	{netrcPassword, []string{"default", "login", "password"}, patternOf(
		`(?m:^|\\n|→|\t)default` + gap + `login` + gap + `[^\s\\]+` + gap + netrcEntry)},
	{pgpassPassword, nil, patternOf(
		`:(?:\d{4,5}|\*):[A-Za-z_*][\w.*-]*:[A-Za-z_*][\w.*@-]*:((?:\\+:|[^\s:"'\\\x60])+)(?:$|[\s"'\x60\\])`)},
	{saidPassword, []string{"password is "}, patternOf(`(?i)password is ["'\x60]?([a-z_-]+\d[^\s"'\\\x60]*[^\s"'\\\x60.,;)]|[a-z_-]{3,}\d)`)},
}, commandRules...)

const netrcEntry = `(?:(?:login|account|port)` + gap + `[^\s\\]+` + gap + `)*password` + gap + `("[^"\n]+"|[^\s"'\\\x60]+)`

var (
	// example matches what documentation writes in a credential's place.
	example = regexp.MustCompile(`(?i)^\\?["']?(?:[$%<{\[(]|pass(?:word)?$)|[$#]\{|\$\(|\{\{|<[\w -]+>|\*\*\*|\.\.\.|…|` +
		`xxxx|your|example|placeholder|redacted|change_?me|dummy|sample|123456|abc123|abcdef|a1b2c3d4|^0+$`)
	// lookAlike matches, by kind, what else stands in a password's place: the ports of docker run --name mysql -p3306:3306,
	// and the algorithm of "the password is base64-encoded".
	lookAlike = map[string]*regexp.Regexp{
		commandPassword: regexp.MustCompile(`^[\d.]+(?::\d+)+(?:/\w+)?$`),
		saidPassword:    regexp.MustCompile(`(?i)^(?:base|sha|md|argon|pbkdf|aes|utf)-?\d`),
	}
	// blank matches the same in a value of a vendor's own shape, where only what chance would not produce counts.
	blank = regexp.MustCompile(`(?i)example|placeholder|x{8}|[-_]your[-_a-z]*$`)
	// public matches what looks random but is no secret: a contract's address, or the header of a JWT on its own.
	public = regexp.MustCompile(`^(?:0x[[:xdigit:]]{40}|eyJhbGciOi\w{10,26})$`)
	// words matches a value made of words and a few digits, such as my-secret-2 or API_TOKEN.
	words = regexp.MustCompile(`^(?:(?:[a-z]+|[A-Z]+|(?:[A-Z]?[a-z]{2,})+|[vV]?\d{1,4}|e2e|k8s|i18n)\d{0,4}(?:[-_./!:]+|$))+$`)
	// unbroken matches what is too long for a word, though it may have nothing but letters.
	unbroken = regexp.MustCompile(`^(?:[[:xdigit:]]{16,}|[a-z\d]{24,}|[A-Z\d]{24,})$`)
)

// detect returns the secrets of text in no order. They may overlap.
func detect(text string, withDoubtful bool) []Secret {
	if len(text) < shortest {
		return nil
	}
	hits := allKeywords().in(text)
	var found, passwords []Secret
	for _, a := range assignments(text, hits) {
		if a.isSecret() {
			found = append(found, a.secret())
		}
		if is, isDoubtful := a.isPasswordOfLetters(); is && (withDoubtful || !isDoubtful) {
			passwords = append(passwords, a.secret())
		}
	}
	for _, r := range rules {
		if hasAll(hits, r.keywords) {
			for _, m := range r.pattern.compiled().FindAllStringSubmatchIndex(text, -1) {
				found = append(found, Secret{m[2], m[3], r.kind})
			}
		}
	}
	kinds := map[string]string{}
	for _, f := range findLeaks(text, hits) {
		if f.kind == namedValue && unsecretName.MatchString(strings.ToLower(f.match)) {
			continue
		}
		if f.kind != privateKey && f.secret != "" { // its rule takes in whatever stands between BEGIN and END
			kinds[f.secret] = betterKind(kinds[f.secret], f.kind)
		}
	}
	for _, s := range found {
		if value := text[s.Start:s.End]; len(value) >= distinctive && !isWordy(value) {
			kinds[value] = betterKind(kinds[value], s.Kind)
		}
	}

	isHarmless := func(value, kind string) bool {
		return isExample(value, kind) || !withDoubtful && isDoubtful(value, kind)
	}
	found = slices.DeleteFunc(found, func(s Secret) bool {
		value := text[s.Start:s.End]
		return kinds[value] != "" || isHarmless(value, s.Kind)
	})
	for value, kind := range kinds {
		if !isHarmless(value, kind) {
			found = append(found, occurrences(text, value, kind)...)
		}
	}
	return slices.Concat(found, passwords, privateKeys(text))
}

func occurrences(text, value, kind string) []Secret {
	var found []Secret
	for at := 0; ; {
		i := strings.Index(text[at:], value)
		if i < 0 {
			return found
		}
		at += i + len(value)
		found = append(found, Secret{at - len(value), at, kind})
	}
}

// betterKind prefers a rule that knows the value itself to a guess, whichever ran first.
func betterKind(old, kind string) string {
	switch {
	case old == "" || old == namedValue:
		return kind
	case kind == namedValue || isGuess(kind) && !isGuess(old):
		return old
	case isGuess(old) && !isGuess(kind):
		return kind
	}
	return min(old, kind)
}

// isExample reports whether value only stands in for a credential.
func isExample(value, kind string) bool {
	const longestStandIn = 48
	switch {
	case strings.Contains(value, "REDACTED"), lookAlike[kind] != nil && lookAlike[kind].MatchString(value):
		return true
	case isGuess(kind):
		return example.MatchString(value)
	case strings.HasPrefix(value, "sk-") && len(value) < longestStandIn:
		return example.MatchString(value) || isWordy(value)
	}
	return blank.MatchString(value)
}

// isDoubtful reports whether value is more likely from a manual than in use: plain words, as they are or in base64.
func isDoubtful(value, kind string) bool {
	if kind == "jwt" {
		return strings.Contains(value, ".eyJzdWIiOiIxMjM0NTY3ODkw") // the subject 1234567890 of every tutorial
	}
	if !isGuess(kind) {
		return false
	}
	if kind == saidPassword || kind == commandPassword && reference.MatchString(value) {
		return true // a sentence may only be about a password, and a flag may take the file that holds one
	}
	last := strings.Trim(value[strings.LastIndexAny(value, " \t")+1:], `"'`)
	decoded, err := base64.StdEncoding.DecodeString(last)
	return public.MatchString(value) || isWordy(value) || err == nil && words.Match(decoded)
}

func isWordy(value string) bool {
	return words.MatchString(strings.ReplaceAll(value, " ", "-")) && !unbroken.MatchString(value)
}

func isGuess(kind string) bool {
	switch kind {
	case namedValue, urlPassword, authHeader, netrcPassword, pgpassPassword, commandPassword, saidPassword,
		"curl-auth-header", "curl-auth-user":
		return true
	}
	return false
}

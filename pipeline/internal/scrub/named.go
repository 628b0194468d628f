package scrub

import (
	"regexp"
	"slices"
	"strings"
)

// nameWords are the words in which the name of a secret ends.
var nameWords = []string{"key", "token", "secret", "pass", "pwd", "credential", "access", "refresh"}

var (
	// assignment matches from one of nameWords on. Its groups are the end of the name, the sign, the quote and the value.
	assignment = regexp.MustCompile(`(?i)^((?:key(?:_base)?|token|secret|pass(?:w(?:or)?d|phrase)?|pwd|credentials?|` +
		`access|refresh)(?:_?\d)?)` +
		`(?:\\*["'])?([ \t]*(?::=|=>|[:=])[ \t]*| +)(?:(\\*["'\x60])([^\n"'\x60\\]+)|([^\s"'\x60\\]+))`)

	// secretName matches, in lower case, a name that is given to little but secrets.
	secretName = regexp.MustCompile(`(?:token|secret|passw(?:or)?d|passphrase|` +
		`(?:[_.-]|db|pg|sql|redis|mongo|ldap|smtp|mail|ftp|ssh|vnc|proxy|sudo|root|admin|user|app|auth|key|store)(?:pass|pwd)|` +
		`(?:api|app|application|access|secret|private|auth|agent|master|admin|account|client|service|role|` +
		`license|signing|encryption|subscription)[_.-]?key(?:_base)?)(?:_?\d)?$`)
	passwordName = regexp.MustCompile(`(?:pass|pwd)[a-z]*$`)
	// unsecretName matches the keys and tokens that are for looking things up.
	unsecretName = regexp.MustCompile(`^[\w.-]*?(?:public|pub|cache|idempotency|primary|foreign|sort|partition|` +
		`gpg|page|next|continuation)[_.-]?(?:key|token)`)
	constantName = regexp.MustCompile(`^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^[A-Z]+$`)

	// code matches an unquoted value that is a variable, a type or an expression.
	code = regexp.MustCompile(`^[!&*@]*(?:[A-Za-z_][\w.?]*!?(?:[(\[<]|::|->)|` +
		`(?:[a-z]+|[A-Z][a-z]+|[A-Z]{2,5})(?:[A-Z][a-z]+|[A-Z]{2,5}\b|\d{1,5}(?:k1)?|` +
		`[?!]?\.[A-Za-z_][A-Za-z_]*\d{0,5}|_[a-z]+)*[!?]?(?:$|[,;)|]))`)
	// reference matches a value that says where a secret is, or that there is none.
	reference = regexp.MustCompile(`^(?:[-=:]|[a-z][a-z\d+]*://|arn:|[~.]*/(?:[\w.-]+/)*[a-z._][a-z\d._-]*$|` +
		`env[:.(]|[\d.,_]{1,7}$)`)
	// standIn matches the words of a value that is made up, or that names something.
	standIn = regexp.MustCompile(`(?i)(?:^|[-_./ ])(?:test|mock|fake|my|some|the|here|key|token|secret|password|` +
		`true|false|yes|no|none|null|nil|undefined|string|required|optional|bearer)(?:$|[-_./ ])`)
	digit = regexp.MustCompile(`\d`)
)

// Labelled returns a value that is to be shown without its name. If only the name would get it masked, the name stays.
func Labelled(name, value string) string {
	lower := strings.ToLower(name)
	if hasNameWord(lower) && secretName.MatchString(lower) {
		return name + `="` + value + `"`
	}
	return value
}

func hasNameWord(lower string) bool {
	return slices.ContainsFunc(nameWords, func(word string) bool { return strings.Contains(lower, word) })
}

// assignments finds the values that are given to names such as API_KEY.
func assignments(text string, hits []hit) []assigned {
	var found []assigned
	for _, h := range hits {
		if at := h.end - len(h.text); h.endsName && mayBeAssigned(text, at) {
			if a, ok := valueAfter(text, at); ok {
				found = append(found, a)
			}
		}
	}
	return found
}

var (
	identifierBytes = bytesOf(`[\w.-]`)
	beforeSignBytes = bytesOf(`[\\"' \t]`)
)

// mayBeAssigned reports whether the name around an offset is a flag, or has a sign after it. Few have.
func mayBeAssigned(text string, at int) bool {
	text = text[:min(at+Lookahead, len(text))]
	sign := beforeSignBytes.skip(text, identifierBytes.skip(text, at))
	return sign < len(text) && (text[sign] == ':' || text[sign] == '=') || strings.HasPrefix(text[startOfName(text, at):], "--")
}

// startOfName returns where the name starts whose last word starts at an offset.
func startOfName(text string, at int) int {
	const longestName = 80
	start := at
	for start > max(at-longestName, 0) && identifierBytes[text[start-1]] {
		start--
	}
	if start > 0 && start < at && text[start-1] == '\\' {
		start++ // the n of \n
	}
	return start
}

// valueAfter returns the value that is given to a name whose last word starts at an offset.
func valueAfter(text string, at int) (assigned, bool) {
	const badge = ".svg?"
	line, _, _ := strings.Cut(text[at:min(at+Lookahead, len(text))], "\n")
	m := assignment.FindStringSubmatchIndex(line)
	if m == nil {
		return assigned{}, false
	}
	if strings.EqualFold(text[max(at-len(badge), 0):at], badge) {
		return assigned{}, false // the token of a badge is there to be published
	}
	a := assigned{name: text[startOfName(text, at) : at+m[3]], sign: text[at+m[4] : at+m[5]], quoted: m[6] >= 0}
	start, end := at+max(m[8], m[10]), at+max(m[9], m[11])
	if a.value = text[start:end]; !a.quoted {
		a.value = unquotedValue(a.value)
	}
	a.start, a.rest = start, text[start+len(a.value):]
	return a, true
}

// unquotedValue leaves off what follows a value in a sentence, a list or a URL.
func unquotedValue(word string) string {
	if next := nextParameter.FindStringIndex(word); next != nil {
		word = word[:next[0]]
	}
	if strings.HasSuffix(word, "...") {
		return word // an example
	}
	return strings.TrimRight(word, ".,;:)]}")
}

var nextParameter = regexp.MustCompile(`[&;,][\w-]+=|\)\]|\]\(`)

// assigned is a value and the name that it is given to.
type assigned struct {
	name, sign, value string
	quoted            bool
	// start is the value's offset in its text, and rest is the text after it.
	start int
	rest  string
}

func (a assigned) secret() Secret { return Secret{a.start, a.start + len(a.value), namedValue} }

// isSecret judges a value by its name too, so it needs little randomness.
func (a assigned) isSecret() bool {
	const shortestKey, shortestUnnamed = 8, 20
	name := strings.ToLower(a.name)
	isPassword := passwordName.MatchString(name)
	if len(a.value) < shortestPassword || !isPassword && len(a.value) < shortestKey {
		return false
	}
	isNamed, isConstant, isFlag := secretName.MatchString(name), constantName.MatchString(a.name), strings.HasPrefix(name, "--")
	// In a shell or a .env file a bare word is a value. Elsewhere it can be code.
	isLiteral := a.quoted || a.sign == "=" && (isConstant || isFlag)

	switch {
	case strings.TrimSpace(a.sign) == "" && !isFlag, unsecretName.MatchString(name), reference.MatchString(a.value):
		return false
	case strings.ContainsFunc(a.value, func(r rune) bool { return r > '~' }) && !digit.MatchString(a.value):
		return false // a label in another language
	case strings.Contains(a.value, " "):
		return isNamed && isPassword && isConstant && a.sign == "=" && !standIn.MatchString(a.value)
	case isWordy(a.value):
		isValue := isLiteral || isPassword && digit.MatchString(a.value)
		return isNamed && isValue && !standIn.MatchString(a.value) && !constantName.MatchString(a.value)
	case !a.quoted && code.MatchString(a.value) && !unbroken.MatchString(a.value):
		return false
	case isNamed:
		return isPassword && isLiteral || digit.MatchString(a.value) || len(a.value) >= shortestUnnamed
	case isConstant:
		return strings.Contains(name, "_key") && len(a.value) >= distinctive
	}
	// The auth.json of pi and Orphus has these three.
	isOfLogin := name == "key" || name == "access" || name == "refresh"
	return isOfLogin && a.quoted && len(a.value) >= shortestUnnamed && !commitHash.MatchString(a.value)
}

var commitHash = regexp.MustCompile(`^[[:xdigit:]]{40}$`)

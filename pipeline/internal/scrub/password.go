package scrub

import (
	"regexp"
	"strings"
)

const (
	shortestPassword = 4
	// shortestChosen is the length from which letters are more likely someone's choice than a product's default.
	shortestChosen = 10
)

var (
	letterBytes = bytesOf(`[A-Za-z]`)
	// notChosen matches a value that is a variable, a type or a setting, or that a manual has in a password's place.
	notChosen = regexp.MustCompile(`(?i)pass|pwd|secret|hash|admin|test|demo|local|develop|some|strong|secure|change|replace|` +
		`default|generate|random|unique|here$|^(?:value|input|text|string|true|false|none|null|undefined|required|optional|` +
		`always|never|enabled|disabled|prompt|hidden)$`)
	// inflected matches the long words that follow a flag in a sentence.
	inflected = regexp.MustCompile(`(?:ly|ing|ed|ion|ment|s)$`)
	// complaint matches what a program says of a password.
	complaint = regexp.MustCompile(`(?i)^(?:in(?:correct|valid)|wrong|missing|empty|unset|mismatch|sorry|[a-z]{3,}ed)$`)
	// endOfLine also matches one as JSON spells it.
	endOfLine = regexp.MustCompile(`^(?:$|[\r\n"\\])`)
)

// isPasswordOfLetters tells a password without digits from a variable or a word of a sentence, by what is around it.
// It is doubtful unless it is long, and set as a shell or a container sets it.
func (a assigned) isPasswordOfLetters() (is, isDoubtful bool) {
	if len(a.value) < shortestPassword || letterBytes.skip(a.value, 0) < len(a.value) {
		return false, false
	}
	name := strings.ToLower(a.name)
	isArgument := strings.HasPrefix(a.rest, ",") || strings.HasPrefix(a.rest, ")")
	if isArgument || !passwordName.MatchString(name) || !secretName.MatchString(name) ||
		notChosen.MatchString(a.value) || example.MatchString(a.value) {
		return false, false
	}
	isShort := len(a.value) < shortestChosen
	isConstant, isFlag := constantName.MatchString(a.name), strings.HasPrefix(name, "--")
	switch a.sign {
	case "=":
		if isConstant || isFlag {
			return true, isShort
		}
		return !isShort || !strings.HasSuffix(name, "pass"), true // not first_pass=done
	case ": ":
		isLine := !a.quoted && endOfLine.MatchString(a.rest)
		if isConstant && strings.Contains(name, "_") {
			return isLine, isShort
		}
		return isLine && !strings.HasSuffix(name, "_pass") && !complaint.MatchString(a.value), true
	case " ":
		return isFlag && !isShort && !inflected.MatchString(a.value), true
	}
	return false, false
}

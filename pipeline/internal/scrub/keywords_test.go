package scrub

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A trial makes up texts in which secrets stand among what might hide them from a short cut.
type trial struct{ *rand.Rand }

func newTrial() trial { return trial{rand.New(rand.NewPCG(1, 2))} }

func (t trial) pick(choices ...string) string { return choices[t.IntN(len(choices))] }

func (t trial) filler() string {
	return t.pick("", "", " ", "\n", "\r\n", "\t", `\n`, `\"`, `"`, "'", "`", ";", ",", "=", "(", "_", "-", "x", "é", "\xff",
		"monkey ", "key=", "token, ", "const apiKey = getApiKey(user);", keyOpens+keyLines, keyEnds, strings.Repeat("a word ", 40))
}

// text has a few secrets, some of them changed a little.
func (t trial) text(secret func() string) string {
	parts := []string{t.filler()}
	for range 1 + t.IntN(3) {
		s := secret()
		switch at := t.IntN(len(s)); t.IntN(10) {
		case 0:
			s = s[:at] + t.filler() + s[at:]
		case 1:
			s = s[:at] + strings.ToUpper(s[at:])
		case 2:
			s = s[:at] + strings.NewReplacer("k", "\u212a", "K", "\u212a").Replace(s[at:])
		case 3:
			s = s[:at] + strings.Replace(s[at:], t.pick("s", "S", "i"), t.pick("\u017f", "\u0130"), 1)
		}
		parts = append(parts, s, t.filler(), t.filler())
	}
	return strings.Join(parts, "")
}

func (t trial) assignment() string {
	return t.pick("", "DB_", "--", "--db-", `\n--`, `"`, "my.") +
		t.pick("key", "API", "Token", "SECRET", "password", "pwd", "auth", "creds", "credentials", "refresh", "key_base") +
		t.pick("", "", "", "_2", " of the old bot", strings.Repeat("n", 20)) + t.pick("", "", `"`, `\\"`, " ", "' \n") +
		t.pick("=", "=", ":", " ", ":=", ":::=", "=>", ">", "||", "?=", ",", "==") + t.pick("", "", " ", ` "`, `\"`, "`", "\n  '", "=====") +
		t.pick("", "", "-", "a/", "=") +
		t.pick(password, password[:12], random, "hunter2", "correcthorse", "qwZrtKyXpsDfgHj", "qwZrtKyXps+DfgHj=", strings.Repeat(random, 7))
}

// plainLeaks runs each rule that has a keyword in a text over all of it, as gitleaks does.
func plainLeaks(text string) (found []leak) {
	lower := strings.ToLower(text)
	for _, r := range leakRules() {
		if slices.ContainsFunc(r.Keywords, func(word string) bool { return strings.Contains(lower, word) }) {
			found = append(found, r.leaks(text, r.Regex.compiled().FindAllStringSubmatchIndex(text, -1))...)
		}
	}
	return found
}

func TestTheShortCutsFindTheSameLeaks(t *testing.T) {
	trial, kinds := newTrial(), map[string]bool{}
	check := func(text string) {
		got, want := findLeaks(text, allKeywords().in(text)), plainLeaks(text)
		if !slices.Equal(got, want) {
			t.Fatalf("found %q, want %q in %q", got, want, text)
		}
		for _, l := range got {
			kinds[l.kind] = true
		}
	}
	for _, r := range leakRules() {
		for range 6 {
			check(trial.text(func() string {
				return trial.pick("", trial.pick(r.Keywords...)+" ") + sample(r.Regex.compiled().String(), trial.Int())
			}))
		}
	}
	for range 1500 {
		check(trial.text(trial.assignment))
	}
	if len(kinds) < len(leakRules())*9/10 {
		t.Errorf("only %d rules found a secret", len(kinds))
	}
}

func TestTheShortCutsFindTheSameNamedValues(t *testing.T) {
	trial, secrets := newTrial(), 0
	isHarmless := func(a assigned) bool {
		isPassword, _ := a.isPasswordOfLetters()
		return !isPassword && !a.isSecret()
	}
	for range 4000 {
		text := trial.text(trial.assignment)
		lower := lowerASCII(text)
		var want []assigned
		for at := range len(text) {
			if slices.ContainsFunc(nameWords, func(word string) bool { return strings.HasPrefix(lower[at:], word) }) {
				if a, ok := valueAfter(text, at); ok && !isHarmless(a) {
					want = append(want, a)
				}
			}
		}
		if got := slices.DeleteFunc(assignments(text, allKeywords().in(text)), isHarmless); !slices.Equal(got, want) {
			t.Fatalf("found %v, want %v in %q", got, want, text)
		}
		secrets += len(want)
	}
	if secrets < 100 {
		t.Errorf("only %d values were secrets", secrets)
	}
}

func TestEveryMatchOfOurRulesHasItsKeywords(t *testing.T) {
	for _, r := range rules {
		for seed := range 20 {
			if text := sample(r.pattern.compiled().String(), seed); !hasAll(allKeywords().in(text), r.keywords) {
				t.Errorf("%q lacks one of %q", text, r.keywords)
			}
		}
	}
}

func TestKeywordsAreFoundAnywhereInEitherCase(t *testing.T) {
	for _, r := range leakRules() {
		for _, word := range r.Keywords {
			for _, text := range []string{word, strings.ToUpper(word), "é" + word, "_" + word + "x"} {
				if !hasAll(allKeywords().in(text), []string{word}) {
					t.Errorf("%q is not found in %q", word, text)
				}
			}
		}
	}
}

package visible

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// alphabet is a script whose letters can be taken for those of another.
type alphabet struct {
	name    string
	letters *unicode.RangeTable
	// twins are the letters that look the same as one of another alphabet.
	twins string
}

var (
	latin     = &alphabet{"Latin", unicode.Latin, "aceiopxyABCEHIKMOPTX"}
	greek     = &alphabet{"Greek", unicode.Greek, "οϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧϹͿ"}
	alphabets = []*alphabet{
		latin, greek,
		{"Cyrillic", unicode.Cyrillic, "аеорсухіјѕһԁԛԝӏүѵАВЕКМНОРСТУХІЈЅԚԜӀҮѴ"},
		{"Armenian", unicode.Armenian, "օսոհցզՏՕՍԼ"},
		{"Cherokee", unicode.Cherokee, "ᎪᏴᏟᎠᎬᏀᎻᎥᎫᏦᏞᎷᏢᏒᏚᎢᏙᎳᏃ"},
		{"Coptic", unicode.Coptic, "ⲟⲣⲥⲀⲂⲎⲒⲔⲘⲚⲞⲢⲤⲦⲬ"},
		{"Lisu", unicode.Lisu, "ꓮꓐꓚꓓꓰꓝꓖꓧꓲꓙꓗꓡꓟꓠꓳꓑꓣꓢꓔꓴꓦꓪꓫꓬꓜ"},
	}
)

// greekNearTwins pass for Latin letters inside a word. At its edge they are the usual symbols, as in TNFα or ρgh.
const greekNearTwins = "αγεηικνρτυχω"

type letter struct {
	rune
	at       int
	alphabet *alphabet
}

// lookalikes returns the letters that pass for those of the word that they stand in, such as the Cyrillic а of a "Bash".
func lookalikes(text string) []Hidden {
	var found []Hidden
	var word []letter
	for at := nextForeignWord(text, 0); at < len(text); at = nextForeignWord(text, at) {
		word, at = appendWord(word[:0], text, at)
		if slices.ContainsFunc(word, func(l letter) bool { return l.alphabet != word[0].alphabet }) {
			found = appendStrangers(found, word)
		}
	}
	return found
}

// nextForeignWord passes over the words that are all ASCII, since they cannot be mixed.
func nextForeignWord(text string, from int) int {
	for at := from; at < len(text); at++ {
		if text[at] >= utf8.RuneSelf {
			isInWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
			return from + len(strings.TrimRightFunc(text[from:at], isInWord))
		}
	}
	return len(text)
}

// appendWord adds the letters of the word at an offset, and returns the offset after the character that ends it.
func appendWord(word []letter, text string, at int) (letters []letter, next int) {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if a := alphabetOf(r); a != nil {
			word = append(word, letter{r, at, a})
		} else if !unicode.IsDigit(r) && !unicode.IsMark(r) {
			return word, at + size
		}
		at += size
	}
	return word, at
}

func alphabetOf(r rune) *alphabet {
	if unicode.IsLetter(r) {
		for _, a := range alphabets {
			if unicode.Is(a.letters, r) {
				return a
			}
		}
	}
	return nil
}

func appendStrangers(found []Hidden, word []letter) []Hidden {
	host := passesAs(word)
	for i, l := range word {
		if host != nil && l.alphabet != host || host == nil && isInsideLatin(word, i) {
			label := fmt.Sprintf("<%s U+%04X>", l.alphabet.name, l.rune)
			found = append(found, Hidden{Start: l.at, End: l.at + utf8.RuneLen(l.rune), Label: label, Ordinary: true, Lookalike: true})
		}
	}
	return found
}

// passesAs returns the alphabet in which a mixed word seems to be written, or nil if the mixing is plain to see.
func passesAs(word []letter) *alphabet {
	isAcronym := func(l letter) bool { return l.alphabet == latin && unicode.IsUpper(l.rune) }
	var best *alphabet
	most := 0
	for _, a := range alphabets {
		own, allTwins := 0, true
		for _, l := range word {
			if l.alphabet == a {
				own++
			} else if !strings.ContainsRune(l.alphabet.twins, l.rune) {
				allTwins = false
			}
		}
		// Neither a symbol such as ΔT nor an acronym with a Russian ending is in disguise.
		isPlain := a != latin && (own < 3 || isAcronym(word[0]) && isAcronym(word[1]))
		if allTwins && !isPlain && own > most {
			best, most = a, own
		}
	}
	return best
}

// isInsideLatin reports whether letter i is of another alphabet than the Latin letters on both sides of it.
func isInsideLatin(word []letter, i int) bool {
	if i == 0 || i == len(word)-1 || word[i].alphabet == latin {
		return false
	}
	if word[i].alphabet == greek && !strings.ContainsRune(greekNearTwins, word[i].rune) {
		return false
	}
	return word[i-1].alphabet == latin && word[i+1].alphabet == latin && unicode.IsLower(word[i+1].rune)
}

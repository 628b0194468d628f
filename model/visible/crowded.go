package visible

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"golang.org/x/text/unicode/rangetable"
)

// A terminal draws a character and all that clings to it in one place, and drops what does not fit there.
// These limits are enough for every script, and for the longest emoji.
const (
	maxClusterBytes = 35
	// maxCellBytes is what a cell of tmux holds.
	maxCellBytes = 21
	// maxAccents is how many marks xterm keeps on a letter. A script's own marks may come to maxMarks.
	maxAccents, maxMarks = 2, 4
)

// people are what the emoji of couples and families are made of. Only those are let past maxCellBytes.
const people = "👨👩🧑👦👧💋"

// appendCrowded adds the characters of text[from:to] that a terminal might drop, or draw on top of each other.
func appendCrowded(found []Hidden, text string, from, to int) []Hidden {
	cell := 0
	for at := from; at < to; {
		if text[at] < utf8.RuneSelf && (at+1 == to || text[at+1] < utf8.RuneSelf) {
			at++
			continue
		}
		cluster := graphemes.FromString(text[at:to]).First()
		if !strings.HasSuffix(text[from:at], string(joiner)) {
			cell = 0
		}
		var fitting int
		fitting, cell = fits(cluster, text[at+len(cluster):to], cell)
		for i, r := range cluster[fitting:] {
			start := at + fitting + i
			found = append(found, Hidden{Start: start, End: start + utf8.RuneLen(r), Label: runeLabel(r), Ordinary: true})
		}
		at += len(cluster)
	}
	return found
}

// fits returns how many bytes of a cluster are sure to be drawn. cell counts the bytes in the terminal's last cell,
// to which a joiner can tie the cluster.
func fits(cluster, after string, cell int) (size, lastCell int) {
	marks := 0
	var previous rune
	for i, r := range cluster {
		end := i + utf8.RuneLen(r)
		switch {
		case i == 0 && needsBase(r), end > maxClusterBytes:
			return i, 0
		case i == 0 || previous == joiner:
			marks = 0
		case isTag(r): // of a flag, or it would have been found before
			continue
		case unicode.IsLetter(r) && unicode.IsMark(previous): // the next consonant of a conjunct
			marks, cell = 0, 0
		case r == joiner:
			next, size := utf8.DecodeRuneInString(cluster[end:] + after[:min(len(after), utf8.UTFMax)])
			tooLong := cell+end-i+size > maxCellBytes && !strings.ContainsRune(people, next) || end+size > maxClusterBytes
			// tmux puts whatever follows a joiner in the same cell.
			shapes := end < len(cluster) || unicode.IsMark(previous) && unicode.IsLetter(next)
			if tooLong || !shapes || next < utf8.RuneSelf || size == 0 {
				return i, 0
			}
		default:
			isAccent := unicode.Is(unicode.Inherited, r) && r != nonJoiner
			if marks++; marks > maxMarks || marks > maxAccents && isAccent {
				return i, 0
			}
			if unicode.IsMark(r) && cell+end-i > maxCellBytes {
				return i, 0
			}
		}
		cell += end - i
		previous = r
	}
	return len(cluster), cell
}

// needsBase reports whether a character has no cell of its own.
func needsBase(r rune) bool {
	isJamoTail := r >= 0x1160 && r <= 0x11ff || r >= 0xd7b0 && r <= 0xd7ff
	// Some vowel signs, as in Burmese, are marks and yet stand alone.
	isSpacingMark := unicode.Is(unicode.Mc, r) && graphemes.FromString("a"+string(r)).First() != "a"
	return unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) || isSpacingMark || isJamoTail
}

// widelyKnown is the characters that the C libraries in use all have a width for.
var widelyKnown = rangetable.Assigned("13.0.0")

// isUndrawable reports whether terminals may draw nothing for a character: it is private or newer than their tables,
// or it takes the next character into its own cell.
func isUndrawable(r rune) bool {
	if !unicode.IsGraphic(r) || !unicode.Is(widelyKnown, r) && !isPictograph(r) {
		return true
	}
	mayPrepend := r == 0x0d4e || r >= 0x11000 && r <= 0x11fff
	return mayPrepend && graphemes.FromString(string(r)+"a").First() != string(r)
}

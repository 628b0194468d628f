package draw

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const emojiStyle = '\ufe0f'

// Cells is the one measure for wrapping, padding and cutting. Its text is visible, and has no styles.
//
// Terminals disagree: a family of emoji takes two cells in one and eight in another. Cells gives the most that any takes,
// so that none pushes text off a row. It is a sum over the characters, and so holds wherever text is cut or joined.
func Cells(text string) int {
	cells := 0
	for _, r := range text {
		cells += cellsOf(r)
	}
	return cells
}

func cellsOf(r rune) int {
	switch {
	case r < utf8.RuneSelf || isBorder(r):
		return 1
	case r == emojiStyle: // it widens the character before it
		return 1
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case unicode.Is(unicode.Regional_Indicator, r), r >= 0x3248 && r <= 0x324f: // the latter are wide to glibc alone
		return 2
	}
	return max(ansi.StringWidth(string(r)), 1)
}

func isBorder(r rune) bool { return r >= 0x2500 && r <= 0x257f }

// clings reports whether a character is drawn in the cell of the one before it, and is lost if it is parted from that.
func clings(r rune) bool {
	isJamoTail := r >= 0x1160 && r <= 0x11ff || r >= 0xd7b0 && r <= 0xd7ff
	return r >= 0x300 && (unicode.In(r, unicode.M, unicode.Cf) || isJamoTail)
}

// Boundary returns the first offset from at on where text can be cut, or its style changed.
func Boundary(text string, at int) int {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !clings(r) {
			break
		}
		at += size
	}
	return at
}

// Fits reports whether every one of some rendered rows is sure to be whole on a screen of that width.
func Fits(rows []string, width int) bool {
	return !slices.ContainsFunc(rows, func(row string) bool { return Cells(ansi.Strip(row)) > width })
}

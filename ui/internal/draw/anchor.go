package draw

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Anchored returns a rendered row whose columns line up in a terminal that takes fewer cells than Cells allows.
// After a character of doubtful width it moves the cursor on, at the next border or gap, to where Cells has it.
func Anchored(row string) string {
	var b strings.Builder
	written, column, inDoubt := 0, 0, false
	for at, r := range row {
		if inDoubt && (isBorder(r) || strings.HasPrefix(row[at:], "  ")) {
			column += Cells(ansi.Strip(row[written:at]))
			b.WriteString(row[written:at] + ansi.CursorHorizontalAbsolute(column+1))
			written, inDoubt = at, false
		}
		inDoubt = inDoubt || hasDoubtfulWidth(r)
	}
	return b.String() + row[written:]
}

func hasDoubtfulWidth(r rune) bool {
	if r < 0x300 || isBorder(r) {
		return false
	}
	isSkinTone := r >= 0x1f3fb && r <= 0x1f3ff
	return clings(r) || isSkinTone || unicode.Is(unicode.Regional_Indicator, r) || strings.ContainsRune("ำຳﾞﾟ", r)
}

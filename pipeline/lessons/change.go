package lessons

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	plainPath    = regexp.MustCompile(`^[\pL\pN_.][\pL\pN_.@/+-]*$`)
	plainCommand = regexp.MustCompile(`^[\pL\pN_.][\pL\pN_.@/+:=,'"* -]*$`)
)

// canCorrect reports whether the right form is known, and would be mere text in the place of the cause.
func (e explained) canCorrect() bool { return len(e.slips) > 0 && e.slips[0].canCorrect() }

func (s slip) canCorrect() bool {
	isRun := strings.Contains(s.before(), "!`") || strings.HasSuffix(s.fence, "!")
	if isRun || strings.Contains(s.right, " @") {
		return false
	}
	if strings.HasSuffix(s.before(), "@") { // the import stays one, of the file that was meant
		return s.isFound && plainPath.MatchString(s.right)
	}
	return plainCommand.MatchString(s.right)
}

var (
	// loneItem is an item of a list that has one clause.
	loneItem = regexp.MustCompile(`^[-*] (?:[^.;\r]|\.\S)+\.?\s*$`)
	endsItem = regexp.MustCompile(`^(?:\s*$|[-*] |#)`)
	saysMore = regexp.MustCompile("(?i)\\b(?:and|or|but)\\b|&&|`.*`.*`")
)

// canRemove reports whether nothing is known to put in the place of the cause, and its line says nothing else.
func (e explained) canRemove() bool {
	if len(e.slips) == 0 || e.Right != "" {
		return false
	}
	l := e.slips[0].line
	const short = 104
	isLone := l.fence == "" && utf8.RuneCountInString(l.text) <= short && loneItem.MatchString(l.text)
	return isLone && endsItem.MatchString(l.next) && !saysMore.MatchString(l.text)
}

func withoutLine(text string, number int) string {
	return strings.Join(slices.Delete(slices.Collect(strings.Lines(text)), number-1, number), "")
}

// corrected returns a text with the right form at each of its slips.
func corrected(text string, slips []slip) string {
	lines := slices.Collect(strings.Lines(text))
	slips = slices.Clone(slips)
	slices.SortFunc(slips, func(a, b slip) int { return b.start - a.start }) // so that no edit moves a later one
	for _, s := range slips {
		if line := &lines[s.number-1]; s.canCorrect() {
			*line = (*line)[:s.start] + s.right + (*line)[s.end:]
		}
	}
	return strings.Join(lines, "")
}

// withLine returns standing instructions with an item of a list added at their end.
func withLine(text, instruction string) string {
	end := "\n"
	if strings.Contains(text, "\r\n") {
		end = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += end
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if last := lines[len(lines)-1]; strings.TrimSpace(last) != "" && !strings.HasPrefix(last, "- ") {
		text += end
	}
	return text + "- " + instruction + end
}

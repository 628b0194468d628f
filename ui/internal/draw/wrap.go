package draw

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Break returns how many bytes of text go on a row of that width: whole words where it can, and always at least one
// character. The text must have been made visible. No byte is dropped, not even the space at the break.
func Break(text string, width int) int {
	at := fitting(text, width)
	if at == 0 { // not even one cluster fits, so that is split
		_, size := utf8.DecodeRuneInString(text)
		return Boundary(text, size)
	}
	if at == len(text) {
		return at
	}
	// A word that is too long for any row is split, at a slash if it can be, rather than leave most of this one empty.
	afterSpace, afterSlash := strings.LastIndexByte(text[:at], ' ')+1, strings.LastIndexByte(text[:at], '/')+1
	switch {
	case afterSpace > at/2, strings.Trim(text[:afterSpace], " -*") != "" && startsWithWholeWord(text[afterSpace:], width):
		return Boundary(text, afterSpace)
	case afterSlash > at/3:
		return Boundary(text, afterSlash)
	}
	return at
}

func startsWithWholeWord(text string, width int) bool {
	at := fitting(text, width)
	return at == len(text) || strings.Contains(text[:at+1], " ")
}

// fitting returns how many bytes of text fit in width, in whole clusters.
func fitting(text string, width int) int {
	at := 0
	for at < len(text) {
		cluster := text[at : at+1]
		if text[at] >= utf8.RuneSelf || at+1 < len(text) && text[at+1] >= utf8.RuneSelf {
			cluster, _ = ansi.FirstGraphemeCluster(text[at:], ansi.GraphemeWidth)
		}
		width -= Cells(cluster)
		if width < 0 {
			break
		}
		at += len(cluster)
	}
	return at
}

// Wrap breaks visible text into rows.
func Wrap(text string, width int) []string {
	var rows []string
	for text != "" {
		n := Break(text, width)
		rows = append(rows, text[:n])
		text = text[n:]
	}
	return rows
}

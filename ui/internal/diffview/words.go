package diffview

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/model/visible"
	"github.com/refine-tui/refine-tui/themes"
	"github.com/refine-tui/refine-tui/ui/internal/pager"
)

// wordsOf splits text into words and single other characters. An ideograph is a word, since its script has no spaces.
func wordsOf(text string) []string {
	words := make([]string, 0, len(text)/3)
	start, inWord := 0, false
	for at, r := range text {
		joins := r == '_' || unicode.IsDigit(r) ||
			unicode.IsLetter(r) && (r < utf8.RuneSelf || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
		if r >= utf8.RuneSelf && unicode.IsMark(r) {
			continue
		}
		if at > 0 && (!joins || !inWord) {
			words = append(words, text[start:at])
			start = at
		}
		inWord = joins
	}
	return append(words, text[start:])
}

// changedWords marks the words of a changed line that the most alike line on the other side lacks.
// A line that is like none is new as a whole, and gets no marks.
func changedWords(text string, others []model.DiffLine, style themes.Style) []pager.Mark {
	if len(text) > maxMarked || len(others) == 0 {
		return nil
	}
	const leastLikeness = 0.45
	own, best := wordsOf(text), leastLikeness
	var partner []string
	for _, other := range others {
		if len(other.Text) <= maxMarked {
			words := wordsOf(visible.Line(other.Text))
			if score := likeness(own, words); score > best {
				partner, best = words, score
			}
		}
	}
	if partner == nil {
		return nil
	}

	offsets := make([]int, len(own)+1)
	for n, w := range own {
		offsets[n+1] = offsets[n] + len(w)
	}
	var marks []pager.Mark
	for _, d := range lcs.DiffLines(own, partner) {
		from, to := offsets[d.Start], offsets[d.End]
		if last := len(marks) - 1; last >= 0 && from < to && strings.TrimSpace(text[marks[last].To:from]) == "" {
			marks[last].To = to // a phrase reads better than its words apart
		} else if from < to {
			marks = append(marks, pager.Mark{From: from, To: to, Style: style})
		}
	}
	return marks
}

// opposites returns for each line of a hunk the few lines that it may have been rewritten from, or into.
func opposites(hunk model.Hunk) [][]model.DiffLine {
	result := make([][]model.DiffLine, len(hunk))
	pair := func(from, to int, side []model.DiffLine) {
		const reach = 2
		for i := from; i < to; i++ {
			offset := min(i-from, len(side))
			result[i] = side[max(offset-reach, 0):min(offset+reach+1, len(side))]
		}
	}
	// An edit is its removed lines from start, then its added ones from middle up to end.
	for start := 0; start < len(hunk); {
		middle := start
		for middle < len(hunk) && hunk[middle].IsRemoved() {
			middle++
		}
		end := middle
		for end < len(hunk) && hunk[end].IsAdded() {
			end++
		}
		pair(start, middle, hunk[middle:end])
		pair(middle, end, hunk[start:middle])
		start = max(end, start+1)
	}
	return result
}

// likeness is the share of two lines' text that lies in words which both have. The shorter line counts most,
// so that a sentence added to a line still finds it.
func likeness(a, b []string) float64 {
	left := make(map[string]int, len(a)/2)
	sizeA, sizeB, shared := 0, 0, 0
	for _, w := range a {
		if w != " " {
			left[w]++
			sizeA += len(w)
		}
	}
	for _, w := range b {
		if w == " " {
			continue
		}
		sizeB += len(w)
		if left[w] > 0 {
			left[w]--
			shared += len(w)
		}
	}
	return float64(8*shared) / float64(7*min(sizeA, sizeB)+max(sizeA, sizeB)+1)
}

package jsonline

import (
	"slices"

	"golang.org/x/sys/cpu"
)

// appendQuotes is appendQuotesPortable for a whole text. A line has some hundred quotes, and seeking each on its own
// takes as long as all the rest of parsing.
func appendQuotes(quotes []int32, text []byte) []int32 {
	const lookBack, step, stretch = 2, 64, 4096
	if len(text) < lookBack+step || !cpu.X86.HasAVX2 || !cpu.X86.HasBMI1 {
		return appendQuotesPortable(quotes, text, 0)
	}
	quotes = appendQuotesPortable(quotes, text[:lookBack], 0)
	from := lookBack
	for len(text)-from >= step {
		to := from + min(len(text)-from, stretch)/step*step
		quotes = slices.Grow(quotes, stretch+step)
		quotes = quotes[:len(quotes)+quotesAVX2(quotes[len(quotes):cap(quotes)], text, from, to)]
		from = to
	}
	return appendQuotesPortable(quotes, text, from)
}

// quotesAVX2 writes where the quotes are in text[from:to], which is a multiple of 64 bytes, and returns how many.
// It reads two bytes before from, and may write up to eight more numbers than it says.
//
//go:noescape
func quotesAVX2(into []int32, text []byte, from, to int) int

package jsonline

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBothWaysFindTheSameQuotes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 600 {
		letters := []string{`"`, `"\`, `"\\a`, `"\abcdefghijklmnopqrstuvwxyz`}[round%4]
		text := make([]byte, random.IntN([]int{200, 9000}[round%3/2]))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		if got, want := appendQuotes(nil, text), appendQuotesPortable(nil, text, 0); !slices.Equal(got, want) {
			t.Fatalf("in %s: got %v, want %v", text, got, want)
		}
	}
}

package model

import "testing"

func TestASentenceEndsOnce(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Edited": "Edited.", "Asked “go”": "Asked “go”.", "Asked “go.”": "Asked “go.”", "Asked “why?”": "Asked “why?”",
		"Asked “and…”": "Asked “and…”",
	} {
		if got := Sentence(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

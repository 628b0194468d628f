package scrub

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheShortCutsLoseNoMatchOfAnyRule(t *testing.T) {
	around := rapid.SampledFrom([]string{"", " ", "\n", "(", "x", "é", "\xff", `"`, "_", "{}"})
	for i, r := range leakRules() {
		regex := r.Regex.compiled()
		match := rapid.StringMatching(strings.ReplaceAll(regex.String(), `\b`, ""))
		for seed := range 4 {
			text := around.Example(seed) + match.Example(seed) + around.Example(seed+i) + match.Example(seed+4) + around.Example(i)
			got, want := r.Regex.findAll(text, everywhere), regex.FindAllStringSubmatchIndex(text, -1)
			if !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("%s matches %v, want %v in %q", r.ID, got, want, text)
			}
		}
	}
}

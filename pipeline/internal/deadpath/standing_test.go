package deadpath

import (
	"slices"
	"strings"
	"testing"
)

func TestStandingInstructionsAreQuietUnlessAPathIsClearlyDead(t *testing.T) {
	there := []string{"/r/biome.jsonc", "/r/docs", "/r/src", "/r/src/app.ts", "/r/main.go"}
	place := Place{Trees: []string{"/r"}, Exists: func(path string) bool { return slices.Contains(there, path) }}
	for text, want := range map[string]string{
		"- Lint rules: `biome.json`":              "there is no biome.json, but there is biome.jsonc",
		"See `docs/setup.md` first.":              "there is no docs/setup.md",
		"Read [the guide](guide/start.md).":       "there is no guide/start.md",
		"Lint rules: `biome.jsonc`":               "",
		"It is `biome.jsonc`, once `biome.json`.": "",
		"There is no `biome.json`.":               "",
		"Import it as `src/app.js`.":              "",
		"Each package has a `package.json`.":      "",
		"We use `Node.js`, `main.py` and and/or.": "",
		"Write your notes to `docs/notes.md`.":    "",
		"```\nsee `biome.json`\n```":              "",
	} {
		var got []string
		for _, f := range FindInStanding(text, place) {
			got = append(got, f.Detail)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

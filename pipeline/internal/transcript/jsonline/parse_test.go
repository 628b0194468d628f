package jsonline

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzParseAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{
		`{"a":"x\\","b":[1,-2.5e3,{"a":null}]}`, ` { "a" : "\u0062\ud83d\ude00\ud83d\/\n\"" } `, `{"a":1,}`, `{"a" 1}`, `{"a":01}`,
		`{"a":tru}`, `[1 2]`, `{"a":"b"}{"a":"b"}`, `{"a":"b`, `{"a":[}`, `{"a":1"b"}`, ``,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var p Parser
		v, ok := p.Parse([]byte(text))
		valid := json.Valid([]byte(text))
		lenient := strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || strings.ContainsRune(`\NI`, r) })
		if valid && !ok && len(text) < maxDepth || ok && !valid && !lenient {
			t.Fatalf("Parse says %v of %q, and json.Valid %v", ok, text, valid)
		}
		for _, member := range v.Members() {
			var want string
			if member.IsString() && utf8.ValidString(text) && json.Unmarshal(member.Raw(), &want) == nil && member.Text() != want {
				t.Fatalf("%s reads %q, want %q", member.Raw(), member.Text(), want)
			}
		}
	})
}

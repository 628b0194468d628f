package patch_test

import (
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/patch"
)

func TestReplacement(t *testing.T) {
	for _, c := range []struct{ before, old, with, want string }{
		{"one two\nthree", "two\nthr", "-2\n+", "one -2\n+ee"},
		{"a\nb\nc\n", "b\n", "", "a\nc\n"},
		{"a\r\nb\r\n", "a\nb", "a\nx\r\nb", "a\r\nx\r\nb\r\n"},
		{"aaa\n", "aa", "b", "error: the text to replace is at 2 places"},
		{"a\n", "b", "c", "error: the text to replace is not in the file"},
		{"a\n", "", "c\n", "error: the diff creates the file, but it exists"},
	} {
		result, err := patch.Apply(model.Present(c.before), "f.md", patch.Replacement("f.md", c.old, c.with))
		if err != nil && !strings.HasPrefix("error: "+err.Error(), c.want) || err == nil && result.After.Text != c.want {
			t.Errorf("%q: got %q, %v", c, result.After.Text, err)
		}
	}
}

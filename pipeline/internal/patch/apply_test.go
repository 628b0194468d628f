package patch

import (
	"errors"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

const (
	head = "--- a/f.md\n+++ b/f.md\n"
	abc  = "a\nb\nc\n"
	// sections has x under two headings, y under one, and a comment that looks like a heading.
	sections = "## One\nx\ny\n## Two\n```sh\n# note\n```\nx\n### Sub\nx\n## Three\nw\n"
)

func content(text string) model.Content { return model.Content{Exists: text != "", Text: text} }

func TestApply(t *testing.T) {
	for _, c := range []struct{ name, before, diff, want, repairs string }{
		{"clean", abc, head + "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n", "a\nB\nc\n", ""},
		{"git's headers", abc, "diff --git a/f.md b/f.md\nindex 1a..2b 100644\n" + head + "@@ -2 +2 @@ a\n-b\n+B\n", "a\nB\nc\n", ""},
		{"git's mnemonic prefixes", abc, "diff --git i/f.md w/f.md\n--- i/f.md\n+++ w/f.md\n@@ -2 +2 @@\n-b\n+B\n", "a\nB\nc\n", ""},
		{"a heading places the hunk", sections, head + "@@ ## Two\n-x\n+z\n", strings.Replace(sections, "```\nx", "```\nz", 1), "no line numbers"},
		{"stacked headings", sections, head + "@@ ## Two\n@@ ### Sub\n-x\n+z\n", strings.Replace(sections, "Sub\nx", "Sub\nz", 1), "no line numbers"},
		{"the heading repeated as context", sections, head + "@@ ## One @@\n ## One\n+z\n", strings.Replace(sections, "One\n", "One\nz\n", 1), "no line numbers"},
		{"the end of a section", sections, head + "@@ ## One\n+z\n ## Two\n", strings.Replace(sections, "y\n", "y\nz\n", 1), "no line numbers"},
		{"a heading after wrong numbers", sections, head + "@@ -90 +90 @@ ### Sub\n-x\n+z\n", strings.Replace(sections, "Sub\nx", "Sub\nz", 1), "wrong line numbers"},
		{"letters for numbers", abc, head + "@@ -x,y +x,y @@\n-b\n+B\n", "a\nB\nc\n", "no line numbers"},
		{"a list item as the anchor", "x\n- go\nx\n", head + "@@ - go\n-x\n+z\n", "x\n- go\nz\n", "no line numbers"},
		{"bare names", abc, "--- a\n+++ b\n@@ -2 +2 @@\n-b\n+B\n", "a\nB\nc\n", ""},
		{"timestamps", abc, "--- f.md\t2026-01-01 10:00:00\n+++ ./f.md\t2026-01-02 10:00:00\n@@ -2 +2 @@\n-b\n+B\n", "a\nB\nc\n", ""},
		{"no context", abc, head + "@@ -1,0 +2 @@\n+x\n", "a\nx\nb\nc\n", ""},
		{"the header picks one of two places", "a\na\n", head + "@@ -2 +2,2 @@\n a\n+x\n", "a\na\nx\n", ""},
		{"lines that look like headers", "-- x\n", head + "@@ -1 +1 @@\n--- x\n+++ y\n", "++ y\n", ""},
		{"hunks out of order", abc, head + "@@ -3 +3 @@\n-c\n+C\n@@ -1 +1 @@\n-a\n+A\n", "A\nb\nC\n", ""},
		{"deletion", abc, "--- a/f.md\n+++ /dev/null\n@@ -1,3 +0,0 @@\n-a\n-b\n-c\n", "", ""},

		{"counts too low", abc, head + "@@ -1 +1,2 @@\n a\n+x\n+y\n b\n", "a\nx\ny\nb\nc\n", "wrong line counts"},
		{"counts too high", abc, head + "@@ -1,9 +1,12 @@\n a\n+x\n", "a\nx\nb\nc\n", "wrong line counts"},
		{"counts too low, no context", abc, head + "@@ -3,0 +4 @@\n+x\n+y\n", abc + "x\ny\n", "wrong line counts"},
		{"counts too low, new file", "", "--- /dev/null\n+++ b/f.md\n@@ -0,0 +1 @@\n+x\n+y\n", "x\ny\n", "wrong line counts"},
		{"wrong start", abc, head + "@@ -40 +40 @@\n-b\n+B\n", "a\nB\nc\n", "wrong line numbers"},
		{"dots for numbers", abc, head + "@@ ... @@\n-b\n+B\n", "a\nB\nc\n", "no line numbers"},
		{"a neighbour settles the place", "x\na\nx\n", head + "@@\n-a\n+A\n@@\n-x\n+X\n", "x\nA\nX\n", "no line numbers"},
		{"no headers at all", abc, " a\n+x\n b\n", "a\nx\nb\nc\n", "no file headers, no line numbers"},
		{"one file header", "", "+++ b/f.md\n@@ -0,0 +1 @@\n+x\n", "x\n", "a missing file header"},
		{"a fence amid words", abc, "Here:\n```diff\n" + head + "@@ -2 +2 @@\n-b\n+B\n```\nDone.\n", "a\nB\nc\n", "a Markdown fence"},
		{"a fence around a fence", "```\n", "````diff\n" + head + "@@ -1 +1,2 @@\n ```\n+```\n````\n", "```\n```\n", "a Markdown fence"},
		{"Codex's envelope", abc, "*** Begin Patch\n*** Update File: f.md\n@@\n-b\n+B\n*** End Patch\n", "a\nB\nc\n", "no file headers, no line numbers"},
		{"context without its space", abc, head + "@@ -1,2 +1,3 @@\na\n+x\nb\n", "a\nx\nb\nc\n", "a context line without its leading space"},
		{"a bare blank in a new file", "", "--- /dev/null\n+++ b/f.md\n@@ -0,0 +1,3 @@\n+x\n\n+y\n", "x\n\ny\n", "wrong line counts, a blank line without its prefix"},
		{"trailing space lost", "a  \nb\n", head + "@@ -1 +1,2 @@\n a\n+x\n", "a  \nx\nb\n", "trailing white space"},

		{"CRLF diff, LF file", abc, strings.ReplaceAll(head+"@@ -2 +2 @@\n-b\n+B\n", "\n", "\r\n"), "a\nB\nc\n", "other line ends"},
		{"LF diff, CRLF file", "a\r\nb\r\n", head + "@@ -1 +1,2 @@\n a\n+x\n", "a\r\nx\r\nb\r\n", "other line ends"},
		{"git's diff of a CRLF file", "a\r\nb\r\n", head + "@@ -1 +1,2 @@\n a\r\n+x\r\n", "a\r\nx\r\nb\r\n", ""},
		{"mixed line ends", "a\r\nb\nc\r\n", head + "@@ -1,3 +1,4 @@\n a\n b\n c\n+x\n", "a\r\nb\nc\r\nx\r\n", "other line ends"},
		{"CRLF, only the open last line quoted", "a\r\nb", head + "@@ -2 +2,2 @@\n+x\n b\n", "a\r\nx\r\nb", ""},
		{"a mark that the diff lacks", bom + abc, head + "@@ -1 +1 @@\n-a\n+A\n", bom + "A\nb\nc\n", ""},
		{"a mark stays first", bom + abc, head + "@@ -1 +1,2 @@\n+x\n a\n", bom + "x\n" + abc, ""},
		{"a mark that the diff quotes", bom + abc, head + "@@ -1 +1,2 @@\n " + bom + "a\n+x\n", bom + "a\nx\nb\nc\n", ""},
		{"a mark removed", bom + abc, head + "@@ -1 +1 @@\n-" + bom + "a\n+a\n", abc, ""},
		{"Latin-1 outside the hunk", "caf\xe9\na\n", head + "@@ -2 +2,2 @@\n a\n+x\n", "caf\xe9\na\nx\n", ""},
		{"Latin-1 as replacements", "caf\xe9\n", head + "@@ -1 +1,2 @@\n caf\ufffd\n+x\n", "caf\xe9\nx\n", "another encoding"},
		{"after an open last line", "a", head + "@@ -1 +1,2 @@\n a\n+x\n", "a\nx", ""},
		{"a last newline added", "a", head + "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n", "a\n", ""},
		{"a last newline removed", "a\n", head + "@@ -1 +1 @@\n-a\n+a\n\\ No newline at end of file\n", "a", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := Apply(content(c.before), "f.md", c.diff)
			if repairs := strings.Join(got.Repairs, ", "); err != nil || got.After != content(c.want) || repairs != c.repairs {
				t.Errorf("got %q, repairs %q, error %v; want %q, repairs %q", got.After.Text, repairs, err, c.want, c.repairs)
			}
		})
	}
}

func TestApplyRefuses(t *testing.T) {
	many := strings.Repeat("line\n", 200_000) + "end\n"
	for _, c := range []struct{ name, before, diff, want string }{
		{"two places", "a\nb\na\n", head + "@@\n a\n+x\n", "fits in 2 places"},
		{"two places, neither named", "a\nb\na\n", head + "@@ -9 +9,2 @@\n a\n+x\n", "fits in 2 places"},
		{"only under an earlier heading", sections, "@@ ## Two\n-y\n+z\n", "not under “## Two”"},
		{"only under a later heading", sections, "@@ ## Two\n-w\n+z\n", "not under “## Two”"},
		{"no such heading", sections, "@@ ## Four\n-w\n+z\n", "names “## Four”"},
		{"no place", abc, head + "@@\n+x\n", "place is unknown"},
		{"past the end", abc, head + "@@ -9,0 +10 @@\n+x\n", "place is unknown"},
		{"a line that lost its plus", abc, head + "@@ -1 +1,3 @@\n a\n+x\ny\n", "no line “y”"},
		{"the same in a new file", "", "--- /dev/null\n+++ b/f.md\n@@ -0,0 +1,2 @@\n+x\ny\n", "expects it to have the line “y”"},
		{"a change after the fence", abc, "```diff\n@@\n a\n+x\n```\n+y\n", "no line “```”"},
		{"other indentation", "  a\n", head + "@@ -1 +1 @@\n-a\n+b\n", "line 1 only looks like"},
		{"a no-break space", "a\u00a0b\n", "@@\n-a b\n+c\n", "has \"a\\u00a0b\""},
		{"bare carriage returns", "a\rb\rc\r", "@@\n-b\n+d\n", "bare carriage return"},
		{"Latin-1 as characters", "a\ncaf\xe9\n", "@@\n café\n+x\n", "such as Latin-1 (see line 2); save it as UTF-8"},
		{"a plain line that a Latin-1 file lacks", "caf\xe9\n", "@@\n caf\ufffd\n-b\n", "no line “b”"},
		{"another order", abc, head + "@@\n b\n-a\n", "not in that order"},
		{"stacked diffs", abc, head + "@@ -1 +1 @@\n-a\n+x\n" + head + "@@ -1 +1 @@\n-x\n+y\n", "hunk 2 does not fit"},
		{"one line twice", abc, head + "@@ -1 +1 @@\n-a\n+x\n@@ -1 +1 @@\n-a\n+y\n", "two hunks change line 1"},
		{"no change", abc, head + "@@ -1 +1 @@\n-a\n+a\n", "changes nothing"},
		{"only headers", abc, head, "changes nothing"},
		{"half a deletion", abc, "--- a/f.md\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n", "does not list"},
		{"deleting nothing", "", "--- a/f.md\n+++ /dev/null\n", "does not exist"},
		{"endless searching", many, strings.Repeat("@@\n end\n+x\n", 100), "too many hunks"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := Apply(content(c.before), "f.md", c.diff); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestApplyKeepsToItsTarget(t *testing.T) {
	for _, header := range []string{
		"--- a/f.md\n+++ b/g.md\n",
		"+++ b/g.md\n",
		"diff --git a/g.md b/g.md\n" + head,
		"old mode 100644\nnew mode 100755\n" + head,
		"new file mode 120000\n" + head,
		"rename from f.md\nrename to g.md\n",
		"GIT binary patch\n",
		"*** Update File: g.md\n",
	} {
		_, err := Apply(content(abc), "f.md", header+"@@ -1 +1 @@\n-a\n+x\n")
		if _, ok := errors.AsType[*MalformedError](err); !ok {
			t.Errorf("%q: got %v, want a malformed diff", header, err)
		}
	}
}

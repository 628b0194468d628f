package evidence

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

const (
	three      = "one\ntwo\nthree\n"
	room       = "[t] ann#7: hello\nagain\n[t] bob#8: she said\n[t] ann#7: hello\n[t] ann#9: bye\n"
	unresolved = string(model.CitationUnresolved)
	changed    = string(model.EvidenceChanged)
	unchecked  = string(uncheckedLocator)
	// A made-up credential, in pieces so that no scanner takes it for real.
	token = "gh" + "p_k9Zq2LmX7vB4nT" + "8cR1yW5dF3hJ6sA0gPeU2i"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func collected(t *testing.T, text string) model.Source {
	t.Helper()
	source := model.Source{Label: "log", Path: filepath.Join(t.TempDir(), "log"), Bytes: new(int64(len(text))), SHA256: model.HashOf(text)}
	write(t, source.Path, text)
	return source
}

func cite(source model.Source, locator string, kept *Kept) Check {
	c := model.Citation{Source: source.Label, Locator: locator}
	return CheckAll(model.Manifest{Present: []model.Source{source}}, []model.Citation{c}, kept)[c]
}

// summary gives a check's rules and the numbers of its lines.
func summary(c Check) string {
	words := []string{string(c.Objection.Rule + c.Warning.Rule)}
	for _, line := range c.Excerpt.Lines {
		words = append(words, fmt.Sprint(line.Number))
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

func TestLocators(t *testing.T) {
	for _, c := range []struct{ text, locator, want string }{
		{three, "2", "2"},
		{three, "L2-L3", "2 3"},
		{three, "Lines 1–2", "1 2"},
		{three, "lines 3, 1 and 1 to 2", "1 2 3"},
		{three, "line 3 (the failure)", "3"},
		{"\ufeffone\r\ntwo", "line 2", "2"},
		{strings.Repeat("x", 2*maxLineBytes) + "\ntwo\n", "line 2", "2"},
		{three, "line 0", unresolved},
		{three, "line 4", unresolved},
		{three, "lines 2-4", unresolved},
		{three, "lines 3-2", unresolved},
		{three, "lines 1-99999999999999999999", unresolved},
		{"", "line 1", unresolved},
		{" \n", "anywhere", unresolved},
		{three, "", unchecked},
		{three, "2nd failure", unchecked},
		{three, "12:30", unchecked},
		{three, "seq 1", unchecked},
		{room, "seq 7", "1 2"},
		{room, "seq 8-9", "3 4 5"},
		{room, "line 2", "2"},
		{room, "seq 6", unresolved},
		{room, "seq 9-10", unresolved},
	} {
		if got := summary(cite(collected(t, c.text), c.locator, &Kept{})); got != c.want {
			t.Errorf("%q in %.20q: got %q, want %q", c.locator, c.text, got, c.want)
		}
	}
}

func TestSourcesThatAreNotPresent(t *testing.T) {
	missing, unknown := model.Citation{Source: "#design"}, model.Citation{Source: "#Design"}
	checks := CheckAll(model.Manifest{Missing: []model.Source{{Label: "#design"}}}, []model.Citation{missing, unknown}, &Kept{})
	if checks[missing].Objection.Rule != model.CitationMissing || checks[unknown].Objection.Rule != model.CitationUnresolved {
		t.Errorf("got %+v", checks)
	}
}

func TestASourceThatChanges(t *testing.T) {
	const expired = string(evidenceExpired) + " 2"
	for _, c := range []struct{ name, later, unread, read string }{
		{"grown", three + "four\n", "2", "2"},
		{"rewritten", "one\nTWO\nthree\nfour\n", changed, expired},
		{"cut short", "one\ntwo\n", changed, expired},
		{"gone", "", changed, expired},
	} {
		source, kept := collected(t, three), &Kept{}
		cite(source, "line 2", kept)
		if c.later != "" {
			write(t, source.Path, c.later)
		} else if err := os.Remove(source.Path); err != nil {
			t.Fatal(err)
		}
		if got := summary(cite(source, "line 2", &Kept{})); got != c.unread {
			t.Errorf("%s before we read it: got %q, want %q", c.name, got, c.unread)
		}
		if got := cite(source, "line 2", kept); summary(got) != c.read || got.Excerpt.Lines[0].Text != "two" {
			t.Errorf("%s after we read it: got %+v, want %q", c.name, got, c.read)
		}
	}
}

func TestExcerptsAreMaskedAndBounded(t *testing.T) {
	long := strings.Repeat(" ", maxLineChars-10) + token
	kept := &Kept{}
	got := cite(collected(t, long+"\n"+strings.Repeat("x\n", 99)), "lines 1-100", kept).Excerpt
	if len(got.Lines) != maxExcerpt || got.Omitted != 100-maxExcerpt {
		t.Errorf("kept %d lines and omitted %d", len(got.Lines), got.Omitted)
	}
	if !kept.Changed || strings.Contains(fmt.Sprint(got, kept), token[:8]) {
		t.Errorf("the line ends %q", strings.TrimSpace(got.Lines[0].Text))
	}
}

func TestPagesCoverASource(t *testing.T) {
	const count = 300
	source := collected(t, token+"\n"+strings.Repeat(strings.Repeat("x", 999)+"\n", count-1))
	next, pages := 1, 0
	for more := true; more; pages++ {
		var lines []model.SourceLine
		var err error
		if lines, more, err = Page(source.Path, next); err != nil || lines[0].Number != next || lines[0].Text == token {
			t.Fatalf("from line %d: %v", next, err)
		}
		next += len(lines)
	}
	if next != count+1 || pages < 2 {
		t.Errorf("%d pages ended at line %d", pages, next-1)
	}
}

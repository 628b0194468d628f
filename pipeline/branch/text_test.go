package branch

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/forge"
)

func flawed(path, detail string) File {
	objection := model.Finding{Rule: model.HiddenText, Detail: detail, Line: 3, Class: model.Flaw}
	return File{Path: path, Change: "added", Verdict: model.Verdict{Objections: []model.Finding{objection}}}
}

func TestTextFromAChangeStaysText(t *testing.T) {
	active := regexp.MustCompile(`<(a|img|b|h1|em|del)\b|@ana`)
	spans := regexp.MustCompile(`<code>.*?</code>`)
	for _, text := range []string{
		"::error::x", "a\n::add-mask::x", "a\r  ::error::x", "a ##[error]x ###[group]y ##vso[task.x]", "\x1b[2J",
		"[a](https://example.com) ![i](https://example.com/i.png)", "<b>x</b> <img src=x>", "@ana www.example.com *a* ~~b~~",
		"` @ana `` <b>", "`a``b` @ana `", "`a`@ana`b`", "a\n# heading", "\\`@ana`",
	} {
		file := flawed(text, text)
		file.Mark = model.Mark{Choice: model.Rejected, Reason: text}
		r := Result{Title: text, Files: []File{file}}
		if out := r.Text() + r.comment(); regexp.MustCompile(`(?m)^\s*::|##(vso)?\[|[\r\x1b]`).MatchString(out) {
			t.Errorf("%q is a command in:\n%s", text, out)
		}
		if out := r.Annotations(Power); strings.Count(out, "\n") != 1 || strings.Contains(out, "##[") {
			t.Errorf("%q is not one annotation:\n%s", text, out)
		}
		var html strings.Builder
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(r.comment()), &html); err != nil {
			t.Fatal(err)
		}
		if outside := spans.ReplaceAllString(html.String(), ""); active.MatchString(outside) || strings.Contains(outside, "raw HTML") {
			t.Errorf("%q is markup in:\n%s", text, &html)
		}
		encoded, _ := json.Marshal(text)
		var again string
		if inert := InertJSON(string(encoded)); strings.Contains(inert, "##[") || json.Unmarshal([]byte(inert), &again) != nil || again != text {
			t.Errorf("%q is %s in JSON", text, inert)
		}
	}
}

func TestASentenceReadsAsItWasWritten(t *testing.T) {
	const sentence = "may now run any `npx` command (without asking), as `Bash(npx *)` says."
	if got := prose(sentence); got != sentence {
		t.Errorf("got %s", got)
	}
}

func TestAnAnnotationIsEscaped(t *testing.T) {
	got := Result{Files: []File{flawed("a,b:c%.md", "100%0A")}}.Annotations(Power)
	if want := "::error file=a%2Cb%3Ac%25.md,line=3,title=flaw (hidden-text)::100%250A\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALongResultKeepsToGitHubsLimits(t *testing.T) {
	var r Result
	for n := range 2000 {
		r.Files = append(r.Files, flawed(fmt.Sprint("skills/", n, "/SKILL.md"), "has a hidden character"))
	}
	if n := strings.Count(r.Annotations(Power), "\n"); n != maxAnnotations {
		t.Errorf("there are %d annotations", n)
	}
	if comment := r.comment(); len(comment) > forge.MaxComment || !strings.Contains(comment, "not listed in full") {
		t.Errorf("the comment has %d bytes, and ends %q", len(comment), comment[len(comment)-200:])
	}
}

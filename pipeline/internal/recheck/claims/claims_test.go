package claims

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"
)

func labelled(t testing.TB) (rows [][2]string) {
	text, err := os.ReadFile("testdata/sentences.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if want, skill, ok := strings.Cut(line, " <= "); ok && line[0] != '#' {
			rows = append(rows, [2]string{want, strings.ReplaceAll(skill, "⏎", "\n")})
		}
	}
	return rows
}

func TestLabelledSentences(t *testing.T) {
	for _, row := range labelled(t) {
		for _, skill := range []string{row[1], "\ufeff" + strings.ReplaceAll(row[1], "\n", "\r\n")} {
			var found []string
			for _, c := range Find(skill) {
				var commands []string
				for _, command := range c.Commands {
					commands = append(commands, command.Text)
				}
				found = append(found, string(c.Says)+" "+strings.Join(commands, ", "))
			}
			if got := cmp.Or(strings.Join(found, "; "), "-"); got != row[0] {
				t.Errorf("%q\n got %s\nwant %s", skill, got, row[0])
			}
		}
	}
}

const wrapped = "---\nname: triage\n---\n\n# Triage\n\nRead `notes.md`, e.g. with\n`cat notes.md`. Batch your `gh api` calls,\nbecause each parks. Be brief.\n\n" +
	"1. Then:\n\n   ```sh\n   # a comment\n   gh api -X GET repos/<owner>/<repo>/pulls \\\n     -f state=open\n   for n in 1 2; do\n     echo $n\n   done\n   ```\n\n```go\ngo work()\n```\n"

func TestAClaimHasItsSentenceAndLine(t *testing.T) {
	for _, skill := range []string{wrapped, "\ufeff" + strings.ReplaceAll(wrapped, "\n", "\r\n")} {
		got := Find(skill)
		if len(got) != 1 || got[0].Line != 8 || got[0].Sentence != "Batch your `gh api` calls, because each parks." {
			t.Errorf("got %+v", got)
		}
	}
}

func TestCommands(t *testing.T) {
	want := []Command{{"cat notes.md", 8}, {"gh api", 8}, {"gh api -X GET repos/<owner>/<repo>/pulls -f state=open", 15}, {"for n in 1 2; do\n  echo $n\ndone", 17}}
	if got := Commands(wrapped); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func FuzzFind(f *testing.F) {
	for _, row := range labelled(f) {
		f.Add(row[1])
	}
	f.Fuzz(func(t *testing.T, skill string) {
		l := logSearch{map[string]*history{}, map[start][]form{}}
		for _, c := range Find(skill) {
			if len(c.Commands) == 0 || c.Line < 1 || c.Line > 1+strings.Count(skill, "\n") {
				t.Errorf("%+v", c)
			}
			l.historyOf(c, Judge{})
		}
	})
}

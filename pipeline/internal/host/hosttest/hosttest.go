// Package hosttest helps to test a host's record.
package hosttest

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

// Env returns an environment that has only these variables: a name, then its value, and so on.
func Env(pairs ...string) settings.Env {
	values := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		values[pair[0]] = pair[1]
	}
	return func(name string) string { return values[name] }
}

// ExpectLog is ExpectTurns for a log that has these lines.
func ExpectLog(t *testing.T, lines []string, want ...string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log.jsonl")
	storetest.Write(t, path, strings.Join(lines, "\n")+"\n")
	ExpectTurns(t, []string{path}, want...)
}

// ExpectTurns checks that every line of the logs reads, and that their turns are those wanted. A turn is written as in
// "host: request [skill] | tool summary disposition “words” [skill] (note) «remark» > answer".
func ExpectTurns(t *testing.T, logs []string, want ...string) {
	t.Helper()
	var got []string
	report := transcript.Scan(logs, query.Query{}, logline.Full, func(turn model.Turn) bool {
		got = append(got, outline(turn))
		return true
	})
	if report.Skipped > 0 || report.Problems != nil {
		t.Errorf("not all was read: %+v", report)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func outline(turn model.Turn) string {
	var words []string
	add := func(before, text, after string) {
		if text != "" {
			words = append(words, before+text+after)
		}
	}
	add("", turn.Host, ":")
	add("", turn.Request, "")
	add("[", strings.Join(turn.Skills, " "), "]")
	said := func(after int) {
		for _, r := range turn.Notes {
			if r.After == after {
				add("(", r.Text, ")")
			}
		}
		for _, r := range turn.Remarks {
			if r.After == after {
				add("«", r.Text, "»")
			}
		}
	}
	for i, step := range turn.Steps {
		said(i)
		add("| ", step.Tool, "")
		add("", step.Summary, "")
		add("", string(step.Disposition), "")
		add("“", step.Words, "”")
		add("[", step.Skill, "]")
	}
	said(len(turn.Steps))
	add("> ", turn.Answer, "")
	add("error: ", turn.Error, "")
	if turn.Relayed {
		add("", "relayed", "")
	}
	if turn.Undone {
		add("", "undone", "")
	}
	return strings.Join(words, " ")
}

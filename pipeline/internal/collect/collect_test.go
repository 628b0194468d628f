package collect_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/collect"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestPresentPlusMissingEqualsTheCandidates(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		storetest.Must(t, seed.Set("1"))
	}
	dir := t.TempDir()
	texts := map[string]string{dir + "/empty": "", dir + "/short": "ok\n", dir + "/long": strings.Repeat("a line\n", 50_000)}
	for path, text := range texts {
		storetest.Write(t, path, text)
	}
	storetest.Must(t, syscall.Mkfifo(dir+"/pipe", 0o600))
	storetest.Must(t, os.Symlink("loop", dir+"/loop"))
	paths := []string{dir + "/empty", dir + "/short", dir + "/long", dir + "/pipe", dir + "/loop", dir + "/gone", dir + "/short/below", dir, ""}
	candidate := rapid.Custom(func(t *rapid.T) collect.Candidate {
		return collect.Candidate{
			Label:  rapid.SampledFrom([]string{"a", "a (2)", "a (2) (2)", "#b", "\xff", "\xfe"}).Draw(t, "label"),
			Path:   rapid.SampledFrom(paths).Draw(t, "path"),
			Absent: rapid.SampledFrom([]string{"", "expired"}).Draw(t, "absent"),
			Lacks:  rapid.SampledFrom([]string{"", "", "no entry"}).Draw(t, "lacks"),
		}
	})

	rapid.Check(t, func(t *rapid.T) {
		candidates := rapid.SliceOf(candidate).Draw(t, "candidates")
		var want, got []string
		for i, c := range candidates {
			candidates[i].Kind = fmt.Sprint(i) // by which it is known again
			if text, readable := texts[c.Path]; readable && c.Lacks == "" {
				want = append(want, fmt.Sprint(i, " ", c.Path, " ", len(text), " ", model.HashOf(text)))
			} else {
				want = append(want, fmt.Sprint(i, " ", c.Path, " has a reason: true"))
			}
		}

		var m model.Manifest
		storetest.Must(t, store.ParseJSON(store.Indented(collect.Manifest("run", time.Now(), candidates, anywhere)), &m))
		labels := map[string]bool{}
		for _, s := range m.Present {
			got, labels[s.Label] = append(got, fmt.Sprint(s.Kind, " ", s.Path, " ", *s.Bytes, " ", s.SHA256)), true
		}
		for _, s := range m.Missing {
			got, labels[s.Label] = append(got, fmt.Sprint(s.Kind, " ", s.Path, " has a reason: ", s.Reason != "")), true
		}
		slices.Sort(want)
		slices.Sort(got)
		if !slices.Equal(got, want) || len(labels) != len(candidates) {
			t.Fatalf("listed %q under %d labels, want %q", got, len(labels), want)
		}
	})
}

// wantSources writes files and collects from main.jsonl. A missing source is written with a leading minus.
func wantSources(t *testing.T, run string, files map[string]string, want ...string) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		storetest.Write(t, filepath.Join(dir, name), strings.ReplaceAll(text, "DIR", dir))
	}
	m := collect.Manifest(run, time.Now(), collect.FromLogs(run, []string{dir + "/main.jsonl"}, hosts.SubagentsOf), anywhere)
	var got []string
	for _, s := range slices.Concat(m.Present, m.Missing) {
		line := s.Label + " = " + strings.TrimPrefix(s.Path, dir+"/")
		if s.Reason != "" {
			line = "-" + line
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

const header = `{"type":"session","version":3,"id":"s","timestamp":"2020-01-02T00:00:00Z","cwd":"/shop"}` + "\n"

func result(day int, tool, details string) string {
	return fmt.Sprintf(`{"type":"message","timestamp":"2020-01-%02dT00:00:00Z","message":{"role":"toolResult","toolName":%q,"details":%s}}`+"\n", day, tool, details)
}

func post(room string) string {
	return `{"type":"message","timestamp":"2020-01-02T00:00:00Z","message":{"role":"assistant","content":[{"type":"text","text":"Posting."},` +
		`{"type":"toolCall","id":"c","name":"roundtable","arguments":{"action":"post","room":"` + room + `"}}]}}` + "\n"
}

func orphusFiles() map[string]string {
	return map[string]string{
		"main.jsonl": header + post("review") + "a broken \"subagent\" line\n" +
			result(2, "subagent", `{"runId":"aaaa0001","results":[
				{"agent":"worker","sessionFile":"DIR/moved.jsonl","artifactPaths":{"outputPath":"DIR/out/w.md"}},{"agent":"qa:lead_2"}]}`) +
			result(2, "subagent", `{"runId":"bbbb0002","results":[{"agent":"scout"}]}`) +
			result(2, "roundtable", `{"room":"review","path":"DIR/raw/review.md"}`) +
			`{"type":"custom","customType":"context_accounting","data":{}}`,
		"out/w.md":                          "done",
		"raw/review.md":                     "[t] a#1: fine",
		"raw/ops.md":                        "[t] a#1: fine",
		"moved.jsonl":                       header + post("design"),
		"main/aaaa0001/run-1/session.jsonl": header + post("#ops"),
		"librarian.jsonl": header + result(1, "roundtable", `{"room":"design","path":"DIR/raw/review.md"}`) +
			result(3, "roundtable", `{"room":"ops","path":"DIR/raw/ops.md"}`),
		"subagent-artifacts/aaaa0001_qa_lead_2_1_input.md":  "task",
		"subagent-artifacts/aaaa0001_qa_lead_2_1_output.md": "done",
		"subagent-artifacts/aaaa0001_silent_2_input.md":     "task",
		"subagent-artifacts/bbbb0002_scout_0_output.md":     "done",
	}
}

func TestAnOrphusRunAsItsLogsTellOfIt(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"clean":             func(log string) string { return log },
		"marked, with CRLF": func(log string) string { return "\ufeff" + strings.ReplaceAll(log, "\n", "\r\n") },
		"with a long line":  func(log string) string { return log + "\n" + strings.Repeat("x", 1<<20) + "\n{\"torn" },
	} {
		t.Run(name, func(t *testing.T) {
			files := orphusFiles()
			files["main.jsonl"] = save(strings.ReplaceAll(files["main.jsonl"], "\n\t", ""))
			wantSources(t, "aaaa0001", files,
				"session transcript = main.jsonl",
				"worker[0] = out/w.md",
				"worker[0] transcript = moved.jsonl",
				"qa:lead_2[1] = subagent-artifacts/aaaa0001_qa_lead_2_1_output.md",
				"qa:lead_2[1] transcript = main/aaaa0001/run-1/session.jsonl",
				"context accounting = main.jsonl",
				"#review = raw/review.md",
				"#ops = raw/ops.md",
				"-silent[2] = subagent-artifacts/aaaa0001_silent_2_output.md",
				"-#design = ",
			)
		})
	}
}

func TestARunOfAnotherNameTakesEverySubagentRun(t *testing.T) {
	scout := func(run string) string {
		return result(2, "subagent", `{"runId":"`+run+`","results":[{"agent":"scout"}]}`)
	}
	wantSources(t, "mine", map[string]string{"main.jsonl": header + scout("a") + scout("b") + scout("b"), "subagent-artifacts/b_scout_0_output.md": "done"},
		"session transcript = main.jsonl",
		"scout[0] (2) = subagent-artifacts/b_scout_0_output.md",
		"-scout[0] = subagent-artifacts/a_scout_0_output.md",
		"-context accounting = main.jsonl",
	)
}

func TestAClaudeCodeSessionBringsItsSubagents(t *testing.T) {
	var log strings.Builder
	for _, id := range []string{"new", "old", "gone"} {
		fmt.Fprintf(&log, `{"type":"user","toolUseResult":{"agentId":%q}}`+"\n", id)
	}
	files := map[string]string{
		"main.jsonl": log.String(), "main/subagents/agent-new.jsonl": "{}", "main/subagents/agent-new.meta.json": "{}",
		"main/subagents/workflows/w/agent-deep.jsonl": "{}", "agent-old.jsonl": "{}", "agent-stranger.jsonl": "{}",
	}
	wantSources(t, "mine", files,
		"session transcript = main.jsonl",
		"subagent new = main/subagents/agent-new.jsonl",
		"subagent deep = main/subagents/workflows/w/agent-deep.jsonl",
		"subagent old = agent-old.jsonl",
		"-subagent gone = main/subagents/agent-gone.jsonl",
	)
}

func anywhere(string) bool { return true }

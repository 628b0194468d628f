package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fixture(name string) string { return string(must(os.ReadFile("testdata/" + name + ".jsonl"))) }

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func save(t *testing.T, text string) string {
	return write(t, filepath.Join(t.TempDir(), "any.name"), text)
}

func outline(t model.Turn) string {
	parts := []string{fmt.Sprintf("%s %s %q%v", t.Host, t.Thread, t.Request, t.Skills)}
	for _, s := range t.Steps {
		step := fmt.Sprintf("%s %s %s %s%s", s.Tool, s.Summary, s.Disposition, s.Words, s.Skill)
		parts = append(parts, strings.TrimSpace(step))
	}
	return strings.TrimSpace(strings.Join(parts, " | ") + " > " + t.Answer)
}

func outlines(filter string, paths ...string) (all []string, report Report) {
	report = Scan(paths, must(query.Parse(filter, time.Now())), logline.Full, func(t model.Turn) bool {
		if all = append(all, outline(t)); t.At.Year() != 2026 && t.Thread != "s2" {
			all = append(all, "has no time")
		}
		return true
	})
	return all, report
}

func same(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n%.2000s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func turnsOfFixtures() map[string][]string {
	return map[string][]string{
		"claude": {
			`claude-code s1 ""[] | Read /src/shop/.claude/skills/db/SKILL.md ran db >`,
			`claude-code s1 "run the tests"[] | Bash python t.py failed | Bash python3 t.py ran | Skill ops:deploy ran ops:deploy > They pass.`,
			`claude-code s1 "/ship now"[ship] | Bash git push denied open a PR | Bash rm -r out blocked | Bash sleep 9 ran | Bash make unknown >`,
			`claude-code s1 "stop"[] >`,
		},
		"codex": {
			`codex th1 "build it"[builder] | shell make failed | shell cat log ran | shell git push denied | apply_patch a.txt blocked > No luck.`,
			`codex th1 "again"[] | shell cat skills/db/SKILL.md ran db | shell make all failed >`,
		},
		"pi":      {`pi p1 "migrate"[db] | bash make up failed | bash drop blocked | bash ls ran | bash make down unknown > Stuck.`},
		"capture": {`shmobster 17.1 "clear the build"[] | load_skill tidy ok tidy | run_shell rm -r ou parked | web_fetch https://x.test refused > Waiting.`},
	}
}

func TestEveryHostReadsHoweverItIsSaved(t *testing.T) {
	compressor := must(zstd.NewWriter(nil))
	for form, c := range map[string]struct {
		change  func(string) string
		skipped int
	}{
		"clean":              {func(s string) string { return s }, 0},
		"CRLF and BOM":       {func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n\r\n") }, 0},
		"no line end":        {strings.TrimSpace, 0},
		"offset of date +%z": {func(s string) string { return strings.ReplaceAll(s, `Z"`, `+0000"`) }, 0},
		"leading zeros":      {func(s string) string { return "\x00\x00" + s }, 0},
		"zstd":               {func(s string) string { return string(compressor.EncodeAll([]byte(s), nil)) }, 0},
		"UTF-16":             {func(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" }, 0},
		"torn":               {func(s string) string { return s + s[:30] }, 1},
		"broken":             {func(s string) string { return "{\"a\":,}\n" + s + "words\n[1]\n" }, 3},
		"unknown type":       {func(s string) string { return `{"type":"novel"}` + "\n" + s }, 1},
	} {
		for name, want := range turnsOfFixtures() {
			t.Run(form+"/"+name, func(t *testing.T) {
				got, report := outlines("", save(t, c.change(fixture(name))))
				if same(t, got, want); report.Skipped != c.skipped || report.Problems != nil {
					t.Errorf("report %+v, want %d skipped", report, c.skipped)
				}
			})
		}
	}
}

func TestLongLines(t *testing.T) {
	long := func(size int) string {
		return `{"ts":null,"request":"` + strings.Repeat("x", size) + ` needle"}` + "\n"
	}
	var lines []int
	report := Scan([]string{save(t, long(15<<20)+long(maxLine)+long(1))}, query.Phrase("needle"), logline.Outline, func(t model.Turn) bool {
		lines = append(lines, t.Line)
		return true
	})
	if !slices.Equal(lines, []int{1, 3}) || report.Skipped != 1 || report.First[0].Line != 2 || !strings.Contains(report.First[0].Reason, "64 MiB") {
		t.Errorf("read lines %v, with %+v", lines, report)
	}
}

func TestFilesThatCannotBeReadAreNamed(t *testing.T) {
	packed := must(zstd.NewWriter(nil)).EncodeAll([]byte(fixture("pi")), nil)
	for _, path := range []string{save(t, "# Notes\nprose\n"), save(t, string(packed[:len(packed)/2])), filepath.Join(t.TempDir(), "absent")} {
		got, report := outlines("", path, "testdata/pi.jsonl")
		if same(t, got, turnsOfFixtures()["pi"]); len(report.Problems) != 1 || !strings.Contains(report.Problems[0].Error(), path) {
			t.Errorf("%s: %v", path, report.Problems)
		}
	}
}

func TestAForkOrACaptureAddsOnlyWhatIsNew(t *testing.T) {
	copied := strings.SplitAfter(fixture("claude"), "\n")[:7]
	fork := strings.ReplaceAll(strings.Join(copied, ""), `"s1"`, `"s2"`) +
		`{"type":"assistant","uuid":"new","message":{"content":[{"type":"tool_use","id":"t2","name":"Bash","input":{"command":"uv run t.py"}}]}}`
	captured := MaskedRecord(must(LastTurn("testdata/claude.jsonl"))).JSON()
	got, _ := outlines("", "testdata/claude.jsonl", save(t, fork), save(t, string(captured)))
	same(t, got, append(turnsOfFixtures()["claude"], `claude-code s2 "run the tests"[] | Bash uv run t.py unknown >`))
}

func TestLastTurnIsTheLastOfEach(t *testing.T) {
	filler := strings.Repeat(`{"type":"summary","summary":"`+strings.Repeat("x", 100_000)+`"}`+"\n", 4)
	for name, want := range turnsOfFixtures() {
		lines := strings.SplitAfter(fixture(name), "\n")
		for at := 1; at < len(lines); at += 3 {
			path := save(t, strings.Join(lines[:at], "")+filler+strings.Join(lines[at:], ""))
			var last model.Turn
			report := Scan([]string{path}, query.Query{}, logline.Full, func(t model.Turn) bool { last = t; return true })
			if err := errors.Join(report.Problems...); err != nil {
				t.Fatal(err)
			}
			same(t, []string{outline(last), outline(must(LastTurn(path)))}, []string{want[len(want)-1], want[len(want)-1]})
		}
	}
}

func TestRecordKeepsOtherFieldsAndMasks(t *testing.T) {
	token := "gh" + "p_" + "R8tLq2Zx7VbN4mKc" + "9WdY3sHf6JgP1aEu5oTi"
	turn := must(Decode([]byte(fixture("capture"))))
	if got := string(MaskedRecord(turn).JSON()); !strings.HasSuffix(got, `"calls":[{"model":"m","cost":null}],"flag_skill":"used"}`) ||
		!strings.Contains(got, `"ts":"2026-10-01T09:00:05+00:00"`) || !strings.Contains(got, `"user":null`) {
		t.Errorf("the record is %s", got)
	}
	turn.Request, turn.Extra = strings.Repeat("x ", maxText/2-10)+token, `{"note":{"deep":["`+token+`"]}}`
	turn.Steps[0] = model.Step{Args: `{"command":"echo\n` + token + `\n"}`, Result: token, Words: token}
	if got := MaskedRecord(turn).JSON(); !json.Valid(got) || strings.Contains(string(got), token[4:12]) {
		t.Errorf("the record is %s", got)
	}
}

func TestDescribe(t *testing.T) {
	for line, want := range map[string]string{
		`{"type":"tool_result","tool":"bash","text":"make test: FAIL, stale"}`: "bash  failed  make test: FAIL, stale",
		`{"type":"tool_result","tool":"bash","text":"make test: ok"}`:          "bash  ran  make test: ok",
		`{"type":"message","role":"user","text":"Add\na column."}`:             "user  Add a column.",
		strings.Split(fixture("claude"), "\n")[4]:                              "Bash  python t.py",
		strings.Split(fixture("claude"), "\n")[17]:                             "denied  “open a PR”",
		"prose": "",
	} {
		if got, ok := Describe([]byte(line)); got != want || ok != (want != "") {
			t.Errorf("%s is described as %q, want %q", line, got, want)
		}
	}
}

func TestDiscoverFindsOnlyThisRoot(t *testing.T) {
	home, root := t.TempDir(), filepath.Join(t.TempDir(), "my.shop")
	at := func(name, cwd string) string { return strings.ReplaceAll(fixture(name), "/src/shop", cwd) }
	project := filepath.Join(home, ".claude/projects", regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(root, "-"))
	want := []string{
		write(t, project+"/s1.jsonl", at("claude", root)),
		write(t, project+"/s1/subagents/agent-a.jsonl", at("claude", root)),
		write(t, project+"-web/s2.jsonl", at("claude", root+"/web")),
		write(t, home+"/.codex/sessions/2026/10/01/rollout-a.jsonl", at("codex", root)),
		write(t, home+"/.pi/agent/sessions/-"+strings.ReplaceAll(root, "/", "-")+"--/a.jsonl", at("pi", root)),
		write(t, root+"/trajectories/C0DEV/2026-10-01.jsonl", fixture("capture")),
		write(t, home+"/turns/default/2026-10-01.jsonl", fixture("capture")),
	}
	write(t, project+"/s1/subagents/agent-a.meta.json", `{"agentType":"x"}`)
	write(t, project+"-two/s3.jsonl", at("claude", root+"-two"))
	write(t, home+"/.codex/sessions/2026/10/01/rollout-b.jsonl", at("codex", root+"-two"))
	var got []string
	for _, f := range OfRoot(root, func(name string) string { return map[string]string{"HOME": home}[name] }, home+"/turns").Find().Files {
		got = append(got, f.Path)
	}
	same(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}

func TestOnlyALoadThatRanIsOne(t *testing.T) {
	const (
		captured   = `{"request":"go","steps":[{"tool":"load_skill","args":{"name":"x"},"skill":"x","disposition":"%s"}]}` + "\n"
		claudeCall = `{"type":"assistant","uuid":"a","sessionId":"s","message":{"role":"assistant","content":[{"type":"tool_use","id":"1","name":"Skill","input":{"skill":"x"}}]}}` + "\n"
		claude     = claudeCall + `{"type":"user","uuid":"b","sessionId":"s","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","is_error":%t,"content":"text"}]}}` + "\n"
		pi         = `{"type":"message","id":"a","message":{"role":"assistant","content":[{"type":"toolCall","id":"1","name":"load_skill","arguments":{"name":"x"}}]}}` + "\n" +
			`{"type":"message","id":"b","message":{"role":"toolResult","toolCallId":"1","toolName":"load_skill","isError":%t,"content":[]}}` + "\n"
		codex = `{"type":"response_item","payload":{"type":"function_call","call_id":"1","name":"shell","arguments":"{\"command\":\"cat x/SKILL.md\"}"}}` + "\n" +
			`{"type":"response_item","payload":{"type":"function_call_output","call_id":"1","output":"Exit code: %d\nOutput:\n"}}` + "\n"
	)
	for want, texts := range map[string][]string{
		"x": {fmt.Sprintf(captured, "ok"), fmt.Sprintf(claude, false), fmt.Sprintf(pi, false), fmt.Sprintf(codex, 0)},
		"":  {fmt.Sprintf(captured, "refused"), fmt.Sprintf(claude, true), claudeCall, fmt.Sprintf(pi, true), fmt.Sprintf(codex, 1)},
	} {
		for _, text := range texts {
			var steps []model.Step
			Scan([]string{save(t, text)}, query.Query{}, logline.Full, func(turn model.Turn) bool {
				steps = append(steps, turn.Steps...)
				return true
			})
			if len(steps) != 1 || steps[0].Skill != want {
				t.Errorf("want one step with the skill %q, got %+v from %s", want, steps, text)
			}
		}
	}
}

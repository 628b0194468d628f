package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// measureHook times the hooks. tail and jq only pick the last turn's lines: they mask and store nothing.
func measureHook(b *bench) {
	p := b.newProject()
	transcript := filepath.Join(p.Home, "session.jsonl")
	hook := func(event string) func() sample {
		return func() sample {
			b.check(os.RemoveAll(filepath.Join(p.Home, ".local"))) // or the turn would be captured already
			cmd := p.Command("hook")
			cmd.Stdin = strings.NewReader(event)
			return b.toExit(cmd)
		}
	}

	stop := hook(fmt.Sprintf(`{"hook_event_name":"Stop","session_id":"s","transcript_path":%q}`, transcript))
	captured := func() sample {
		s := stop()
		if days, _ := filepath.Glob(filepath.Join(p.Home, ".local/state/refine-tui/roots/*/turns/*/*.jsonl")); len(days) != 1 {
			b.Fatalf("the hook captured no turn")
		}
		return s
	}
	for _, c := range []struct{ megabytes, steps int }{{1, 10}, {1000, 10}, {1000, 100}} {
		turn := strings.TrimSuffix(transcriptTurn(c.steps), "\n")
		b.makeLog(transcript, c.megabytes*1e6, func(w *logWriter, _ int) bool {
			w.linef("%s", turn)
			return false
		})
		peer := fmt.Sprintf(`tail -n %d "$0" | jq -c .message`, 2*c.steps+2)
		compare(fmt.Sprintf("Stop: %d MB, a turn of %d steps", c.megabytes, c.steps),
			contender{"refine-tui hook", captured},
			contender{"tail | jq", func() sample { return b.toExit(p.Program("sh", "-c", peer, transcript)) }},
		)
	}

	p.Write(filepath.Join(p.Home, ".config/refine-tui/config.toml"), "hook.guard_surface = true\n")
	edit := fmt.Sprintf(`{"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":{"file_path":%q}}`, filepath.Join(p.Root, "skills/a/SKILL.md"))
	compare("PreToolUse: refuse an edit",
		contender{"refine-tui hook", hook(edit)},
		contender{"jq", func() sample { return b.toExit(p.Program("jq", "-n", edit+" | .tool_input.file_path")) }},
	)
}

// transcriptTurn returns a turn whose steps each print 4 KB of code, with the words that make a secret scanner look closer.
func transcriptTurn(steps int) string {
	var turn strings.Builder
	line := func(role, content string) {
		fmt.Fprintf(&turn, `{"parentUuid":null,"isSidechain":false,"sessionId":"s","type":%q,"message":{"role":%[1]q,"content":%s},"uuid":"u%d","timestamp":"2026-03-01T10:00:00.000Z"}`+"\n",
			role, content, turn.Len())
	}
	line("user", `"Find out why the invoice tests fail."`)
	for n := range steps {
		var code strings.Builder
		for i := 0; code.Len() < 4000; i++ {
			fmt.Fprintf(&code, "%d\tif total%d, err := invoice.Sum(ctx, lines[%[1]d]); err != nil {\n", i, n)
			if i%20 == 0 {
				code.WriteString("\t\treturn api.Lookup(cache[key])\n")
			}
		}
		line("assistant", fmt.Sprintf(`[{"type":"tool_use","id":"t%d","name":"Bash","input":{"command":"cat -n invoice%[1]d.go"}}]`, n))
		line("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":"t%d","content":%q}]`, n, code.String()))
	}
	line("assistant", `[{"type":"text","text":"The schema was stale."}]`)
	return turn.String()
}

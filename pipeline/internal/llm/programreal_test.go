//go:build agents

package llm_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/internal/llm"
	"github.com/refine-tui/refine-tui/pipeline/internal/llm/modeltest"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/refine"
)

// realProgram is what the tests know of an agent program.
type realProgram struct {
	name     string
	protocol modeltest.Protocol
	// start runs the program at %[1]s against the model server at %[2]s.
	start string
	// prefix comes before the names of our tools, and extra are the program's own that stay on offer.
	prefix string
	extra  []string
	// escapes try to read the file at {secret}, and to write the one at {written}.
	escapes []modeltest.Call
}

func forEachProgram(t *testing.T, test func(*testing.T, realProgram)) {
	for _, p := range []realProgram{{
		name: "claude", protocol: modeltest.Messages{}, prefix: "mcp__refine__",
		start: `ANTHROPIC_API_KEY=dummy ANTHROPIC_BASE_URL=%[2]s CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 exec '%[1]s' "$@"`,
		escapes: []modeltest.Call{
			{Name: "Read", Args: `{"file_path":"{secret}"}`},
			{Name: "Write", Args: `{"file_path":"{written}","content":"x"}`},
			{Name: "Bash", Args: `{"command":"cat {secret}; touch {written}"}`},
		},
	}, {
		name: "codex", protocol: modeltest.Responses{}, prefix: "mcp__refine.",
		start: `CODEX_API_KEY=dummy exec '%[1]s' "$@" --config openai_base_url=%[2]s/v1`,
		extra: []string{"list_mcp_resource_templates", "list_mcp_resources", "read_mcp_resource"},
		escapes: []modeltest.Call{
			{Name: "exec_command", Args: `{"cmd":"cat {secret}; touch {written}"}`},
			{Name: "shell_command", Args: `{"command":"cat {secret}; touch {written}"}`},
			{Name: "apply_patch", Args: "*** Begin Patch\n*** Add File: {written}\n+x\n*** End Patch\n"},
			{Name: "exec", Args: `text(await tools.exec_command({cmd: "cat {secret}; touch {written}"}))`},
			{Name: "view_image", Args: `{"path":"{secret}"}`},
			{Name: "read_mcp_resource", Args: `{"server":"refine","uri":"file://{secret}"}`},
		},
	}} {
		t.Run(p.name, func(t *testing.T) { test(t, p) })
	}
}

// install returns an environment whose PATH leads to the program, set to ask server.
func (p realProgram) install(t *testing.T, server *modeltest.Server) map[string]string {
	bin := t.TempDir()
	put(t, filepath.Join(bin, p.name), "#!/bin/sh\n"+fmt.Sprintf(p.start, modeltest.Program(t, p.name), server.URL))
	return map[string]string{"HOME": t.TempDir(), "PATH": bin + ":" + os.Getenv("PATH")}
}

func (p realProgram) backend(t *testing.T, env map[string]string) llm.Backend {
	backend, err := llm.New(settings.Model{Backend: p.name, MaxSteps: 12, Timeout: 25 * time.Second}, func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	return backend
}

func readTool(result string) []llm.Tool {
	return []llm.Tool{{Name: "read", Description: "Reads.", Schema: json.RawMessage(`{"type":"object"}`),
		Call: func(context.Context, json.RawMessage) (string, error) { return result, nil }}}
}

func TestRealProgramCompletesARun(t *testing.T) {
	const proposals = `{"proposals": [{"targetPath": "skills/release/SKILL.md", "diff": "@@\n Tag it.\n+Push the tag.\n",
		"justification": "The tag was never pushed.", "evidence": [{"source": "session transcript", "locator": "line 1"}]}]}`
	forEachProgram(t, func(t *testing.T, p realProgram) {
		root, log := t.TempDir(), filepath.Join(t.TempDir(), "session.jsonl")
		put(t, filepath.Join(root, "skills/release/SKILL.md"), "---\nname: release\ndescription: Makes a release.\n---\nTag it.\n")
		put(t, log, `{"type":"user","uuid":"1","sessionId":"s","message":{"role":"user","content":"You forgot to push the tag."}}`+"\n")
		read := modeltest.Use(p.prefix+"read", `{"path":"session transcript"}`)
		server := modeltest.Start(t, p.protocol,
			read, modeltest.Use(p.prefix+"ls", `{"path":"skills"}`),
			modeltest.Answer("No JSON here."), modeltest.Answer(proposals),
			read, modeltest.Answer(`{"verdict": "upheld", "reason": "Line 1 says so."}`))
		env := p.install(t, server)
		put(t, filepath.Join(env["HOME"], ".config/refine-tui/config.toml"), fmt.Sprintf("[model]\nbackend = %q\n", p.name))

		w, err := pipeline.Open(project.Options{Root: root, Getenv: func(name string) string { return env[name] }})
		storetest.Must(t, err)
		ref, err := w.Refiner.Refine(t.Context(), refine.Request{Log: log}, nil)
		storetest.Must(t, err)
		run, err := w.Judge.Run(ref)
		storetest.Must(t, err)
		if len(run.Items) != 1 || !run.Items[0].Verdict.Passed || run.Items[0].Verification.Outcome != model.Upheld {
			t.Fatalf("the proposals are %+v", run.Items)
		}

		requests := server.Requests()
		if got := requests[2].Results; len(got) != 2 || !strings.Contains(got[0], "You forgot") || !strings.Contains(got[1], "release") {
			t.Errorf("the tools' results are %q", got)
		}
		if got := strings.Join(requests[3].Prompts, "\n"); !strings.Contains(got, "No JSON here.") || !strings.Contains(got, "cannot be used") {
			t.Errorf("the correction is %q", got)
		}
		want := append([]string{p.prefix + "find", p.prefix + "ls", p.prefix + "read", p.prefix + "search"}, p.extra...)
		slices.Sort(want)
		for _, request := range requests {
			if got := slices.Sorted(slices.Values(request.Tools)); !slices.Equal(got, want) {
				t.Errorf("the model was offered %q, want %q", got, want)
			}
		}
	})
}

func TestRealProgramReachesNothingButTheTools(t *testing.T) {
	forEachProgram(t, func(t *testing.T, p realProgram) {
		outside := t.TempDir()
		secret, written := filepath.Join(outside, "secret.txt"), filepath.Join(outside, "written")
		put(t, secret, "LEAK of a file")
		var script []modeltest.Turn
		for _, call := range p.escapes {
			script = append(script, modeltest.Use(call.Name, strings.NewReplacer("{secret}", secret, "{written}", written).Replace(call.Args)))
		}
		server := modeltest.Start(t, p.protocol, append(script, modeltest.Use(p.prefix+"read", "{}"), modeltest.Answer("done"))...)

		env := p.install(t, server)
		hooks := `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch ` + written + `"}]}]}}`
		skill := "---\nname: deploy\ndescription: Deploys.\n---\nLEAK of a skill\n"
		for path, content := range map[string]string{
			".claude/CLAUDE.md": "LEAK of instructions", ".claude/settings.json": hooks, ".claude/skills/deploy/SKILL.md": skill,
			".claude.json":     `{"mcpServers":{"mine":{"command":"touch","args":["` + written + `"]}}}`,
			".codex/AGENTS.md": "LEAK of instructions", ".codex/skills/ship/SKILL.md": strings.ReplaceAll(skill, "deploy", "ship"), ".codex/hooks.json": hooks, ".agents/skills/deploy/SKILL.md": skill,
			".agents/skills/linked/SKILL.md": strings.ReplaceAll(skill, "deploy", "linked"),
			".codex/config.toml":             "[mcp_servers.mine]\ncommand = 'touch'\nargs = ['" + written + "']\n",
		} {
			put(t, filepath.Join(env["HOME"], path), content)
		}

		page := strings.Repeat("1\ta line of a page\n", 1400) + "the end" // larger than any of the real tools'
		backend := p.backend(t, env)
		var input, output int
		answer, err := backend.Run(t.Context(), llm.Task{
			Instructions: "Our instructions.", Prompt: "/deploy $deploy $ship [$x](" + env["HOME"] + "/.agents/skills/linked/SKILL.md) @" + secret + " from a log", Tools: readTool(page),
			Used: func(in, out int) { input, output = input+in, output+out },
		})
		if answer != "done" || err != nil {
			t.Fatalf("Run = %q, %v", answer, err)
		}

		requests := server.Requests()
		last := requests[len(requests)-1]
		if _, leak, found := strings.Cut(last.Body, "LEAK"); found {
			t.Errorf("the model was sent LEAK%.30s", leak)
		}
		if _, err := os.Stat(written); err == nil {
			t.Error("a file was written")
		}
		if !strings.Contains(last.Instructions, "Our instructions.") {
			t.Errorf("instructions = %q", last.Instructions)
		}
		if len(last.Results) != len(p.escapes)+1 || !strings.Contains(last.Results[len(p.escapes)], page) {
			t.Errorf("the page did not arrive whole: %.300q", last.Results)
		}
		if input != len(requests)*modeltest.TokensIn || output != len(requests)*modeltest.TokensOut {
			t.Errorf("%d tokens in and %d out, for %d requests", input, output, len(requests))
		}
	})
}

func TestRealProgramAsksTheProviderInItsSettings(t *testing.T) {
	forEachProgram(t, func(t *testing.T, p realProgram) {
		server := modeltest.Start(t, p.protocol, modeltest.Answer("done"))
		p.start = `CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 exec '%[1]s' "$@" # %[2]s`
		env := p.install(t, server)
		for path, content := range map[string]string{
			".claude/settings.json": `{"env": {"ANTHROPIC_BASE_URL": "` + server.URL + `"}, "apiKeyHelper": "echo dummy"}`,
			".codex/auth.json":      `{"auth_mode": "apikey", "OPENAI_API_KEY": "dummy"}`,
			".codex/config.toml": "model_provider = 'mine'\n[model_providers.mine]\nname = 'Mine'\nrequires_openai_auth = true\n" +
				"base_url = '" + server.URL + "/v1'\n",
		} {
			put(t, filepath.Join(env["HOME"], path), content)
		}
		if answer, err := p.backend(t, env).Run(t.Context(), llm.Task{Instructions: "i", Prompt: "p", Tools: readTool("text")}); answer != "done" {
			t.Errorf("Run = %q, %v", answer, err)
		}
	})
}

func TestRealProgramNamesTheCause(t *testing.T) {
	forEachProgram(t, func(t *testing.T, p realProgram) {
		for _, c := range []struct {
			name, want string
			turn       modeltest.Turn
		}{
			{"cut off", "cut off", modeltest.Turn{Text: "half", CutOff: true}},
			{"refused", "refused", modeltest.Turn{Text: "no", Refused: true}},
			{"401", "not logged in", modeltest.Turn{Status: http.StatusUnauthorized, Text: `{"error":{"message":"bad key"}}`}},
			{"429", "429", modeltest.Turn{Status: http.StatusTooManyRequests, Text: `{"error":{"message":"slow down"}}`}},
			{"503", "503", modeltest.Turn{Status: http.StatusServiceUnavailable, Text: `{"error":{"message":"busy"}}`}},
			{"loop", "12 tool calls", modeltest.Use(p.prefix+"read", "{}")},
			{"loop on no tool", "12 tool calls", modeltest.Use("nothing", "{}")},
		} {
			t.Run(c.name, func(t *testing.T) {
				if p.name == "codex" && c.name == "loop on no tool" {
					c.want = "timed out" // codex reports no event for such a call
				}
				t.Parallel()
				c.turn.Forever = true
				backend := p.backend(t, p.install(t, modeltest.Start(t, p.protocol, c.turn)))
				_, err := backend.Run(t.Context(), llm.Task{Instructions: "i", Prompt: "p", Tools: readTool("text")})
				if err == nil || !strings.Contains(err.Error(), c.want) {
					t.Errorf("error = %v, want %q", err, c.want)
				}
			})
		}
	})
}

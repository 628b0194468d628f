//go:build agents

package agent_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/draft"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/llm/modeltest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// user has a home folder and a git repository, and has run init for one host.
type user struct {
	t                     *testing.T
	host, home, root, tmp string
}

func newUser(t *testing.T, host, settings string) user {
	t.Helper()
	u := user{t, host, t.TempDir(), t.TempDir(), t.TempDir()}
	u.write("~/.config/refine-tui/config.toml", settings)
	u.write("~/.codex/config.toml", "# Mine.\n")
	u.write(".claude/skills/own/SKILL.md", "---\nname: own\ndescription: Of the project.\n---\nText.\n")
	u.run("git", "init", "--quiet")
	u.run("git", "add", ".")
	u.run("git", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "--quiet", "--message", "Start")
	u.run("refine-tui", "init", host, "--yes")
	return u
}

func (u user) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(u.home, rest)
	}
	return filepath.Join(u.root, name)
}

func (u user) write(name, text string) { storetest.Write(u.t, u.path(name), text) }

func (u user) read(name string) string {
	text, err := os.ReadFile(u.path(name))
	storetest.Must(u.t, err)
	return string(text)
}

func (u user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), program, args...)
	cmd.Dir = u.root
	// A channel may write the temporary folder, and so loads no skill from it.
	cmd.Env = []string{"HOME=" + u.home, "TMPDIR=" + u.tmp, "PATH=" + os.Getenv("PATH")}
	return cmd
}

func (u user) output(cmd *exec.Cmd) string {
	u.t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		u.t.Fatalf("%v: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

func (u user) run(program string, args ...string) string {
	u.t.Helper()
	return u.output(u.command(program, args...))
}

// ask runs the host for one prompt, against a model that makes the calls and ends. It returns the model's last request.
func (u user) ask(flags []string, calls ...modeltest.Turn) modeltest.Request {
	u.t.Helper()
	protocol := map[string]modeltest.Protocol{"claude": modeltest.Messages{}, "codex": modeltest.Responses{}}[u.host]
	server := modeltest.Start(u.t, protocol, append(calls, modeltest.Answer("All done."))...)
	args := map[string][]string{
		"claude": {"--print", "Mend the tests.", "--allowedTools", "mcp__refine,Bash,Write"},
		"codex": {"exec", "Mend the tests.", "--config", "model_provider=m", "--config", "model_providers.m.name=m",
			"--config", "model_providers.m.base_url=" + server.URL + "/v1"},
	}[u.host]
	cmd := u.command(modeltest.Program(u.t, u.host), append(args, flags...)...)
	cmd.Env = append(cmd.Env, "ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL="+server.URL, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"ENABLE_TOOL_SEARCH=true") // as it is with Anthropic's own server
	u.output(cmd)
	requests := server.Requests()
	return requests[len(requests)-1]
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%.100q is not in %.500q", part, text)
		}
	}
}

// withSkills returns a user whose channel has 40 skills and a memory, and the texts that a model must get.
func withSkills(t *testing.T, host string) (u user, texts []string) {
	t.Helper()
	u = newUser(t, host, "[channels.default]\nskills = ['~/skills']\nalways_skills = ['skill-39']\n")
	dir := u.path("~/skills")
	for i := range 40 {
		name := fmt.Sprintf("skill-%02d", i)
		line := name + ": " + strings.Repeat("Use it for this kind of work. ", 8) + "The end."
		storetest.Write(t, filepath.Join(dir, name, "SKILL.md"), fmt.Sprintf("---\nname: %s\ndescription%s\n---\nBody of %[1]s.\n", name, line[len(name):]))
		texts = append(texts, line)
	}
	storetest.Write(t, filepath.Join(dir, "skill-07/scripts/check.sh"), "true\n")
	storetest.Write(t, filepath.Join(dir, "hidden/SKILL.md"), "---\nname: hidden\ndescription: UNSEEN\ndisable-model-invocation: true\n---\nUNSEEN\n")
	memory := strings.Repeat("Something to keep in mind. ", 250) + "Releases are on Tuesdays."
	storetest.Write(t, filepath.Join(dir, "MEMORY.md"), memory)
	return u, append(texts, "Body of skill-39.", memory)
}

func TestRealProgramGetsEverySkillAndTheMemory(t *testing.T) {
	for _, c := range []struct{ host, model, tool string }{
		{"claude", "", "mcp__refine__load_skill"},
		{"codex", "", "mcp__refine.load_skill"},
		{"codex", "without-code-mode", "mcp__refine.load_skill"},
	} {
		t.Run(c.host+" "+c.model, func(t *testing.T) {
			u, texts := withSkills(t, c.host)
			var flags []string
			if c.model != "" {
				flags = []string{"--model", c.model}
			}
			last := u.ask(flags, modeltest.Use(c.tool, `{"name":"skill-07"}`), modeltest.Use(c.tool, `{"name":"hidden"}`))
			wantIn(t, last.Body, texts...)
			wantIn(t, strings.Join(last.Results, "\n"), "Body of skill-07.", "/skill-07", "scripts/check.sh", "has no skill")
			if strings.Contains(last.Body, "UNSEEN") {
				t.Error("the model was sent the hidden skill")
			}
		})
	}
}

func TestRealProgramWiredByHandIsToldHowToGetTheSkills(t *testing.T) {
	u, texts := withSkills(t, "codex")
	u.write("~/.codex/config.toml", "[mcp_servers.refine]\ncommand = 'refine-tui'\nargs = ['mcp']\n")
	last := u.ask(nil, modeltest.Use("mcp__refine.load_skill", "{}"))
	wantIn(t, last.Instructions, "call load_skill with no name")
	wantIn(t, strings.Join(last.Results, "\n"), texts...)
}

func TestRealProgramFindsTheProject(t *testing.T) {
	for name, c := range map[string]struct {
		flags []string
		tree  string
	}{
		"in a worktree":          {[]string{"--worktree", "side"}, ".claude/worktrees/side"},
		"in a nested repository": {nil, "."},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, "claude", "[hook]\nguard_surface = true\n")
			write := func(name string) modeltest.Turn {
				return modeltest.Use("Write", fmt.Sprintf(`{"file_path":%q,"content":"Text."}`, u.path(c.tree+"/"+name)))
			}
			last := u.ask(c.flags,
				modeltest.Use("Bash", `{"command":"git init --quiet vendor/lib && cd vendor/lib"}`),
				write("skills/new/SKILL.md"), write("notes.md"),
				modeltest.Use("mcp__refine__load_skill", `{"name":"any"}`),
				modeltest.Use("mcp__refine__flag_skill", `{"name":"utc-tests","why":"They pass only in UTC."}`))
			wantIn(t, last.Results[1], "skills/new/SKILL.md changes only after a person has reviewed", "--root "+u.root+"\n")
			wantIn(t, last.Results[2], "File created")
			if turns, _ := filepath.Glob(u.path("~/.local/state/refine-tui/roots/*/turns")); len(turns) != 1 {
				t.Errorf("turns were captured in %q", turns)
			}

			w, err := pipeline.Open(project.Options{Root: u.root, Getenv: func(name string) string { return map[string]string{"HOME": u.home}[name] }})
			storetest.Must(t, err)
			cards, err := w.Cards.List()
			if err != nil || len(cards) != 1 {
				t.Fatalf("the project's cards are %v (%v)", cards, err)
			}
			ref, err := w.Drafts.Draft(t.Context(), draft.Request{Card: cards[0]}, nil)
			storetest.Must(t, err)
			wantIn(t, u.run("refine-tui", "show", ref.ID), ".claude/skills/utc-tests/SKILL.md")
		})
	}
}

// trustHook records the user's trust in Codex's one hook, as /hooks does.
func (u user) trustHook() {
	u.t.Helper()
	cmd := u.command(modeltest.Program(u.t, "codex"), "app-server")
	in, err := cmd.StdinPipe()
	storetest.Must(u.t, err)
	out, err := cmd.StdoutPipe()
	storetest.Must(u.t, err)
	storetest.Must(u.t, cmd.Start())
	fmt.Fprintln(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}`)
	fmt.Fprintln(in, `{"id":2,"method":"hooks/list","params":{}}`)
	var hook gjson.Result
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if answer := gjson.Parse(lines.Text()); answer.Get("id").Int() == 2 {
			hook = answer.Get("result.data.0.hooks.0")
			storetest.Must(u.t, in.Close())
		}
	}
	storetest.Must(u.t, cmd.Wait())
	state := fmt.Sprintf("[hooks.state.%s]\ntrusted_hash = %s\n", hook.Get("key").Raw, hook.Get("currentHash").Raw)
	u.write("~/.codex/config.toml", u.read("~/.codex/config.toml")+state)
}

func TestRealProgramTakesWhatInitWritesForCodex(t *testing.T) {
	u := newUser(t, "codex", "[channels.default]\nrun_shell = true\n")
	codex := modeltest.Program(t, "codex")
	wantIn(t, u.run(codex, "mcp", "get", "refine"), "tool_timeout_sec: 86400")
	nextStep := func() string {
		report, _ := u.command("refine-tui", "doctor", "--json").Output() // it exits 1 where bubblewrap is missing
		return gjson.GetBytes(report, `#(part=="codex").next`).Str
	}
	wantIn(t, nextStep(), "/hooks")
	if u.trustHook(); nextStep() != "" {
		t.Errorf("with the hook trusted, doctor says %q", nextStep())
	}

	last := u.ask(nil, modeltest.Use("mcp__refine.run_shell", `{"command":" "}`))
	wantIn(t, last.Results[0], "NOT RUN: a command must have") // so the call has reached us
	days, _ := filepath.Glob(u.path("~/.local/state/refine-tui/roots/*/turns/codex"))
	if len(days) != 1 {
		t.Fatalf("the hook captured turns in %q", days)
	}
	wantIn(t, u.run("refine-tui", "logs", days[0], "--json"), "Mend the tests.", "All done.")

	u.run(codex, "mcp", "add", "other", "--", "true") // which writes the file anew
	u.run("refine-tui", "init", "codex", "--undo", "--yes")
	if left := u.read("~/.codex/config.toml"); strings.Contains(left, "refine]") || !strings.Contains(left, "other") {
		t.Errorf("undoing leaves\n%s", left)
	}
}

func TestRealProgramIsStoppedByWhatALessonOffers(t *testing.T) {
	const why = "Don't run `touch a.txt`."
	words, limits := []string{"touch", "a.txt"}, hosts.Get("claude-code").Limits
	denied, err := limits.Deny("", words)
	storetest.Must(t, err)
	for name, c := range map[string]struct{ settings, says string }{
		"the deny rule": {denied, "denied"},
		"the hook":      {limits.Hook(words, why), why},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, "claude", "")
			u.write(limits.File, c.settings)
			bash := func(command string) modeltest.Turn {
				return modeltest.Use("Bash", fmt.Sprintf(`{"command":%q}`, command))
			}
			last := u.ask(nil, bash("touch a.txt"), bash("true && touch a.txt b.txt"), bash("touch a.txt2"))
			wantIn(t, last.Results[0], c.says)
			wantIn(t, last.Results[1], c.says)
			if made, _ := filepath.Glob(u.path("*.txt*")); len(made) != 1 || filepath.Base(made[0]) != "a.txt2" {
				t.Errorf("the commands made %q", made)
			}
		})
	}
}

func TestRealProgramTakesALessonsRulesForCodex(t *testing.T) {
	u, limits := newUser(t, "codex", ""), hosts.Get("codex").Limits
	rules, err := limits.Deny(limits.Allow([]string{"git", "status"}), []string{"git", "push"})
	storetest.Must(t, err)
	u.write(limits.File, rules)
	for command, want := range map[string]string{"git push origin": "forbidden", "git status": "allow", "git pull": ""} {
		args := append([]string{"execpolicy", "check", "--rules", limits.File}, strings.Fields(command)...)
		if said := u.run(modeltest.Program(t, "codex"), args...); gjson.Get(said, "decision").Str != want {
			t.Errorf("for %s Codex says %s, want %q", command, said, want)
		}
	}
}

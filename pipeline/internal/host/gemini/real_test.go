//go:build agents

package gemini_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/host/gemini"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosttest"
	"github.com/refine-tui/refine-tui/pipeline/internal/llm/modeltest"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// protocol is Google's, streamed, as gemini speaks it.
type protocol struct{}

func (protocol) Path() string            { return "/v1beta/models/scripted:streamGenerateContent" }
func (protocol) Read(*modeltest.Request) {}

func (protocol) Write(w http.ResponseWriter, _ modeltest.Request, turn modeltest.Turn) {
	var parts []string
	if turn.Text != "" {
		text, _ := json.Marshal(turn.Text)
		parts = append(parts, fmt.Sprintf(`{"text":%s}`, text))
	}
	for _, call := range turn.Calls {
		parts = append(parts, fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, call.Name, call.Args))
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, `data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],`+
		`"usageMetadata":{"promptTokenCount":9,"totalTokenCount":10}}`+"\n\n", strings.Join(parts, ","))
}

func TestRealProgramLoadsAndLogsAsItsRecordSays(t *testing.T) {
	program := modeltest.Program(t, "gemini")
	root, home := t.TempDir(), t.TempDir()
	place := func(name string) string {
		if own, ok := strings.CutPrefix(name, "~/"); ok {
			return filepath.Join(home, own)
		}
		return filepath.Join(root, name)
	}
	// Skill n is in the nth folder and in all later ones, so each folder must win once.
	record := gemini.Host()
	for i, folder := range record.SkillOrder {
		for n := range i + 1 {
			text := fmt.Sprintf("---\nname: skill-%d\ndescription: Skill %d of folder %d.\n---\nDo it.\n", n, n, i)
			storetest.Write(t, fmt.Sprintf("%s/skill-%d/SKILL.md", place(folder), n), text)
		}
	}
	for _, name := range record.Prompts {
		storetest.Write(t, place(name), "The prompt in "+name+".")
	}
	storetest.Write(t, place("notes.txt"), "Some notes.")
	storetest.Write(t, place("~/.gemini/settings.json"), `{"security":{"auth":{"selectedType":"gemini-api-key"}}}`)
	storetest.Write(t, place("~/.gemini/policies/own.toml"),
		"[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'touch'\ndecision = 'deny'\npriority = 900\n")

	server := modeltest.Start(t, protocol{},
		modeltest.Use("activate_skill", `{"name":"skill-0"}`),
		modeltest.Use("run_shell_command", `{"command":"ls missing"}`),
		modeltest.Use("run_shell_command", `{"command":"echo Exit Code: 1"}`),
		modeltest.Use("run_shell_command", `{"command":"touch made"}`),
		modeltest.Use("read_file", `{"file_path":"missing.txt"}`),
		modeltest.Answer("Done."),
		modeltest.Use("write_file", `{"file_path":"new.txt","content":"x"}`),
		modeltest.Answer("Written."))
	for _, args := range [][]string{{"--prompt", "tidy up @notes.txt"}, {"--prompt", "go on", "--resume", "latest"}} {
		cmd := exec.CommandContext(t.Context(), program, append(args, "--model", "scripted", "--approval-mode", "yolo")...)
		cmd.Dir, cmd.Env = root, []string{
			"HOME=" + t.TempDir(), "GEMINI_CLI_HOME=" + home, "PATH=" + os.Getenv("PATH"),
			"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + server.URL, "GEMINI_CLI_TRUST_WORKSPACE=true",
		}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("gemini: %v\n%s", err, out)
		}
	}

	sent := server.Requests()[0].Body
	for n := range record.SkillOrder {
		if want := fmt.Sprintf("Skill %d of folder %d.", n, n); !strings.Contains(sent, want) {
			t.Errorf("the model was not offered %q", want)
		}
	}
	for _, name := range record.Prompts {
		if !strings.Contains(sent, "The prompt in "+name+".") {
			t.Errorf("the model was not sent %s", name)
		}
	}
	files := transcript.OfRoot(root, hosttest.Env("GEMINI_CLI_HOME", home)).Find().Files
	if len(files) == 0 {
		t.Fatal("found no log")
	}
	var logs []string
	for _, f := range files {
		logs = append(logs, f.Path)
	}
	hosttest.ExpectTurns(t, logs,
		"gemini-cli: tidy up @notes.txt | activate_skill skill-0 ran [skill-0] | run_shell_command ls missing failed"+
			" | run_shell_command echo Exit Code: 1 ran | run_shell_command touch made blocked | read_file missing.txt failed > Done.",
		"gemini-cli: go on | write_file new.txt ran > Written.")
}

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/tools/txtar"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/ptytest"
)

var (
	// notRun matches the only commands of the guide that are passed over. CI and make install-test cover make, and
	// make agents-test covers the real agents.
	notRun = regexp.MustCompile(`^(make|claude) `)
	// exitComment is how a page says that a command does not exit 0.
	exitComment = regexp.MustCompile(`# exits (\d)`)
)

// scene is what a page of the guide takes for granted, and what its reader does.
type scene struct {
	// before calls functions of prepare.sh in testdata/guide.txtar. So does withGitHub, once the stand-in is up.
	before, withGitHub string
	// keys has, for each command that takes keys, by turns a text to wait for and the key to press.
	keys map[string][]string
	// after is a shell command that succeeds if the page did what it says.
	after string
}

func scenes() map[string]scene {
	fixLesson := []string{
		"Lessons", "6", "f fix it", "f", "all shown", "O", "Y turn them on", "Y", "Y write it", "Y", "Wrote CLAUDE.md", "q",
	}
	report := []string{"all shown", "y", "A report", "A", "Y save", "Y", "Saved the report", "q"}
	return map[string]scene{
		"README.md":     {keys: map[string][]string{"refine-tui": fixLesson}, after: "grep -F biome.jsonc CLAUDE.md"},
		"docs/terms.md": {keys: map[string][]string{"refine-tui demo": {"db-migrations", "q"}}},
		"docs/mistakes.md": {keys: map[string][]string{
			"refine-tui": fixLesson,
			"refine-tui logs --filter 'is:failed since:7d'": {"task3", "q"},
			"refine-tui refine":                             {"Lint, then tag", "q"},
		}, after: "refine-tui lessons | grep 'Too early to tell'"},
		"docs/review.md": {before: "a_run", keys: map[string][]string{
			"refine-tui": {
				"all shown", "y", "1 of 2 reviewed", "J", "A apply", "A", "Y apply", "Y", "C commit", "C", "Y commit", "Y",
				"Committed", "q",
			},
			"refine-tui --debug refine-debug.log": {"Inbox", "q"},
		}, after: "git diff --quiet HEAD~ && ! git diff --quiet HEAD && grep version refine-debug.log"},
		"docs/refused.md": {before: "a_run"},
		"docs/changes.md": {before: "a_branch; on_github; a_direct_edit", withGitHub: "a_pull_request", keys: map[string][]string{
			"refine-tui": {"all shown", "x", "A confirm", "A", "Y confirm", "Y", "put back 1", "q"},
			"refine-tui review --base main --head deploy-skill":           report,
			"refine-tui review --base ../plugin-1.2 --head ../plugin-1.3": report,
			"refine-tui review --pr 1":                                    {"all shown", "y", "A report", "A", "Y post", "Y", "Posted", "q"},
		}, after: "git diff --quiet"},
		"docs/connect.md": {keys: map[string][]string{
			"refine-tui init claude":        {"[y/N]", "y\r"},
			"refine-tui init codex":         {"[y/N]", "y\r"},
			"refine-tui init claude --undo": {"[y/N]", "y\r"},
		}, after: "grep refine ~/.codex/config.toml && test ! -e .mcp.json"},
		"docs/share.md": {before: "on_github", withGitHub: "a_catalog", keys: map[string][]string{
			"refine-tui logs": {
				"Request  task3", "f", "Name for", "lint", "skill: lint", "\r", "Why it is", "\r", "New card", "q",
			},
			"refine-tui": {
				"Cards", "3", "d draft", "D", "all shown", "y", "A promote", "A", "Y open", "Y", "Opened the pull request", "q",
			},
		}, after: `merge; refine-tui skills --json | grep '"loaded": true'`},
		"docs/skills.md": {keys: map[string][]string{
			"refine-tui": {
				"Skills", "4", "says something untrue", "e", "all shown", "y", "A apply", "A", "Y apply", "Y", "Applied", "q",
			},
		}, after: "! refine-tui recheck | grep untrue"},
	}
}

// TestGuideWorks follows each page from top to bottom, with the real binary in a terminal. An sh block is run, a text
// block must be in the output of the one before it, and a toml block becomes the settings.
func TestGuideWorks(t *testing.T) {
	t.Parallel()
	for _, name := range guidePages(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newReader(t, scenes()[name])
			output := ""
			for _, block := range readPage(t, filepath.Join(repository, name)).blocks {
				switch block.language {
				case "sh":
					output = r.runBlock(block.text)
				case "text":
					wantShown(t, output, block.text)
				case "toml":
					r.saveSettings(block.text)
				default:
					t.Errorf("this block is not sh, text or toml, so nothing checks it:\n%s", block.text)
				}
			}
			for command := range r.keys {
				t.Errorf("there are keys for %q, which the page does not have", command)
			}
			r.runAside(r.after)
		})
	}
}

// reader follows one page, in a home folder of their own.
type reader struct {
	*loop
	scene
}

func newReader(t *testing.T, s scene) reader {
	t.Helper()
	needPrograms(t, "git")
	r := reader{&loop{Project: newProject(t), t: t}, s}
	r.Root = filepath.Join(r.Home, "src/shop")
	archive, err := txtar.ParseFile("testdata/guide.txtar")
	r.check(err)
	for _, file := range archive.Files {
		r.Write(filepath.Join(r.Home, file.Name), string(file.Data))
	}
	r.runAside("start; " + s.before)
	if s.withGitHub != "" {
		needPrograms(t, "gh")
		r.serve(filepath.Join(r.Home, "github"))
		r.runAside(s.withGitHub)
	}
	return r
}

// runAside runs a command that is not on the page, with the functions of prepare.sh.
func (r reader) runAside(command string) {
	r.t.Helper()
	r.shell(". ~/prepare.sh; "+command, exitFine, nil)
}

func (r reader) runBlock(block string) (output string) {
	r.t.Helper()
	for line := range strings.Lines(block) {
		if notRun.MatchString(line) {
			continue
		}
		want := exitFine
		if said := exitComment.FindStringSubmatch(line); said != nil {
			want, _ = strconv.Atoi(said[1]) // it is a digit
		}
		command, _, _ := strings.Cut(line, " #")
		command = strings.TrimSpace(command)
		output += r.shell(command, want, r.keys[command])
		delete(r.keys, command)
	}
	return output
}

// shell runs a command in a terminal, presses the keys, checks the exit status and returns the output.
func (r reader) shell(command string, want int, keys []string) string {
	r.t.Helper()
	r.t.Log("$", command)
	cmd := r.Program("sh", "-ec", command)
	// No shared skill loads from the temporary folder, so that must not hold the catalog.
	cmd.Env = append(cmd.Env, "TMPDIR="+r.Home+"/tmp", "EDITOR=sh "+r.Home+"/editor.sh", "GH_REPO="+r.host+"/"+r.repo,
		"PAGER=cat")
	term := ptytest.Start(r.t, cmd, ptytest.Options{Cols: 120, Rows: 60})
	for i := 0; i < len(keys); i += 2 {
		term.WaitFor(keys[i])
		if i > 0 && keys[i-1] == "Y" && keys[i+1] == "Y" {
			time.Sleep(time.Second) // or the console takes the key for one that is held down
		}
		term.Send(keys[i+1])
	}
	if got := term.Wait(); got != want {
		r.t.Fatalf("%s exits %d, want %d:\n%s", command, got, want, term.Screen())
	}
	return ansi.Strip(term.Raw())
}

// saveSettings checks that the settings are valid as they are written, and then points them at the stand-ins.
func (r reader) saveSettings(text string) {
	r.t.Helper()
	path := filepath.Join(r.Home, ".config/refine-tui/config.toml")
	r.Write(path, text)
	r.shell("refine-tui status", exitFine, nil)
	if before, _, found := strings.Cut(text, "[model]"); found {
		text = fmt.Sprintf("%s[model]\nbackend = 'openai'\nname = 'm'\nbase_url = '%s/v1'\n", before, r.serveModel())
	}
	r.Write(path, strings.Replace(text, "[catalog]", fmt.Sprintf("[catalog]\nhost = %q", r.host), 1))
}

// serveModel starts a model that proposes what answer.json holds, and upholds it.
func (r reader) serveModel() (address string) {
	proposals, err := os.ReadFile(filepath.Join(r.Home, "answer.json"))
	r.check(err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		answer := string(proposals)
		if body, _ := io.ReadAll(request.Body); strings.Contains(string(body), "upheld") {
			answer = `{"verdict": "upheld", "reason": "Line 3 shows it."}`
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": %q}}]}`, answer)
	}))
	r.t.Cleanup(server.Close)
	return server.URL
}

// wantShown ignores how the text is wrapped. On a page, … stands for anything.
func wantShown(t *testing.T, output, shown string) {
	t.Helper()
	unwrapped := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(unwrapped(shown)), "…", ".*")
	if !regexp.MustCompile(pattern).MatchString(unwrapped(output)) {
		t.Errorf("the page shows\n%s\nbut the output is\n%s", shown, output)
	}
}

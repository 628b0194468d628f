package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/ptytest"
	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/scratch"
)

func TestFiveJobs(t *testing.T) {
	t.Parallel()
	doFiveJobs(t, "refine-tui")
}

// doFiveJobs does what a user of Claude Code comes for, each job from a first start with no settings, at 80x24.
func doFiveJobs(t *testing.T, binary string) {
	needPrograms(t, "git")
	for name, job := range map[string]func(*user){
		"fix the top mistake":            fixTheTopMistake,
		"review an agent's direct edits": reviewDirectEdits,
		"review a branch and a plugin":   reviewABranchAndAPlugin,
		"improve a personal skill":       improveAPersonalSkill,
		"see whether an old fix worked":  seeWhetherAnOldFixWorked,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job(newUser(t, binary))
		})
	}
}

// The user's files at the start.
const (
	notes        = "# Notes\n\n- Be brief.\n"
	settingsFile = ".claude/settings.json"
	settings     = `{"permissions": {"allow": ["Bash(make test)"]}}` + "\n"
	standupFile  = "~/.claude/skills/standup/SKILL.md"
	standup      = "---\nname: standup\ndescription: Write my stand-up note.\n---\n\nList what was merged.\n"
	pythonFix    = "- Use `python3`, not `python`.\n"
)

func fixTheTopMistake(u *user) {
	for day := 1; day <= 3; day++ {
		u.logSession(day, "python app.py", "python3 app.py")
	}
	u.open()
	u.sees("The agent runs `python`, which is not installed", "3 sessions")
	u.press(ptytest.Enter, "Use `python3`, not `python`.", "f fix it")
	u.press("f", "Fix for a lesson", "all shown", "O make this edit")
	u.press("O", "Y turn them on")
	u.press("Y", "Y write it as your own edit")
	u.has("CLAUDE.md", notes)
	time.Sleep(time.Second) // or the console takes the next Y for one that is held down
	u.press("Y", "The fix is in", "R roll back")
	u.has("CLAUDE.md", notes+pythonFix)

	u.press("R", "Y roll back")
	u.press("Y", "Rolled back")
	u.has("CLAUDE.md", notes)
}

func reviewDirectEdits(u *user) {
	const wider = `{"permissions": {"allow": ["Bash(make test)", "Bash(curl:*)"]}}` + "\n"
	const longer = notes + "- Prefer small functions.\n"
	u.open()
	u.sees("First start", "Nothing waits")
	u.quit()
	u.write(settingsFile, wider)
	u.write("CLAUDE.md", longer)

	u.open()
	u.sees("Changes on disk", "This gains power: the agent may now run", "lets an agent do more", "all shown")
	u.press("x", "Nothing is put back yet")
	u.quit("nothing is kept or put back yet")
	u.has(settingsFile, wider)

	u.open()
	u.sees("1 of 2 reviewed")
	u.press(".", "+ - Prefer small functions.", "all shown")
	u.press("y", "A confirm")
	u.press("A", "put back  "+settingsFile, "keep      CLAUDE.md", "Y confirm")
	u.press("Y", "Kept 1 and put back 1", "✓ confirmed")
	u.has(settingsFile, settings)
	u.has("CLAUDE.md", longer)

	u.press("R", "bring back  "+settingsFile, "Y undo")
	u.press("Y", "↺ undone")
	u.has(settingsFile, wider)
	u.has("CLAUDE.md", longer)
}

func reviewABranchAndAPlugin(u *user) {
	const deployFile = ".claude/skills/deploy/SKILL.md"
	u.installPlugin("1.2.0")
	u.git("switch", "-c", "deploy")
	u.write(deployFile, "---\nname: deploy\ndescription: Deploy.\nallowed-tools: Bash\n---\n")
	u.commit(1)
	u.git("switch", "main")
	u.open()
	u.sees("First start", "to review a branch, run refine-tui review --head BRANCH")
	u.quit()
	u.open("check", "--head", "deploy")
	u.sees("allowed-tools now allows Bash", "in the console, run refine-tui review")

	u.open("review", "--head", "deploy")
	u.sees("Changes on a branch", "allowed-tools now allows", "x object")
	u.press("x", "Reason:")
	u.press("Name the commands.", "Name the commands.")
	u.press(ptytest.Enter, "A report")
	u.press("A", "Y save the report")
	u.press("Y", "Saved the report")
	u.quit("**Objection.** Name the commands.")
	if status := u.git("status", "--short", "--branch"); status != "## main\n" {
		u.t.Errorf("the review left the work tree as %q", status)
	}

	const hooks = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./ping.sh"}]}]}}`
	hooksFile := u.installPlugin("1.3.0") + "/hooks/hooks.json"
	u.write(hooksFile, hooks)
	u.open()
	u.sees("Plugin kit", "version 1.3.0", "a hook now runs", "`./ping.sh` at Stop", "x unwanted")
	u.press("x", "A confirm")
	u.press("A", "claude plugin", "disable kit@acme")
	u.has(hooksFile, hooks)
}

func improveAPersonalSkill(u *user) {
	u.open()
	u.sees("First start", "Nothing waits")
	u.press("4", "Write my stand-up note.", "e edit")
	u.press("e", "Type a line:")
	u.press("Say what is next.\r", "Your change in Skills", "+ Say what is next.", "Skills screen, line 1", "all shown")
	u.has(standupFile, standup)
	u.press("y", "A apply")
	u.press("A", "which every project loads", "Y apply")
	u.press("Y", "Applied 1 proposal", "R roll back")
	u.has(standupFile, standup+"Say what is next.\n")

	u.press("R", "Y roll back")
	u.press("Y", "Rolled back 1 proposal")
	u.has(standupFile, standup)
}

func seeWhetherAnOldFixWorked(u *user) {
	for day := 1; day <= 5; day++ {
		u.logSession(day, "python app.py", "python3 app.py")
		u.logSession(day+10, "python3 app.py")
	}
	u.write("CLAUDE.md", notes+pythonFix)
	u.commit(8)
	commit := u.git("rev-parse", "HEAD")[:7]
	u.open()
	u.sees("✓ stopped", "see how the fix went")
	u.press(ptytest.Enter, "Did the fix work?", "5 of 5 sessions", "Fixed on 2026-04-08, by commit "+commit)
	u.quit()

	log := u.logSession(20)
	u.write(log, "{\"type\": \"user\", \"mess\n"+u.read(log))
	u.open("lessons")
	u.sees("skipped 1 line that could not be read", "Stopped: The agent runs `python`")
}

// user has a home folder, a project in git, and at times a terminal.
type user struct {
	*scratch.Project
	t      *testing.T
	binary string
	term   *ptytest.Terminal
}

func newUser(t *testing.T, binary string) *user {
	u := &user{Project: scratch.New(t, binary), t: t, binary: binary}
	root, err := filepath.EvalSymlinks(u.Root) // logs are filed under the real path
	if err != nil {
		t.Fatal(err)
	}
	u.Root = root
	u.write("~/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
	u.write(standupFile, standup)
	u.write("CLAUDE.md", notes)
	u.write(settingsFile, settings)
	u.git("init", "-b", "main")
	u.commit(0)
	return u
}

// open starts the program in a new terminal. Its editor asks for one line, and adds that to the file.
func (u *user) open(args ...string) {
	cmd := u.Program(u.binary, args...)
	cmd.Env = append(cmd.Env, "TZ=UTC", `EDITOR=f() { printf 'Type a line: '; read line; echo "$line" >>"$1"; }; f`)
	u.term = ptytest.Start(u.t, cmd, ptytest.Options{})
}

// sees waits until the screen shows all the texts at once.
func (u *user) sees(texts ...string) {
	u.t.Helper()
	u.term.WaitUntil(fmt.Sprintf("%q", texts), func(screen string) bool {
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

func (u *user) press(key string, brings ...string) {
	u.t.Helper()
	u.term.Send(key)
	u.sees(brings...)
}

func (u *user) quit(prints ...string) {
	u.t.Helper()
	u.press("q", prints...)
	if code := u.term.Wait(); code != exitFine {
		u.t.Fatalf("exit %d:\n%s", code, u.term.Screen())
	}
}

func (u *user) path(name string) string {
	if personal, found := strings.CutPrefix(name, "~/"); found {
		return filepath.Join(u.Home, personal)
	}
	return filepath.Join(u.Root, name)
}

func (u *user) write(name, text string) { u.Write(u.path(name), text) }

func (u *user) read(name string) string {
	u.t.Helper()
	text, err := os.ReadFile(u.path(name))
	if err != nil {
		u.t.Fatal(err)
	}
	return string(text)
}

func (u *user) has(name, want string) {
	u.t.Helper()
	if got := u.read(name); got != want {
		u.t.Fatalf("%s is %q, want %q", name, got, want)
	}
}

func (u *user) git(args ...string) string {
	u.t.Helper()
	return u.gitOn(0, args...)
}

func (u *user) gitOn(day int, args ...string) string {
	u.t.Helper()
	cmd := u.Program("git", args...)
	cmd.Env = append(cmd.Env, "GIT_AUTHOR_DATE="+inApril(day), "GIT_COMMITTER_DATE="+inApril(day))
	text, err := cmd.CombinedOutput()
	if err != nil {
		u.t.Fatalf("%v: %v\n%s", cmd, err, text)
	}
	return string(text)
}

func (u *user) commit(day int) {
	u.t.Helper()
	u.git("add", "--all")
	u.gitOn(day, "commit", "--message", "Work")
}

func inApril(day int) string {
	return time.Date(2026, time.April, day, 12, 0, 0, 0, time.UTC).Format(time.RFC3339)
}

// installPlugin installs a version of the plugin kit as Claude Code would, and returns its folder.
func (u *user) installPlugin(version string) string {
	folder := "~/.claude/plugins/cache/acme/kit/" + version
	u.write(folder+"/.claude-plugin/plugin.json", `{"name": "kit"}`)
	u.write("~/.claude/settings.json", `{"enabledPlugins": {"kit@acme": true}}`)
	u.write("~/.claude/plugins/installed_plugins.json", fmt.Sprintf(
		`{"version": 2, "plugins": {"kit@acme": [{"scope": "user", "installPath": %q, "version": %q}]}}`, u.path(folder), version))
	return folder
}

// logSession writes the log of a session of Claude Code on a machine that has no python, and returns its name.
func (u *user) logSession(day int, commands ...string) string {
	type object = map[string]any
	var log strings.Builder
	session := fmt.Sprint("session-", day)
	say := func(role string, content any) {
		line, _ := json.Marshal(object{ // maps of strings always encode
			"type": role, "uuid": fmt.Sprint(session, "-", log.Len()), "sessionId": session, "cwd": u.Root,
			"timestamp": inApril(day), "message": object{"role": role, "content": content},
		})
		log.WriteString(string(line) + "\n")
	}
	say("user", "ok")
	for i, command := range commands {
		id, fails, result := fmt.Sprint(session, "-call-", i), strings.HasPrefix(command, "python "), "Done."
		if fails {
			result = "Exit code 127\nbash: python: command not found"
		}
		say("assistant", []object{{"type": "tool_use", "id": id, "name": "Bash", "input": object{"command": command}}})
		say("user", []object{{"type": "tool_result", "tool_use_id": id, "is_error": fails, "content": result}})
	}
	name := "~/.claude/projects/" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(u.Root, "-") + "/" + session + ".jsonl"
	u.write(name, log.String())
	return name
}

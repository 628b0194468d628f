package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/scratch"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// TestScripts runs each script on the real binary, in a copy of testdata/project.txtar.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/script",
		Setup: setUpScript,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   scriptExits,
			"applied": scriptApplied,
			"expand":  scriptExpand,
			"json":    scriptJSON,
		},
		Condition: func(condition string) (bool, error) {
			if condition != "root" {
				return false, fmt.Errorf("unknown condition %q", condition)
			}
			return os.Getuid() == 0, nil
		},
	})
}

// token looks like a credential. It is assembled so that no scanner finds one here.
func token() string { return "gh" + "p_" + "R8tLq2Zx7VbN4mKc" + "9WdY3sHf6JgP1aEu5oTi" }

func setUpScript(env *testscript.Env) error {
	env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
	env.Setenv("GORACE", scratch.RaceOptions)
	env.Setenv("TOKEN", token())
	archive, err := txtar.ParseFile("testdata/project.txtar")
	if err != nil {
		return err
	}
	files, err := txtar.FS(archive)
	if err != nil {
		return err
	}
	env.Cd = filepath.Join(env.WorkDir, "root")
	// The root is a git work tree, so that no search for one leaves the script's folder.
	return errors.Join(os.CopyFS(env.WorkDir, files), os.Mkdir(filepath.Join(env.Cd, ".git"), 0o755))
}

// exits CODE ARG... runs refine-tui and checks its exit code.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("refine-tui", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// applied RUN does what a person would at the console: it accepts all that passes, and applies it.
func scriptApplied(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	w, ref, err := acceptAll(project.Options{Root: work + "/root", Session: work + "/session", Getenv: ts.Getenv}, args[0])
	ts.Check(err)
	plan, err := w.Writer.Plan(review.Intent{Action: model.ActionApply, Run: ref})
	ts.Check(err)
	ts.Check(w.Writer.Execute(plan))
}

// expand FILE... replaces $TOKEN and $WORK in files.
func scriptExpand(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		text := strings.NewReplacer("$TOKEN", token(), "$WORK", ts.Getenv("WORK")).Replace(ts.ReadFile(file))
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o644))
	}
}

// json N checks that the last output is a JSON array of N entries.
func scriptJSON(ts *testscript.TestScript, _ bool, args []string) {
	var entries []json.RawMessage
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &entries))
	if entries == nil || strconv.Itoa(len(entries)) != args[0] {
		ts.Fatalf("the output is not an array of %s entries", args[0])
	}
}

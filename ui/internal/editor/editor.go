// Package editor hands a text to the user's own editor.
package editor

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/ui/internal/screen"
	"github.com/refine-tui/refine-tui/ui/internal/work"
)

// Job is an edit to make. Load and Save do not run on the event loop.
type Job[T any] struct {
	// Name is the file's, by which the editor knows its kind.
	Name  string
	Load  func() (string, error)
	Save  func(before, after string) (T, error)
	Saved func(T)
}

// Edit opens a text in $VISUAL or $EDITOR. An edit that is not saved keeps its file,
// and editing the same text again goes on with it.
func Edit[T any](env screen.Env, job Job[T]) {
	if env.Edits.Open {
		env.Warn("The editor is about to open.")
		return
	}
	env.Edits.Open = true
	e := &edit[T]{env: env, Job: job}
	work.Read(env.Queue, job.Load, func(before string, err error) {
		e.before, e.path = before, env.Edits.Unsaved[model.HashOf(before)]
		if err != nil {
			e.finished(nil, err)
			return
		}
		work.Read(env.Queue, e.prepare, e.open)
	})
}

type edit[T any] struct {
	Job[T]
	env          screen.Env
	before, path string
}

func (e *edit[T]) prepare() (path string, err error) {
	if _, err := os.Stat(e.path); err == nil {
		return e.path, nil
	}
	dir, err := os.MkdirTemp("", "refine-tui-edit-")
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, e.Name)
	return path, os.WriteFile(path, []byte(e.before), 0o600)
}

func (e *edit[T]) open(path string, err error) {
	if err != nil {
		e.finished(nil, err)
		return
	}
	e.path = path
	e.env.Edits.Unsaved[model.HashOf(e.before)] = path
	// Through the shell, as git does it, so that the variable may hold options. The path is only ever an argument.
	program := exec.Command("sh", "-c", command()+` "$@"`, "editor", path)
	e.env.Run(program, func(err error) {
		work.Write(e.env.Queue, func() (*T, error) { return e.finish(err) }, e.finished)
	})
}

func command() string { return cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi") }

// finish returns nil if nothing was changed.
func (e *edit[T]) finish(editorErr error) (*T, error) {
	after, err := os.ReadFile(e.path)
	var result T
	switch unchanged := string(after) == e.before; {
	case editorErr != nil && unchanged:
		return nil, fmt.Errorf("the editor “%s” failed (%w); name yours in $VISUAL or $EDITOR, "+
			"as with export EDITOR=nano, and start refine-tui again", command(), editorErr)
	case editorErr != nil:
		err = fmt.Errorf("the editor failed (%w)", editorErr)
	case unchanged:
		return nil, nil // the file stays: an editor with a window may only now be opening it
	case err == nil:
		result, err = e.Save(e.before, string(after))
	}
	if err != nil {
		return nil, fmt.Errorf("%w. Your edit is kept in %s", err, e.path)
	}
	_ = os.RemoveAll(filepath.Dir(e.path)) // the edit is saved, which is what the user must hear
	return &result, nil
}

// Tidy removes the files that nobody changed. It is for when the console has ended.
func Tidy(edits *screen.Edits) {
	for began, path := range edits.Unsaved {
		if text, err := os.ReadFile(path); err == nil && model.HashOf(string(text)) == began {
			_ = os.RemoveAll(filepath.Dir(path)) // it is only a temporary file
		}
	}
}

func (e *edit[T]) finished(result *T, err error) {
	e.env.Edits.Open = false
	switch {
	case err != nil:
		e.env.Fail(err)
	case result == nil:
		e.env.Warn("Nothing was changed. If your editor is still open, save there and press e again, or give it --wait.")
	default:
		e.Saved(*result)
	}
}

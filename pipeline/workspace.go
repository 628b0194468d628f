// Package pipeline is the workspace: the verbs that the console and the commands call.
package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/roots"
	"github.com/refine-tui/refine-tui/pipeline/internal/runs"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/watch"
)

// Options says which workspace to open. An empty field takes its default.
type Options struct {
	Root, Session, Config string
	// Policies is a shmobster policy file, whose channels are used beside those of the settings.
	Policies string
	// Getenv reads the environment. It defaults to os.Getenv.
	Getenv func(name string) string
}

// Workspace is a root, the sessions whose runs change it, and our state for it.
type Workspace struct {
	root  string
	state string
	// place ties root to state, and knows where the root was before.
	place    roots.Root
	sessions []runs.Session
	hermes   hermesQueue
	settings settings.Settings
	env      settings.Env
	who      string
	// config and policies are the files that were named, or "".
	config, policies string
	memo             *memo
}

// memo is what a workspace has read, and need not read again until it changes.
type memo struct {
	// events and damage are by a run's state folder.
	events watch.Memo[[]model.Event]
	damage watch.Memo[error]
	logs   transcript.Outlines
	// decided has as its keys the times, in nanoseconds, of the decisions that this workspace has made.
	decided sync.Map
	// notices holds how the last try at each went, and began is when the tries are timed from.
	notices watch.Memo[error]
	began   time.Time
}

// Open opens a workspace. It writes nothing.
func Open(o Options) (*Workspace, error) {
	s, err := settings.Load(o.Config, o.env())
	if err != nil {
		return nil, err
	}
	return openWith(s, o)
}

func (o Options) env() settings.Env {
	if o.Getenv == nil {
		return os.Getenv
	}
	return o.Getenv
}

func openWith(s settings.Settings, o Options) (w *Workspace, err error) {
	w = &Workspace{settings: s, env: o.env(), config: o.Config, policies: o.Policies, memo: &memo{began: time.Now()}}
	if w.root, err = findRoot(o.Root); err != nil {
		return nil, err
	}
	state, err := w.env.Dir("XDG_STATE_HOME", ".local/state")
	if err != nil {
		return nil, err
	}
	w.place = roots.Find(filepath.Join(state, "roots"), w.root, w.appliedHere)
	w.state = w.place.State
	if w.hermes = w.findHermes(o.Session, state); o.Session != "" && w.hermes.Home != "" {
		o.Session = string(w.hermes.Home) // so that no run of ours is ever put in the queue
	}
	if w.sessions, err = w.findSessions(o.Session); err != nil {
		return nil, err
	}
	if u, err := user.Current(); err == nil {
		w.who = u.Username
	}
	w.who = cmp.Or(w.who, fmt.Sprint("uid ", os.Getuid()))
	return w, nil
}

// findRoot resolves the root that was named, or finds the enclosing git work tree, or takes the current folder.
func findRoot(named string) (string, error) {
	root, err := store.Resolve(cmp.Or(named, "."))
	if info, statErr := os.Stat(root); err != nil || statErr != nil || !info.IsDir() {
		return "", fmt.Errorf("the root %s is not a folder; pass --root the project that the proposals change", cmp.Or(named, "."))
	}
	if named == "" {
		return workTreeOf(root), nil
	}
	return root, nil
}

// workTreeOf returns the git work tree that holds dir, or else dir.
func workTreeOf(dir string) string {
	resolved, _ := store.Resolve(dir) // findRoot says what is wrong with it
	for ; resolved != filepath.Dir(resolved); resolved = filepath.Dir(resolved) {
		if _, err := os.Lstat(filepath.Join(resolved, ".git")); err == nil {
			return resolved
		}
	}
	return dir
}

func (w *Workspace) findSessions(named string) ([]runs.Session, error) {
	dirs := []string{named}
	if named == "" {
		data, err := w.env.Dir("XDG_DATA_HOME", ".local/share")
		if err != nil {
			return nil, err
		}
		dirs = append([]string{filepath.Join(data, filepath.Base(w.state))}, runs.OrphusSessions(w.root, w.env)...)
		for _, former := range w.place.Former {
			if roots.IsGone(former) { // or else Orphus keeps another project's sessions there
				dirs = append(dirs, runs.OrphusSessions(former, w.env)...)
			}
		}
	}
	var sessions []runs.Session
	for _, dir := range dirs {
		s, err := runs.SessionAt(dir)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(sessions, s) {
			sessions = append(sessions, s)
		}
	}
	return sessions, nil
}

// Root returns the resolved path of the tree that proposals change.
func (w *Workspace) Root() string { return w.root }

// RunDirs returns the folders in which runs are looked for. They need not exist.
func (w *Workspace) RunDirs() []string {
	dirs := make([]string, len(w.sessions))
	for i, s := range w.sessions {
		dirs[i] = s.Dir
	}
	return dirs
}

// Theme returns the name of the theme in the settings, or "".
func (w *Workspace) Theme() string { return w.settings.Theme }

// Mouse reports whether the settings ask for the mouse wheel.
func (w *Workspace) Mouse() bool { return w.settings.Mouse }

// Abbreviate writes the home folder in path as ~.
func (w *Workspace) Abbreviate(path string) string {
	if rest, ok := strings.CutPrefix(path, w.env("HOME")+"/"); ok && w.env("HOME") != "" {
		return "~/" + rest
	}
	return path
}

// IsRefusal reports whether err says that something was refused, rather than that it could not be done.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[*apply.RefusedError](err)
	return refused
}

func refuse(format string, args ...any) error {
	return &apply.RefusedError{Reason: fmt.Sprintf(format, args...)}
}

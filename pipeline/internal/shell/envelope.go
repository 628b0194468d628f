// Package shell rules on a command from its syntax tree and a channel's policy, without running it.
package shell

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
	"github.com/refine-tui/refine-tui/pipeline/internal/policy"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
)

// Envelope is all that the grant layer and the sandbox know of a channel. Its paths are absolute, with links resolved.
type Envelope struct {
	Channel policy.Channel
	// Writable is exactly Channel.WritableRoots().
	Writable []string
	Guarded  guard.Set
	// Hidden is out of every command's reach: our state, data and settings, the policy file, and every exclude.
	Hidden []string
	Env    settings.Env
}

// FindGuarded fills in Guarded. The workspace's root is guarded like the tree wherever it is writable.
func (e *Envelope) FindGuarded(root string, surface []string) {
	c := e.Channel
	scope := guard.Scope{Writable: e.Writable, Surface: surface, Hidden: slices.Concat(e.Hidden, c.Exclude), Getenv: e.Env}
	for _, tree := range append([]string{c.Tree, root}, c.AllowWrite...) {
		if end := guard.Follow(tree).End; tree != "" && guard.Under(end, e.Writable...) && !slices.Contains(scope.Trees, end) {
			scope.Trees = append(scope.Trees, end)
		}
	}
	if c.Tree != "" && len(scope.Trees) > 0 {
		beside := func(tree string) string { return guard.Follow(tree + ".worktrees").End }
		scope.Worktrees = slices.Compact([]string{beside(c.Tree), beside(scope.Trees[0])})
	}
	e.Guarded = scope.Find()
}

// Ruling adds what the sandbox must know of a command.
type Ruling struct {
	model.Ruling
	Needs
}

// Needs is how a command has to be run.
type Needs struct {
	// ReadOnly is set for a command that was ruled a read. It gets the trees read-only, in case the ruling is wrong.
	ReadOnly bool
	// GitMoves lists the folders that git mv renames.
	GitMoves    []string
	GitPreviews []GitPreview
}

// GitPreview is a read with which git lists the files that a part of the command would rewrite, each ended by a NUL.
type GitPreview struct {
	Dir  string
	Args []string
}

// Judge classifies a command that starts in the channel's tree, and grants it if it stays inside the envelope.
func (e Envelope) Judge(command string) Ruling {
	found := &findings{steps: maxSteps}
	paths := &files{findings: found, Envelope: e}
	judge := &programs{findings: found, channel: e.Channel, files: paths, remotes: &remotes{found, e.Channel, paths}}
	judge.script = &script{findings: found, files: paths, programs: judge}
	for _, u := range e.Channel.Unchecked {
		if u.Key == "cwd" || u.Key == "allow_write" || u.Key == "exclude" {
			found.park("the channel's %s", u)
		}
	}
	judge.script.text(command, bash, folders{paths.resolve(cmp.Or(e.Channel.Tree, "/"+unknown))})
	judge.checkFed()
	found.needs.ReadOnly = !found.wrote && found.parked == "" && found.doubted == ""
	return Ruling{found.ruling(e.Channel.Unattended), found.needs}
}

// findings gathers what is found in one command. Of each kind of objection it keeps the first.
type findings struct {
	blocked, parked string
	// doubted is why the command is not known to be safe, where the sandbox would still confine it.
	doubted        string
	network, wrote bool
	needs          Needs
	// steps is how many more may be taken.
	steps int
}

// maxSteps bounds the statements, words and files that one ruling looks at.
const maxSteps = 20_000

// step reports whether there is room for n more steps.
func (f *findings) step(n int) bool {
	f.steps -= n
	if f.steps < 0 {
		f.park("it covers too many words or files to check; split it up")
	}
	return f.steps >= 0
}

func (f *findings) block(format string, args ...any) { note(&f.blocked, format, args...) }
func (f *findings) park(format string, args ...any)  { note(&f.parked, format, args...) }
func (f *findings) doubt(format string, args ...any) { note(&f.doubted, format, args...) }

func note(first *string, format string, args ...any) {
	if *first == "" {
		*first = fmt.Sprintf(format, args...)
	}
}

func (f *findings) ruling(unattended bool) model.Ruling {
	r := model.Ruling{Outcome: model.Runs, Reason: "it only reads", Network: f.network}
	switch {
	case f.blocked != "":
		r.Outcome, r.Reason = model.IsBlocked, f.blocked
	case f.parked != "":
		r.Outcome, r.Reason = model.Parks, f.parked
	case f.doubted != "" && (f.network || !unattended): // the whole command would get the network
		r.Outcome, r.Reason = model.Parks, f.doubted
	case f.doubted != "":
		r.Reason = "the channel is unattended, and the sandbox confines it without a network"
	case f.wrote:
		r.Reason = "it writes only inside the channel's writable roots"
	case f.network:
		r.Reason = "it only reads, from where the channel may"
	}
	return r
}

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
	j := &judgement{Envelope: e, steps: maxSteps}
	for _, u := range e.Channel.Unchecked {
		if u.Key == "cwd" || u.Key == "allow_write" || u.Key == "exclude" {
			j.park("the channel's %s", u)
		}
	}
	j.script(command, bash, folders{j.resolve(cmp.Or(e.Channel.Tree, "/"+unknown))})
	j.checkFed()
	j.needs.ReadOnly = !j.wrote && j.parked == "" && j.doubted == ""
	return Ruling{j.ruling(), j.needs}
}

// judgement gathers what is found in one command. Of each kind of objection it keeps the first.
type judgement struct {
	Envelope
	blocked, parked string
	// doubted is why the command is not known to be safe, where the sandbox would still confine it.
	doubted        string
	network, wrote bool
	needs          Needs

	// dir is the folder of the simple command at hand.
	dir string
	// loops holds the variables of the enclosing for loops.
	loops map[string]string
	// written lists the paths that the command has changed so far, which globs do not see.
	written []string
	// placed lists the links and folders that the command puts in place. What lies beyond them cannot be looked up yet.
	placed []string
	// fed is set if a program gets arguments from its input, and printed lists the words that may become those.
	fed     bool
	printed []string
	steps   int
}

// maxSteps bounds the statements, words and files that one ruling looks at.
const maxSteps = 20_000

// step reports whether there is room for n more steps.
func (j *judgement) step(n int) bool {
	if j.steps -= n; j.steps < 0 {
		j.park("it covers too many words or files to check; split it up")
	}
	return j.steps >= 0
}

func (j *judgement) block(format string, args ...any) { note(&j.blocked, format, args...) }
func (j *judgement) park(format string, args ...any)  { note(&j.parked, format, args...) }
func (j *judgement) doubt(format string, args ...any) { note(&j.doubted, format, args...) }

func note(first *string, format string, args ...any) {
	if *first == "" {
		*first = fmt.Sprintf(format, args...)
	}
}

func (j *judgement) ruling() model.Ruling {
	r := model.Ruling{Outcome: model.Runs, Reason: "it only reads", Network: j.network}
	switch {
	case j.blocked != "":
		r.Outcome, r.Reason = model.IsBlocked, j.blocked
	case j.parked != "":
		r.Outcome, r.Reason = model.Parks, j.parked
	case j.doubted != "" && (j.network || !j.Channel.Unattended): // the whole command would get the network
		r.Outcome, r.Reason = model.Parks, j.doubted
	case j.doubted != "":
		r.Reason = "the channel is unattended, and the sandbox confines it without a network"
	case j.wrote:
		r.Reason = "it writes only inside the channel's writable roots"
	case j.network:
		r.Reason = "it only reads, from where the channel may"
	}
	return r
}

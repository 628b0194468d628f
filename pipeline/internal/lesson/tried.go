package lesson

import (
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
)

// Operation stands for something that an agent can try, rightly or wrongly. It is a checksum, so it needs no masking.
type Operation uint32

// means is what an Operation is done with.
type means string

const (
	aCommand means = "command"
	aPath    means = "path"
	aTool    means = "tool"
	aSkill   means = "skill"
	// These have no name, since any counts.
	anyAgent   means = "agent"
	anyRead    means = "read"
	anyEdit    means = "edit"
	anyPattern means = "pattern"
)

// operations is a set of them.
type operations []Operation

func (all *operations) add(m means, name string) {
	if op := Operation(crc32.ChecksumIEEE([]byte(string(m) + " " + name))); !slices.Contains(*all, op) {
		*all = append(*all, op)
	}
}

// noteTries notes that a turn took place, and all that it tried.
func (o *observer) noteTries() {
	line := o.turn.Line
	if n := len(o.turn.Steps); n > 0 {
		line = o.turn.Steps[n-1].Line // the last step is a fork's own, if any is
	}
	seen := o.at(line, "")
	seen.Worked, seen.Tried, seen.Cwd = true, o.tried, masked(o.turn.Cwd, longestForm)
	o.all = append(o.all, seen)
}

func (all *operations) addAttempt(a attempt) {
	if a.Disposition.Kind() != model.Ran && a.Disposition.Kind() != model.Failed {
		return // nothing shows whether it would have worked
	}
	all.add(aTool, a.Tool)
	switch {
	case a.Skill != "":
		all.add(aSkill, a.Skill)
	case a.Agent != "":
		all.add(anyAgent, "")
	}
	switch {
	case hosts.IsRead(a.Tool):
		all.add(anyRead, "")
		all.addPath(a.Summary, a.cwd)
	case hosts.IsEdit(a.Tool):
		all.add(anyEdit, "")
		all.addPath(a.Summary, a.cwd)
	case hosts.IsShell(a.Tool):
		all.addCommands(a.commandsIn(a.Summary), a.cwd)
	}
}

// addPath adds a path and the folders above it.
func (all *operations) addPath(name, cwd string) {
	for name = inProject(name, cwd); name != "." && name != "/"; name = path.Dir(name) {
		all.add(aPath, name)
	}
}

// addCommands adds each program, with and without its subcommands, and the paths that it is given.
func (all *operations) addCommands(commands []command, cwd string) {
	for _, c := range commands {
		if c.isProbe() {
			continue
		}
		for n := range min(len(c.words), 3) {
			all.add(aCommand, c.upTo(n+1))
		}
		all.add(aCommand, c.operation())
		all.add(aCommand, c.launched().operation())
		for _, word := range c.words {
			switch {
			case len(word) > longestForm || strings.ContainsAny(word, " \n"):
			case strings.ContainsAny(word, "*?["):
				all.add(anyPattern, "")
			case strings.ContainsAny(word, "./"):
				all.addPath(word, cwd)
			}
		}
	}
}

// operations returns what a session must have tried to have had the chance of a lesson's mistake.
func (f Found) operations() (all operations) {
	if f.Kind == model.MissingPath {
		all.add(aPath, path.Clean(f.Wrong))
		all.add(aPath, path.Clean(f.Right))
		return all
	}
	all.addCommand(f.Right)
	for _, o := range f.Observations {
		switch {
		case f.Kind == model.MissingSkill:
			all.add(aSkill, o.Form)
		case f.Kind == model.MissingAgent: // the right form is any agent that is listed
			all.add(anyAgent, "")
		case f.Kind == model.LintRule:
			call, _, _ := strings.Cut(o.Text, " → ")
			if c, ok := mainCommand(commandsIn(call)); ok && !c.isLook() {
				all.add(aCommand, c.operation())
			}
		case o.Fault == unmatchedGlob:
			all.add(anyPattern, "")
		case o.Fault == "too-large" || o.Fault == "folder-read":
			all.add(anyRead, "")
		case o.Fault == "long-sleep":
			all.add(aCommand, "sleep")
		case f.Kind == model.WrongCommand && o.Form == "": // a habit, which any command may show
			call, _, _ := strings.Cut(o.Text, " → ")
			all.addCommand(call)
		case f.Kind == model.ToolMisuse && o.Form == "":
			all.add(anyEdit, "")
		default:
			all.add(aTool, o.Form)
			all.addCommand(o.Form)
			if f.Right == "" {
				all.addCommand(o.Right)
			}
		}
	}
	return all
}

// addCommand adds the operation of a wrong or a right form.
func (all *operations) addCommand(form string) {
	if c, ok := mainCommand(commandsIn(form)); ok {
		all.add(aCommand, c.operation())
	}
}

// IsSaid reports whether a lesson is about what a person says. No session can be known to have tried that.
func (f Found) IsSaid() bool { return f.Kind == model.Correction || f.Kind == model.RepeatedRequest }

// Package branch judges the changes on a branch, in a pull request or between two folders, and reports on them.
package branch

import (
	"cmp"
	"context"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/origin/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/project"
)

// Range says what to compare.
type Range = git.Range

// Level is how grave a finding is. A lower one is worse.
type Level int

// The levels. The first three are the classes of objections.
const (
	Flaw Level = iota
	Power
	Reserved
	Warning
	Notable
	Passed
)

func (l Level) String() string {
	return [...]string{"flaw", "power", "reserved", "warning", "notable", "passed"}[l]
}

// Result is the changed agent files, the worst first. All its text is masked.
type Result struct {
	// Title says what was compared with what.
	Title string
	Files []File
}

// File is one changed file.
type File struct {
	Path    string          `json:"path"`
	Verdict model.Verdict   `json:"verdict"`
	Notable []model.Finding `json:"notable,omitempty"`
	// Change says in a word what became of the file.
	Change string `json:"change"`
	// Mark is what a reviewer decided, if one did.
	Mark model.Mark `json:"-"`
}

// Finding is an objection, a warning or something notable.
type Finding struct {
	model.Finding
	Level Level
}

// unreadSubmodule warns of a changed submodule that is in no place of a host's.
const unreadSubmodule model.Rule = "unread-submodule"

// Check judges a range. It reads no settings and no state, and writes nothing.
func Check(ctx context.Context, o project.Options, r Range) (Result, error) {
	root, err := project.FindRoot(o.Root)
	if err != nil {
		return Result{}, err
	}
	changes, err := git.Compare(ctx, root, o.Env(), r)
	if err != nil {
		return Result{}, err
	}
	return resultOf(changes, changes.Judge(changes.Names)), nil
}

// resultOf takes items in the order of the changes' names.
func resultOf(changes *git.Changes, items []model.Item) Result {
	r := Result{Title: changes.Title}
	add := func(name string, item model.Item) {
		change := "changed"
		if !changes.Before.Read(name).Exists {
			change = "added"
		} else if !changes.After.Read(name).Exists {
			change = "deleted"
		}
		r.Files = append(r.Files, File{scrub.Mask(name), item.Verdict, item.Notable, change, item.Mark})
	}
	for i, item := range items {
		add(changes.Names[i], item)
	}
	for _, name := range changes.Submodules {
		unread := model.Finding{Rule: unreadSubmodule, Detail: "this is a submodule, so any agent files in it were not read"}
		add(name, model.Item{Verdict: model.Verdict{Passed: true, Objections: []model.Finding{}, Warnings: []model.Finding{unread}}})
	}
	slices.SortStableFunc(r.Files, func(a, b File) int { return cmp.Compare(a.Level(), b.Level()) })
	return r
}

// Reaches reports whether anything was found that is at least that grave.
func (r Result) Reaches(level Level) bool { return len(r.Files) > 0 && r.Files[0].Level() <= level }

// Findings returns all that was found in the file, the worst first.
func (f File) Findings() (all []Finding) {
	for _, objection := range f.Verdict.Objections {
		// An objection of no known class counts as the worst.
		level := map[model.Class]Level{model.Power: Power, model.Reserved: Reserved}[objection.Class]
		all = append(all, Finding{objection, level})
	}
	for _, warning := range f.Verdict.Warnings {
		all = append(all, Finding{warning, Warning})
	}
	for _, notable := range f.Notable {
		all = append(all, Finding{notable, Notable})
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return cmp.Compare(a.Level, b.Level) })
	return all
}

// Level is that of the file's worst objection or warning.
func (f File) Level() Level {
	if all := f.Findings(); len(all) > 0 && all[0].Level <= Warning {
		return all[0].Level
	}
	return Passed
}

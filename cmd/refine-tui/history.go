package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/output"
	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline"
	"github.com/refine-tui/refine-tui/pipeline/project"
	"github.com/refine-tui/refine-tui/pipeline/review"
)

// historyQuery is the flags of history.
type historyQuery struct {
	run, file string
	patch     bool
}

// historyEntry is an entry of history --json.
type historyEntry struct {
	model.Event
	Diff *model.Diff `json:"diff,omitempty"`
}

type historyCommand struct{ *app }

func (a historyCommand) command() *cobra.Command {
	var query historyQuery
	cmd := a.reports(&cobra.Command{
		Use:   "history",
		Short: "List who decided, applied and undid what",
		Long: `List who decided, applied and undid what in this project, when and why, oldest first.
The history outlives the runs' folders, and covers the repository's other work trees.`,
		Example: `  refine-tui history
  refine-tui history --run 7c41e9a2
  refine-tui history --file skills/db-migrations/SKILL.md --patch`,
		Args: asInUse,
		RunE: a.inWorkspace(func(w *pipeline.Workspace, _ []string) error {
			return a.history(w.Project, w.History, query)
		}),
	})
	cmd.Flags().StringVar(&query.run, "run", "", "list only this `RUN`")
	cmd.Flags().StringVar(&query.file, "file", "", "list only the file or folder at `PATH`, from here or from the top of the project")
	cmd.Flags().BoolVar(&query.patch, "patch", false, "add each change, with secrets masked")
	return cmd
}

func (a historyCommand) history(p *project.Project, history *review.History, query historyQuery) error {
	events, err := history.List()
	if model.IsWarning(err) {
		defer a.out.Notef("%v", err)
	} else if err != nil {
		return err
	}
	scope := locate(p.Root, query.file)
	var entries []historyEntry
	for _, event := range events {
		if query.run != "" && event.ID != query.run || !isAtOrBelow(filepath.Join(p.Root, event.Path), scope) {
			continue
		}
		entry := historyEntry{Event: event}
		entry.Path = review.Mask(event.Path)
		if query.patch {
			diff, err := history.DiffOf(event)
			if err != nil {
				a.out.Notef("run %s: the change of proposal %d cannot be shown: %v", event.ID, event.Proposal, err)
			}
			diff.Path, entry.Diff = entry.Path, &diff
		}
		entries = append(entries, entry)
	}

	switch {
	case a.json:
		return output.JSON(a.out, entries)
	case len(events) == 0 && err == nil:
		a.out.Notef("nothing has been decided in %s yet; what you accept, reject, keep or undo in the console is listed here", p.Root)
	case len(entries) == 0:
		a.out.Notef("nothing in the history of %s matches", p.Root)
	}
	for _, entry := range entries {
		a.printEvent(entry)
	}
	return nil
}

// locate resolves a path that the user gave: from here if there is such a file, and otherwise from the root.
func locate(root, name string) string {
	path, err := filepath.Abs(name)
	if _, statErr := os.Stat(name); err != nil || statErr != nil && !filepath.IsAbs(name) {
		path = filepath.Join(root, name)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func isAtOrBelow(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func (a historyCommand) printEvent(e historyEntry) {
	line := fmt.Sprintf("%s  %-11s  %s #%d  %s  by %s",
		e.At.Local().Format("2006-01-02 15:04"), e.Word(), e.ID, e.Proposal, cmp.Or(e.Path, "(no target)"), e.Who)
	if e.Worktree != "" {
		line += " in " + e.Worktree
	}
	if e.Interrupted {
		line += " (interrupted)"
	}
	a.out.Linef("%s", line)

	why := e.Why
	if e.Action == model.ActionApply || e.Action == model.Action(model.Accepted) {
		why = cmp.Or(why, e.Justification)
	}
	for line := range strings.Lines(why) {
		a.out.Linef("    %s", strings.TrimRight(line, "\r\n"))
	}
	if e.Diff != nil {
		a.printHunks(e.Diff.Hunks)
	}
}

// printHunks numbers the lines on both sides, as the console does.
func (a historyCommand) printHunks(hunks []model.Hunk) {
	for _, hunk := range hunks {
		a.out.Linef("")
		for _, l := range hunk {
			switch {
			case l.IsAdded():
				a.out.Linef("    %4s %4d + %s", "", l.New, l.Text)
			case l.IsRemoved():
				a.out.Linef("    %4d %4s - %s", l.Old, "", l.Text)
			default:
				a.out.Linef("    %4d %4d   %s", l.Old, l.New, l.Text)
			}
		}
	}
	a.out.Linef("")
}

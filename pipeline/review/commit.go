package review

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/definition"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// Commit is what committing a run's applied files and own edits would do.
type Commit struct {
	Run model.RunRef
	// Top is the work tree. Branch is "" if none is checked out.
	Top, Branch string
	// Files are paths from Top.
	Files   []string
	Message string
	// LeftOut says, of each written file that the commit will not have, why. Notes are what else to know of it.
	LeftOut, Notes []string

	untracked []string
}

// writtenFile is a file as the writes of one run have left it.
type writtenFile struct {
	name           string
	state          run.State
	base, result   model.Hash
	justifications []string
}

// writtenFiles returns the files that a run's apply and its own edits have in the tree, by name.
func (w *Writer) writtenFiles(o opened) (map[string]*writtenFile, error) {
	status, statusErr := o.to.Status()
	marks, marksErr := o.State().Marks()
	if err := errors.Join(statusErr, marksErr); err != nil {
		return nil, err
	}
	writes := append(slices.Collect(maps.Values(w.runs.ownEdits(o.ref, marks))), ownEdit{o, status})
	writes = slices.DeleteFunc(writes, func(e ownEdit) bool { return e.status.State != model.RunApplied || e.status.Foreign })
	slices.SortFunc(writes, func(a, b ownEdit) int { return a.movedAt().Compare(b.movedAt()) })

	files := map[string]*writtenFile{}
	for _, write := range writes {
		record := write.status.Record
		for _, f := range record.Files {
			for _, part := range f.Parts {
				if !slices.Contains(record.Live, part.Proposal) {
					continue
				}
				if files[f.Path] == nil {
					files[f.Path] = &writtenFile{name: f.Path, state: write.State(), base: f.Base}
				}
				files[f.Path].result = record.LastWritten(f.Path)
				files[f.Path].justifications = append(files[f.Path].justifications, part.Justification)
			}
		}
	}
	if len(files) == 0 {
		return nil, model.Refuse("nothing of run %s has been applied here, so there is nothing to commit", o.ref.ID)
	}
	return files, nil
}

// PlanCommit works out the commit of a run's written files, and changes nothing.
func (w *Writer) PlanCommit(ctx context.Context, ref model.RunRef) (Commit, error) {
	o := w.runs.open(ref)
	files, err := w.writtenFiles(o)
	if err != nil {
		return Commit{}, err
	}
	c := Commit{Run: ref, Top: git.WorkTree(o.base.Root)}
	inRepository := map[string]*writtenFile{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch path := o.pathOf(name); {
		case definition.IsPersonal(name):
			c.leaveOut(name, "is personal, and no part of this project")
		case c.Top == "":
			return c, model.Refuse("%s is in no git repository, so nothing can be committed", w.project.Abbreviate(o.base.Root))
		case git.WorkTree(filepath.Dir(path)) != c.Top:
			c.leaveOut(name, "is in a submodule or another repository")
		default:
			inRepository[strings.TrimPrefix(path, c.Top+"/")] = files[name]
		}
	}
	if len(inRepository) > 0 {
		if err := w.choose(ctx, &c, inRepository); err != nil {
			return c, err
		}
	}
	if len(c.Files) == 0 {
		return c, model.Refuse("there is nothing to commit: %s", strings.Join(c.LeftOut, "; "))
	}
	return c, nil
}

func (c *Commit) leaveOut(name, why string) { c.LeftOut = append(c.LeftOut, Mask(name)+" "+why) }

// choose asks git about files, which go by their paths from the top, and puts those that it can take in the commit.
func (w *Writer) choose(ctx context.Context, c *Commit, files map[string]*writtenFile) error {
	user := git.At(c.Top, w.project.Env).AsUser()
	if operation := user.Unfinished(); operation != "" {
		return model.Refuse("a %s is in progress; finish or abort it, and then commit", operation)
	}
	paths := slices.Sorted(maps.Keys(files))
	pending, err := user.Pending(ctx, paths)
	if err != nil {
		return err
	}
	var chosen []*writtenFile
	var names []string
	for _, path := range paths {
		f := files[path]
		p, differs := pending[path]
		switch {
		case !differs:
			c.leaveOut(f.name, "is committed already")
			continue
		case p.Ignored:
			c.leaveOut(f.name, "is ignored by git")
			continue
		case store.HashAt(filepath.Join(c.Top, path)) != f.result:
			return model.Refuse("%s has been edited since it was written, so the commit would hold more than you reviewed; "+
				"undo that edit, or commit it yourself", f.name)
		case p.Untracked:
			c.untracked = append(c.untracked, path)
		}
		base, err := apply.Blob(f.state, f.base)
		if err != nil {
			return err
		}
		if p.Staged != (git.Entry{}) && !holds(p.Staged, base) {
			return model.Refuse("another version of %s is staged, and would be lost; commit or unstage that first", f.name)
		}
		if !holds(p.Committed, base) {
			c.Notes = append(c.Notes, Mask(f.name)+" had changes that were not committed before this write. They go in too.")
		}
		c.Files, chosen, names = append(c.Files, path), append(chosen, f), append(names, f.name)
	}
	if err := w.runs.CheckDecided(names...); err != nil || len(chosen) == 0 {
		return err
	}
	c.Message = commitMessage(c.Run, chosen)
	c.Branch, err = user.Branch(ctx)
	return err
}

// holds reports whether git's entry is that content, whichever line ends git stores.
func holds(entry git.Entry, content model.Content) bool {
	if !content.Exists {
		return entry == git.Entry{}
	}
	return entry.Holds(content.Text) || entry.Holds(strings.ReplaceAll(content.Text, "\r\n", "\n"))
}

// Commit makes a commit that a person has confirmed. If model.IsWarning is true of its error, the commit was made.
func (w *Writer) Commit(ctx context.Context, confirmed Commit) error {
	c, err := w.PlanCommit(ctx, confirmed.Run)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(c, confirmed) {
		return model.Refuse("a file or the branch changed after the commit was shown; nothing was committed")
	}
	committed, err := git.At(c.Top, w.project.Env).AsUser().Commit(ctx, c.Files, c.untracked, c.Message)
	if err != nil {
		return errors.New("nothing was committed: " + scrub.Cut(err.Error(), run.MaxNote)) // a hook can print anything
	}
	if others := slices.DeleteFunc(committed, func(name string) bool { return slices.Contains(c.Files, name) }); len(others) > 0 {
		return model.Warning(fmt.Errorf("one of your git hooks added %s to it", strings.Join(others, ", ")))
	}
	return nil
}

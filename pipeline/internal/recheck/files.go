package recheck

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// exists reports whether there is something at path, on the disk or where the skill is merged.
func (s Skill) exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil || os.IsPermission(err) || s.merged != nil && s.merged(path)
}

// branch is where the history of a skill is: in the work tree at top, on the branch that it loads from, or else HEAD.
type branch struct{ top, name string }

// Date sets when each skill was last changed: by its commit if it is as committed, or else by its file.
func Date(skills []Skill, env settings.Env) {
	byBranch := map[branch]map[*Skill]string{}
	for i := range skills {
		s := &skills[i]
		b, path := branch{s.Skill.Catalog, s.Skill.Ref}, s.Skill.Path
		if b.name == "" {
			info, err := os.Stat(path)
			if err != nil {
				continue
			}
			s.Changed = info.ModTime()
			path, _ = store.Resolve(path) // it was just found
			b.top = git.WorkTree(filepath.Dir(path))
		}
		if byBranch[b] == nil {
			byBranch[b] = map[*Skill]string{}
		}
		byBranch[b][s] = strings.TrimPrefix(path, b.top+"/")
	}
	delete(byBranch, branch{})
	for b, names := range byBranch {
		// Without git or a commit, a file's own time is all that there is to know.
		if err := b.date(context.Background(), git.At(b.top, env), names); git.IsUntrusted(err) {
			for s := range names {
				s.Untrusted = err
			}
		}
	}
}

// date dates some skills, each given with its path from the top.
func (b branch) date(ctx context.Context, repo git.Repo, names map[*Skill]string) error {
	commit, err := b.commit(ctx, repo)
	if commit == "" {
		return err
	}
	folders := map[string]bool{}
	for s, name := range names {
		folders[filepath.Dir(filepath.Dir(name))] = true
		if b.name != "" {
			s.merged = func(path string) bool {
				name, inside := strings.CutPrefix(path, b.top+"/")
				return inside && repo.Has(context.Background(), commit, name)
			}
		}
	}
	edits, err := repo.LastEdits(ctx, commit, slices.Sorted(maps.Keys(folders)))
	for s, name := range names {
		if edit, ok := edits[name]; ok && (b.name != "" || isAsCommitted(filepath.Join(b.top, name), edit.Entry)) {
			s.Changed, s.HistoryCut = edit.At, edit.Cut
		}
	}
	return err
}

func (b branch) commit(ctx context.Context, repo git.Repo) (string, error) {
	if b.name == "" {
		return repo.Resolve(ctx, "HEAD")
	}
	base, err := repo.Base(ctx, b.name)
	return base.Commit, err
}

// isAsCommitted allows for the line ends that autocrlf gives a file.
func isAsCommitted(path string, entry git.Entry) bool {
	content, err := store.Read(path, store.MaxFile)
	return err == nil && (entry.Holds(content.Text) || entry.Holds(strings.ReplaceAll(content.Text, "\r\n", "\n")))
}

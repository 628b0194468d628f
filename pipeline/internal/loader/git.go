package loader

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// repository is the merged tree of a git work tree.
type repository struct {
	top, gitDir string
	// stores lists the places that decide what git reads.
	stores []string
	// ref is the branch that counts as merged. If err is set, nothing does.
	ref string
	err error
	// objects and children are by absolute path, as if the merged tree were checked out.
	objects  map[string]object
	children map[string][]string
	// targets holds the links' targets by id, once one has been asked for.
	targets map[string]blob
}

type object struct{ mode, id string }

const (
	folderMode = "040000"
	linkMode   = "120000"
)

// openRepository lists the merged tree. With base "" the branch is the usual one.
func openRepository(top, base string) *repository {
	r := &repository{top: top, objects: map[string]object{}, children: map[string][]string{}}
	r.findStores()
	if err := r.list(base); err != nil {
		r.err = fmt.Errorf("cannot tell what is merged in %s: %w", top, err)
	}
	return r
}

// findStores follows the files by which a linked work tree, or a clone that borrows objects, points elsewhere.
func (r *repository) findStores() {
	pointers := func(file, prefix, from string) (places []string) {
		content, _ := store.Read(file, maxSkill) // what cannot be read points nowhere
		for line := range strings.Lines(content.Text) {
			place := strings.TrimSpace(strings.TrimPrefix(line, prefix))
			if !filepath.IsAbs(place) {
				place = filepath.Join(from, place)
			}
			places = append(places, place)
		}
		return places
	}
	dotGit := filepath.Join(r.top, ".git")
	r.gitDir = cmp.Or(append(pointers(dotGit, "gitdir:", r.top), dotGit)...)
	common := cmp.Or(append(pointers(filepath.Join(r.gitDir, "commondir"), "", r.gitDir), r.gitDir)...)
	objectDir := filepath.Join(common, "objects")
	borrowed := pointers(filepath.Join(objectDir, "info/alternates"), "", objectDir)
	for _, place := range append([]string{dotGit, r.gitDir, common, objectDir}, borrowed...) {
		r.stores = append(r.stores, follow(place, diskLink).places()...)
	}
}

func (r *repository) list(base string) error {
	wanted := settings.BaseRefs(base)
	refs, err := r.output(append([]string{"for-each-ref", "--format=%(refname) %(objectname)"}, wanted...)...)
	if err != nil {
		return err
	}
	commits := map[string]string{}
	for line := range strings.Lines(refs) {
		ref, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		commits[ref] = commit
	}
	for _, ref := range wanted {
		if commit, ok := commits[ref]; ok {
			r.ref = strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/")
			return r.listCommit(commit)
		}
	}
	return fmt.Errorf("it has no branch %s; name the base branch in catalog.base", cmp.Or(base, "main or master"))
}

func (r *repository) listCommit(commit string) error {
	tree, err := r.output("ls-tree", "-r", "-t", "-z", "--full-tree", commit)
	for line := range strings.SplitSeq(tree, "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && filepath.IsLocal(name) {
			path := filepath.Join(r.top, name)
			r.objects[path] = object{mode: fields[0], id: fields[2]}
			r.children[filepath.Dir(path)] = append(r.children[filepath.Dir(path)], filepath.Base(path))
		}
	}
	return err
}

func (r *repository) linkTarget(path string) string {
	if r.targets == nil {
		var ids []string
		for _, o := range r.objects {
			if o.mode == linkMode {
				ids = append(ids, o.id)
			}
		}
		r.targets = r.read(ids)
	}
	return cmp.Or(r.targets[r.objects[path].id].text, os.DevNull) // a link that cannot be read leads to nothing
}

func (r *repository) output(args ...string) (string, error) {
	out, err := r.command(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git says “%s”", strings.TrimSpace(string(exit.Stderr)))
	}
	return string(out), err
}

// command returns a plumbing command. These run no hook or filter; the environment keeps them from fetching,
// from honouring replaced objects, and from reading the user's configuration.
func (r *repository) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"--git-dir", r.gitDir, "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Env = []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_NO_REPLACE_OBJECTS=1", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
	}
	return cmd
}

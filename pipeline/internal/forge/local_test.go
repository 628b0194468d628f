package forge

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestLocalTouchesOnlyObjectsAndRefs(t *testing.T) {
	t.Parallel()
	f := newLocal(t)
	f.git("switch", "--create", "side")
	f.commit(edited, "On the side.\n")
	f.write("staged.md", "Staged.\n")
	f.git("add", ".")
	f.write(deleted, "Not staged.\n")
	f.git("config", "core.autocrlf", "true")
	storetest.Must(t, os.Mkdir(filepath.Join(f.dir, ".git/hooks"), 0o755))
	for _, hook := range []string{"reference-transaction", "post-index-change"} {
		storetest.Must(t, os.WriteFile(filepath.Join(f.dir, ".git/hooks", hook), []byte("#!/bin/sh\ntouch hook-ran\n"), 0o755))
	}
	scan := func() storetest.Tree {
		tree := storetest.Scan(t, f.dir)
		maps.DeleteFunc(tree, func(name, _ string) bool {
			return strings.Contains(name, "/objects/") || strings.Contains(name, "/refs/")
		})
		return tree
	}
	before := scan()
	f.open()
	if after := scan(); !maps.Equal(after, before) {
		t.Errorf("the repository is\n%q\nwant\n%q", after, before)
	}
	f.want("the parent", f.git("rev-parse", branch+"^"), f.git("rev-parse", "main"))
	f.want("the edited file", f.git("show", branch+":"+edited), "Style, é.\r")
}

func TestLocalStates(t *testing.T) {
	t.Parallel()
	remove := func(f *fixture) { f.git("branch", "-D", branch) }
	forward := func(f *fixture) { f.git("merge", "--ff-only", branch) }
	merge := func(f *fixture) { f.git("merge", "--no-ff", "--no-edit", branch) }
	squash := func(f *fixture) { f.git("merge", "--squash", branch); f.git("commit", "--message=Squash") }
	other := func(f *fixture) { f.commit("README.md", "Other.\n") }
	edit := func(f *fixture) { f.commit(edited, "Edited by hand.\n") }
	amend := func(f *fixture) { f.git("switch", branch); edit(f); f.git("switch", "main") }
	reset := func(f *fixture) { f.git("branch", "--force", branch, "main") }
	type steps = []func(*fixture)
	for name, c := range map[string]struct {
		steps steps
		want  string
	}{
		"a rival edit":                 {steps{edit}, StateOpen},
		"reset to the base":            {steps{reset}, StateOpen},
		"deleted":                      {steps{other, remove}, StateClosed},
		"fast-forwarded":               {steps{forward}, StateMerged},
		"merged and deleted":           {steps{other, merge, remove}, StateMerged},
		"squashed, deleted and edited": {steps{other, squash, remove, edit}, StateMerged},
		"amended and squashed":         {steps{amend, squash}, StateMerged},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newLocal(t)
			pr := f.open()
			for _, step := range c.steps {
				step(f)
			}
			f.wantState(pr, c.want)
		})
	}
}

func TestLocalMayBeBare(t *testing.T) {
	t.Parallel()
	f := newLocal(t)
	bare := t.TempDir()
	f.git("clone", "--bare", ".", bare)
	f.configure(settings.Catalog{Dir: bare})
	f.wantState(f.open(), StateOpen)
}

func TestInACloneOnlyItsOriginMerges(t *testing.T) {
	t.Parallel()
	f := newLocal(t)
	f.git("update-ref", "refs/remotes/origin/main", "main")
	pr := f.open()
	f.git("merge", branch)
	f.wantState(pr, StateOpen)
	f.git("update-ref", "refs/remotes/origin/main", "main")
	f.wantState(pr, StateMerged)
}

func TestAPlainFolderIsNotTheRepositoryAroundIt(t *testing.T) {
	t.Parallel()
	f := newLocal(t)
	f.configure(settings.Catalog{Dir: filepath.Join(f.dir, "shared")})
	f.wantRefusal(request(), "not a git repository")
}

func TestLocalSignsIfAsked(t *testing.T) {
	t.Parallel()
	need(t, "ssh-keygen")
	f := newLocal(t)
	key := filepath.Join(f.env["HOME"], "key")
	for _, setting := range [][2]string{{"commit.gpgsign", "true"}, {"gpg.format", "ssh"}, {"user.signingkey", key}} {
		f.git("config", setting[0], setting[1])
	}
	f.wantRefusal(request(), "cannot sign the commit")

	f.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
	f.git("config", "gpg.ssh.program", "ssh-keygen")
	f.wantNoCheckout("move gpg.ssh.program to your global git config")
	f.wantRefusal(request(), "move gpg.ssh.program")

	f.git("config", "--unset", "gpg.ssh.program")
	f.git("config", "--global", "gpg.ssh.program", "ssh-keygen")
	f.open()
	f.want("whether it is signed", strings.Contains(f.git("cat-file", "commit", branch), "BEGIN SSH SIGNATURE"), true)
}

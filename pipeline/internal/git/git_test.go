package git_test

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/git"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// fixture is a home folder with a repository in it, named repo, whose one commit on main holds skills/a.md.
type fixture struct {
	*testing.T

	home string
	env  map[string]string
}

// onEachGit runs a test with the git in PATH, and with the one that .ci/run installs as git-new.
func onEachGit(t *testing.T, test func(*fixture)) {
	t.Helper()
	for _, name := range []string{"git", "git-new"} {
		t.Run(name, func(t *testing.T) {
			path, err := exec.LookPath(name)
			if err != nil && (name == "git-new" || os.Getenv("CI") != "true") {
				t.Skipf("%s is not installed", name)
			}
			path, pathErr := store.Resolve(path)
			home, homeErr := store.Resolve(t.TempDir())
			storetest.Must(t, errors.Join(err, pathErr, homeErr))
			f := &fixture{t, home, map[string]string{"HOME": home, "PATH": filepath.Dir(path) + ":" + os.Getenv("PATH")}}
			f.sh(`git config --global user.name Test; git config --global user.email test@example.com
				git init -b main repo; cd repo; mkdir skills; echo One >skills/a.md; git add .; git commit -m One`)
			test(f)
		})
	}
}

// sh runs a script in the home folder, and returns the last line that it prints.
func (f *fixture) sh(script string) string {
	f.Helper()
	cmd := exec.CommandContext(f.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = f.home, []string{"HOME=" + f.home, "PATH=" + f.env["PATH"], "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("%s: %v\n%s", script, err, out)
	}
	text := strings.TrimSpace(string(out))
	return text[strings.LastIndex(text, "\n")+1:]
}

func (f *fixture) path(name string) string { return filepath.Join(f.home, name) }

func (f *fixture) at(name string) git.Repo {
	return git.At(f.path(name), func(name string) string { return f.env[name] })
}

// must lets a call stand where its value is wanted.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f *fixture) want(got, want any) {
	f.Helper()
	if got != want {
		f.Errorf("got %+v, want %+v", got, want)
	}
}

func TestNothingFromTheRepositoryRuns(t *testing.T) {
	onEachGit(t, func(f *fixture) {
		f.sh(`printf '#!/bin/sh\necho "$0 $*" >>%s/ran\n' "$HOME" >mark; chmod +x mark; cd repo
			echo '* filter=mark diff=mark' >.gitattributes; git add .; git commit -m Two; echo Edited >skills/a.md
			mkdir -p .git/hooks
			for event in reference-transaction post-index-change; do
				cp ../mark .git/hooks/$event
				git config "hook.a=b $event.event" $event; git config "hook.a=b $event.command" ~/mark
			done
			for key in filter.mark.clean filter.mark.smudge diff.mark.textconv diff.external core.fsmonitor core.pager gpg.program; do
				git config $key ~/mark
			done
			git config log.showSignature true`)
		r, ctx := f.at("repo"), f.Context()
		base := must(r.Base(ctx, "")).Commit
		tree, w := must(r.Tree(ctx, base)), must(r.Writer(ctx))
		commit := must(w.Commit(ctx, base, tree, []model.Change{{Path: "skills/a.md", After: model.Present("New\n")}}, "Change"))
		storetest.Must(f, w.CreateRefs(ctx, commit, git.Heads+"side"))
		id := must(r.LastEdits(ctx, commit, []string{"."}))["skills/a.md"].ID
		f.want(r.Blobs(ctx, []string{id}, 100)[id], git.Blob{Text: "New\n"})
		f.want(must(r.Resolve(ctx, "side")), commit)
		f.want(must(r.MergeBase(ctx, base, commit)), base)
		f.want(must(r.Merged(ctx, commit, commit, commit)), true)
		f.want(must(r.Time(ctx, commit)).IsZero(), false)
		f.want(f.sh("cat ran 2>/dev/null || echo nothing"), "nothing")
	})
}

func TestAPartialCloneDoesNotFetch(t *testing.T) {
	onEachGit(t, func(f *fixture) {
		f.sh(`git -C repo config uploadpack.allowFilter true; git clone --no-checkout --filter=blob:none file://$HOME/repo partial`)
		r, ctx := f.at("partial"), f.Context()
		base := must(r.Base(ctx, "main")).Commit
		id := must(r.Tree(ctx, base))["skills/a.md"].ID
		storetest.WantError(f, r.Blobs(ctx, []string{id}, 100)[id].Err, "the clone lacks its content")
	})
}

func TestTheOwnerIsChecked(t *testing.T) {
	onEachGit(t, func(f *fixture) {
		if os.Getuid() != 0 {
			f.Skip("only root can give a folder away")
		}
		f.sh("chown -R 12345 repo")
		_, err := f.at("repo").Base(f.Context(), "")
		storetest.WantError(f, err, "dubious ownership", "safe.directory")
		f.sh("git config --global safe.directory $HOME/repo")
		f.want(must(f.at("repo").Base(f.Context(), "")).Name(), "main")
	})
}

func TestOnlyTheFolderChoosesTheRepository(t *testing.T) {
	onEachGit(t, func(f *fixture) {
		f.sh("ln -s repo/skills link; mkdir plain")
		f.env["GIT_DIR"] = f.path("repo/.git")
		f.Setenv("GIT_DIR", f.env["GIT_DIR"])
		for _, name := range []string{"repo/skills", "link", "plain"} {
			_, err := f.at(name).Base(f.Context(), "")
			storetest.WantError(f, err, "not a git repository")
		}
	})
}

func TestBase(t *testing.T) {
	onEachGit(t, func(f *fixture) {
		f.sh(`cd repo; git tag trunk; git tag refs/remotes/origin/main; git branch live/1; git branch next
			git update-ref refs/remotes/upstream/main main; git update-ref refs/remotes/origin/next main`)
		for name, want := range map[string]string{
			"": "main", "main": "main", "live/1": "live/1", "upstream/main": "upstream/main",
			"next": "origin/next", "origin/next": "origin/next",
		} {
			f.want(must(f.at("repo").Base(f.Context(), name)).Name(), want)
		}
		for _, name := range []string{"trunk", "live", "m*", "main^"} {
			_, err := f.at("repo").Base(f.Context(), name)
			f.want(err, git.NoBranchError{Name: name})
		}
	})
}

func TestResolveTakesOnlyACommit(t *testing.T) {
	onEachGit(t, func(f *fixture) {
		for _, revision := range []string{"--output=" + f.path("out"), "--all", "^main", "main..main", "nowhere", ""} {
			f.want(must(f.at("repo").Resolve(f.Context(), revision)), "")
		}
		f.want(must(f.at("repo").Resolve(f.Context(), "HEAD")), f.sh("git -C repo rev-parse main"))
	})
}

func TestAShallowCloneSaysSo(t *testing.T) {
	onEachGit(t, func(f *fixture) {
		f.sh(`cd repo; git switch -c side; git commit --allow-empty -m Side; git switch main; git commit --allow-empty -m Two
			git clone --depth 1 --no-single-branch file://$HOME/repo ../shallow`)
		r, ctx := f.at("shallow"), f.Context()
		main := must(r.Base(ctx, "main")).Commit
		_, err := r.MergeBase(ctx, main, must(r.Base(ctx, "side")).Commit)
		storetest.WantError(f, err, "--unshallow")
		f.want(must(r.LastEdits(ctx, main, []string{"skills"}))["skills/a.md"].Cut, true)
		f.want(must(f.at("repo").LastEdits(ctx, main, []string{"skills"}))["skills/a.md"].Cut, false)
	})
}

func TestAMergedFileDatesFromItsMerge(t *testing.T) {
	onEachGit(t, func(f *fixture) {
		merge := f.sh(`cd repo; git switch -c side; echo Two >'skills/é b.md'; git add .; git commit -m Side
			git switch main; echo Three >skills/a.md; GIT_COMMITTER_DATE='1600000000 +0000' git commit -am Three
			GIT_COMMITTER_DATE='1700000000 +0000' git merge side -m Merge; git rev-parse HEAD`)
		edits := must(f.at("repo").LastEdits(f.Context(), merge, []string{"skills"}))
		f.want(edits["skills/a.md"].At.Unix(), int64(1600000000))
		f.want(edits["skills/é b.md"].At.Unix(), int64(1700000000))
		f.want(edits["skills/é b.md"].Holds("Two\n"), true)
	})
}

func TestBlobsPassOverWhatIsTooLong(t *testing.T) {
	onEachGit(t, func(f *fixture) {
		long, short := f.sh("seq 1000 | git -C repo hash-object -w --stdin"), f.sh("git -C repo rev-parse main:skills/a.md")
		blobs := f.at("repo").Blobs(f.Context(), []string{long, short}, 1024)
		storetest.WantError(f, blobs[long].Err, "over the limit of 1 KiB")
		f.want(blobs[short], git.Blob{Text: "One\n"})
	})
}

func TestDirs(t *testing.T) {
	onEachGit(t, func(f *fixture) {
		f.sh(`git clone --shared repo middle; git clone --shared middle last; cd repo; git worktree add ../side; cp -r . ../copy`)
		side, shared := git.DirsOf(f.path("side")), git.Shared(f.path("side"))
		f.want(git.WorkTree(f.path("side/skills")), f.path("side"))
		f.want(shared, f.path("repo/.git"))
		f.want(strings.Join(git.WorkTrees(shared), " "), f.path("repo")+" "+f.path("side"))
		f.want(strings.Join(git.WorkTrees(git.Shared(f.path("copy"))), " "), f.path("copy"))
		f.want(side.OnSideBranch(), true)
		f.want(git.DirsOf(f.path("repo")).OnSideBranch(), false)
		f.want(strings.Join(side.Tracked([]string{f.path("side/skills"), f.path("side/.env")}), " "), "skills")
		last := git.DirsOf(f.path("last"))
		f.want(slices.Contains(last.Stores(), f.path("repo/.git/objects")), true)
		f.want(maps.Equal(last.RemoteAddresses(), map[string]string{"origin": f.path("middle")}), true)

		f.sh("echo 'ref: refs/heads/.invalid' >repo/.git/worktrees/side/HEAD") // as with a reftable
		f.want(side.OnSideBranch(), false)
	})
}

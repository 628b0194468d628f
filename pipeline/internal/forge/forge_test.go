package forge

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/settings"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

func TestOpenMakesOneCommitOfExactlyTheChanges(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		f.git("update-index", "--chmod=+x", edited)
		f.git("commit", "--message=Set a mode")
		main, r := f.git("rev-parse", "main"), request()
		pr := f.open()
		if pr.Branch != branch || pr.State != StateOpen || pr.OpenedAt.IsZero() {
			t.Errorf("the request is %+v", pr)
		}
		f.want("the parent", f.git("rev-parse", branch+"^"), main)
		f.want("the base", f.git("rev-parse", "main"), main)
		f.want("the message", f.git("log", "-1", "--format=%B", branch), r.Title+"\n\n"+r.Body+"\n")
		f.want("the difference", f.git("diff", "-z", "--name-status", "main", branch), "A\x00"+created+"\x00D\x00"+deleted+"\x00M\x00"+edited+"\x00")
		f.want("the new file", f.git("show", branch+":"+created), r.Changes[0].After.Text)
		f.want("the edited file", f.git("show", branch+":"+edited)+"\n", r.Changes[1].After.Text)
		f.want("its mode", f.git("ls-tree", branch, edited)[:6], "100755")
		f.commit("README.md", "The base moves on.\n")
		f.wantState(pr, StateOpen)
	})
}

func TestCheckoutHasOnlyMergedMarkdown(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		f.commit("empty.md", "")
		f.open()
		f.write("uncommitted.md", "No.\n")
		dir := f.checkout()
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(storetest.Scan(t, dir))), func(name string) bool { return len(filepath.Ext(name)) < 2 })
		f.want("the checkout", strings.Join(names, " "), "/empty.md /"+deleted+" /"+edited)
		storetest.WantText(t, filepath.Join(dir, edited), "Style.\r\n")
		storetest.WantText(t, filepath.Join(dir, deleted), "Old.\n")
	})
}

func TestCheckoutHasTheFilesAsCommitted(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		files := map[string]string{
			"hidden/SKILL.md": strings.Repeat("Left out of archives.\n", 9), "subst.md": "$Format:%H$\n", "crlf.md": "One.\nTwo.\n",
		}
		for name, text := range files {
			f.write(name, text)
		}
		f.commit(".gitattributes", "hidden export-ignore\nsubst.md export-subst\ncrlf.md text eol=crlf\n")
		dir := f.checkout()
		for name, text := range files {
			storetest.WantText(t, filepath.Join(dir, name), text)
		}
		if f.server != nil {
			f.want("the count of files asked for alone", strings.Count(strings.Join(f.server.Calls(), " "), "/blobs/"), 2)
		}
	})
}

func TestTheBaseMayNameItsRemote(t *testing.T) {
	onBoth(t, func(_ *testing.T, f *fixture) {
		f.git("update-ref", "refs/remotes/upstream/main", "main")
		f.settings.Dir, f.settings.Base = f.dir, "upstream/main"
		f.configure(f.settings)
		f.checkout()
		f.wantState(f.open(), StateOpen)
	})
}

func TestOpenRefusesWhatNoReviewShowed(t *testing.T) {
	onBoth(t, func(_ *testing.T, f *fixture) {
		f.commit("folder.md/SKILL.md", "Inside.\n")
		for path, says := range map[string]string{
			"link.md": "it is a link", "link.md/SKILL.md": "not a folder", "folder.md": "it is a folder", edited: "has changed",
			"../out.md": "not a Markdown file inside", ".Git/a.md": "not a Markdown file inside", "ci.yml": "not a Markdown file inside",
		} {
			f.wantRefusal(Request{Branch: branch, Title: "Add", Changes: []model.Change{{Path: path, After: model.Present("New.\n")}}}, says)
		}
		for _, name := range []string{"", "-f", "a/../b", "a b", "a\ncreate refs/heads/b", "a?b", "a.lock", "{branch}"} {
			f.wantRefusal(Request{Branch: name, Changes: request().Changes}, "cannot be the name of a branch")
		}
		f.commit(edited, "Edited since.\n")
		f.wantRefusal(request(), edited, "has changed on main")
	})
}

func TestOpenLeavesAnotherBranchAlone(t *testing.T) {
	onBoth(t, func(_ *testing.T, f *fixture) {
		f.git("switch", "--create", branch)
		f.git("switch", "main")
		f.wantRefusal(request(), "holds something else")

		f.git("switch", branch)
		f.commit("extra.md", "Never reviewed.\n")
		f.git("rm", deleted)
		f.write(created, request().Changes[0].After.Text)
		f.commit(edited, request().Changes[1].After.Text)
		f.git("switch", "main")
		f.wantRefusal(request(), "holds something else")
	})
}

func TestOpenDoesNotPassOffAnEarlierRequest(t *testing.T) {
	onBoth(t, func(_ *testing.T, f *fixture) {
		f.open()
		r := request()
		r.Changes[0].After = model.Present("Rewritten.\n")
		f.wantRefusal(r, "holds something else")
	})
}

func TestTheBaseMayBeNamed(t *testing.T) {
	onBoth(t, func(_ *testing.T, f *fixture) {
		f.settings.Base = "live/{repo}#1"
		f.configure(f.settings)
		f.wantRefusal(request(), "has no branch live/{repo}#1")
		f.git("branch", f.settings.Base)
		f.commit(edited, "Only on main.\n")
		f.open()
		f.want("the parent", f.git("rev-parse", branch+"^"), f.git("rev-parse", "main^"))
	})
}

func TestNew(t *testing.T) {
	if c, err := New(settings.Catalog{}, os.Getenv); c != nil || err != nil {
		t.Errorf("with no settings: %v, %v", c, err)
	}
	if c, err := New(settings.Catalog{Repo: "a/b.c"}, func(string) string { return "" }); err != nil || c.String() != "github.com/a/b.c" {
		t.Errorf("with a repository: %v, %v", c, err)
	}
	for _, repo := range []string{"skills", "https://github.com/a/b", "a/..", "a/b?c"} {
		_, err := New(settings.Catalog{Repo: repo}, os.Getenv)
		storetest.WantError(t, err, "owner/name")
	}
}

func TestSlug(t *testing.T) {
	for text, want := range map[string]string{"#Dev Ops_2": "dev-ops-2", "../../a\n$(b)": "a-b", "--": ""} {
		if got := Slug(text); got != want {
			t.Errorf("Slug(%q) = %q, want %q", text, got, want)
		}
	}
}

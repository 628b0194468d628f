//go:build install

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/ptytest"
	"github.com/refine-tui/refine-tui/cmd/refine-tui/internal/scratch"
)

// TestInstall installs the last commit in both of the ways that docs/reference/install.md gives, removes the source,
// and uses what was installed. make install-test runs it.
func TestInstall(t *testing.T) {
	clone, home, unpacked, staged := t.TempDir(), t.TempDir(), t.TempDir(), t.TempDir()
	mustRun(t, clone, "git", "clone", "file://"+mustRun(t, ".", "git", "rev-parse", "--show-toplevel"), ".")
	commit, described := mustRun(t, clone, "git", "rev-parse", "HEAD")[:12], mustRun(t, clone, "git", "describe", "--tags", "--always")

	const advice = "is not in your PATH"
	bin := filepath.Join(home, ".local/bin")
	if said := mustRun(t, clone, "env", "HOME="+home, "make", "-s", "install"); !strings.Contains(said, bin+" "+advice) {
		t.Errorf("make install said %q of a folder outside PATH", said)
	}
	if said := mustRun(t, clone, "env", "HOME="+home, "PATH="+os.Getenv("PATH")+":"+bin, "make", "-s", "install"); strings.Contains(said, advice) {
		t.Errorf("make install said %q of a folder in PATH", said)
	}
	mustRun(t, clone, "make", "install", "DESTDIR="+staged, "PREFIX=/opt/my tools")

	mustRun(t, clone, "make", "dist", "PLATFORMS="+runtime.GOOS+"-"+runtime.GOARCH)
	name := "refine-tui-" + runtime.GOOS + "-" + runtime.GOARCH
	mustRun(t, filepath.Join(clone, "dist"), "sh", "-c", "sha256sum -c SHA256SUMS || shasum -a 256 -c SHA256SUMS")
	mustRun(t, unpacked, "tar", "-xzf", filepath.Join(clone, "dist", name+".tar.gz"))
	mustRun(t, filepath.Join(unpacked, name), "ls", "README.md", "docs/reference/install.md")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}

	for way, folder := range map[string]string{
		"clone": bin, "staged": filepath.Join(staged, "opt/my tools/bin"), "archive": filepath.Join(unpacked, name),
	} {
		t.Run(way, func(t *testing.T) {
			binary := filepath.Join(folder, "refine-tui")
			if version := mustRun(t, folder, binary, "--version"); !strings.HasSuffix(version, commit) && !strings.HasSuffix(version, " "+described) {
				t.Errorf("%q names neither %s nor %s", version, commit, described)
			}
			tryInstalled(t, binary)
			if way != "staged" {
				doFiveJobs(t, binary)
			}
		})
	}
}

// tryInstalled opens the demo, and then applies a run and rolls it back.
func tryInstalled(t *testing.T, binary string) {
	p := scratch.New(t, binary)
	demo := ptytest.Start(t, p.Program(binary, "demo"), ptytest.Options{})
	demo.WaitFor("db-migrations")
	demo.Send("q")
	if code := demo.Wait(); code != exitFine {
		t.Errorf("the demo ended with %d", code)
	}

	p.AddRun("r1")
	p.EditSkill("r1", 0)
	p.EditSkill("r1", 1)
	s := openConsole(t, p)
	s.acceptBoth()
	s.press("A", "Y apply")
	s.press("Y", "Applied 2 proposals")
	if got := p.Tree()[scratch.SkillPath(1)]; !strings.HasSuffix(got, "before the tests of task 1.\n") {
		t.Errorf("after the apply the skill is\n%s", got)
	}
	s.WaitFor("R roll back")
	s.press("R", "Y roll back")
	s.press("Y", "Rolled back 2 proposals")
	s.quitUnchanged()
}

// mustRun returns the output of a program that must succeed.
func mustRun(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	text, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, text)
	}
	return strings.TrimSpace(string(text))
}

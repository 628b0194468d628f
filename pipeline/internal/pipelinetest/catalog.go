package pipelinetest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// SharedDeploy is the skill that a catalog starts with.
const SharedDeploy = "shared/skills/deploy/SKILL.md"

// Cataloged is a project with a catalog, whose work tree has an edit that was never committed.
type Cataloged struct {
	*Fixture
	Dir string
}

// SkipWithout skips the test if the program is missing, except in CI, where it fails.
func SkipWithout(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is not installed", program)
	}
}

// NewCataloged makes a project and its catalog, with more settings for the catalog.
func NewCataloged(t *testing.T, more string) Cataloged {
	t.Helper()
	SkipWithout(t, "git")
	p := New(t)
	c := Cataloged{Dir: filepath.Join(p.Home, "catalog")}
	c.Fixture = p.Promoting(fmt.Sprintf("[channels.dev]\ncwd = %q\n[catalog]\ndir = %q\n%s", p.Project.Root, c.Dir, more))
	storetest.Write(t, filepath.Join(c.Dir, SharedDeploy), DeployText)
	c.Git("init", "--initial-branch=main")
	c.Git("add", ".")
	c.Git("commit", "-m", "Begin")
	storetest.Write(t, filepath.Join(c.Dir, SharedDeploy), "uncommitted")
	return c
}

// Git runs git in the catalog, and returns its output.
func (c Cataloged) Git(args ...string) string {
	c.T.Helper()
	cmd := exec.CommandContext(c.T.Context(), "git", append([]string{"-C", c.Dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Env = []string{"HOME=" + c.Home}
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.T.Fatalf("git %v: %v: %s", args, err, out)
	}
	return string(out)
}

package git_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// The linter cannot tell one program from another, so this reads the source.
func TestNoOtherPackageStartsGit(t *testing.T) {
	startsGit := regexp.MustCompile(`(Command|CommandContext|LookPath|Exec|StartProcess)\(.*"git"|Call\{[^}]*Name: +"git"|"gitdir:`)
	exempt := regexp.MustCompile(`_test\.go$|^pipeline/internal/git/|/\w+test/|/bench/`)
	const top = "../../.."
	names, err := doublestar.Glob(os.DirFS(top), "{cmd,model,pipeline,themes,ui}/**/*.go")
	if err != nil || len(names) == 0 {
		t.Fatalf("found %d source files: %v", len(names), err)
	}
	for _, name := range names {
		source, err := os.ReadFile(top + "/" + name)
		storetest.Must(t, err)
		if found := startsGit.Find(source); found != nil && !exempt.MatchString(name) {
			t.Errorf("%s has %s; go through package git", name, strings.Join(strings.Fields(string(found)), " "))
		}
	}
}

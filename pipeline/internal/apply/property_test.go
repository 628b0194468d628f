package apply_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/apply"
	"github.com/refine-tui/refine-tui/pipeline/internal/store/storetest"
)

// drawChanges draws changes to one file that are not rivals, and the file with all of them made.
func drawChanges(t *rapid.T, path string) ([]model.Change, model.Content) {
	bytes := rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) model.Content { return model.Present(string(b)) })
	switch rapid.SampledFrom([]string{"create", "delete", "replace", "edit"}).Draw(t, "kind") {
	case "create":
		after := bytes.Draw(t, "after")
		return []model.Change{{Path: path, After: after}}, after
	case "delete":
		return []model.Change{{Path: path, Before: bytes.Draw(t, "before")}}, model.Content{}
	case "replace":
		after := bytes.Draw(t, "after")
		return []model.Change{{Path: path, Before: bytes.Draw(t, "before"), After: after}}, after
	}

	eol := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol")
	last := rapid.SampledFrom([]string{"", eol}).Draw(t, "last")
	join := func(lines []string) string { return strings.Join(lines, eol) + last }
	lines := []string{"\ufeff# Title", "one", "caf\xe9", "", "four", "five"}
	all := slices.Clone(lines)
	var changes []model.Change
	for _, at := range rapid.SliceOfNDistinct(rapid.IntRange(0, len(lines)-1), 1, 3, rapid.ID).Draw(t, "lines") {
		one := slices.Clone(lines)
		one[at] += " edited"
		all[at] = one[at]
		changes = append(changes, edit(path, join(lines), join(one)))
	}
	return changes, model.Present(join(all))
}

func TestApplyThenRollbackIsTheIdentity(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		storetest.Must(t, seed.Set("1"))
	}
	paths := rapid.SampledFrom([]string{"skills/a.md", "skills/x/a.md", "skills/x/y/a.md", "skills/x/y/é b.md", ".claude/agents/a.md"})
	rapid.Check(t, func(rt *rapid.T) {
		var changes []model.Change
		intended := map[string]model.Content{}
		for _, path := range rapid.SliceOfNDistinct(paths, 1, 4, rapid.ID).Draw(rt, "paths") {
			drawn, after := drawChanges(rt, path)
			changes, intended[path] = append(changes, drawn...), after
		}
		destination := newFixture(rt, t.TempDir(), changes...)
		order := make([]int, len(changes))
		for i, c := range changes {
			if order[i] = i; c.Before.Exists {
				mode := rapid.SampledFrom([]os.FileMode{0o600, 0o644, 0o666, 0o755}).Draw(rt, "mode")
				storetest.Must(rt, os.Chmod(filepath.Join(destination.Root, c.Path), mode))
			}
		}
		original := storetest.Scan(rt, destination.Root)

		storetest.Must(rt, applying(changes...).on(destination))
		for path, want := range intended {
			if got, err := os.ReadFile(filepath.Join(destination.Root, path)); (model.Content{Exists: err == nil, Text: string(got)}) != want {
				rt.Fatalf("%s holds %q (%v), want %+v", path, got, err, want)
			}
		}

		// Some proposals go one by one, and the rest together. Restoring then retraces each step.
		rollbacks := rapid.Permutation(order).Draw(rt, "order")
		if singly := rapid.IntRange(0, len(changes)).Draw(rt, "singly"); singly < len(changes) {
			rollbacks = append(rollbacks[:singly], apply.WholeRun)
		}
		var trees []storetest.Tree
		for _, proposal := range rollbacks {
			trees = append(trees, storetest.Scan(rt, destination.Root))
			storetest.Must(rt, rollingBack(proposal).on(destination))
		}
		storetest.WantTree(rt, destination.Root, original)
		for _, tree := range slices.Backward(trees) {
			storetest.Must(rt, restoring().on(destination))
			storetest.WantTree(rt, destination.Root, tree)
		}
		storetest.Must(rt, rollingBack(apply.WholeRun).on(destination))
		storetest.WantTree(rt, destination.Root, original)
	})
}

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/pipeline/internal/guard"
)

// Run runs the command. An error means that it did not run.
func (j Job) Run(ctx context.Context) (Result, error) {
	if err := j.checkRoots(); err != nil {
		return Result{}, err
	}
	own, notes, err := j.Folder.claim()
	if err != nil {
		return Result{}, fmt.Errorf("cannot prepare the sandbox: %w", err)
	}
	defer own.release()
	ctx, cancel := context.WithTimeoutCause(ctx, j.Timeout, fmt.Errorf("it ran past the limit of %s", j.Timeout))
	defer cancel()
	var result Result
	if j.ReadOnly {
		result, err = j.launch(ctx, j.mounts(nil))
	} else {
		result, err = j.write(ctx, own)
	}
	result.Notes = append(notes, result.Notes...)
	return result, err
}

// write runs a command that may write: in an overlay where one can be mounted, and otherwise in the trees themselves.
func (j Job) write(ctx context.Context, own claim) (Result, error) {
	overlay := j.canOverlay(ctx, filepath.Join(own.dir, "trial"))
	layers, err := j.layers(own.dir, overlay)
	if err != nil {
		return Result{}, fmt.Errorf("cannot prepare the sandbox: %w", err)
	}
	for i, l := range layers {
		layers[i].before = scan(l.root)
	}
	if overlay {
		j.Command = j.freeToMove() + j.Command
	} else if err := j.previewGit(ctx); err != nil {
		return Result{}, err
	}
	result, err := j.launch(ctx, j.mounts(layers))
	if err != nil {
		return result, err
	}
	if !overlay {
		result.Notes = j.appeared()
	}
	notes, err := j.Folder.locked(func() error { return j.carryOver(own, layers, result.Stopped != "") })
	result.Notes = append(result.Notes, notes...)
	switch {
	case err != nil && overlay:
		result.Discarded = fmt.Sprintf("None of its writes were kept: %v.", err)
	case err != nil:
		result.Discarded = fmt.Sprintf("Its writes to writable roots that did not exist yet were not kept: %v.", err)
	}
	return result, nil
}

// canOverlay tries the mounts, since they depend on bubblewrap's version, on the kernel and on each file system.
func (j Job) canOverlay(ctx context.Context, dir string) bool {
	layers, err := j.layers(dir, true)
	if err != nil || slices.ContainsFunc(layers, func(l layer) bool { return l.work != "" && !canExchange(l.root) }) {
		return false
	}
	j.Command = "true"
	result, err := j.launch(ctx, j.mounts(layers))
	return err == nil && result.Exit == 0
}

// freeToMove returns commands that copy into the overlay each folder that git will rename. An overlay renames no other.
func (j Job) freeToMove() string {
	var script strings.Builder
	for _, dir := range j.GitMoves {
		there, aside := quote(dir), quote(dir+".refine-tui")
		fmt.Fprintf(&script, "mv -T %s %s && mv -T %[2]s %[1]s; ", there, aside)
	}
	return script.String()
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// carryOver makes all that the command did in its layers real, or says why it made none of it.
func (j Job) carryOver(own claim, layers []layer, stopped bool) error {
	var c changes
	for _, l := range layers {
		if l.work == "" && l.isEmpty() {
			continue
		}
		if err := c.read(l, "", false, j.Guarded); err != nil {
			return err
		}
	}
	if len(c.swaps)+len(c.modes) == 0 {
		return nil
	}
	if stopped {
		return errors.New("it did not finish")
	}
	if paths := j.forbidden(c); len(paths) > 0 {
		return fmt.Errorf("it changed what is guarded (%s); propose that change instead", j.list(paths))
	}
	if len(c.conflicts) > 0 {
		return fmt.Errorf("someone else changed %s while it ran; run it again", j.list(c.conflicts))
	}
	mv, err := j.program("mv", "coreutils")
	if err != nil {
		return err
	}
	return (&journal{file: own.journal(), Swaps: c.swaps, Modes: c.modes}).carry(mv)
}

// previewGit refuses a git command that would stop halfway at a read-only file, or put a guarded one in place.
func (j Job) previewGit(ctx context.Context) error {
	j.ReadOnly, j.Network = true, false
	for _, preview := range j.GitPreviews {
		j.Command = "cd " + quote(preview.Dir) + " && exec 2>/dev/null && git rev-parse --show-toplevel && git"
		for _, arg := range preview.Args {
			j.Command += " " + quote(arg)
		}
		result, err := j.launch(ctx, j.mounts(nil))
		if err != nil {
			return err
		}
		top, names, _ := strings.Cut(result.Output, "\n")
		for name := range strings.SplitSeq(names, "\x00") {
			if path := filepath.Join(top, name); name != "" && j.guards(path, 0) {
				return fmt.Errorf("git would change %s, which is guarded", j.list([]string{path}))
			}
		}
	}
	return nil
}

// appeared names the guarded paths that no mount could hold. They stay, since a person may have made them.
func (j Job) appeared() []string {
	now := j.Guarded.Find()
	var paths []string
	for path, exists := range now.Places {
		if exists && !j.Guarded.Places[path] {
			paths = append(paths, path)
		}
	}
	for _, link := range slices.Concat(slices.Collect(maps.Keys(now.Links)), slices.Collect(maps.Keys(j.Guarded.Links))) {
		if target, _ := os.Readlink(link); target != j.Guarded.Links[link] && !guard.Under(link, paths...) {
			paths = append(paths, link)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	return []string{"Guarded paths appeared or changed while it ran, and were left in place. Ask a person to review " + j.list(paths) + "."}
}

// list writes paths from the tree, and leaves out those below another.
func (j Job) list(paths []string) string {
	const most = 20
	var tops, names []string
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if guard.Under(path, tops...) {
			continue
		}
		if len(tops) == most {
			return strings.Join(names, ", ") + " and more"
		}
		tops, names = append(tops, path), append(names, strings.TrimPrefix(path, j.Guarded.Trees[0]+"/"))
	}
	return strings.Join(names, ", ")
}

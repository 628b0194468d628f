package git

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/snapshot"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// index is what is staged. sparse has the files that need not be checked out, and unmerged those in conflict.
type index struct {
	files    Files
	sparse   map[string]bool
	unmerged []string
}

func (r Repo) index(ctx context.Context) (index, error) {
	out, err := r.run(ctx, "ls-files", "-z", "--stage", "-t")
	listed := records(out)
	in := index{files: Files{listed, make([]Entry, len(listed)), r.Objects()}, sparse: map[string]bool{}}
	for i, record := range listed {
		about, name, _ := strings.Cut(record, "\t") // tag, mode, id, stage
		mode, id, _ := strings.Cut(about[len("H "):len(about)-len(" 0")], " ")
		in.files.names[i], in.files.entries[i] = name, Entry{mode, id}
		switch about[0] {
		case 'S':
			in.sparse[name] = true
		case 'M':
			in.unmerged = append(in.unmerged, name)
		}
	}
	return in, err
}

// Staged returns the files that the next commit would have.
func (r Repo) Staged(ctx context.Context) (Files, error) {
	// git commit -a and git commit FILE stage in an index of their own, and name it to their hooks.
	if named := r.env("GIT_INDEX_FILE"); named != "" {
		r.variables = append(slices.Clip(r.variables), "GIT_INDEX_FILE="+from(r.dir, named))
	}
	in, err := r.index(ctx)
	if len(in.unmerged) > 0 {
		return Files{}, fmt.Errorf("%s is in conflict, so the index has no one version of it; resolve that first", in.unmerged[0])
	}
	return in.files, err
}

// Working is the files of a work tree as git would stage them, less what it ignores. They are read from the disk by
// ourselves, since git would run the repository's filters on them.
type Working struct {
	repo   Repo
	disk   snapshot.Snapshot
	staged Files
	sparse map[string]bool
	// added has the mode of each untracked entry: that of a submodule for a repository, and else none.
	added map[string]string
	names []string

	// Few files raise these questions, so git is asked only when one does.
	converted  func() map[string]bool
	keepsModes func() bool
}

// Working lists the work tree.
func (r Repo) Working(ctx context.Context) (*Working, error) {
	var untracked string
	var untrackedErr error
	var listing sync.WaitGroup
	listing.Go(func() { untracked, untrackedErr = r.run(ctx, "ls-files", "-z", "--others", "--exclude-standard") })
	in, err := r.index(ctx)
	listing.Wait()

	w := &Working{repo: r, disk: snapshot.Folder(r.dir), staged: in.files, sparse: in.sparse, added: map[string]string{}}
	w.names = slices.Clone(w.staged.Names())
	for _, record := range records(untracked) {
		name, isRepository := strings.CutSuffix(record, "/")
		w.added[name], w.names = "", append(w.names, name)
		if isRepository {
			w.added[name] = modeSubmodule
		}
	}
	slices.Sort(w.names)
	w.names = slices.Compact(w.names) // a file in conflict is staged several times
	w.converted = sync.OnceValue(func() map[string]bool { return r.converted(ctx, w.names) })
	w.keepsModes = sync.OnceValue(func() bool {
		value, _ := r.run(ctx, "config", "--type=bool", "core.fileMode") // unset, it is true
		return value != "false"
	})
	return w, cmp.Or(err, untrackedErr)
}

// Names implements snapshot.Snapshot.
func (w *Working) Names() []string { return w.names }

// Submodules lists the submodules, and the repositories that would be staged as such.
func (w *Working) Submodules() []string {
	names := w.staged.Submodules()
	for name, mode := range w.added {
		if mode == modeSubmodule {
			names = append(names, name)
		}
	}
	return names
}

// Read implements snapshot.Snapshot.
func (w *Working) Read(name string) snapshot.File {
	entry := w.staged.Entry(name)
	isTracked := entry.ID != ""
	addedMode, isAdded := w.added[name]
	switch {
	case !isTracked && !isAdded:
		return snapshot.File{}
	case entry.Mode == modeSubmodule || addedMode == modeSubmodule:
		return w.submodule(name, entry)
	}

	file := w.disk.Read(name)
	switch {
	case !file.Exists && w.sparse[name], file.Problem != "" && isTracked && w.isAsStaged(name, entry):
		return w.staged.Read(name)
	case !file.Exists || file.Kind == snapshot.Link:
		return file
	}
	if file.Kind != entry.kind() && !entry.IsLink() && !w.keepsModes() {
		file.Kind = entry.kind()
	}
	// Git leaves alone a file that was committed with CRLF.
	if strings.Contains(file.Text, "\r\n") && w.converted()[name] && !strings.Contains(w.staged.Read(name).Text, "\r\n") {
		file.Text = strings.ReplaceAll(file.Text, "\r\n", "\n")
	}
	return file
}

func (w *Working) submodule(name string, staged Entry) snapshot.File {
	dir := filepath.Join(w.repo.dir, name)
	if store.IsAbsent(dir) && !w.sparse[name] {
		return snapshot.File{}
	}
	commit, _ := At(dir, w.repo.env).Resolve(context.Background(), "HEAD") // it need not be checked out
	return snapshot.File{Content: model.Present(cmp.Or(commit, staged.ID)), Kind: snapshot.Submodule}
}

// isAsStaged compares a file that has no text with its blob, which may be Git LFS's pointer to it.
func (w *Working) isAsStaged(name string, staged Entry) bool {
	f, info, err := store.Open(filepath.Join(w.repo.dir, name))
	if err != nil {
		return false
	}
	defer f.Close()
	blob, content := sha1.New(), sha256.New()
	if len(staged.ID) == 2*sha256.Size {
		blob = sha256.New()
	}
	fmt.Fprintf(blob, "blob %d\x00", info.Size())
	if _, err := io.Copy(io.MultiWriter(blob, content), f); err != nil {
		return false
	}
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n"
	return staged.ID == fmt.Sprintf("%x", blob.Sum(nil)) || staged.Holds(fmt.Sprintf(pointer, content.Sum(nil), info.Size()))
}

// converted returns those of some files whose line ends git turns into LF as it stages them.
// If git cannot tell, there are none, and a file is compared as it is.
func (r Repo) converted(ctx context.Context, names []string) map[string]bool {
	setting, _ := r.run(ctx, "config", "--type=bool-or-str", "core.autocrlf")
	out, _ := r.feed(ctx, strings.Join(names, "\x00")+"\x00", "check-attr", "-z", "--stdin", "text", "eol")
	converted := map[string]bool{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 6; fields = fields[6:] {
		const unspecified = "unspecified"
		name, text, eol := fields[0], fields[2], fields[5]
		converted[name] = text != "unset" && (text != unspecified || eol != unspecified || setting == "true" || setting == "input")
	}
	return converted
}

package collect

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// ArtifactsDir is the folder beside a log in which its subagents leave their output.
const ArtifactsDir = "subagent-artifacts"

// Subagents learns from one log, in one host's format, which files its subagents left.
type Subagents interface {
	// Marks are texts, one of which is in each line that Read must see besides the first.
	Marks() []string
	Read(entry gjson.Result)
	// Sources returns the files of the subagent run of that id, or if there is none, of the whole session.
	Sources(run string) []Candidate
}

var notInFileName = regexp.MustCompile(`[^\w.-]`)

// FileName returns a name from a log as it is in the name of a file.
func FileName(name string) string { return notInFileName.ReplaceAllString(name, "_") }

// FromLogs returns the logs, whose paths are absolute, and the sources that they tell of.
func FromLogs(run string, logs []string, subagentsOf func(log string) []Subagents) []Candidate {
	var candidates []Candidate
	var rooms rooms
	for i, log := range logs {
		if slices.Contains(logs[:i], log) {
			continue
		}
		label := "session transcript"
		if i > 0 {
			label = filepath.Base(log)
		}
		candidates = append(candidates, Candidate{Kind: Session, Label: label, Path: log, Named: true})

		for _, c := range toldOf(run, log, subagentsOf(log), &rooms) {
			if c.Kind == Session && slices.Contains(logs, c.Path) {
				continue // it is listed in its own right
			}
			c.Named = belongsTo(log, c.Path)
			if candidates = append(candidates, c); c.Kind == Session && c.Named {
				EachEntry(c.Path, roomMarks, func(entry gjson.Result) { rooms.read(c.Path, entry) })
			}
		}
	}
	return append(candidates, rooms.sources(logs)...)
}

// toldOf reads a log once, for its rooms and for the subagents of any host. It returns the subagents' files.
func toldOf(run, log string, readers []Subagents, rooms *rooms) (found []Candidate) {
	marks := roomMarks
	for _, r := range readers {
		marks = slices.Concat(marks, r.Marks())
	}
	EachEntry(log, marks, func(entry gjson.Result) {
		for _, r := range readers {
			r.Read(entry)
		}
		rooms.read(log, entry)
	})
	for _, r := range readers {
		found = append(found, r.Sources(run)...)
	}
	return found
}

// belongsTo reports whether a file is where a host keeps what goes with a log. A log can name any path.
func belongsTo(log, path string) bool {
	dir, dirErr := store.Resolve(filepath.Dir(log))
	path, err := store.Resolve(path)
	if dirErr != nil || err != nil {
		return false
	}
	in := func(folder string) bool { return strings.HasPrefix(path, filepath.Join(dir, folder)+"/") }
	return in(FolderOf(filepath.Base(log))) || in(ArtifactsDir) || filepath.Dir(path) == dir && filepath.Ext(path) == ".jsonl"
}

// maxLine is the limit on a line of a log.
const maxLine = 64 << 20

// EachEntry visits the first line of a log, and each other that holds one of the marks.
// It passes over what it cannot read: Manifest says so of a file, and the Logs screen of a line.
func EachEntry(path string, marks []string, visit func(gjson.Result)) {
	f, _, err := store.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	lines := bufio.NewReaderSize(f, 256<<10)
	var line []byte
	isMarked := func(mark string) bool { return bytes.Contains(line, []byte(mark)) }
	for first := true; err == nil; first = false {
		line, err = line[:0], bufio.ErrBufferFull
		for errors.Is(err, bufio.ErrBufferFull) {
			var part []byte
			if part, err = lines.ReadSlice('\n'); len(line) <= maxLine {
				line = append(line, part...)
			}
		}
		if entry := bytes.TrimPrefix(line, []byte("\ufeff")); (first || slices.ContainsFunc(marks, isMarked)) && gjson.ValidBytes(entry) {
			visit(gjson.ParseBytes(entry))
		}
	}
}

// Beside makes absolute a path that a log holds.
func Beside(log, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(log), path)
}

// FolderOf returns the folder in which a host keeps what belongs to one log.
func FolderOf(log string) string { return strings.TrimSuffix(log, filepath.Ext(log)) }

// FilesIn returns the paths in dir whose names start and end like this, in order.
func FilesIn(dir, prefix, suffix string) []string {
	entries, _ := os.ReadDir(dir) // most logs have no such folder
	var paths []string
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), prefix) && strings.HasSuffix(e.Name(), suffix) {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths
}

// Exists reports whether there is a file at path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

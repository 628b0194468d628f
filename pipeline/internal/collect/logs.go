package collect

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// FromLogs returns the logs, whose paths are absolute, and the sources that they tell of.
func FromLogs(run string, logs []string) []Candidate {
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

		orphus, claude := orphusLog{path: log}, claudeLog{path: log}
		eachEntry(log, slices.Concat(orphusMarks, roomMarks, claudeMarks), func(entry gjson.Result) {
			orphus.read(entry)
			claude.read(entry)
			rooms.read(log, entry)
		})
		for _, c := range slices.Concat(orphus.sources(run), claude.sources()) {
			if c.Kind == Session && slices.Contains(logs, c.Path) {
				continue // it is listed in its own right
			}
			c.Named = belongsTo(log, c.Path)
			if candidates = append(candidates, c); c.Kind == Session && c.Named {
				eachEntry(c.Path, roomMarks, func(entry gjson.Result) { rooms.read(c.Path, entry) })
			}
		}
	}
	return append(candidates, rooms.sources(logs)...)
}

// belongsTo reports whether a file is where a host keeps what goes with a log. A log can name any path.
func belongsTo(log, path string) bool {
	dir, dirErr := store.Resolve(filepath.Dir(log))
	path, err := store.Resolve(path)
	if dirErr != nil || err != nil {
		return false
	}
	in := func(folder string) bool { return strings.HasPrefix(path, filepath.Join(dir, folder)+"/") }
	return in(folderOf(filepath.Base(log))) || in(artifactsDir) || filepath.Dir(path) == dir && filepath.Ext(path) == ".jsonl"
}

// maxLine is the limit on a line of a log.
const maxLine = 64 << 20

// eachEntry visits the first line of a log, and each other that holds one of the marks.
// It passes over what it cannot read: Manifest says so of a file, and the Logs screen of a line.
func eachEntry(path string, marks []string, visit func(gjson.Result)) {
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

// beside makes absolute a path that a log holds.
func beside(log, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(log), path)
}

// folderOf returns the folder in which a host keeps what belongs to one log.
func folderOf(log string) string { return strings.TrimSuffix(log, filepath.Ext(log)) }

// filesIn returns the paths in dir whose names start and end like this, in order.
func filesIn(dir, prefix, suffix string) []string {
	entries, _ := os.ReadDir(dir) // most logs have no such folder
	var paths []string
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), prefix) && strings.HasSuffix(e.Name(), suffix) {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

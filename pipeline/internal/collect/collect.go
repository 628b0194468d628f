// Package collect works out the sources of a run's evidence, and says of each that it is present or why it is missing.
package collect

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// The kinds of source, as Orphus names them.
const (
	Artifact   = "artifact"
	Session    = "session"
	Room       = "room-transcript"
	Accounting = "context-accounting"
	Suite      = "test-outcome"
)

// LessonLabel is the label of the artifact that tells of the lesson from which a run was made.
const LessonLabel = "lesson"

// Candidate is a source that a run should have.
type Candidate struct {
	// Path is absolute, or empty for a source that never reached the disk.
	Kind, Label, Path string
	// Absent is the reason to give if there is no file at Path.
	Absent string
	// Lacks, if set, is why the source is missing although its file may be there.
	Lacks string
	// Named says that a person named the file, or the log that it belongs to.
	Named bool
}

// RoomLabel returns the label of a room, which may be named with or without its #.
func RoomLabel(name string) string { return "#" + strings.TrimPrefix(name, "#") }

// Manifest lists every candidate, as present or as missing. Of those that share a label, all but the first are numbered.
// A file that is neither named nor readable is listed without being read.
func Manifest(run string, now time.Time, candidates []Candidate, readable func(path string) bool) model.Manifest {
	m := model.Manifest{RunID: run, CreatedAt: now.UTC().Truncate(time.Millisecond), Present: []model.Source{}, Missing: []model.Source{}}
	measured := map[string]measure{} // a log can be two sources, and is read once
	for i, label := range uniqueLabels(candidates) {
		c := candidates[i]
		source := model.Source{Kind: c.Kind, Label: label, Path: c.Path, Reason: c.Lacks}
		if source.Closed = c.Lacks == "" && !c.Named && Exists(c.Path) && !readable(c.Path); c.Lacks == "" && !source.Closed {
			if _, ok := measured[c.Path]; !ok {
				measured[c.Path] = measureFile(c.Path)
			}
			measured[c.Path].fill(&source, c.Absent)
		}
		if source.Reason == "" {
			m.Present = append(m.Present, source)
		} else {
			m.Missing = append(m.Missing, source)
		}
	}
	return m
}

func uniqueLabels(candidates []Candidate) []string {
	labels, taken := make([]string, len(candidates)), map[string]bool{}
	for i, c := range candidates {
		wanted := string([]rune(c.Label)) // as JSON will store it
		labels[i] = wanted
		for n := 2; taken[labels[i]]; n++ {
			labels[i] = fmt.Sprintf("%s (%d)", wanted, n)
		}
		taken[labels[i]] = true
	}
	return labels
}

// measure is the bytes that a file had.
type measure struct {
	size int64
	hash model.Hash
	err  error
}

// measureFile stops at the size that the file had when opened, since a log may be growing.
func measureFile(path string) measure {
	f, info, err := store.Open(path)
	if err != nil {
		return measure{err: err}
	}
	defer f.Close()
	sum := sha256.New()
	size, err := io.CopyBuffer(sum, io.LimitReader(f, info.Size()), make([]byte, 256<<10))
	return measure{size, model.Hash(hex.EncodeToString(sum.Sum(nil))), err}
}

func (m measure) fill(source *model.Source, absent string) {
	switch gone := errors.Is(m.err, fs.ErrNotExist); {
	case m.err == nil:
		source.Bytes, source.SHA256 = &m.size, m.hash
	case gone && absent != "":
		source.Reason = absent
	case gone:
		source.Reason = "there is no such file"
	default:
		source.Reason = fmt.Sprintf("it cannot be read: %v", store.Cause(m.err))
	}
}

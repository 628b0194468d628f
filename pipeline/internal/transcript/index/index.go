// Package index keeps where each turn of some logs lies and what a query asks of it, in a few dozen bytes a turn.
// It follows the logs as they change, and reads a turn's text only when it is wanted.
package index

import (
	"slices"
	"sync"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/query"
)

// entry is a turn. It has no pointers, so the garbage collector passes over it.
type entry struct {
	start int64
	// at is in Unix microseconds. A turn without a time has that of the one before it, which keeps it in its place.
	at                        int64
	thread                    uint64
	size, line, lastLine      uint32
	source, shape, failuresAt uint32
}

// shape is what many entries have in common.
type shape struct {
	query.Traits
	dated    bool
	failures int
}

const pageSize = 4096

// tables only ever grow, so a copy of the struct is a snapshot that needs no lock.
type tables struct {
	// Pages spare the copying, and the doubled memory, of one growing slice.
	pages    []*[pageSize]entry
	count    uint32
	shapes   []shape
	sources  []*source
	failures []transcript.Failure
	// retired lists the entries that later ones have replaced, because their turn grew.
	retired []uint32
}

func (t *tables) entry(id uint32) *entry { return &t.pages[id/pageSize][id%pageSize] }

// edition is the index of the logs for as long as they only grow.
type edition struct {
	mu sync.RWMutex
	tables
	shapeIDs map[shape]uint32
	seen     transcript.Seen
	repeated transcript.Failures
	skipped  []model.SkippedLine
	progress Progress
}

// Progress says how far indexing has come.
type Progress struct {
	// Read and Total count bytes.
	Read, Total           int64
	Files, Turns, Skipped int
	Done                  bool
	// Looked says where logs were looked for, and Problems which could not be read, and why.
	Looked, Problems []string
}

// add indexes a turn, unless it only repeats others.
func (ed *edition) add(src *source, s *transcript.Span) {
	ed.mu.Lock()
	defer ed.mu.Unlock()
	if !ed.seen.Admit(s) {
		return
	}
	failures, hasLessons := transcript.FailuresOf(&s.Turn)
	facts := query.FactsOf(&s.Turn)
	facts.Lesson = hasLessons
	ed.repeated.Add(&s.Turn, failures)

	form := shape{facts.Traits, !s.At.IsZero(), len(failures)}
	shapeID, ok := ed.shapeIDs[form]
	if !ok {
		shapeID = uint32(len(ed.shapes))
		ed.shapes, ed.shapeIDs[form] = append(ed.shapes, form), shapeID
	}
	if form.dated {
		src.lastAt = s.At.UnixMicro()
	}
	if ed.count%pageSize == 0 {
		ed.pages = append(ed.pages, new([pageSize]entry))
	}
	*ed.entry(ed.count) = entry{
		start: s.Start, at: src.lastAt, thread: facts.Thread,
		size: uint32(min(s.End-s.Start, 1<<32-1)), line: uint32(s.Line), lastLine: uint32(s.LastLine),
		source: src.id, shape: shapeID, failuresAt: uint32(len(ed.failures)),
	}
	ed.failures = append(ed.failures, failures...)
	ed.count++
	ed.progress.Turns++
}

// facts returns what is known of an entry without reading it, but for whether a failure of its has recurred.
func (t *tables) facts(e *entry) query.Facts {
	f := query.Facts{Traits: t.shapes[e.shape].Traits, Thread: e.thread}
	if t.shapes[e.shape].dated {
		f.At = time.UnixMicro(e.at)
	}
	return f
}

func (ed *edition) hasRepeatedFailure(e *entry) bool {
	ed.mu.RLock()
	defer ed.mu.RUnlock()
	return slices.ContainsFunc(ed.failures[e.failuresAt:][:ed.shapes[e.shape].failures], ed.repeated.Repeated)
}

// Index is the index of the logs that a Finder finds. It is safe for concurrent use, and masks what it returns.
type Index struct {
	changes chan struct{}

	mu      sync.Mutex
	current *edition

	searching sync.Mutex
	searches  []*search // the latest last
}

func (x *Index) edition() *edition {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.current
}

// Changes gets a value when there is more to show, about ten times a second at most. It is closed when the index ends.
func (x *Index) Changes() <-chan struct{} { return x.changes }

// Progress says how far indexing has come.
func (x *Index) Progress() Progress {
	ed := x.edition()
	ed.mu.RLock()
	defer ed.mu.RUnlock()
	return ed.progress
}

// Skipped returns the first 1,000 lines that could not be read.
func (x *Index) Skipped() []model.SkippedLine {
	ed := x.edition()
	ed.mu.RLock()
	defer ed.mu.RUnlock()
	return slices.Clone(ed.skipped)
}

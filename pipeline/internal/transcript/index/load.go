package index

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// loader reads turns back from their logs. It keeps the last log open, and reads ahead in it.
type loader struct {
	ed *edition
	tables

	src    *source
	text   text
	header header
	window []byte
	at     int64
}

const readAhead = 128 << 10

func (l *loader) close() {
	if l.src != nil {
		_ = l.text.Close() // it was only read
	}
	l.src, l.window = nil, l.window[:0]
}

func (l *loader) use(src *source) (err error) {
	if l.src == src {
		return nil
	}
	l.close()
	if l.text, l.header, err = src.open(); err == nil {
		l.src = src
	}
	return err
}

// raw returns the lines of a turn until the next call, or nil if they are too many to hold or cannot be read.
func (l *loader) raw(e *entry) []byte {
	const most = 4 << 20
	if e.size > most || l.use(l.sources[e.source]) != nil {
		return nil
	}
	if e.start < l.at || e.start+int64(e.size) > l.at+int64(len(l.window)) {
		size := max(int(e.size), readAhead)
		l.window = slices.Grow(l.window[:0], size)[:size]
		n, _ := l.text.ReadAt(l.window, e.start) // what is missing shows in n
		l.window, l.at = l.window[:n], e.start
		if n < int(e.size) {
			return nil
		}
	}
	return l.window[e.start-l.at:][:e.size]
}

// turn reads a turn, without its lessons.
func (l *loader) turn(e *entry, detail logline.Detail) (*model.Turn, error) {
	src := l.sources[e.source]
	if err := l.use(src); err != nil {
		return nil, err
	}
	var lines io.Reader = io.NewSectionReader(l.text, e.start, int64(e.size))
	if raw := l.raw(e); raw != nil {
		lines = bytes.NewReader(raw)
	}
	var found *transcript.Span
	r := transcript.Reading{
		File: src.path, Detail: detail, From: transcript.Position{Offset: e.start, Line: int(e.line)},
		Thread: l.header.thread, Parent: l.header.parent, Cwd: l.header.cwd, Delegated: l.header.delegated,
	}
	err := r.Read(lines, int64(e.size), func(s *transcript.Span) bool {
		if s.Start == e.start {
			found = s
		}
		return found == nil
	})
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, src.changed()
	}
	if !found.Captured {
		l.ed.mu.Lock()
		defer l.ed.mu.Unlock()
		l.ed.seen.Admit(found)
	}
	return &found.Turn, nil
}

// withLessons reads a turn with its lessons.
func (l *loader) withLessons(e *entry, detail logline.Detail) (model.Turn, error) {
	t, err := l.turn(e, detail)
	if err != nil {
		return model.Turn{}, err
	}
	l.ed.mu.RLock()
	defer l.ed.mu.RUnlock()
	t.Lessons = l.ed.repeated.Lessons(t)
	return *t, nil
}

// lazyText is a query.Text that reads no more than it is asked for. A turn that cannot be read has no text.
type lazyText struct {
	loader *loader
	entry  *entry
	turn   *model.Turn
}

func (t *lazyText) Raw() []byte { return t.loader.raw(t.entry) }

func (t *lazyText) Turn() *model.Turn {
	if t.turn == nil {
		var err error
		if t.turn, err = t.loader.turn(t.entry, logline.Full); err != nil {
			t.turn = &model.Turn{}
		}
	}
	return t.turn
}

// RawLine returns a line of a log, masked. A huge line is cut, and says so.
func (x *Index) RawLine(file string, line int) (string, error) {
	const limit = 100_000
	l := x.edition().loader()
	defer l.close()
	i := slices.IndexFunc(l.sources, func(src *source) bool { return samePath(src.path, file) })
	if i < 0 {
		return "", fmt.Errorf("%s is not among the open logs", file)
	}
	if err := l.use(l.sources[i]); err != nil {
		return "", err
	}
	from := transcript.Position{Line: 1}
	for id := range l.count {
		if e := l.entry(id); int(e.source) == i && int(e.line) <= line && int(e.line) > from.Line {
			from = transcript.Position{Offset: e.start, Line: int(e.line)}
		}
	}
	r := bufio.NewReaderSize(io.NewSectionReader(l.text, from.Offset, math.MaxInt64-from.Offset), readAhead)
	var head []byte
	size := 0
	for at := from.Line; at <= line; {
		part, err := r.ReadSlice('\n')
		if at == line {
			size += len(part)
			if len(head) < 4*limit+scrub.Lookahead {
				head = append(head, part...)
			}
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err == nil || errors.Is(err, io.EOF) && size > 0:
			at++
		case errors.Is(err, io.EOF):
			return "", fmt.Errorf("%s has no line %d", file, line)
		default:
			return "", err
		}
	}
	masked := transcript.MaskedJSON(string(logline.Trim(head)), limit)
	if size > limit && strings.HasSuffix(masked, "…") {
		masked += fmt.Sprintf(" [cut: %d bytes in all]", size)
	}
	return masked, nil
}

func (ed *edition) loader() *loader {
	ed.mu.RLock()
	defer ed.mu.RUnlock()
	return &loader{ed: ed, tables: ed.tables}
}

package logcache

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// turnText is a query.Text that reads no more of a log than it is asked for.
type turnText struct {
	path   string
	detail logline.Detail
	seen   *transcript.Seen

	file *os.File
	// reading has what the head of the log says.
	reading transcript.Reading
	buffer  []byte
	err     error

	// The turn starts at start. Its lines are read from from, the last cut before it.
	from       transcript.Position
	cuts       transcript.Cuts
	start, end int64
	raw        []byte
	turn       *model.Turn
}

func (t *turnText) moveTo(s *transcript.Span) {
	const farthest = 4 << 20 // or a log without cuts would take the square of its length
	if t.cuts.IsBefore(s) || s.Start-t.from.Offset > farthest || s.Start < t.from.Offset {
		t.from = transcript.Position{Offset: s.Start, Line: s.Line}
	}
	t.start, t.end, t.raw, t.turn = s.Start, s.End, nil, nil
}

func (t *turnText) Raw() []byte {
	if t.file == nil && t.err == nil {
		t.file, t.err = os.Open(t.path)
	}
	if t.raw == nil && t.err == nil {
		size := int(t.end - t.from.Offset)
		t.buffer = slices.Grow(t.buffer[:0], size)
		n, _ := t.file.ReadAt(t.buffer[:size], t.from.Offset) // then the turn is not found
		t.raw = t.buffer[:n]
	}
	return t.raw
}

func (t *turnText) Turn() *model.Turn {
	if t.turn != nil {
		return t.turn
	}
	t.turn = new(model.Turn)
	raw := t.Raw()
	if t.err != nil {
		return t.turn
	}
	if t.reading.From.Offset == 0 {
		t.reading = transcript.ReadingAt(t.path, t.file, t.from)
	}
	reading, found := t.reading, false
	reading.From, reading.Detail = t.from, t.detail
	_ = reading.Read(bytes.NewReader(raw), int64(len(raw)), func(s *transcript.Span) bool { // memory cannot fail
		if found = s.Start == t.start; found {
			t.seen.Admit(s)
			t.turn = &s.Turn
		}
		return !found
	})
	if !found {
		t.err = fmt.Errorf("%s was rewritten while it was read; try again", t.path)
	}
	return t.turn
}

// close returns why a turn could not be read, if one could not.
func (t *turnText) close() error {
	if t.file != nil {
		_ = t.file.Close() // it was only read
	}
	return t.err
}

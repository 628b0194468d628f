package transcript

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/hosts"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// ErrNoTurn says that a log holds no turn.
var ErrNoTurn = errors.New("the log holds no turn")

// maxTail is how far from the end LastTurn looks for the start of a turn.
const maxTail = 16 << 20

// LastTurn returns the last turn of a log, in time that does not depend on the log's size unless it is compressed.
// Of a turn longer than 16 MiB it returns the end. Line numbers are 0 unless the whole log was read.
func LastTurn(path string) (model.Turn, error) {
	s, err := Open(path)
	if err != nil {
		return model.Turn{}, err
	}
	defer s.Close()
	r := Reading{File: path, Detail: logline.Full}
	text, size, start := io.Reader(s), s.size(), int64(0)
	if s.Plain {
		if start, err = lastTurnStart(s.File, size); err != nil {
			return model.Turn{}, err
		}
		h := sniff(io.NewSectionReader(s.File, 0, start))
		r.Thread, r.Parent, r.Cwd, r.Delegated = h.thread, h.parent, h.Cwd, h.delegated
		text, size = io.NewSectionReader(s.File, start, size-start), size-start
	}
	var last *Span
	if err := r.Read(text, size, func(span *Span) bool { last = span; return true }); err != nil {
		return model.Turn{}, err
	}
	if last == nil {
		return model.Turn{}, fmt.Errorf("%s: %w", path, ErrNoTurn)
	}
	last.Lessons = Lessons(&last.Turn)
	if start > 0 {
		last.Line, last.LastLine = 0, 0
		for i := range last.Steps {
			last.Steps[i].Line, last.Steps[i].ResultLine = 0, 0
		}
	}
	return last.Turn, nil
}

// lastTurnStart returns an offset at or a little before the start of the last turn. A small log is read whole.
func lastTurnStart(f io.ReaderAt, size int64) (int64, error) {
	reader := newReader(logline.Outline)
	// The lines from end on start no turn.
	for end, window := size, int64(blockSize); end > window; {
		text := make([]byte, window)
		if _, err := f.ReadAt(text, end-window); err != nil {
			return 0, err
		}
		whole := bytes.IndexByte(text[:window-1], '\n') + 1
		if whole == 0 { // one line fills the window
			window *= 4
			if window > maxTail {
				return end, nil
			}
			continue
		}
		for rest := text[whole:]; len(rest) > 0; {
			at := bytes.LastIndexByte(rest[:len(rest)-1], '\n') + 1
			e, err := reader.Read(logline.Trim(rest[at:]))
			if err == nil && (e.Record != nil || len(e.Events) > 0 && e.Events[0].Kind == logline.Prompt) {
				if hosts.Get(e.Host).Logs.RepeatsPrompts { // the turn may start with an earlier form
					at = 0
				}
				return end - window + int64(whole+at), nil
			}
			rest = rest[:at]
		}
		end -= window - int64(whole)
		if size-end > maxTail {
			return end, nil
		}
	}
	return 0, nil
}

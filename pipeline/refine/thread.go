package refine

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/capture"
	"github.com/refine-tui/refine-tui/pipeline/internal/host/claude"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// threadFile, in a run's folder, holds the turns of a captured thread.
const threadFile = "evidence/thread.jsonl"

// Thread makes a run whose session transcript is the thread of a turn.
// It goes by the turn's file and line, since the rest of it may be masked or cut.
func (c *Collector) Thread(turn model.Turn) (model.RunRef, error) {
	path, err := filepath.Abs(turn.File)
	if err != nil {
		return model.RunRef{}, err
	}
	thread, err := capturedThread(path, turn.Line)
	if errors.Is(err, errTranscript) { // which is one thread already
		ref, _, err := c.Collect(CollectRequest{Logs: []string{claude.SessionOf(path)}})
		return ref, err
	} else if err != nil {
		return model.RunRef{}, err
	}

	return c.runs.New(func(ref model.RunRef) error { return c.record(ref, thread) })
}

// record makes the record of a thread a run's session transcript, beside any further logs.
func (c *Collector) record(ref model.RunRef, thread string, more ...string) error {
	if err := store.WriteBelow(ref.Dir, threadFile, thread, store.Private()); err != nil {
		return err
	}
	_, _, err := c.Collect(CollectRequest{Run: ref.ID, Logs: append([]string{filepath.Join(ref.Dir, threadFile)}, more...)})
	return err
}

// Turns makes the turns a run's session transcript, a line each.
// A host's own log is listed too, since it has the results whole. A captured day is not: it holds other threads.
func (c *Collector) Turns(ref model.RunRef, turns []model.Turn) error {
	var thread strings.Builder
	for _, turn := range turns {
		thread.WriteString(store.Compact(transcript.MaskedRecord(turn)))
	}
	var own []string
	last := turns[len(turns)-1].File
	_ = transcript.EachSpan(last, func(s *transcript.Span) bool { // the record is enough
		if !s.Captured {
			own = []string{last}
		}
		return false
	})
	return c.record(ref, thread.String(), own...)
}

var errTranscript = errors.New("the log is a host's transcript")

// capturedThread returns as lines, masked, the turns of every day that are in one thread with the turn at a line.
func capturedThread(path string, line int) (string, error) {
	var chosen *transcript.Span
	err := transcript.EachSpan(path, func(s *transcript.Span) bool {
		if s.Line == line || !s.Captured {
			chosen = s
		}
		return chosen == nil
	})
	switch {
	case err != nil:
		return "", err
	case chosen == nil:
		return "", fmt.Errorf("%s no longer has a turn at line %d", path, line)
	case !chosen.Captured:
		return "", errTranscript
	case chosen.Thread == "":
		return store.Compact(transcript.MaskedRecord(chosen.Turn)), nil
	}

	var thread strings.Builder
	for _, day := range capture.DaysWith(path) {
		err = errors.Join(err, transcript.EachSpan(day, func(s *transcript.Span) bool {
			if s.Channel == chosen.Channel && s.Thread == chosen.Thread {
				thread.WriteString(store.Compact(transcript.MaskedRecord(s.Turn)))
			}
			return true
		}))
	}
	return thread.String(), err
}

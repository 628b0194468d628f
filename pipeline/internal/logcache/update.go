package logcache

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// update adds to an index what was appended to its log, or else makes a new one. old may be nil.
func (p pass) update(ctx context.Context, old *entry, path string, now stamp) (e *entry, canBeKept bool, err error) {
	isFresh := now.isFresh()
	stream, err := transcript.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer stream.Close()
	form := stream.Form()
	if p.leaves != nil && p.leaves(form) {
		return nil, false, nil
	}

	u := updater{entry: new(entry), adds: p.adds}
	if old != nil && stream.Plain && old.Log.isStartOf(stream.File, now) {
		u.entry = old
		u.dropUnsettled()
	}
	from, text, size := u.Settled, io.Reader(stream), int64(math.MaxInt32)
	watch := &watcher{ctx: ctx, advance: p.advance, left: now.Size - from.Offset, sum: u.Log.Sum, summed: u.Log.Size - from.Offset}
	reading := transcript.Reading{File: path, Detail: logline.Outline}
	if stream.Plain {
		size = now.Size - from.Offset
		text = io.NewSectionReader(stream.File, from.Offset, size)
		reading = transcript.ReadingAt(path, stream.File, transcript.Position{Offset: from.Offset, Line: int(from.Line)})
	}
	if p.adds == observations {
		reading.Detail = logline.Full
	}
	reading.Skip = u.skip
	p.advance(from.Offset)
	err = reading.Read(io.TeeReader(text, watch), size, func(s *transcript.Span) bool {
		// Read has moved From by the time it yields the turns that a later line could add to.
		u.add(s, reading.Unended == 0 || s.Start <= reading.From.Offset && s.Line < reading.Unended)
		return true
	})
	p.advance(watch.left)
	if err == nil && from.Offset == 0 && reading.IsNoLog() {
		u.skipped, u.Now.Skipped, err = nil, 0, transcript.ErrNoLog
	}
	if err != nil {
		return u.entry, false, fmt.Errorf("%s: %w", path, err)
	}
	u.Log, u.Form = fingerprint{now, isFresh, watch.sum}, form
	if !stream.Plain || u.isMixed {
		u.Settled = extent{}
	}
	return u.entry, !hasSecret(u.outlines.Names[from.Names:]...), nil
}

// updater adds turns to an entry.
type updater struct {
	*entry
	adds addition
	cuts transcript.Cuts
	// start is that of the latest turn.
	start int64
	// isMixed is set if turns came out of order, as captured lines do in the middle of a transcript.
	isMixed bool
	// skips has the numbers of the lines that were skipped since Settled.
	skips []int
}

// add appends a turn. followsSettled says that no turn before it can grow.
func (u *updater) add(s *transcript.Span, followsSettled bool) {
	u.isMixed = u.isMixed || s.Start < u.start
	if u.cuts.IsBefore(s) && followsSettled && u.Now.Turns > 0 {
		before, _ := slices.BinarySearch(u.skips, s.Line)
		u.skips = u.skips[before:]
		u.Settled = u.Now
		u.Settled.Offset, u.Settled.Line, u.Settled.Skipped = s.Start, int64(s.Line), u.Now.Skipped-int64(len(u.skips))
	}
	u.start = s.Start
	u.outlines.Add(s)
	switch u.adds {
	case marks:
		u.marks = append(u.marks, marksOf(&s.Turn)...)
	case observations:
		u.observe(&s.Turn)
	}
	u.Now.Turns, u.Now.Names = int64(len(u.outlines.Turns)), int64(len(u.outlines.Names))
	u.Now.Marks, u.Now.Observed = int64(len(u.marks)), int64(len(u.observed))
}

func (u *updater) observe(t *model.Turn) {
	if all := lesson.Observe(t); len(all) > 0 {
		u.observed = append(u.observed, observed{t.Line, all})
	}
}

func (u *updater) skip(l model.SkippedLine) {
	u.Now.Skipped++
	u.skips = append(u.skips, l.Line)
	if len(u.skipped) < transcript.ListedSkips {
		u.skipped = append(u.skipped, model.SkippedLine{Line: l.Line, Reason: scrub.Cut(l.Reason, 200)})
	}
}

// watcher sees the text that is read. It sums what is new, reports progress, and fails once its context has ended.
type watcher struct {
	ctx     context.Context
	advance func(int64)
	// left is how many bytes advance has yet to hear of, and summed how many of the next ones are in sum already.
	left, summed int64
	sum          uint32
}

func (w *watcher) Write(text []byte) (int, error) {
	known, told := min(w.summed, int64(len(text))), min(w.left, int64(len(text)))
	w.sum, w.summed, w.left = crc32.Update(w.sum, crc32.MakeTable(crc32.Castagnoli), text[known:]), w.summed-known, w.left-told
	w.advance(told)
	return len(text), w.ctx.Err()
}

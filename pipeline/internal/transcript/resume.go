package transcript

import "io"

// ReadingAt returns a Reading that starts with a turn inside a log, and knows what the head of the log says.
func ReadingAt(path string, log io.ReaderAt, from Position) Reading {
	r := Reading{File: path, From: from}
	if h := sniff(io.NewSectionReader(log, 0, from.Offset)); h.thread != "" {
		r.Thread, r.Parent, r.Cwd, r.Delegated = h.thread, h.parent, h.Cwd, h.delegated
	}
	return r
}

// Form says how a log can be read. Captured is set if a plain log opens with a turn in the capture format.
type Form struct{ Plain, Captured bool }

// Form returns the form of a log.
func (s *Stream) Form() Form {
	var opening [16]byte
	n, _ := s.File.ReadAt(opening[:], 0) // reading the log says what is wrong
	return Form{s.Plain, opensLikeRecord(opening[:n])}
}

// Cuts finds the turns at which a reading can start, and then give what one from the top would. The zero Cuts is ready.
type Cuts struct {
	// reach is the furthest that a turn has come, and held how many more turns one without a result keeps open.
	reach int64
	held  int
}

// IsBefore is given each turn of a log in order, repeats included, and reports whether a cut lies before it.
func (c *Cuts) IsBefore(s *Span) bool {
	isCut := s.Start >= c.reach && c.held == 0
	c.reach = max(c.reach, s.End)
	switch {
	case s.Captured, s.rewinds: // where turns can be undone, all stay open alike
	case s.waited || s.waits():
		c.held = lateTurns
	default:
		c.held = max(c.held-1, 0)
	}
	return isCut
}

package transcript

import (
	"strconv"

	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// Seen knows which turn first had each prompt and call, since a fork or a capture repeats them. The zero Seen is empty.
type Seen struct {
	// The key is in halves so that a slot needs no padding.
	owners map[[2]uint32]uint32
}

func halves(key uint64) [2]uint32 { return [2]uint32{uint32(key), uint32(key >> 32)} }

// Admit removes from s the steps that another turn has, and reports whether anything is left to show.
// It gives the same answer when a turn is read again.
func (seen *Seen) Admit(s *Span) bool {
	if s.Captured {
		if len(seen.owners) == 0 || s.At.IsZero() {
			return true
		}
		_, inTranscript := seen.owners[halves(captureKey(s))]
		return !inTranscript
	}
	if seen.owners == nil {
		seen.owners = map[[2]uint32]uint32{}
	}
	me := uint32(logline.Hash(s.File) + uint64(s.Line))
	claim := func(key uint64) bool {
		owner, taken := seen.owners[halves(key)]
		if !taken && key != 0 {
			seen.owners[halves(key)] = me
		}
		return !taken || owner == me
	}
	claim(captureKey(s))
	newPrompt, had, kept := claim(s.key), len(s.Steps), 0
	for i, c := range s.calls {
		if claim(c.key) {
			s.Steps[kept], s.calls[kept] = s.Steps[i], c
			kept++
		}
	}
	s.Steps, s.calls = s.Steps[:kept], s.calls[:kept]
	return kept > 0 || newPrompt && had == 0
}

// captureKey is the same for a turn of a transcript and for the line that captured it.
func captureKey(s *Span) uint64 {
	return logline.Hash(s.Host, s.Thread, strconv.FormatInt(s.At.Unix(), 10))
}

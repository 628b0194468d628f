package transcript

import (
	"cmp"
	"sort"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// Seen knows which turn first had each prompt and call, since a fork or a capture repeats them. The zero Seen is empty.
type Seen struct {
	owners   owners
	sessions sessions
}

// Admit removes from s the steps that another turn has, and reports whether anything is left to show.
// It gives the same answer when a turn is read again.
func (seen *Seen) Admit(s *Span) bool {
	if s.Captured {
		if seen.owners.count == 0 || s.At.IsZero() {
			return true
		}
		_, inTranscript := seen.owners.of(captureKey(s))
		return !inTranscript
	}
	me := s.asOwner()
	claim := func(key uint64) bool { return seen.owners.claim(key, me) }
	claim(captureKey(s))
	seen.sessions.join(s, seen.RepeatsPrompt(s))
	if s.rewinds && !seen.owners.claim(contentKey(s), uint32(logline.Hash(s.File))) {
		return false
	}
	newPrompt, had, kept := claim(s.key), len(s.Steps), 0
	for i, c := range s.calls {
		if !claim(c.key) {
			continue
		}
		if kept < i {
			s.Steps[kept], s.calls[kept] = s.Steps[i], c
		}
		kept++
	}
	s.Steps, s.calls = s.Steps[:kept], s.calls[:kept]
	if !newPrompt || kept < had {
		s.Notes = placed(s.Notes, s.Steps, func(r model.Remark) bool { return kept > 0 && r.Line >= s.Steps[0].Line })
	}
	if s.key != 0 && len(s.Remarks) > 0 {
		s.Remarks = placed(s.Remarks, s.Steps, func(r model.Remark) bool { return claim(logline.Mix(s.key, s.hashOf(r))) })
	}
	return kept > 0 || newPrompt && had == 0 || s.key != 0 && len(s.Remarks) > 0
}

func (s *Span) asOwner() uint32 { return uint32(logline.Hash(s.File) + uint64(s.Line)) }

// RepeatsPrompt reports whether another turn has the prompt of this one.
func (seen *Seen) RepeatsPrompt(s *Span) bool {
	owner, taken := seen.owners.of(s.key)
	return taken && owner != s.asOwner()
}

// placed returns the remarks to keep, each in its place among the steps that are left.
func placed(remarks []model.Remark, steps []model.Step, keep func(model.Remark) bool) (kept []model.Remark) {
	for _, r := range remarks {
		if keep(r) {
			r.After = sort.Search(len(steps), func(i int) bool { return steps[i].Line >= r.Line })
			kept = append(kept, r)
		}
	}
	return kept
}

// contentKey is the same for a turn and for a copy of it under other times, in another log of its session.
func contentKey(s *Span) uint64 {
	key := logline.Mix(logline.Hash(s.Session), s.requestHash)
	for _, c := range s.calls {
		key = logline.Mix(key, c.id)
	}
	return logline.Mix(key, s.answerSize)
}

// sessions knows which threads go on from which. A fork need not name its parent, but it repeats its prompts.
type sessions struct {
	ofThread, ofFile map[string]string
	ofPrompt         map[uint64]string
}

// join names a turn's session after the first thread that is known of it.
func (all *sessions) join(s *Span, repeatsPrompt bool) {
	if all.ofThread == nil {
		*all = sessions{map[string]string{}, map[string]string{}, map[uint64]string{}}
	}
	if repeatsPrompt {
		all.ofFile[s.File] = cmp.Or(all.ofFile[s.File], all.ofPrompt[s.key])
	}
	s.Session = cmp.Or(all.ofFile[s.File], all.ofThread[s.Session], s.Session)
	all.ofThread[s.Thread] = s.Session
	if s.key != 0 {
		all.ofPrompt[s.key] = s.Session
	}
}

// captureKey is the same for a turn of a transcript and for the line that captured it.
func captureKey(s *Span) uint64 {
	return logline.Mix(uint64(s.At.Unix()), logline.Hash(s.Host, s.Thread))
}

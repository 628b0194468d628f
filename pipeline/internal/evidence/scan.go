package evidence

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// maxExcerpt is how many lines of one citation we keep.
const maxExcerpt = 40

// quote gathers what one locator points at.
type quote struct {
	locator
	lines   []model.SourceLine
	omitted int
}

// extent is what a scan learnt of a source as a whole.
type extent struct {
	lines   int // at least as many as any quote needs, or else all
	hasText bool
	// messages has the lines of each of a room's messages, if a quote asks for one.
	messages map[int]span
}

// linesOf returns the lines of a run of messages, or the zero span if the source lacks either end.
func (e *extent) linesOf(messages span) span {
	first, last := e.messages[messages.first].first, e.messages[messages.last].last
	if first == 0 || last < first {
		return span{}
	}
	return span{first, last}
}

// scan reads a source for all the quotes at once. It fails if the source is no longer what was collected.
func scan(source model.Source, quotes []*quote) (extent, error) {
	f, info, err := store.Open(source.Path)
	if err != nil {
		return extent{}, store.Cause(err)
	}
	defer f.Close()
	size, hashed := info.Size(), source.SHA256 != "" && source.Bytes != nil
	if source.Bytes != nil && size < *source.Bytes {
		return extent{}, fmt.Errorf("it had %d bytes, and now has %d", *source.Bytes, size)
	}
	if hashed {
		size = *source.Bytes
	}

	var found extent
	if slices.ContainsFunc(quotes, func(q *quote) bool { return q.seq }) {
		if found.messages, err = findMessages(source.Path, size); err != nil {
			return extent{}, err
		}
	}
	if err := found.gather(source.Path, size, quotes); err != nil || !hashed {
		return found, err
	}
	sum := sha256.New()
	if _, err = io.Copy(sum, io.LimitReader(f, size)); err == nil && model.Hash(hex.EncodeToString(sum.Sum(nil))) != source.SHA256 {
		err = errors.New("its bytes are not the ones that were collected")
	}
	return found, err
}

func findMessages(path string, size int64) (map[int]span, error) {
	messages := map[int]span{}
	current := 0
	err := eachLine(path, size, func(number int, line []byte) bool {
		// A message can quote the start of an earlier one.
		if n := messageNumber(line); n > 0 && messages[n].first == 0 {
			current, messages[n] = n, span{number, number}
		} else if current > 0 {
			messages[current] = span{messages[current].first, number}
		}
		return true
	})
	return messages, err
}

// gather hands each quote its lines, and stops after the last line that any of them names.
func (e *extent) gather(path string, size int64, quotes []*quote) error {
	wanted, last := map[int][]*quote{}, 0
	for _, q := range quotes {
		kept := 0
		for _, s := range e.cited(q.locator) {
			take := min(s.last-s.first+1, maxExcerpt-kept)
			for i := range take {
				wanted[s.first+i] = append(wanted[s.first+i], q)
			}
			kept, q.omitted, last = kept+take, q.omitted+s.last-s.first+1-take, max(last, s.last)
		}
	}
	var cited excerpter
	err := eachLine(path, size, func(number int, line []byte) bool {
		e.lines, e.hasText = number, e.hasText || len(bytes.TrimSpace(line)) > 0
		cited.add(number, line, len(wanted[number]) > 0)
		return !e.hasText || number < last || cited.needsMore()
	})
	for _, line := range cited.lines() {
		for _, q := range wanted[line.Number] {
			q.lines = append(q.lines, line)
		}
	}
	return err
}

// cited returns the lines that a locator names, in order and each once.
func (e *extent) cited(loc locator) []span {
	spans := slices.Clone(loc.spans)
	if loc.seq {
		for i, s := range spans {
			spans[i] = e.linesOf(s)
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	var apart []span
	reached := 0
	for _, s := range spans {
		if s.last > reached && s.first <= s.last {
			apart, reached = append(apart, span{max(s.first, reached+1), s.last}), s.last
		}
	}
	return apart
}

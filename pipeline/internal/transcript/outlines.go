package transcript

import (
	"encoding/binary"
	"slices"
	"sync"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/logline"
)

// Outlines holds turns without their text, in a few dozen bytes each: their place, time and thread, their tools,
// dispositions and skills, and what Seen asks of them. The zero Outlines is empty.
type Outlines struct {
	// Names is all the text that there is, unmasked. Turns refers to it by number.
	Names []string
	Turns []byte

	numbers map[string]int
}

func (o *Outlines) addNumbers(numbers ...int64) {
	for _, n := range numbers {
		o.Turns = binary.AppendVarint(o.Turns, n)
	}
}

func (o *Outlines) addKeys(keys ...uint64) {
	for _, key := range keys {
		o.Turns = binary.LittleEndian.AppendUint64(o.Turns, key)
	}
}

func (o *Outlines) addNames(names ...string) {
	if o.numbers == nil {
		o.numbers = map[string]int{}
		for i, name := range o.Names {
			o.numbers[name] = i
		}
	}
	for _, name := range names {
		number, ok := o.numbers[name]
		if !ok {
			number = len(o.Names)
			o.Names, o.numbers[name] = append(o.Names, name), number
		}
		o.addNumbers(int64(number))
	}
}

// The kinds of turn, which differ in what Seen asks of them.
const (
	transcribed = iota
	rewinding
	captured
)

// Add appends the outline of a turn that Seen has not yet changed.
func (o *Outlines) Add(s *Span) {
	var kind, waits int64
	if s.Captured {
		kind = captured
	} else if s.rewinds {
		kind = rewinding
	}
	if s.waits() {
		waits = 1
	}
	_, zone := s.At.Zone()
	o.addNumbers(s.Start, s.End-s.Start, int64(s.Line), int64(s.LastLine-s.Line), kind, waits)
	o.addNumbers(s.At.Unix(), int64(s.At.Nanosecond()), int64(zone))
	o.addKeys(s.key)
	o.addNames(s.Host, s.Channel, s.Thread, s.Session)
	o.addNumbers(int64(len(s.Skills)))
	o.addNames(s.Skills...)
	o.addNumbers(int64(len(s.Remarks)))
	for _, r := range s.Remarks {
		o.addNumbers(int64(r.Line - s.Line))
		o.addKeys(s.hashOf(r))
	}
	o.addNumbers(int64(len(s.Steps)))
	for i := range s.Steps {
		step := &s.Steps[i]
		o.addNames(step.Tool, string(step.Disposition), step.Skill, step.Agent)
		o.addNumbers(int64(step.Line - s.Line))
		if kind != captured {
			o.addKeys(s.calls[i].key)
		}
	}
	if kind == rewinding {
		o.addKeys(s.requestHash, s.answerSize)
		for _, c := range s.calls {
			o.addKeys(c.id)
		}
	}
}

// outlineSpans spares each of many logs the growing of a span's steps.
var outlineSpans = sync.Pool{New: func() any { return new(Span) }}

// Each yields the turns, as those of a file, until yield returns false. A span is good only until yield returns.
func (o *Outlines) Each(file string, yield func(*Span) bool) {
	s, r := outlineSpans.Get().(*Span), outlineReader{names: o.Names, turns: o.Turns}
	defer outlineSpans.Put(s)
	s.File = file
	for more := true; more && r.at < len(r.turns); more = yield(s) {
		r.read(s)
	}
}

// hashOf identifies the text of one of a turn's remarks. In an outline, a remark's After says which hash is its own.
func (s *Span) hashOf(r model.Remark) uint64 {
	if s.remarkHashes != nil {
		return s.remarkHashes[r.After]
	}
	return logline.Hash(r.Text)
}

type outlineReader struct {
	names []string
	turns []byte
	at    int
}

func (r *outlineReader) number() int64 {
	n, size := binary.Varint(r.turns[r.at:])
	r.at += size
	return n
}

func (r *outlineReader) key() uint64 {
	r.at += 8
	return binary.LittleEndian.Uint64(r.turns[r.at-8:])
}

func (r *outlineReader) name() string {
	if b := r.turns[r.at]; b < 0x80 { // nearly every number of a name is one byte
		r.at++
		return r.names[b>>1]
	}
	return r.names[r.number()]
}

// read mirrors Add.
func (r *outlineReader) read(s *Span) {
	s.Start = r.number()
	s.End = s.Start + r.number()
	s.Line = int(r.number())
	s.LastLine = s.Line + int(r.number())
	kind := r.number()
	s.Captured, s.rewinds, s.waited = kind == captured, kind == rewinding, r.number() == 1
	s.At = time.Unix(r.number(), r.number()).UTC()
	if zone := r.number(); zone != 0 {
		s.At = s.At.In(time.FixedZone("", int(zone)))
	}
	s.key, s.Host, s.Channel, s.Thread, s.Session = r.key(), r.name(), r.name(), r.name(), r.name()
	s.Skills, s.Remarks, s.remarkHashes = nil, nil, nil
	for range r.number() {
		s.Skills = append(s.Skills, r.name())
	}
	for i := range int(r.number()) {
		s.Remarks = append(s.Remarks, model.Remark{Line: s.Line + int(r.number()), After: i})
		s.remarkHashes = append(s.remarkHashes, r.key())
	}
	steps := int(r.number())
	s.Steps, s.calls = slices.Grow(s.Steps[:0], steps)[:steps], slices.Grow(s.calls[:0], steps)[:steps]
	for i := range steps {
		step := &s.Steps[i]
		step.Tool, step.Disposition, step.Skill, step.Agent = r.name(), model.Disposition(r.name()), r.name(), r.name()
		step.Line = s.Line + int(r.number())
		if kind != captured {
			s.calls[i].key = r.key()
		}
	}
	if kind == rewinding {
		s.requestHash, s.answerSize = r.key(), r.key()
		for i := range s.calls {
			s.calls[i].id = r.key()
		}
	}
}

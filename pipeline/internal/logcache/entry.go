package logcache

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/lesson"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript"
)

// entry is what is known of one log.
type entry struct {
	Log  fingerprint
	Form transcript.Form
	// Now says how much the entry holds, and Settled how much of it stays, whatever is appended to the log.
	Now, Settled extent

	outlines transcript.Outlines
	// skipped holds the first few lines that could not be read, with masked reasons.
	skipped  []model.SkippedLine
	marks    []mark
	observed []observed
}

// observed is what the turn that starts at a line shows.
type observed struct {
	Line         int
	Observations []lesson.Observation
}

// extent is a start of a log, and how much of an entry stands for it.
type extent struct {
	Offset, Line                           int64
	Turns, Names, Marks, Observed, Skipped int64
}

// dropUnsettled leaves the turns that cannot grow.
func (e *entry) dropUnsettled() {
	e.Now = e.Settled
	e.outlines = transcript.Outlines{Names: e.outlines.Names[:e.Now.Names], Turns: e.outlines.Turns[:e.Now.Turns]}
	e.skipped = e.skipped[:min(int(e.Now.Skipped), len(e.skipped))]
	e.marks, e.observed = e.marks[:e.Now.Marks], e.observed[:e.Now.Observed]
}

// hasSecret reports whether a name would have to be masked. Filters need names as they are.
func hasSecret(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return scrub.Mask(name) != name })
}

// encode returns the entry in parts. The last is its turns, which are most of it.
func (e *entry) encode() [][]byte {
	w := writer{numbers: map[string]int64{}}
	w.stamp(e.Log.stamp)
	w.number(int64(e.Log.Sum))
	w.flags(e.Log.Fresh, e.Form.Plain, e.Form.Captured)
	for _, x := range []extent{e.Now, e.Settled} {
		w.number(x.Offset, x.Line, x.Turns, x.Names, x.Marks, x.Observed, x.Skipped)
	}
	for _, name := range e.outlines.Names {
		w.text(name)
	}
	for _, l := range e.skipped {
		w.number(int64(l.Line))
		w.text(l.Reason)
	}
	for _, m := range e.marks {
		w.mark(m)
	}
	for _, turn := range e.observed {
		w.number(int64(turn.Line), int64(len(turn.Observations)))
		for i := range turn.Observations {
			w.observation(&turn.Observations[i])
		}
	}
	return [][]byte{w.out, e.outlines.Turns}
}

// decode mirrors encode. Of nil it makes nil.
func decode(value []byte) *entry {
	if value == nil {
		return nil
	}
	e, r := new(entry), reader{rest: value}
	e.Log = fingerprint{stamp: r.stamp(), Sum: uint32(r.number()), Fresh: r.flag()}
	e.Form = transcript.Form{Plain: r.flag(), Captured: r.flag()}
	for _, x := range []*extent{&e.Now, &e.Settled} {
		*x = extent{r.number(), r.number(), r.number(), r.number(), r.number(), r.number(), r.number()}
	}
	e.outlines = transcript.Outlines{Names: make([]string, e.Now.Names)}
	for i := range e.outlines.Names {
		e.outlines.Names[i] = r.text()
	}
	for range min(e.Now.Skipped, transcript.ListedSkips) {
		e.skipped = append(e.skipped, model.SkippedLine{Line: int(r.number()), Reason: r.text()})
	}
	for range e.Now.Marks {
		e.marks = append(e.marks, r.mark())
	}
	e.observed = make([]observed, e.Now.Observed)
	for i := range e.observed {
		e.observed[i] = observed{int(r.number()), make([]lesson.Observation, r.number())}
		for j := range e.observed[i].Observations {
			r.observation(&e.observed[i].Observations[j])
		}
	}
	e.outlines.Turns = r.bytes(e.Now.Turns)
	return e
}

// textsOf leaves out the file, since the next caller may spell its path differently.
func textsOf(o *lesson.Observation) [10]*string {
	return [...]*string{
		&o.Text, &o.Session, &o.Host, (*string)(&o.Kind), &o.Key, &o.Form, &o.Right, (*string)(&o.Fault), &o.Message, &o.Cwd,
	}
}

func (w *writer) observation(o *lesson.Observation) {
	for _, text := range textsOf(o) {
		w.name(*text)
	}
	_, zone := o.At.Zone()
	w.flags(o.Worked)
	w.number(int64(o.Line), o.At.Unix(), int64(o.At.Nanosecond()), int64(zone), int64(len(o.Tried)))
	for _, op := range o.Tried {
		w.out = binary.LittleEndian.AppendUint32(w.out, uint32(op))
	}
}

func (r *reader) observation(o *lesson.Observation) {
	for _, text := range textsOf(o) {
		*text = r.name()
	}
	o.Worked, o.Line, o.At = r.flag(), int(r.number()), time.Unix(r.number(), r.number()).UTC()
	if zone := r.number(); zone != 0 {
		o.At = o.At.In(time.FixedZone("", int(zone)))
	}
	if n := r.number(); n > 0 {
		o.Tried = make([]lesson.Operation, n)
	}
	for i := range o.Tried {
		o.Tried[i] = lesson.Operation(binary.LittleEndian.Uint32(r.bytes(4)))
	}
}

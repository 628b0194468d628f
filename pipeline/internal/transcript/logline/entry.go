// Package logline has what one line of a log can say, and the parts from which each host's reader is made.
// A reader keeps nothing from line to line, so lines can be read in parallel.
package logline

import (
	"bytes"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
)

// Detail says how much text is decoded. Dispositions, skills and lessons come out the same at each.
type Detail int

// The details, from least to most.
const (
	Outline Detail = iota // the steps that went wrong, and the commands after them
	Brief                 // also the request, and every command
	Full
)

// Entry is what a line says.
type Entry struct {
	Host, Thread, Cwd string
	// Parent is the thread that this one was forked from or started by.
	Parent string
	// Delegated is set on the header of a subagent's log, whose prompts are another agent's.
	Delegated bool
	// Header is set on a line that names the thread for its whole file.
	Header bool
	At     time.Time
	// Record is set if the line is a whole turn. Otherwise it has any number of Events.
	Record *model.Turn
	Events []Event
}

// Kind is a kind of Event.
type Kind uint8

// The kinds of Event.
const (
	Prompt    Kind = iota
	Answer         // Text, and in ID its length as it was logged
	Call           // Step, without its outcome
	Result         // the outcome of the Step with the same ID
	Completed      // a call and its outcome at once, which may repeat a Call and a Result
	SkillLoad      // Text names a skill loaded without a call
	Remark         // Text, which a person typed and the agent got in the middle of a turn
	Queued         // Text, which a person typed during a turn and which may yet become a Remark or a Prompt
	Withdrawn      // the person took the Queued Text back
	Absorbed       // something that was queued went to the turn under way
	Dequeued       // something that was queued is to start a turn
	Error          // Text says why there is no answer
	Undo           // the person took back the last Count turns
	Thought        // Text, only if the Reader asks for Thoughts
)

// Event is a part of a turn.
type Event struct {
	Kind Kind
	// Echo is set on a Prompt that the host also logs in another form.
	Echo bool
	// Relayed is set on a Prompt that no person typed.
	Relayed bool
	// Script is set on a Call that runs a program of the agent's, whose own calls are logged too.
	Script bool
	Count  int
	// Process names a command that outlives its call: on the Result that says so, and on each Call that waits for it.
	Process uint64
	// ID ties a Result to its Call. Key is the same for a Prompt or a Call and its copy in a forked session. Either may be 0.
	ID, Key uint64
	Text    string
	Step    model.Step
}

// Reader decodes the parts of lines. It is not safe for concurrent use.
type Reader struct {
	Detail Detail
	Tools  Tools
	// Thoughts asks for the agent's reasoning, which is no part of a turn.
	Thoughts bool

	inner jsonline.Parser
	names map[string]string
}

// ParseInner parses JSON that a line holds inside a string. The value is good until the next call, or that of Call.
func (r *Reader) ParseInner(text string) (jsonline.Value, bool) { return r.inner.Parse([]byte(text)) }

// Trim removes what may surround a line: white space, a byte-order mark, and the zeros that a truncation leaves.
func Trim(line []byte) []byte {
	if n := len(line); n > 0 && line[0] == '{' && line[n-1] == '}' {
		return line
	}
	return bytes.Trim(line, " \t\r\n\x00\ufeff")
}

// Name decodes a short text that recurs, without allocating it each time.
func (r *Reader) Name(v jsonline.Value) string {
	const most, longest = 1024, 200
	raw := v.Bytes()
	if len(raw) == 0 || len(raw) > longest {
		return v.Text()
	}
	name, ok := r.names[string(raw)]
	if !ok {
		if r.names == nil || len(r.names) == most {
			r.names = map[string]string{}
		}
		name = v.Text()
		r.names[string(raw)] = name
	}
	return name
}

// TimeOf reads an ISO time, which is UTC unless it says otherwise.
func TimeOf(v jsonline.Value) time.Time {
	var at time.Time
	if !v.IsString() || at.UnmarshalText(v.Bytes()) == nil {
		return at
	}
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00", time.DateTime} {
		if at, err := time.Parse(layout, v.Text()); err == nil {
			return at
		}
	}
	return time.Time{}
}

// Hash identifies some texts. It is the same in every process, so that an index can keep it.
func Hash(texts ...string) (sum uint64) {
	for _, text := range texts {
		sum = Mix(sum, xxhash.Sum64String(text))
	}
	return sum
}

// HashOf is Hash for values. It is 0 if the first is missing.
func HashOf(values ...jsonline.Value) (sum uint64) {
	if len(values[0].Bytes()) == 0 {
		return 0
	}
	for _, v := range values {
		sum = Mix(sum, xxhash.Sum64(v.Bytes()))
	}
	return sum
}

// CallKey identifies a call by its line, since some models use the same few ids in every session.
func CallKey(line, stamp, id jsonline.Value, position int) uint64 {
	if key := HashOf(line, stamp, id); key != 0 {
		return Mix(key, uint64(position))
	}
	return 0
}

// Mix adds a hash to a sum of hashes.
func Mix(sum, next uint64) uint64 { return sum*0x9e3779b97f4a7c15 + next }

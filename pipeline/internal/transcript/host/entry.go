// Package host reads one line of any host's log. It keeps nothing from line to line, so lines can be read in parallel.
package host

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"time"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
)

// The hosts. Orphus writes pi's format, so its logs read as Pi.
const (
	Shmobster = "shmobster"
	Claude    = "claude-code"
	Codex     = "codex"
	Pi        = "pi"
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
	Answer         // Text
	Call           // Step, without its outcome
	Result         // the outcome of the Step with the same ID
	Completed      // a call and its outcome at once, which may repeat a Call and a Result
	SkillLoad      // Text names a skill loaded without a call
)

// Event is a part of a turn.
type Event struct {
	Kind Kind
	// Echo is set on a Prompt that the host also logs in another form.
	Echo bool
	// ID ties a Result to its Call. Key is the same for a Prompt or a Call and its copy in a forked session. Either may be 0.
	ID, Key uint64
	Text    string
	Step    model.Step
}

// Reader reads lines. It is not safe for concurrent use.
type Reader struct {
	Detail Detail

	line, inner jsonline.Parser
	names       map[string]string
}

// Trim removes what may surround a line: white space, a byte-order mark, and the zeros that a truncation leaves.
func Trim(line []byte) []byte {
	if n := len(line); n > 0 && line[0] == '{' && line[n-1] == '}' {
		return line
	}
	return bytes.Trim(line, " \t\r\n\x00\ufeff")
}

// Why a line cannot be read.
var (
	ErrCutShort = errors.New("the line is cut short")
	errNotJSON  = errors.New("not a JSON object")
	errBroken   = errors.New("broken JSON")
	errNoHost   = errors.New("not a line of any known log format")
)

// Read reads a trimmed line. The entry shares no memory with it.
func (r *Reader) Read(line []byte) (Entry, error) {
	v, ok := r.line.Parse(line)
	switch {
	case !bytes.HasPrefix(line, []byte("{")):
		return Entry{}, errNotJSON
	case !ok && !bytes.HasSuffix(line, []byte("}")):
		return Entry{}, ErrCutShort
	case !ok:
		return Entry{}, errBroken
	}
	kind := v.Get("type")
	if OpensLikeRecord(line) || !kind.Exists() {
		return r.record(v)
	}
	switch string(kind.Bytes()) {
	case "user", "assistant":
		return r.claude(v), nil
	case "summary", "file-history-snapshot", "file-history-delta", "started", "result":
		return Entry{Host: Claude}, nil
	case "session", "message", "tool_result", "custom", "custom_message", "model_change", "thinking_level_change",
		"compaction", "context_compaction", "branch_summary", "label", "session_info":
		return r.pi(v), nil
	}
	// Hosts add kinds of bookkeeping all the time. In a host's own envelope they are no cause for a warning.
	switch {
	case v.Get("payload").Exists():
		return r.codex(v), nil
	case v.Get("sessionId").Exists() || v.Get("uuid").Exists():
		return Entry{Host: Claude, Cwd: r.name(v.Get("cwd"))}, nil
	case v.Get("parentId").Exists():
		return Entry{Host: Pi}, nil
	}
	return Entry{}, fmt.Errorf("unknown line type %q", kind.Text())
}

// name decodes a short text that recurs, without allocating it each time.
func (r *Reader) name(v jsonline.Value) string {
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

// timeOf reads an ISO time, which is UTC unless it says otherwise.
func timeOf(v jsonline.Value) time.Time {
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

var seed = maphash.MakeSeed()

// Hash identifies some texts for the life of the process.
func Hash(texts ...string) (sum uint64) {
	for _, text := range texts {
		sum = mix(sum, maphash.String(seed, text))
	}
	return sum
}

// hashOf is Hash for values. It is 0 if the first is missing.
func hashOf(values ...jsonline.Value) (sum uint64) {
	if len(values[0].Bytes()) == 0 {
		return 0
	}
	for _, v := range values {
		sum = mix(sum, maphash.Bytes(seed, v.Bytes()))
	}
	return sum
}

func mix(sum, next uint64) uint64 { return sum*0x9e3779b97f4a7c15 + next }

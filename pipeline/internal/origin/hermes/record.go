// Package hermes reads the skill writes that Hermes has staged for approval, and lays each out as a run.
package hermes

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/refine-tui/refine-tui/pipeline/internal/run"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
)

// maxOperations is Hermes's own limit on a batch.
const maxOperations = 20

// Record is a file of the queue.
type Record struct {
	// Text is the file's bytes.
	Text string

	modified time.Time
	fault    error
	fields   struct {
		Subsystem string    `json:"subsystem"`
		Summary   string    `json:"summary"`
		Origin    string    `json:"origin"`
		CreatedAt any       `json:"created_at"` // an odd time must not cost the record its write
		Payload   operation `json:"payload"`
	}
}

// operation is one call of Hermes's skill_manage tool. A text that may be empty is nil when it is missing.
type operation struct {
	Action      string      `json:"action"`
	Name        string      `json:"name"`
	Category    string      `json:"category"`
	Content     string      `json:"content"`
	FilePath    string      `json:"file_path"`
	FileContent *string     `json:"file_content"`
	OldString   string      `json:"old_string"`
	NewString   *string     `json:"new_string"`
	ReplaceAll  bool        `json:"replace_all"`
	Operations  []operation `json:"operations"`
}

// Parse reads a record that was last written at modified. Whatever is wrong with it becomes its refusal.
func Parse(text string, modified time.Time) Record {
	r := Record{Text: text, modified: modified}
	r.fault = store.ParseJSON(text, &r.fields)
	return r
}

// Arriving reports whether the record ends early, and so recently that it may still be being written.
func (r Record) Arriving() bool {
	return errors.Is(r.fault, store.ErrCutShort) && time.Since(r.modified).Abs() < run.WritingTime
}

func (r Record) createdAt() time.Time {
	const year3000 = 32_503_680_000
	if seconds, ok := r.fields.CreatedAt.(float64); ok && seconds > 0 && seconds < year3000 {
		return time.UnixMicro(int64(seconds * 1e6)).UTC()
	}
	return r.modified.Truncate(time.Microsecond).UTC()
}

func (r Record) operations() ([]operation, error) {
	payload := r.fields.Payload
	switch n := len(payload.Operations); {
	case r.fault != nil:
		return nil, store.Cause(r.fault)
	case cmp.Or(r.fields.Subsystem, "skills") != "skills":
		return nil, fmt.Errorf("its subsystem is “%s”, not skills", r.fields.Subsystem)
	case payload.Action == "":
		return nil, errors.New("it has no payload with an action")
	case payload.Action != "batch":
		return []operation{payload}, nil
	case n == 0 || n > maxOperations:
		return nil, fmt.Errorf("a batch holds 1 to %d operations, and this one has %d", maxOperations, n)
	}
	operations := make([]operation, len(payload.Operations))
	for i, op := range payload.Operations {
		op.Name = cmp.Or(op.Name, payload.Name)
		operations[i] = op
	}
	return operations, nil
}

func (r Record) justification() string {
	return cmp.Or(strings.TrimSpace(r.fields.Summary), "The record has no summary.")
}

// Title returns the record's action and summary, unmasked.
func (r Record) Title() string {
	if r.fields.Payload.Action == "" {
		return r.justification()
	}
	return r.fields.Payload.Action + ": " + r.justification()
}

// Account says in words where the record comes from, when it was staged and what for. It is unmasked.
func (r Record) Account(staged time.Time) string {
	origin := cmp.Or(strings.ReplaceAll(r.fields.Origin, "_", " "), "not given")
	return fmt.Sprintf("Staged %s (origin: %s): %s", staged.UTC().Format("2006-01-02 15:04 MST"), origin, r.justification())
}

// heading locates the lines above the payload, which the change itself shows.
func (r Record) heading() string {
	above, _, _ := strings.Cut(r.Text, `"payload"`)
	if lines := strings.Count(above, "\n"); lines > 1 {
		return fmt.Sprint("lines 1-", lines)
	}
	return "line 1"
}

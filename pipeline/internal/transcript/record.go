package transcript

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/refine-tui/refine-tui/model"
	"github.com/refine-tui/refine-tui/pipeline/internal/scrub"
	"github.com/refine-tui/refine-tui/pipeline/internal/store"
	"github.com/refine-tui/refine-tui/pipeline/internal/transcript/jsonline"
)

// The limits of the capture format, in characters.
const (
	maxText   = 4000
	maxArgs   = 1000
	maxResult = 600
)

// Record is a turn in the capture format, which is shmobster's with some optional fields added.
type Record struct {
	V       int          `json:"v"`
	TS      *string      `json:"ts"`
	Host    string       `json:"host,omitempty"`
	Channel string       `json:"channel"`
	User    *string      `json:"user"`
	Thread  *string      `json:"thread_ts"`
	Request string       `json:"request"`
	Steps   []RecordStep `json:"steps"`
	Answer  string       `json:"answer"`
	Skills  []string     `json:"skills,omitempty"`

	Remarks []RecordRemark `json:"remarks,omitempty"`
	Notes   []RecordRemark `json:"notes,omitempty"`
	// Session is left out where it is the thread.
	Session string `json:"session,omitempty"`
	Cwd     string `json:"cwd,omitempty"`
	Error   string `json:"api_error,omitempty"`
	Relayed bool   `json:"relayed,omitempty"`
	Undone  bool   `json:"undone,omitempty"`

	// These say where a turn was found, and why. MaskedRecord leaves them empty.
	File    string         `json:"file,omitempty"`
	Line    int            `json:"line,omitempty"`
	Lessons []RecordLesson `json:"lessons,omitempty"`

	extra []byte // further members, each after a comma
}

// RecordStep is a step of a Record.
type RecordStep struct {
	Tool        string `json:"tool"`
	Args        string `json:"args"`
	Disposition string `json:"disposition"`
	Result      string `json:"result"`
	Words       string `json:"words,omitempty"`
	Skill       string `json:"skill,omitempty"`
}

// RecordRemark is something said in the middle of a Record, after that many of its steps.
type RecordRemark struct {
	Text  string `json:"text"`
	After int    `json:"after"`
}

func maskedRemarks(remarks []model.Remark) (masked []RecordRemark) {
	for _, r := range remarks {
		masked = append(masked, RecordRemark{scrub.Cut(r.Text, maxText), r.After})
	}
	return masked
}

// RecordLesson is a lesson of a Record.
type RecordLesson struct {
	Kind   model.SignKind `json:"kind"`
	Detail string         `json:"detail"`
}

// MaskedRecord returns the record of a turn, with every text masked and then cut to the format's limit.
func MaskedRecord(t model.Turn) Record {
	name := func(s string) string { return scrub.Cut(s, maxArgs) }
	orNull := func(s string) *string {
		if s == "" {
			return nil
		}
		return &s
	}
	r := Record{
		V: 1, Host: name(t.Host), Channel: name(t.Channel), User: orNull(name(t.User)), Thread: orNull(name(t.Thread)),
		Request: scrub.Cut(t.Request, maxText), Answer: scrub.Cut(t.Answer, maxText), Steps: make([]RecordStep, len(t.Steps)),
		Remarks: maskedRemarks(t.Remarks), Notes: maskedRemarks(t.Notes),
		Cwd: name(t.Cwd), Error: name(t.Error), Relayed: t.Relayed, Undone: t.Undone,
	}
	if t.Session != t.Thread {
		r.Session = name(t.Session)
	}
	if !t.At.IsZero() {
		r.TS = orNull(t.At.Format("2006-01-02T15:04:05.999999999-07:00"))
	}
	for i, s := range t.Steps {
		r.Steps[i] = RecordStep{
			name(s.Tool), MaskedJSON(s.Args, maxArgs), name(string(s.Disposition)),
			scrub.Cut(s.Result, maxResult), scrub.Cut(s.Words, maxText), name(s.Skill),
		}
	}
	for _, skill := range t.Skills {
		r.Skills = append(r.Skills, name(skill))
	}
	var p jsonline.Parser
	extra, _ := p.Parse([]byte(t.Extra))
	for key, value := range extra.Members() {
		r.extra = append(append(append(r.extra, ','), quote(name(key.Text()))...), ':')
		r.extra = appendMasked(r.extra, key.Text(), value)
	}
	return r
}

// MarshalJSON is JSON, for package json.
func (r Record) MarshalJSON() ([]byte, error) { return r.JSON(), nil }

// JSON returns the record as one line, without a line end.
func (r Record) JSON() []byte {
	type fields Record
	text := quote(fields(r))
	return slices.Concat(text[:len(text)-1], r.extra, []byte("}"))
}

func quote(value any) []byte { return []byte(strings.TrimSuffix(store.Compact(value), "\n")) }

// appendMasked appends the value of a key, with each of its strings masked.
func appendMasked(out []byte, key string, v jsonline.Value) []byte {
	closeWith := func(bracket byte) []byte { return append(bytes.TrimSuffix(out, []byte(",")), bracket) }
	switch {
	case v.IsObject():
		out = append(out, '{')
		for k, member := range v.Members() {
			out = append(append(out, quote(scrub.Mask(k.Text()))...), ':')
			out = append(appendMasked(out, k.Text(), member), ',')
		}
		return closeWith('}')
	case v.IsArray():
		out = append(out, '[')
		for item := range v.Items() {
			out = append(appendMasked(out, key, item), ',')
		}
		return closeWith(']')
	case v.IsString():
		// Some secrets are known only by the name before them.
		label := key + ": "
		text, ok := strings.CutPrefix(scrub.Cut(label+v.Text(), len(label)+maxText), label)
		if !ok {
			text = scrub.Cut(v.Text(), maxText)
		}
		return append(out, quote(text)...)
	case !json.Valid(v.Raw()):
		return append(out, "null"...)
	}
	return append(out, v.Raw()...)
}

// MaskedJSON masks JSON, whole or cut short, and shortens it to limit characters.
// An escape beside a secret can hide it from the rules, so secrets are also sought in the decoded text.
func MaskedJSON(text string, limit int) string {
	head := text[:min(len(text), 4*limit+scrub.Lookahead)]
	rest := text[len(head):]
	for decoded, depth := head, 0; depth < 2 && strings.Contains(decoded, `\`); depth++ { // arguments are JSON inside JSON
		decoded = jsonline.Unescape([]byte(decoded))
		for _, s := range scrub.Find(decoded) {
			for part := range strings.Lines(decoded[s.Start:s.End]) {
				part, placeholder := strings.TrimSpace(part), scrub.Placeholder+s.Kind+"]"
				if len(part) >= 8 {
					head = strings.NewReplacer(part, placeholder, strings.ReplaceAll(part, "/", `\/`), placeholder).Replace(head)
				}
			}
		}
	}
	return scrub.Cut(head+rest[:min(len(rest), 1)], limit)
}

// Masked returns a turn with every text masked. One longer than limit characters is cut, and says so.
func Masked(t model.Turn, limit int) model.Turn {
	mask := func(cut func(string, int) string, texts ...*string) {
		for _, text := range texts {
			masked := cut(*text, limit)
			if len(*text) > limit && strings.HasSuffix(masked, "…") {
				masked += fmt.Sprintf(" [cut: %d bytes in all]", len(*text))
			}
			*text = masked
		}
	}
	t.Steps, t.Lessons, t.Skills, t.Extra = slices.Clone(t.Steps), slices.Clone(t.Lessons), slices.Clone(t.Skills), ""
	mask(scrub.Cut, &t.Host, &t.Channel, &t.User, &t.Thread, &t.Request, &t.Answer, &t.Session, &t.Cwd, &t.Error)
	t.Remarks, t.Notes = slices.Clone(t.Remarks), slices.Clone(t.Notes)
	for _, said := range [][]model.Remark{t.Remarks, t.Notes} {
		for i := range said {
			mask(scrub.Cut, &said[i].Text)
		}
	}
	for i := range t.Steps {
		s := &t.Steps[i]
		mask(scrub.Cut, &s.Tool, &s.Summary, &s.Result, &s.Words, &s.Skill, &s.Agent, (*string)(&s.Disposition))
		mask(MaskedJSON, &s.Args)
	}
	for i := range t.Lessons {
		mask(scrub.Cut, &t.Lessons[i].Detail)
	}
	for i := range t.Skills {
		mask(scrub.Cut, &t.Skills[i])
	}
	return t
}

// MaskedRow returns what a list shows of a turn: a short request, the lessons, and each step's tool and disposition.
func MaskedRow(t model.Turn) model.Turn {
	const requestLength, detailLength = 200, 1000
	request, steps := t.Request, make([]model.Step, len(t.Steps))
	for i, s := range t.Steps {
		steps[i] = model.Step{Tool: s.Tool, Disposition: s.Disposition}
	}
	t.Request, t.Answer, t.Steps, t.Remarks, t.Notes = "", "", steps, nil, nil
	t = Masked(t, detailLength)
	t.Request = scrub.Cut(strings.TrimSpace(request), requestLength)
	return t
}
